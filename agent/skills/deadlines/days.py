"""How a date is said, and several things in a row."""

import datetime as dt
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
