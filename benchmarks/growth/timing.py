"""Tells linear from worse by CPU time."""

import signal
import time
from collections.abc import Callable
from types import FrameType

STEP = 8
_SUSPECT = 24
"""A text STEP times as long costs 8 times as much if the work is linear, and 64 times if it is quadratic."""


class _OutOfTime(BaseException):
    """Not an Exception, so that the code under test does not catch it."""


def _interrupt(number: int, frame: FrameType | None) -> None:
    raise _OutOfTime


def cost(work: Callable[[str], object], text: str, patience: float) -> float:
    """CPU seconds, or infinity if the work had to be stopped. `re` looks for signals while it matches."""
    if signal.getsignal(signal.SIGPROF) is not _interrupt:
        signal.signal(signal.SIGPROF, _interrupt)
    try:
        signal.setitimer(signal.ITIMER_PROF, patience)
        start = time.thread_time()
        try:
            work(text)
            return time.thread_time() - start
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    except _OutOfTime:
        return float("inf")


def outgrows(work: Callable[[str], object], text_of: Callable[[int], str], length: int, floor: float) -> bool:
    """Whether `length` characters cost more than `floor` seconds, and far more than their share of a shorter text's.

    A busy machine only ever adds time. So one cheap run acquits, and a verdict of guilt takes three costly ones.
    """
    short, long = text_of(length // STEP), text_of(length)
    usual = cost(work, short, 1)
    if usual > 1:
        return True
    allowed = max(floor, usual * _SUSPECT)
    for _ in range(3):
        allowed = max(floor, min(allowed, cost(work, short, 1) * _SUSPECT))
        if cost(work, long, allowed) <= allowed:
            return False
    return True
