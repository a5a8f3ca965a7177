"""A reply's data: what its card shows, for the page and for the model's history."""

import datetime as dt
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel, Field

from . import repeat_wording, wording
from .repeat import Repeat
from .tools import Clock, Deadline

_AFTER_A_CHANGE = 6
_IN_WORDS = 20


class Item(Deadline):
    number: int


class Tick(BaseModel):
    """One line of a preview: the deadline as it would be."""

    number: int
    action: str
    title: str
    date: dt.date
    time: Clock | None
    course: str
    company: str
    ticked: bool
    repeat: Repeat | None = Field(default=None, exclude_if=lambda rule: not rule)


class Listing(BaseModel):
    kadai_list: list[Item]
    open_count: int
    changed: list[str] = []
    today: dt.date
    shown: list[Item] | None = None
    """What the card lists, if not the open deadlines."""
    ticks: list[Tick] = []

    @property
    def lines(self) -> list[Item]:
        if self.shown is not None:
            return self.shown
        return [item for at, item in enumerate(self.kadai_list) if at < _AFTER_A_CHANGE or item.id in self.changed]


def numbered(deadlines: Sequence[Deadline]) -> list[Item]:
    """The open ones from 1, soonest first, and then the done."""
    return [Item(**dict(each), number=n) for n, each in enumerate(sorted(deadlines, key=lambda each: each.done), 1)]


def in_a_line(item: Item | Tick, number: int | None = None) -> str:
    labels = [item.title, wording.due(item).en, item.course, item.company]
    if isinstance(item, Item) and item.repeat:
        labels.append(f"repeats {repeat_wording.rule(item.repeat.rule).en}")
    return f"{number or item.number}. " + " | ".join(filter(None, labels))


def in_words(data: Mapping[str, Any]) -> str:
    listing = Listing.model_validate(data)
    ticks = [f"{in_a_line(tick)} ({tick.action}, {'ticked' if tick.ticked else 'unticked'})" for tick in listing.ticks]
    return "\n".join(ticks or [in_a_line(item) + " (done)" * item.done for item in listing.lines[:_IN_WORDS]])
