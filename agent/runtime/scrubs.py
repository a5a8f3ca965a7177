"""Tells running turns of a thread's deletion: their records may quote it, and are stored after the others' scrub."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..storage.record_types import Record

Scrub = Callable[[Record], Record]


class Scrubs:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._deleting: dict[object, tuple[str, Scrub]] = {}
        self._running: dict[object, tuple[str, list[Scrub]]] = {}

    @contextmanager
    def deleting(self, user_id: str, scrub: Scrub) -> Iterator[None]:
        with self._lock:
            self._deleting[key := object()] = (user_id, scrub)
            for owner, owed in self._running.values():
                owed += [scrub] * (owner == user_id)
        try:
            yield
        finally:
            with self._lock:
                del self._deleting[key]

    @contextmanager
    def running(self, user_id: str) -> Iterator[list[Scrub]]:
        """The list gets the scrub of each of the user's deletions that overlaps the turn."""
        with self._lock:
            owed = [scrub for owner, scrub in self._deleting.values() if owner == user_id]
            self._running[key := object()] = (user_id, owed)
        try:
            yield owed
        finally:
            with self._lock:
                del self._running[key]
