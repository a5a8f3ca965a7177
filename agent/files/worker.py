"""The process that reads one file: in come a line with its name and then its bytes, and out goes JSON."""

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
        answer = parse(json.loads(sys.stdin.buffer.readline()), sys.stdin.buffer.read()).as_data()
    except Unreadable as error:
        answer = {"cause": error.cause}
    json.dump(answer, sys.stdout)


if __name__ == "__main__":
    main()
