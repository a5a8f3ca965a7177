"""The days of a repeat, by dateutil's rrule."""

import datetime as dt
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from dateutil.rrule import rrulestr

from .mention import Repeat

WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
FREQUENCIES = {"day": "DAILY", "week": "WEEKLY", "month": "MONTHLY", "year": "YEARLY"}
_END = dt.date(2199, 12, 31)
_SHORTEST_MONTH = 28


def terms(rule: Repeat) -> dict[str, list[Any]]:
    """The parts of its RRULE, except UNTIL, whose form depends on the time."""
    found: dict[str, list[Any]] = {
        "FREQ": [FREQUENCIES[rule.unit]],
        "INTERVAL": [rule.every] * (rule.every > 1),
        "COUNT": [rule.count] * bool(rule.count),
        "BYDAY": [f"{nth}{WEEKDAYS[day]}" for nth in rule.nth or [""] for day in rule.weekdays],
        "BYMONTHDAY": list(rule.days),
    }
    if len(rule.days) == 1 and rule.days[0] > _SHORTEST_MONTH:
        # Rent that is due on the 30th is due in February too.
        found |= {"BYMONTHDAY": list(range(_SHORTEST_MONTH, rule.days[0] + 1)), "BYSETPOS": [-1]}
    return {name: values for name, values in found.items() if values}


def days(rule: Repeat, start: dt.date) -> Iterator[dt.date]:
    text = ";".join(f"{name}={','.join(map(str, values))}" for name, values in terms(rule).items())
    every = (moment.date() for moment in rrulestr(text, dtstart=dt.datetime.combine(start, dt.time())))
    last, left_out = min(rule.until or _END, _END), set(rule.without)
    return (day for day in takewhile(lambda day: day <= last, every) if day not in left_out)


def first(rule: Repeat, earliest: dt.date) -> dt.date | None:
    """Where a series starts: "every other Monday", said on a Friday, starts in three days and not in ten."""
    return next(days(rule.starting(earliest).model_copy(update={"every": 1}), earliest), None)
