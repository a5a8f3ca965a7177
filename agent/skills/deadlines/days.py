"""How a date is said, and several things in a row."""

import datetime as dt
from collections.abc import Iterable
from typing import Protocol

from ...phrase import Phrase, moment

WEEKDAYS_EN = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]


class Dated(Protocol):
    @property
    def date(self) -> dt.date: ...
    @property
    def time(self) -> dt.time | None: ...


def when(item: Dated, today: dt.date | None = None) -> Phrase:
    return moment(item.date, item.time, today)


def joined(parts: Iterable[Phrase]) -> Phrase:
    said = list(parts)
    return Phrase("、".join(s.ja for s in said), ", ".join(s.en for s in said), "、".join(s.zh for s in said))
