"""A row of manaba's table, and the source under which it is stored."""

from .entries import Entry, source_id
from .models import Moment

PREFIX = "manaba:"


class Pasted(Entry):
    """Its `source` is that of `source_of`."""

    type: str
    opened: str
    """The day it opened, or empty."""
    earlier: str = ""
    """The id of a deadline that may be this one, before its date moved."""
    earlier_due: Moment | None = None
    moves: bool = False


def source_of(course: str, title: str, type: str, opened: str, due: str) -> str:
    return f"{family(course, title)}{mark(type)}:{opened}:{source_id(due)[:8]}"


def family(course: str, title: str) -> str:
    return f"{PREFIX}{source_id(course, title)[:16]}:"


def mark(type: str) -> str:
    return type and source_id(type)[:8]
