"""A large file's messages and turns, as the worker hands them over: packed one by one."""

import pickle
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ...errors import TooLarge
from . import wording

_MOST_BYTES, _MOST_VALUES = 10 * 10**6, 200_000


def packed(value: Any) -> bytes:
    """Small enough that unpacking, masking and checking it holds the app only for a moment."""
    piece = pickle.dumps(value)
    if len(piece) > _MOST_BYTES or (len(piece) > _MOST_VALUES and _values(value) > _MOST_VALUES):
        raise TooLarge(wording.LARGE_PIECE)
    return piece


def _values(value: Any) -> int:
    waiting, count = [value], 0
    while waiting and count <= _MOST_VALUES:
        node = waiting.pop()
        children = node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
        count += len(children)
        waiting += children
    return count


@dataclass(frozen=True)
class Pieces:
    """A list, of which only the item in hand takes its full memory."""

    items: Sequence[bytes]

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[Any]:
        return map(pickle.loads, self.items)
