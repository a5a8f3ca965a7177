"""The coming occurrences of an imported event that repeats, by `recurring-ical-events`."""

import calendar
import datetime as dt
import re
from collections import defaultdict
from itertools import takewhile
from typing import Any
from zoneinfo import ZoneInfo

from dateutil.rrule import rrulestr

from .dates import recurrence
from .models import YEARS, Repeat

Part = Any
"""A component of `icalendar`."""
_DAY = dt.timedelta(days=1)
_AHEAD, _FARTHEST = 400 * _DAY, 1830 * _DAY
_STEP = {"DAILY": 1, "WEEKLY": 7}
_UNITS = {name: unit for unit, name in recurrence.FREQUENCIES.items()}
_TIMES = ("DTSTART", "DTEND", "DUE")
_MOST_COUNTED = 5000
_PLAIN = {"FREQ", "INTERVAL", "WKST", "UNTIL", "COUNT"}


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
    if int(rule.get("COUNT", [1])[0]) == 0 or day(rule.get("UNTIL", [start])[0]) < start - _DAY:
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


def workable(part: Part) -> tuple[list[Any], bool]:
    """The rules that can be expanded, and whether it has others. The library would give the days of an EXRULE."""
    rules, start = _each(part, "RRULE"), day(part["DTSTART"].dt)
    kept = [] if "EXRULE" in part else [rule for rule in rules[:2] if _is_workable(rule, start)]
    return kept, len(kept) < len(rules)


def _step(rule: Any) -> int:
    """The days after which a daily or weekly rule comes round. 0 for any other."""
    return _STEP.get(rule.get("FREQ", [""])[0], 0) * max(int(rule.get("INTERVAL", [1])[0]), 0)


def uncounted(part: Part) -> Part:
    """With an end in place of a large COUNT, which can only be followed from the very first day."""
    from icalendar import vRecur

    rules, start = _each(part, "RRULE"), part["DTSTART"].dt
    if len(rules) != 1 or "UNTIL" in rules[0]:
        return part
    count, left = int(rules[0].get("COUNT", [0])[0]), (dt.date(YEARS.stop, 1, 1) - day(start)).days
    days = (count - 1) * _step(rules[0]) if rules[0].keys() <= _PLAIN else 0
    if days < _AHEAD.days and count <= left:
        return part
    copy, rule = part.copy(), vRecur({name: value for name, value in rules[0].items() if name != "COUNT"})
    if 0 < days < left:
        last = start + days * _DAY
        rule["UNTIL"] = [last.astimezone(dt.UTC) if getattr(last, "tzinfo", None) else last]
    copy["RRULE"] = rule
    return copy


def _bounded(part: Part, rules: list[Any], today: dt.date) -> Part:
    """A copy with only these rules, and begun lately if it began long ago."""
    from icalendar import vDDDTypes

    copy, start = part.copy(), day(part["DTSTART"].dt)
    copy.pop("RRULE", None)
    if rules:
        copy["RRULE"] = rules
    if len(rules) == 1 and (step := _step(rules[0])) and not 0 < int(rules[0].get("COUNT", [0])[0]) <= 10**6:
        # The start counts as an occurrence whatever the rule says, so it and its end stay out of sight.
        end = max(day(part[name].dt) for name in _TIMES if name in part)
        end += part["DURATION"].dt if "DURATION" in part else 0 * _DAY
        skipped = max((today - max(start, end)).days - 7, 0) // step * step * _DAY
        for name in _TIMES:
            if name in copy and skipped:
                copy[name] = vDDDTypes(part[name].dt + skipped)
    return copy


def _clock(start: dt.date, moment: dt.date, zone: ZoneInfo) -> dt.timedelta:
    """How long after the midnight of `start`'s own day `moment` comes, on the user's clock."""
    if not isinstance(moment, dt.datetime):
        return moment - day(start)
    local = moment.astimezone(zone).replace(tzinfo=None) if moment.tzinfo else moment
    return local - dt.datetime(start.year, start.month, start.day)


def _telling(part: Part, first: dt.date, zone: ZoneInfo) -> dt.timedelta:
    """How far to look. Two rounds tell all of a rule that has no exception and no change of clock ahead."""
    rules = _each(part, "RRULE")
    if len(rules) != 1 or not rules[0].keys() <= _PLAIN - {"COUNT"} | {"BYDAY"} or {"EXDATE", "RDATE"} & part.keys():
        return _AHEAD
    rule, start = rules[0], part["DTSTART"].dt
    if not _step(rule) or ("UNTIL" in rule and first - _AHEAD < day(rule["UNTIL"][0]) <= first + _AHEAD):
        return _AHEAD
    later = [start + (first - day(start)) + days * _DAY for days in range(0, _AHEAD.days, 6)]
    if len({_clock(each, each, zone) for each in later}) > 1:
        return _AHEAD
    return min(14 * int(rule.get("INTERVAL", [1])[0]) + 7, _AHEAD.days) * _DAY


def coming(
    part: Part, rules: list[Any], changes: list[Part], zone: ZoneInfo, today: dt.date
) -> tuple[list[tuple[Part, list[dt.timedelta]]], dt.date]:
    """Those from about today that no part of `changes` replaces, and the day up to which it looked.

    Of occurrences that differ only in their day, one is given, with the distance of each from it.
    """
    import recurring_ical_events
    from icalendar import Calendar

    whole, bounded = Calendar(), _bounded(part, rules, today)
    whole.subcomponents = [bounded, *changes]
    query: Any = recurring_ical_events.of(whole, components=[part.name])
    replaced = {change["RECURRENCE-ID"].dt for change in changes}
    named = [*replaced, *(each.dt for line in _each(part, "EXDATE") for each in line.dts)]
    first = max(today, day(part["DTSTART"].dt))
    ahead = _AHEAD if changes else _telling(bounded, first, zone)
    last = min(max([first + ahead, *(day(each) + 2 * _DAY for each in named)]), first + _FARTHEST)
    found = query.occurrences_between(today - 2 * _DAY, last)
    found = found or query.occurrences_between(last, last := first + _FARTHEST)
    if changes:
        parts = (each.as_component(False) for each in found)
        return [(each, [0 * _DAY]) for each in parts if each["RECURRENCE-ID"].dt not in replaced], last
    alike = defaultdict(list)
    for each in found:
        alike[_clock(each.start, each.start, zone), _clock(each.start, each.end, zone)].append(each)
    return [
        (group[0].as_component(False), [day(each.start) - day(group[0].start) for each in group])
        for group in alike.values()
    ], last


def as_repeat(part: Part, days: list[dt.date], looked_to: dt.date, changes: int, zone: ZoneInfo) -> Repeat | None:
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
    until = _last_day(said["UNTIL"][0], part["DTSTART"].dt, zone) if "UNTIL" in said else None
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


def _last_day(until: dt.date, start: dt.date, zone: ZoneInfo) -> dt.date:
    """On the user's clock, the last day whose occurrence is not after `until`."""
    if until.year not in YEARS or not (isinstance(until, dt.datetime) and isinstance(start, dt.datetime)):
        return day(until)
    if not (until.tzinfo and start.tzinfo):
        return day(until)
    own = until.astimezone(start.tzinfo)
    last = dt.datetime.combine(own.date() - (own.time() < start.time()) * _DAY, start.timetz())
    return last.astimezone(zone).date()
