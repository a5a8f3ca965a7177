"""The `madoguchi` command. Each module here with `register(commands)` adds its own subcommands.

A subcommand sets `run` as a default: a function from the parsed arguments to an exit code.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Sequence

from ..errors import explain
from ..plugins.discovery import discover
from ..settings import ROOT
from .streams import flush_quietly, use_utf8


def main(argv: Sequence[str] | None = None) -> int:
    use_utf8()
    try:
        return _run(argv)
    except BrokenPipeError:  # as after `| head`
        return 141  # a shell's code for it. With 0, a check that was cut short would pass.
    finally:
        flush_quietly()


def _run(argv: Sequence[str] | None) -> int:
    parser = argparse.ArgumentParser(prog="madoguchi", description="With no command, opens the app.")
    parser.set_defaults(run=_serve)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for register in discover(__name__, "register"):
        register(commands)
    argv = list(sys.argv[1:] if argv is None else argv)
    # Streamlit's own flags, such as --server.port, pass through.
    for_streamlit = bool(argv) and argv[0].startswith("--") and "." in argv[0]
    arguments = parser.parse_args([] if for_streamlit else argv, argparse.Namespace(streamlit_flags=argv))
    try:
        return int(arguments.run(arguments) or 0)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        raise
    except Exception as error:
        print(f"madoguchi: {explain(error)}", file=sys.stderr)
        return 1


def _serve(arguments: argparse.Namespace) -> int:
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(ROOT / "app.py"), *arguments.streamlit_flags]
    if os.name == "posix":
        os.execv(sys.executable, command)
    return subprocess.call(command)
