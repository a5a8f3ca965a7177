"""The store's types, and when two titles are the same."""

from agent.skills.deadlines.tools import (
    MAX_TITLE,
    Change,
    Deadline,
    Deadlines,
    Edit,
    Effect,
    Line,
    Outcome,
    Standing,
    one_line,
)
from agent.text.folding import fold

__all__ = [
    "MAX_TITLE",
    "Change",
    "Deadline",
    "Deadlines",
    "Edit",
    "Effect",
    "Line",
    "Outcome",
    "Standing",
    "comparable",
    "one_line",
]


def comparable(text: str) -> str:
    return "".join(fold(text).split())
