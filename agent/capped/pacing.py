"""Long work in a thread, which gives way to the rest of its process."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

_UNPACED = 0.05
_SLICE = 0.005
_MOST_REST = 4
"""Times the work. So it ends even if the process is never quiet."""
Item = TypeVar("Item")


def paced(items: Iterable[Item]) -> Iterator[Item]:
    """Rests between items for as long as other threads have work. Not for use inside a transaction that writes.

    Each time another thread waits for the database or a socket, a busy one keeps the GIL from it for 5 ms. A turn does
    so hundreds of times.
    """
    rested = time.thread_time() + _UNPACED
    for item in items:
        yield item
        if (worked := time.thread_time() - rested) > _SLICE:
            _give_way(min(worked, _UNPACED) * _MOST_REST)
            rested = time.thread_time()


def _give_way(most: float) -> None:
    deadline, nap = time.monotonic() + most, _SLICE / 10
    while time.monotonic() < deadline:
        before = time.process_time() - time.thread_time()
        time.sleep(nap)
        if time.process_time() - time.thread_time() - before < nap / 10:
            return
        nap = _SLICE
