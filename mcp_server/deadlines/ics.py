"""Reads iCalendar: Moodle, Canvas, our own export and others."""

import datetime as dt
import re
import time
from collections import defaultdict
from typing import Any
from zoneinfo import ZoneInfo

from agent.moved import names_of

from . import ics_repeats
from .entries import OUR_UID, Entry, Skipped, Unreadable, short, source_id
from .ics_lines import essentials
from .models import YEARS

# A release had `write` here. It needs the database, which the worker must not load.
__getattr__ = names_of(__package__, "ics_export")
_DUE = re.compile(
    r"(?<!\s)(?:\s++(?:is due|should be completed|closes|due)\b(?= */|$)"
    r"|\s*+の?\s*+(?:提出期限が到来しています。?|提出期限|受験可能期間の?終了|終了日時)$"
    r"|\s*+(?:已?到期|已?截止|关闭)$)"
)
_MENTIONS_DUE = re.compile(r"\b(?:due|deadline)\b|期限|締め?切|〆切|提出|截止|到期", re.IGNORECASE)
_OPENING = re.compile(r"\sopens\b(?= */|$)|(?:受験可能期間の?開始|開始日時|开放|开启)$|due to be graded|評定期限")
_CANVAS_COURSE = re.compile(r"(?<!\s)\s*+\[([^\[\]]+)\]$")
_SECONDS_FOR_REPEATS = 5


def is_calendar(data: bytes) -> bool:
    return b"BEGIN:VCALENDAR" in data.replace(b"\0", b"").upper()


def read(data: bytes, zone: ZoneInfo, today: dt.date) -> tuple[list[Entry], list[Skipped]]:
    from icalendar import Calendar
    from icalendar.timezone import tzp

    text = essentials(data)
    tzp.use_default()  # it keeps each VTIMEZONE by name, and the next calendar may be another user's
    try:
        calendars = Calendar.from_ical(text.encode(), multiple=True)
    except MemoryError:
        raise
    except Exception:  # the library reports bad input with many kinds of error
        raise Unreadable("damaged") from None
    if not calendars:
        raise Unreadable("damaged")
    parts = [part for calendar in calendars for part in calendar.walk() if part.name in {"VEVENT", "VTODO"}]
    changes = defaultdict(list)
    for part in parts:
        if not part.errors and hasattr(part.get("RECURRENCE-ID"), "dt") and "DTSTART" in part:
            changes[_text(part, "UID")].append(part)
    results: list[Entry | Skipped | None] = []
    left_out, limit = [], time.thread_time() + _SECONDS_FOR_REPEATS
    for part in parts:
        if not ics_repeats.repeats(part):
            results.append(_entry(part, zone))
        elif time.thread_time() < limit:
            results.append(_series(part, changes[_text(part, "UID")] if "UID" in part else [], zone, today))
        else:
            left_out.append(short(_text(part, "SUMMARY")))
    results += [Skipped(title=title, reason="too_many", value=str(len(left_out))) for title in left_out[:1]]
    return [r for r in results if isinstance(r, Entry)], [r for r in results if isinstance(r, Skipped)]


def _first(part: Any, name: str) -> Any:
    value = part.get(name)
    return value[0] if isinstance(value, list) and value else value


def _text(part: Any, name: str) -> str:
    return str(_first(part, name) or "")


def _local(value: Any, zone: ZoneInfo) -> dt.date:
    moment = value.dt
    if not isinstance(moment, dt.date) or moment.year not in YEARS:
        raise ValueError("not a date")
    if isinstance(moment, dt.datetime) and moment.tzinfo:
        return moment.astimezone(zone)
    if isinstance(moment, dt.datetime) and value.params.get("TZID"):
        raise ValueError("unknown time zone")
    return moment


def _series(part: Any, changes: list[Any], zone: ZoneInfo, today: dt.date) -> Entry | Skipped | None:
    """The whole series if one of our rules gives its days, and otherwise the next occurrence."""
    first = _entry(part, zone, repeats=True)
    if isinstance(first, Skipped):
        return first
    try:
        part = ics_repeats.uncounted(part)
        rules, unworkable = ics_repeats.workable(part)
        found, looked_to = ics_repeats.coming(part, rules, changes, zone, today)
        ahead: list[tuple[dt.date, Entry]] = []
        for example, shifts in found:
            if isinstance(entry := _entry(example, zone, repeats=True), Entry):
                days = (entry.date + shift for shift in shifts)
                ahead += [(day, entry) for day in days if day >= today and day.year in YEARS]
        ahead.sort(key=lambda each: each[0])
        alike = len({(entry.title, entry.time) for _, entry in ahead}) == 1 and not unworkable
        rule = ics_repeats.as_repeat(part, [day for day, _ in ahead], looked_to, len(changes), zone) if alike else None
    except Exception:  # as in `read`
        return Skipped(title=first.title, reason="bad_repeat")
    if ahead:
        kept = {"repeat": rule, "repeat_dropped": unworkable or (not rule and len(ahead) > 1)}
        return ahead[0][1].model_copy(update={"date": ahead[0][0], "source": first.source, **kept})
    # Under another source, or a deadline that followed the series would go back to its first date.
    over = {"source": source_id(first.source, "over"), "repeat_dropped": unworkable}
    return first.model_copy(update=over) if first.date < today else None


def _entry(part: Any, zone: ZoneInfo, repeats: bool = False) -> Entry | Skipped:
    summary, uid = " ".join(_text(part, "SUMMARY").split()), _text(part, "UID").strip()
    value = _first(part, "DUE") or _first(part, "DTSTART")
    if not summary:
        return Skipped(title="", reason="no_title")
    if value is None:
        return Skipped(title=short(summary), reason="bad_date" if part.errors else "no_date")
    try:
        start = _local(value, zone)
        end = _local(_first(part, "DTEND"), zone) if "DTEND" in part else start
        if "DURATION" in part and not {"DTEND", "DUE"} & part.keys():
            end = start + _first(part, "DURATION").dt
        lasts = isinstance(start, dt.datetime) and end != start
        due = bool(_DUE.search(summary) or _MENTIONS_DUE.search(summary))
        if due and lasts and end.toordinal() > start.toordinal():
            start = end  # a submission window closes at its end
        elif not isinstance(end, dt.datetime) and not isinstance(start, dt.datetime) and due:
            start = max(start, end - dt.timedelta(days=1))
        if start.year not in YEARS:
            raise ValueError("not a date")
        replaces = str(getattr(_first(part, "RECURRENCE-ID"), "dt", ""))
        course = str(next(iter(getattr(_first(part, "CATEGORIES"), "cats", [])), ""))
    except (ValueError, TypeError, AttributeError, OverflowError):
        return Skipped(title=short(summary), reason="bad_date")

    title, identity = summary, uid or f"{summary} {start}"
    if uid.startswith("event-") and (found := _CANVAS_COURSE.search(summary)):
        title, course = summary[: found.start()], found[1]
        # A section's own date replaces the assignment's, under another UID but the same link.
        link = re.search(r"^(?>.*?//([^/]+)/).*#assignment_(\d+)$", _text(part, "URL"))
        identity = link.expand(r"\1 \2") if link and "sub-assignment" not in uid else identity
    if not uid.endswith(OUR_UID) and (found := _DUE.search(title)) and found.start() and not _OPENING.search(title):
        title = title[: found.start()].strip("「」")
    entry = Entry(
        source=source_id(identity, replaces),
        title=short(title) or short(summary) or "?",
        date=dt.date(start.year, start.month, start.day),
        time=dt.time(start.hour, start.minute) if isinstance(start, dt.datetime) else None,
        course=short(course),
    )
    status = _text(part, "STATUS").upper()
    if status in {"CANCELLED", "COMPLETED"}:
        entry.kind = "cancelled" if status == "CANCELLED" else "done"
    elif _OPENING.search(summary):
        entry.kind = "opening"
    elif not due and (lasts or (repeats and not uid.endswith(OUR_UID)) or uid.startswith("event-calendar-event")):
        entry.kind = "event"
    return entry
