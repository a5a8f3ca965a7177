"""Reads iCalendar: Moodle, Canvas, our own export and others."""

import datetime as dt
import re
import time
from collections import defaultdict
from typing import Any
from zoneinfo import ZoneInfo

from . import ics_repeats
from .entries import Entry, Skipped, decode, short, source_id, wide_encoding
from .ics_export import OUR_UID
from .ics_export import write as write
from .refusals import Refusal
from .store import YEARS

_DUE = re.compile(
    r"\s+(?:is due|should be completed|closes|due)\b(?= */|$)"
    r"|\s*の?\s*(?:提出期限が到来しています。?|提出期限|受験可能期間の?終了|終了日時)$"
    r"|\s*(?:已?到期|已?截止|关闭)$"
)
_MENTIONS_DUE = re.compile(r"\b(?:due|deadline)\b|期限|締め?切|〆切|提出|截止|到期", re.IGNORECASE)
_OPENING = re.compile(r"\sopens\b(?= */|$)|(?:受験可能期間の?開始|開始日時|开放|开启)$|due to be graded|評定期限")
_CANVAS_COURSE = re.compile(r"\s*\[([^\[\]]+)\]$")
# Some systems write a whole day with a midnight after it.
_WHOLE_DAY = re.compile(r"(;VALUE=DATE:\d{8})T000000Z?$", re.IGNORECASE | re.MULTILINE)
_SECONDS_FOR_REPEATS = 15


def is_calendar(data: bytes) -> bool:
    return b"BEGIN:VCALENDAR" in data.replace(b"\0", b"").upper()


def _unfolded(data: bytes) -> str:
    """Folds are removed from the bytes, because one may fall inside a Japanese character."""
    if wide_encoding(data):
        data = decode(data).encode()
    data = re.sub(rb"\r*\n|\r", b"\n", data)
    text = decode(re.sub(rb"\n+[ \t]", b"", data))
    lines = "\n".join(line.rstrip().lstrip("\ufeff") for line in text.split("\n") if line.strip())
    found = re.search(
        r"^BEGIN:VCALENDAR$.*^END:VCALENDAR$", lines[lines.upper().find("BEGIN:VCALENDAR") :], re.I | re.M | re.S
    )
    if not found:
        raise Refusal("damaged")
    return _WHOLE_DAY.sub(r"\1", found[0])


def read(data: bytes, zone: ZoneInfo, today: dt.date) -> tuple[list[Entry], list[Skipped]]:
    from icalendar import Calendar

    text = _unfolded(data)
    try:
        calendars = Calendar.from_ical(text.encode(), multiple=True)
    except Exception:  # the library reports bad input with many kinds of error
        raise Refusal("damaged") from None
    if not calendars:
        raise Refusal("damaged")
    parts = [part for calendar in calendars for part in calendar.walk() if part.name in {"VEVENT", "VTODO"}]
    changes = defaultdict(list)
    for part in parts:
        if hasattr(part.get("RECURRENCE-ID"), "dt") and "DTSTART" in part and not part.errors:
            changes[_text(part, "UID")].append(part)
    results: list[Entry | Skipped | None] = []
    left_out, limit = [], time.monotonic() + _SECONDS_FOR_REPEATS
    for part in parts:
        if not ics_repeats.repeats(part):
            results.append(_entry(part, zone))
        elif time.monotonic() < limit:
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
        found, looked_to = ics_repeats.coming(part, changes, today)
        entries = [_entry(each, zone, repeats=True) for each in found]
        ahead = [each for each in entries if isinstance(each, Entry) and each.date >= today]
        alike = len({(each.title, each.time) for each in ahead}) == 1
        rule = ics_repeats.as_repeat(part, [each.date for each in ahead], looked_to, len(changes)) if alike else None
    except Exception:  # as in `read`
        return Skipped(title=first.title, reason="bad_date")
    if ahead:
        return ahead[0].model_copy(update={"source": first.source, "repeat": rule})
    # Under another source, or a deadline that followed the series would go back to its first date.
    return first.model_copy(update={"source": source_id(first.source, "over")}) if first.date < today else None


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
    except (ValueError, TypeError, AttributeError, OverflowError):
        return Skipped(title=short(summary), reason="bad_date")

    categories = _first(part, "CATEGORIES")
    course = str(next(iter(getattr(categories, "cats", [])), ""))
    title, identity = summary, uid or f"{summary} {start}"
    if uid.startswith("event-") and (found := _CANVAS_COURSE.search(summary)):
        title, course = summary[: found.start()], found[1]
        # A section's own date replaces the assignment's, under another UID but the same link.
        link = re.search(r"//([^/]+)/.*#assignment_(\d+)$", _text(part, "URL"))
        identity = link.expand(r"\1 \2") if link and "sub-assignment" not in uid else identity
    if not uid.endswith(OUR_UID) and (found := _DUE.search(title)) and found.start() and not _OPENING.search(title):
        title = title[: found.start()].strip("「」")
    entry = Entry(
        source=source_id(identity, str(getattr(_first(part, "RECURRENCE-ID"), "dt", ""))),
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
