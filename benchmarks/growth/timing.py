"""Tells linear from worse by CPU time."""

import signal
import time
from collections.abc import Callable
from types import FrameType

STEP = 8
"""A text STEP times as long costs 8 times as much if the work is linear, and 64 times if it is quadratic."""
_PATIENCE = 3
_until = [0.0]


class _OutOfTime(BaseException):
    """Not an Exception, so that the code under test does not catch it."""


def _interrupt(number: int, frame: FrameType | None) -> None:
    """The timer counts every thread of the process, so it may ring before this one has had its time."""
    if (left := _until[0] - time.thread_time()) <= 0:
        raise _OutOfTime
    signal.setitimer(signal.ITIMER_PROF, left)


def cost(work: Callable[[str], object], text: str, patience: float) -> float:
    """CPU seconds, or infinity if the work had to be stopped. `re` looks for signals while it matches."""
    if signal.getsignal(signal.SIGPROF) is not _interrupt:
        signal.signal(signal.SIGPROF, _interrupt)
    try:
        start = time.thread_time()
        _until[0] = start + patience
        signal.setitimer(signal.ITIMER_PROF, patience)
        try:
            work(text)
            return time.thread_time() - start
        finally:
            _until[0] = 0  # or a ring that is on its way would set the timer again
            signal.setitimer(signal.ITIMER_PROF, 0)
    except _OutOfTime:
        return float("inf")


def outgrows(
    work: Callable[[str], object], text_of: Callable[[int], str], length: int, floor: float, times: int = 3
) -> bool:
    """Whether `length` characters cost over `floor` seconds, and over `times` as much each as in a shorter text.

    A busy machine only ever adds time. So one cheap run acquits, and a verdict of guilt takes three costly ones.
    """
    short, long = text_of(length // STEP), text_of(length)
    for _ in range(3):
        if (usual := cost(work, short, _PATIENCE)) <= _PATIENCE:
            allowed = max(floor, usual * STEP * times)
            if cost(work, long, allowed) <= allowed:
                return False
    return True
