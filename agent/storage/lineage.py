"""Where a conversation's versions part. Each holds its own whole lineage, so deleting one cuts no other off."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple


class Split(NamedTuple):
    """From `turn` on, the turns are those of the branch `thread_id`, which may have been deleted since."""

    turn: int
    made_at: float
    thread_id: str


Lineage = tuple[Split, ...]


@dataclass(frozen=True)
class Version:
    thread_id: str
    turn_count: int
    created_at: float
    used_at: float
    """When it was last written in or opened."""
    lineage: Lineage


def read(stored: Sequence[Sequence[Any]] | None) -> Lineage:
    return tuple(Split(*split) for split in stored or ())


def through(lineage: Lineage, turn: int) -> Lineage:
    """The same for two versions exactly when they share every turn up to this one."""
    return tuple(split for split in lineage if split.turn <= turn)


def shared_turns(one: Version, other: Version) -> int:
    parted = (split.turn - 1 for split in set(one.lineage) ^ set(other.lineage))
    return min(one.turn_count, other.turn_count, *parted)


def last_used(versions: Iterable[Version]) -> Version:
    return max(versions, key=lambda version: (version.used_at, version.created_at))


def ways(versions: Sequence[Version], own: Version) -> dict[int, list[Version]]:
    """For each turn at which others part from `own`, every way to go on there, oldest first.

    A way is given as its version last used, and the way that `own` takes as `own`.
    """
    found = {}
    for turn in sorted({shared_turns(own, other) + 1 for other in versions if other != own}):
        groups: dict[Lineage, list[Version]] = {}
        for version in versions:
            if through(version.lineage, turn - 1) == through(own.lineage, turn - 1):
                groups.setdefault(through(version.lineage, turn), []).append(version)
        oldest_first = (groups[way] for way in sorted(groups, key=lambda way: [split.made_at for split in way]))
        if len(groups) > 1:
            found[turn] = [own if own in group else last_used(group) for group in oldest_first]
    return found
