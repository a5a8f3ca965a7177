"""What search and recall give."""

from dataclasses import dataclass, field

from .facts import Fact


@dataclass(frozen=True)
class Hit:
    id: str
    text: str
    thread_id: str
    score: float
    role: str
    name: str | None
    turn: int
    created_at: float
    seq: int = 0
    """Unique, as `id` need not be: what `forget_message` takes."""


@dataclass(frozen=True)
class Recalled:
    facts: list[Fact] = field(default_factory=list)
    hits: list[Hit] = field(default_factory=list)
    more_facts: int = 0
    """How many had no place."""
    acted: frozenset[int] = frozenset()
    """The `seq` of each hit that was said in a role."""
    further: list[Hit] = field(default_factory=list)
    """Looser matches, for a model with room."""
