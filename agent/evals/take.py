"""The turn being played. The clock and the model client find it in a context variable, which follows the turn."""

import time
from concurrent.futures import Future
from contextvars import ContextVar
from dataclasses import dataclass, field

from ..runtime.live import Live


@dataclass
class Call:
    purpose: str
    before_reply: bool
    input_tokens: int = 0
    output_tokens: int = 0
    other_prompt: bool = False
    """Its reply was recorded for another prompt."""
    error: str | None = None


@dataclass
class Take:
    conversation: str
    turn: int
    now: float
    calls: list[Call] = field(default_factory=list)
    live: Future[Live] = field(default_factory=Future)


TAKE: ContextVar[Take] = ContextVar("take")


def clock() -> float:
    take = TAKE.get(None)
    return take.now if take else time.time()
