"""Calls a function in another process, which is ended if it takes too much time or memory.

A thread would not do: it cannot be ended, and a parser in C holds the GIL. Starting takes far longer than reading an
ordinary file, so a worker whose call was cheap waits a while for the next.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import psutil

from .. import children
from ..errors import RateLimited

MEMORY = 512 * 2**20
BUSY = "Other files are still being read. Try again in a minute."
_ROOT = str(Path(__file__).parents[2])
_LOOK_EVERY = 0.1
_CHEAP_SECONDS, _CHEAP_MEMORY = 1.5, 200 * 2**20
_IDLE_SECONDS = 20
_PATIENCE = 20
_MOST_OF_A_USER = 12
"""Calls running or waiting. Each holds one of the 40 threads that serve everyone."""
_STALL = 4
"""Seconds are those of the CPU, so a busy machine refuses no good file. A call may use none for this multiple."""
_LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 5)
Result = TypeVar("Result")


class TooCostly(Exception):
    """The call went over its time or its memory."""


class Busy(RateLimited):
    """No worker came free in time."""


class _Worker:
    def __init__(self) -> None:
        path = os.pathsep.join(filter(None, [_ROOT, os.environ.get("PYTHONPATH")]))
        # openpyxl imports numpy, which would reserve memory for a thread on each core.
        env = os.environ | {"PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"}
        command, pipe = [sys.executable, "-P", "-m", f"{__package__}.worker"], subprocess.PIPE
        with ExitStack() as ending:
            self._child: Any = ending.enter_context(
                children.child(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=env)
            )
            assert self._child.stdout
            # On Windows the child of a virtual environment is only a launcher.
            self._process = psutil.Process(pickle.load(self._child.stdout))
            self.close = ending.pop_all().close
        self._spent = False

    def is_fit(self) -> bool:
        with suppress(psutil.Error):
            return not self._spent and self._child.poll() is None and self._process.memory_info().rss < _CHEAP_MEMORY
        return False

    def ask(self, request: bytes, seconds: float, memory: int, check: Callable[[], None]) -> Any:
        answers: list[Any] = []
        exchange = threading.Thread(target=self._exchange, args=(request, answers), name="capped", daemon=True)
        try:
            began, used, moved_at = self._cpu(), 0.0, time.monotonic()
            exchange.start()
            while True:
                check()
                before, used = used, self._cpu() - began
                moved_at = time.monotonic() if used > before else moved_at
                stalled = time.monotonic() - moved_at >= seconds * _STALL
                if used > seconds or stalled or self._process.memory_info().rss > memory:
                    raise TooCostly
                if used > _CHEAP_SECONDS and not self._spent:
                    self._spent = True  # its priority cannot be raised again
                    with suppress(psutil.AccessDenied):
                        self._process.nice(_LOW_PRIORITY)
                exchange.join(_LOOK_EVERY)
                if not exchange.is_alive():
                    break
        except psutil.Error:
            raise TooCostly from None
        finally:
            if not answers:
                self._spent = True
                with suppress(psutil.Error):
                    self._process.kill()
        if not answers:  # it ran out of memory, or the system ended it for that
            raise TooCostly
        return answers[0]

    def _exchange(self, request: bytes, answers: list[Any]) -> None:
        with suppress(OSError, EOFError, ValueError, pickle.UnpicklingError):
            self._child.stdin.write(request)
            self._child.stdin.flush()
            answers.append(pickle.load(self._child.stdout))

    def _cpu(self) -> float:
        return sum(self._process.cpu_times()[:2])


class _Queue:
    def __init__(self) -> None:
        self.room, self.front = threading.Semaphore(_MOST_OF_A_USER), threading.Semaphore()


_lock = threading.Lock()
_places = threading.BoundedSemaphore(4)
_users: WeakValueDictionary[str, _Queue] = WeakValueDictionary()
_idle: dict[_Worker, threading.Timer] = {}


def call(
    function: Callable[..., Result],
    *arguments: Any,
    user: str,
    seconds: float,
    memory: int = MEMORY,
    check: Callable[[], None] = lambda: None,
) -> Result:
    """Blocks, and gives what the function returns or raises. All of it must pickle. `check` may raise, to give up."""
    with _place(user):
        worker = _take()
        try:
            result: Result
            result, error = worker.ask(pickle.dumps((function, arguments, memory)), seconds, memory, check)
        finally:
            _put_back(worker)
    if error:
        raise error
    return result


@contextmanager
def _place(user: str) -> Iterator[None]:
    """A user has one at a time, and so cannot take them all."""
    with _lock:
        own = _users.setdefault(user, _Queue())
    deadline = time.monotonic() + _PATIENCE
    with ExitStack() as held:
        for gate in (own.room, own.front, _places):
            if not gate.acquire(timeout=0 if gate is own.room else max(deadline - time.monotonic(), 0)):
                raise Busy(BUSY)
            held.callback(gate.release)
        yield


def _take() -> _Worker:
    with _lock:
        waiting = _idle.popitem() if _idle else None
    if waiting:
        worker, timer = waiting
        timer.cancel()
        if worker.is_fit():
            return worker
        worker.close()
    return _Worker()


def _put_back(worker: _Worker) -> None:
    with _lock:
        if not _idle and worker.is_fit():
            timer = _idle[worker] = threading.Timer(_IDLE_SECONDS, _dismiss)
            timer.daemon = True
            timer.start()
            return
    worker.close()


@atexit.register
def _dismiss() -> None:
    with _lock:
        waiting = [*_idle]
        _idle.clear()
    for worker in waiting:
        worker.close()
