"""The state at a checkpoint."""

from typing import Any

from .checkpoint import Checkpoint
from .decode import plain
from .source import Tables

DELTA = "$delta"


class States:
    """Decoded, and not yet masked. Asked for a thread's checkpoints in order, it reads each one's writes once."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._last: dict[str, tuple[tuple[str, ...], dict[str, Any]]] = {}

    def at(self, point: Checkpoint) -> dict[str, Any]:
        if point.unreadable:
            return point.unreadable
        stored: dict[str, Any] = plain({key: point.values[key] for key in point.keys})
        return stored | {key: {DELTA: self._delta(point, key)} for key in point.deltas}

    def _delta(self, point: Checkpoint, key: str) -> dict[str, Any]:
        """Only the app's reducer can give a delta channel's value. These are its inputs."""
        thread, namespace = point.thread, point.namespace
        known, remembered = self._last.get(key, ((), {}))
        start: dict[str, Any] = {"base": None, "writes": []}
        later: dict[str, list[Any]] = {}
        parent = point.parent
        while parent and parent not in later:
            place = namespace, parent
            later[parent] = [write.value for write in self._tables.writes(thread, place) if write.channel == key]
            if known == (thread, *place):
                start = remembered
                break
            earlier = self._tables.checkpoint(thread, place)
            if not earlier or earlier.unreadable:
                start["incomplete"] = True
                break
            if key in earlier.values:
                start["base"] = plain(earlier.values[key])
                break
            parent = earlier.parent
        delta = start | {"writes": start["writes"] + [value for each in reversed(later.values()) for value in each]}
        self._last[key] = (thread, *point.place), delta
        return delta
