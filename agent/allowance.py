"""What a turn may still take in from models and other servers. Whatever reads from them reports here."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_SPEND: ContextVar[Callable[[int], None] | None] = ContextVar("spend", default=None)


def spend(characters: int) -> None:
    """Does nothing outside a turn."""
    if counter := _SPEND.get():
        counter(characters)


@contextmanager
def allowed(characters: float, on_excess: Callable[[], None]) -> Iterator[None]:
    """Calls `on_excess` once, if the block and the tasks that it starts spend more."""
    left = characters

    def count(spent: int) -> None:
        nonlocal left
        before, left = left, left - spent
        if left < 0 <= before:
            on_excess()

    token = _SPEND.set(count)
    try:
        yield
    finally:
        left = -1  # a task may outlive the block
        _SPEND.reset(token)
