"""Deadlines as iCalendar, with alarms. A series is one event with its rule, and one more for each that was changed."""

import datetime as dt
from collections.abc import Iterator, Sequence
from typing import Any
from zoneinfo import ZoneInfo

from .dates import recurrence
from .entries import OUR_UID
from .models import Deadline
from .owner import Owner, Row
from .series import Series, slot
from .store import reading


def _event(uid: str, title: str, course: str, company: str, start: dt.date, **more: Any) -> Any:
    """It rings a day before and three hours before; with no time, at 9:00 the day before and on the day."""
    from icalendar import Alarm, Event

    event, now, timed = Event(), dt.datetime.now(dt.UTC).replace(microsecond=0), isinstance(start, dt.datetime)
    values: dict[str, Any] = {
        "uid": uid + OUR_UID,
        "dtstamp": now,
        # Calendar apps replace an event that they have only if this number has grown.
        "sequence": int(now.timestamp()) // 60,
        "summary": title,
        "dtstart": start,
        "dtend": start if timed else start + dt.timedelta(days=1),
        "transp": "TRANSPARENT",
        "categories": course and [course],
        "description": " / ".join(filter(None, [course, company])),
    }
    for name, value in (values | more).items():
        if value:
            event.add(name.replace("_", "-"), value)
    for hours in (-24, -3) if timed else (-15, 9):
        alarm = Alarm()
        alarm.add("action", "DISPLAY")
        alarm.add("description", title)
        alarm.add("trigger", dt.timedelta(hours=hours))
        event.add_component(alarm)
    return event


def _at(row: Row, day: dt.date | None = None) -> dt.date:
    """In its own zone and not in UTC, so that a series keeps its hour when the clocks change."""
    day = day or dt.date.fromisoformat(row["date"])
    return dt.datetime.combine(day, dt.time.fromisoformat(row["time"]), ZoneInfo(row["zone"])) if row["time"] else day


def _of_series(series: Series) -> Iterator[Any]:
    def event(uid: str, row: Row, **more: Any) -> Any:
        return _event(uid, row["title"], row["course"], row["company"], _at(row), **more)

    main, rule, left_out = series.row, recurrence.terms(series.rule), list(series.rule.without)
    if series.rule.until:
        last = _at(main, series.rule.until)
        rule["UNTIL"] = [last.astimezone(dt.UTC) if isinstance(last, dt.datetime) else last]
    for row in series.own.values():
        day = slot(row["id"]) if series.by_rule(slot(row["id"])) else None
        if row["status"] != "open":
            left_out += [day] if day else []
        elif not day:  # from an earlier rule
            yield event(row["id"], row)
        elif not series.is_untouched(row):
            yield event(main["id"], row, recurrence_id=_at(main, day))
    yield event(main["id"], main, rrule=rule, exdate=[_at(main, day) for day in sorted(left_out)])


def write(deadlines: list[Deadline], zone: ZoneInfo, series: Sequence[Series] = ()) -> str:
    from icalendar import Calendar

    calendar = Calendar({"VERSION": "2.0", "PRODID": "-//Madoguchi//Deadlines//EN", "X-WR-CALNAME": "Madoguchi"})
    for each in deadlines:
        start = dt.datetime.combine(each.date, each.time, zone).astimezone(dt.UTC) if each.time else each.date
        calendar.add_component(_event(each.id, each.title, each.course, each.company, start))
    for one in series:
        calendar.subcomponents += reversed(list(_of_series(one)))
    if series:
        first = min(one.start for one in series) - dt.timedelta(days=366)
        last = max(dt.date.today(), *(one.start for one in series)) + dt.timedelta(days=3660)
        calendar.add_missing_timezones(first, last)
    return str(calendar.to_ical().decode())


def export(owner: Owner) -> tuple[str, int]:
    """What is open, and how many that is, a series counting once."""
    with reading(owner, only_open=True) as book:
        single = [each for each in book.listed() if not each.repeat]
        series = [each for each in book.all_series() if each.coming or each.missed]
    return write(single, owner.zone, series), len(single) + len(series)
