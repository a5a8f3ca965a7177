"""The coming occurrences of an imported event that repeats, by `recurring-ical-events`."""

import calendar
import datetime as dt
import re
from itertools import takewhile
from typing import Any

from dateutil.rrule import rrulestr

from .dates import recurrence
from .models import Repeat

Part = Any
"""A component of `icalendar`."""
_DAY = dt.timedelta(days=1)
_AHEAD, _FARTHEST = 400 * _DAY, 1830 * _DAY
_STEP = {"DAILY": 1, "WEEKLY": 7}
_UNITS = {name: unit for unit, name in recurrence.FREQUENCIES.items()}
_TIMES = ("DTSTART", "DTEND", "DUE")
_MOST_COUNTED = 5000


def repeats(part: Part) -> bool:
    return ("RRULE" in part or "RDATE" in part) and "RECURRENCE-ID" not in part and "DTSTART" in part


def day(moment: dt.date) -> dt.date:
    return dt.date(moment.year, moment.month, moment.day)


def _each(part: Part, name: str) -> list[Any]:
    values = part.get(name, [])
    return values if isinstance(values, list) else [values]


def _is_workable(rule: Any, start: dt.date) -> bool:
    """Not several times a day, and not never: dateutil would look for 30 February until the year 9999."""
    if rule.get("FREQ", [""])[0] not in _UNITS or int(rule.get("INTERVAL", [1])[0]) < 1:
        return False
    if any(len(rule.get(name, ())) > 1 for name in ("BYHOUR", "BYMINUTE", "BYSECOND")):
        return False
    if not any(name.startswith("BY") for name in rule):
        return True
    # So it is tried in a year shortly before that, which has the same calendar.
    alike = calendar.monthrange(start.year, 2)
    year = next(year for year in range(9971, 9900, -1) if calendar.monthrange(year, 2) == alike)
    text = ";".join(term for term in rule.to_ical().decode().split(";") if not term.startswith(("UNTIL", "COUNT")))
    return next(iter(rrulestr(text, dtstart=dt.datetime(year, start.month, start.day))), None) is not None


def _bounded(part: Part, today: dt.date) -> Part:
    """A copy without rules that cannot be expanded, and begun lately if it began long ago."""
    from icalendar import vDDDTypes

    copy, start = part.copy(), day(part["DTSTART"].dt)
    rules = [rule for rule in _each(part, "RRULE")[:2] if _is_workable(rule, start)]
    copy.pop("RRULE", None)
    if rules:
        copy["RRULE"] = rules
    if len(rules) == 1 and rules[0]["FREQ"][0] in _STEP and not 0 < int(rules[0].get("COUNT", [0])[0]) <= 10**6:
        step = _STEP[rules[0]["FREQ"][0]] * int(rules[0].get("INTERVAL", [1])[0])
        skipped = max((today - _AHEAD - start).days // step, 0) * step * _DAY
        for name in _TIMES:
            if name in copy and skipped:
                copy[name] = vDDDTypes(part[name].dt + skipped)
    return copy


def coming(part: Part, changes: list[Part], today: dt.date) -> tuple[list[Part], dt.date]:
    """Those from about today that no part of `changes` replaces, soonest first, and the day up to which it looked."""
    import recurring_ical_events
    from icalendar import Calendar

    whole = Calendar()
    whole.subcomponents = [_bounded(part, today), *changes]
    query = recurring_ical_events.of(whole, components=[part.name])
    named = [each.dt for line in _each(part, "EXDATE") for each in line.dts]
    named += [change["RECURRENCE-ID"].dt for change in changes]
    first = max(today, day(part["DTSTART"].dt))
    last = min(max([first + _AHEAD, *(day(each) + 2 * _DAY for each in named)]), first + _FARTHEST)
    found = query.between(today - 2 * _DAY, last) or query.between(last, last := first + _FARTHEST)
    replaced = {change["RECURRENCE-ID"].dt for change in changes}
    kept = [each for each in found if each["RECURRENCE-ID"].dt not in replaced]
    return sorted(kept, key=lambda each: day(each["DTSTART"].dt)), last


def as_repeat(part: Part, days: list[dt.date], looked_to: dt.date, changes: int) -> Repeat | None:
    """Our rule, if there is one that gives exactly these days."""
    rules = _each(part, "RRULE")
    if len(rules) != 1 or "RDATE" in part or (unit := _UNITS.get(rules[0].get("FREQ", [""])[0])) is None:
        return None
    said = rules[0]
    by_day = [found for each in said.get("BYDAY", []) if (found := re.fullmatch(r"([+-]?\d)?(\w\w)", str(each)))]
    dates, place = [int(each) for each in said.get("BYMONTHDAY", [])], [int(each) for each in said.get("BYSETPOS", [])]
    try:
        rule = Repeat(
            unit="week" if unit == "day" and by_day else unit,  # type: ignore[arg-type]
            every=int(said.get("INTERVAL", [1])[0]),
            weekdays=tuple(recurrence.WEEKDAYS.index(each[2]) for each in by_day),
            nth=tuple(int(each[1]) for each in by_day if each[1]) or tuple(place * bool(by_day)),
            days=tuple(dates[-1:] if place else dates),
        ).starting(days[0])
    except ValueError:
        return None
    until = day(said["UNTIL"][0]) if "UNTIL" in said else None
    if "COUNT" in said:
        counted = rule.model_copy(update={"count": min(int(said["COUNT"][0]), _MOST_COUNTED)})
        until = max(recurrence.days(counted, day(part["DTSTART"].dt)), default=None)
    # Near its end the library's last day is the one to trust, since UNTIL is an instant in UTC.
    rule = rule.model_copy(update={"until": days[-1] if until and until < looked_to - 2 * _DAY else until})
    ours = set(takewhile(lambda each: each <= days[-1], recurrence.days(rule, days[0])))
    exceptions = sum(len(line.dts) for line in _each(part, "EXDATE")) + changes
    if not ours >= set(days) or len(ours) - len(days) > exceptions:
        return None
    return rule.model_copy(update={"without": tuple(sorted(ours - set(days)))})
