"""The process that reads one file: its bytes on standard input, and what it holds as JSON on standard output."""

import json
import sys
from contextlib import suppress

from .causes import Unreadable
from .formats import parse

_MEMORY = 2**30


def main() -> None:
    with suppress(ImportError, ValueError, OSError):  # Windows and macOS have no such limit
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY, _MEMORY))
    try:
        answer = parse(sys.argv[1], sys.stdin.buffer.read()).as_data()
    except Unreadable as error:
        answer = {"cause": error.cause}
    json.dump(answer, sys.stdout)


if __name__ == "__main__":
    main()
