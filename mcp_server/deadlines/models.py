"""The store's types, and when two titles are the same."""

from agent.skills.deadlines.repeat import Repeat
from agent.skills.deadlines.tools import (
    MAX_TITLE,
    Change,
    Deadline,
    Deadlines,
    Edit,
    Effect,
    Line,
    Moment,
    Outcome,
    Repeating,
    Standing,
    one_line,
)
from agent.text.folding import fold

__all__ = [
    "MAX_TITLE",
    "YEARS",
    "Change",
    "Deadline",
    "Deadlines",
    "Edit",
    "Effect",
    "Line",
    "Moment",
    "Outcome",
    "Repeat",
    "Repeating",
    "Standing",
    "comparable",
    "one_line",
]

YEARS = range(1970, 2200)


def comparable(text: str) -> str:
    return "".join(fold(text).split())
