"""A limit on each user's requests."""

import threading
import time

from ..errors import RateLimited
from ..phrase import Phrase

_TOO_MANY = Phrase(
    "リクエストが多すぎます（上限は1分に{limit}回）。少し待ってから、もう一度試してください。",
    "Too many requests: the limit is {limit} a minute for each user. Wait a moment, then try again.",
    "请求过多：每位用户每分钟最多 {limit} 次。请稍后再试。",
)


class RateLimit:
    """A token bucket for each user, in this process. A limit of 0 is no limit."""

    def __init__(self, per_minute: float) -> None:
        self._limit = per_minute
        self._used: dict[str, tuple[float, float]] = {}
        self._lock = threading.Lock()

    def spend(self, user_id: str) -> None:
        if not self._limit:
            return
        with self._lock:
            now = time.monotonic()
            used, then = self._used.get(user_id, (0.0, now))
            used = max(0.0, used - (now - then) * self._limit / 60)
            if used + 1 > self._limit:
                raise RateLimited(_TOO_MANY.format(limit=f"{self._limit:g}"))
            self._used.pop(user_id, None)
            self._used[user_id] = (used + 1, now)
            while now - self._used[oldest := next(iter(self._used))][1] > 60:
                del self._used[oldest]
