"""A reply's data: what its card shows, for the page and for the model's history."""

import datetime as dt
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import BaseModel

from ...phrase import moment
from ...text.folding import single_spaced
from .stages import ENDED, ORDER, label
from .tools import Application

_IN_WORDS = 30
_NOTES = 300


class Listing(BaseModel):
    applications: list[Application]
    """The whole board. Only one that is shown alone has its history and all its notes."""
    shown: list[str] = []
    """The ids that the card lists, in its order."""
    today: dt.date

    @property
    def lines(self) -> list[Application]:
        by_id = {each.id: each for each in self.applications}
        return [by_id[id] for id in self.shown if id in by_id]


def furthest_first(applications: Iterable[Application]) -> list[Application]:
    return sorted(applications, key=lambda each: (each.stage in ENDED, -ORDER.index(each.stage), each.next or "9"))


def brief(application: Application) -> Application:
    notes = application.notes if len(application.notes) <= _NOTES else f"{application.notes[:_NOTES]}…"
    return application.model_copy(update={"history": [], "notes": notes})


def in_a_line(application: Application) -> str:
    dues = [f"{due.title}: {moment(due.date, due.time).en}" for due in application.deadlines[:3]]
    notes = single_spaced(application.notes)[:100]
    stage = label(application.stage, application.status).en
    return " | ".join(filter(None, [application.name, stage, *dues, notes and f"notes: {notes}"]))


def in_words(data: Mapping[str, Any]) -> str:
    return "\n".join(map(in_a_line, Listing.model_validate(data).lines[:_IN_WORDS]))
