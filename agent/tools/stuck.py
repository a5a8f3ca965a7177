"""Telling a server that is stuck from one that is slow."""

import asyncio
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from .blame import Caller
from .results import ToolInfo

SPINNING = 3.0  # seconds of one thread's processor time, which a busy machine does not stretch
BLOCKED = 10.0  # seconds in which ours neither answers a ping nor computes
LEAST_SILENCE = 3.0
LONGEST_LOCAL, LONGEST_WEB = 30.0, 300.0  # seconds past a call's time-out
_AT_REST = _A_MOMENT = 0.05

ThreadTimes = Mapping[tuple[int, int], float]


@dataclass(eq=False)
class Flight:
    """One try at a call. It lasts until the server answers, even if the caller has stopped waiting."""

    tool: ToolInfo
    timeout: float
    caller: Caller
    cleared: asyncio.Future[bool] = field(default_factory=asyncio.Future)
    """Whether the call's next try was answered."""
    began: float = field(default_factory=time.monotonic)
    sent: bool = False
    abandoned: bool = False
    times_when_late: ThreadTimes | None = None

    @property
    def late_by(self) -> float:
        return time.monotonic() - self.began - self.timeout


class Vitals:
    """Of one session. `thread_times` is empty for a server that is not our child."""

    def __init__(self, ours: bool, thread_times: Callable[[], ThreadTimes]) -> None:
        """`ours`: it answers a ping while it works. Another may have one thread, and gets the whole time-out."""
        self._ours, self._thread_times = ours, thread_times
        self.heard()

    def heard(self) -> None:
        self._heard_at = time.monotonic()
        self._unanswered = 0.0
        self._times_when_silent: ThreadTimes | None = None

    def in_doubt(self, flights: Collection[Flight]) -> bool:
        """Whether the server may be stuck already."""
        lately = time.monotonic() - _A_MOMENT
        return self._unanswered > 0 or (self._heard_at < lately and any(f.sent and f.began < lately for f in flights))

    def stays_silent(self, waited: float, flights: Collection[Flight]) -> bool:
        """Whether to give up, after waiting once more for a ping's answer.

        Only such waits add up, so a sleeping laptop or a pause of the app's own is not held against the server.
        """
        self._unanswered += waited
        silence = time.monotonic() - self._heard_at
        if self._unanswered >= LEAST_SILENCE and any(f.late_by >= 0 and silence >= f.timeout for f in flights):
            return True
        if not self._ours:
            return False
        if self._times_when_silent is None:
            self._times_when_silent = self._thread_times()
        burnt = self._burnt(self._times_when_silent)
        spins = burnt >= SPINNING and self._unanswered >= LEAST_SILENCE
        return spins or (burnt < _AT_REST and self._unanswered >= BLOCKED)

    def never_ends(self, flight: Flight) -> bool:
        """Whether a late call has taken a thread for good, in a server that still answers pings."""
        if flight.late_by < 0:
            return False
        if flight.times_when_late is None:
            flight.times_when_late = self._thread_times()
        own_work = self._ours and not flight.tool.open_world
        if self._burnt(flight.times_when_late) >= max(SPINNING, 0 if own_work else flight.timeout):
            return True
        return self._ours and flight.late_by >= (LONGEST_LOCAL if own_work else LONGEST_WEB)

    def _burnt(self, before: ThreadTimes) -> float:
        """By the busiest thread. A server under load spreads its time over many."""
        return max((used - before.get(thread, 0) for thread, used in self._thread_times().items()), default=0)
