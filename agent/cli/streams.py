"""The command's input and output, through pipes and files."""

import io
import locale
import os
import sys


def use_utf8() -> None:
    """Windows would use its ANSI code page, which may have no Japanese at all."""
    for stream, errors in ((sys.stdin, "surrogateescape"), (sys.stdout, "replace"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty() and stream.encoding.lower() != "utf-8":
            stream.reconfigure(encoding="utf-8", errors=errors)


def flush_quietly() -> None:
    """What a closed pipe did not take is dropped. Python would try again as it exits, and print the error."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def as_written(line: str) -> str:
    """A piped line without Notepad's byte order mark. One that is not UTF-8 is in the system's code page."""
    written = line.encode("utf-8", "surrogateescape")
    try:
        return written.decode("utf-8-sig")
    except UnicodeDecodeError:
        return written.decode(locale.getencoding(), "replace")
