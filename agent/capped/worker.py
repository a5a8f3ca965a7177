"""The process behind `call`. It says its id, then answers each pickled call with a pickled outcome."""

import os
import pickle
import sys
from contextlib import suppress
from typing import Any


def _limit(memory: int) -> None:
    """The caller's watch comes too late for one huge allocation. Windows and macOS have only that watch."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (memory, resource.getrlimit(resource.RLIMIT_DATA)[1]))


def _outcome(function: Any, arguments: tuple[Any, ...], memory: int) -> bytes:
    _limit(memory)
    try:
        return pickle.dumps((function(*arguments), None))
    except MemoryError:
        raise
    except Exception as error:
        return pickle.dumps((None, error))


def main() -> None:
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    answers.write(pickle.dumps(os.getpid()))
    answers.flush()
    calls: Any = sys.stdin.buffer
    while calls.peek(1):
        answers.write(_outcome(*pickle.load(calls)))
        answers.flush()


if __name__ == "__main__":
    main()
