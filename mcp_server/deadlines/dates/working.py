"""Counts working days: Mondays to Fridays that are no national holiday in Japan."""

import datetime as dt
from functools import cache

from agent.skills.deadlines.tools import WorkingDays

from .mention import DaysOff, Holiday

_DAY = dt.timedelta(days=1)
_MOST_NAMED = 20


@cache
def _national(year: int, language: str = "ja") -> dict[dt.date, str]:
    import holidays  # slow to import, and few messages count working days

    return dict(holidays.country_holidays("JP", years=year, language=language))


def _is_year_end(day: dt.date) -> bool:
    """Public offices, universities and most companies close from 29 December to 3 January, by custom or own rule."""
    return not (1, 3) < (day.month, day.day) < (12, 29)


def _walk(day: dt.date, count: int, closing: bool) -> tuple[dt.date, list[dt.date]]:
    passed, left = [], abs(count)
    while left:
        day += _DAY if count > 0 else -_DAY
        if day.weekday() < 5 and day in _national(day.year):
            passed.append(day)
        elif day.weekday() < 5 and not (closing and _is_year_end(day)):
            left -= 1
    return day, passed


def _named(day: dt.date) -> Holiday:
    return Holiday(date=day, name=_national(day.year)[day], english=_national(day.year, "en_US")[day])


def count_days(first: dt.date, last: dt.date) -> WorkingDays:
    days = [first + _DAY * n for n in range((last - first).days + 1)]
    working = [day for day in days if day.weekday() < 5 and day not in _national(day.year)]
    return WorkingDays(
        between=sum(first < day < last for day in working),
        inclusive=len(working),
        year_end=sum(map(_is_year_end, working)),
        holidays=[_named(day) for day in days if day in _national(day.year)],
    )


def after(start: dt.date, count: int) -> tuple[dt.date, DaysOff | None]:
    """The day, and what a reader should know about the counting."""
    day, passed = _walk(start, count, closing=False)
    if_closed = _walk(start, count, closing=True)[0]
    named = [_named(each) for each in sorted(passed)[:_MOST_NAMED]]
    return day, DaysOff(
        holidays=named, if_closed=if_closed if if_closed != day else None
    ) if named or if_closed != day else None
