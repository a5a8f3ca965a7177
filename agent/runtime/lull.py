"""Replies come first: while many turns share a busy process, the work that follows a reply waits."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress

CROWD = 8  # turns under way
_BUSY = 0.4  # of one core. Turns that only wait for their model leave time for the rest.
_LOOK_EVERY, _LONGEST = 0.25, 60  # seconds


class Lull:
    """Use it on one event loop."""

    def __init__(self, turns: Callable[[], int], cpu: Callable[[], float] = time.process_time) -> None:
        self._turns, self._cpu = turns, cpu
        self._queue = asyncio.Lock()
        self._calm_until = 0.0

    async def wait(self) -> None:
        """In order of arrival, and never for longer than a minute."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_LONGEST), self._queue:
                while self._turns() >= CROWD and time.monotonic() > self._calm_until:
                    before = self._cpu()
                    await asyncio.sleep(_LOOK_EVERY)
                    if self._cpu() - before < _BUSY * _LOOK_EVERY:
                        self._calm_until = time.monotonic() + _LOOK_EVERY
