"""iCalendar in (Moodle, Canvas and others) and out (with alarms)."""

import datetime as dt
import re
from typing import Any
from zoneinfo import ZoneInfo

from .entries import Entry, Skipped, decode, short, source_id, wide_encoding
from .models import Deadline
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
_OUR_UID = "@madoguchi"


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
    return found[0]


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
    results = [_entry(part, zone, today) for part in parts]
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


def _next_repeat(part: Any, start: dt.date, today: dt.date) -> tuple[dt.date, bool]:
    """The first day from today on of a daily, weekly, monthly or yearly rule, and whether there is a rule."""
    from dateutil.rrule import rrulestr

    rule = _first(part, "RRULE")
    if not rule or rule.get("FREQ", [""])[0] not in {"DAILY", "WEEKLY", "MONTHLY", "YEARLY"}:
        return start, False
    origin = _first(part, "DTSTART").dt
    first = dt.datetime(origin.year, origin.month, origin.day)
    ahead = dt.date(start.year, start.month, start.day) - first.date()
    exceptions = part.get("EXDATE", [])
    excluded = {
        f"{each.dt:%F}" for line in (exceptions if isinstance(exceptions, list) else [exceptions]) for each in line.dts
    }
    # Only days are wanted, and a rule that can never match (30 February) would be searched for thousands of years.
    kept = {"FREQ", "INTERVAL", "COUNT", "UNTIL", "WKST", "BYDAY"}
    text = ";".join(term for term in rule.to_ical().decode().split(";") if term.split("=")[0] in kept)
    if re.search(r"INTERVAL=0|BYDAY=[^;]*(?:\d\d|[6-9])", text) or rule.keys() - kept - {"BYMONTHDAY", "BYMONTH"}:
        return start, True
    for day in rrulestr(text, dtstart=first, ignoretz=True).xafter(
        dt.datetime.combine(today - ahead, dt.time()), 60, inc=True
    ):
        if f"{day:%F}" not in excluded:
            return start + (day - first), True
    return start, True


def _entry(part: Any, zone: ZoneInfo, today: dt.date) -> Entry | Skipped:
    summary, uid = " ".join(_text(part, "SUMMARY").split()), _text(part, "UID").strip()
    value = _first(part, "DUE") or _first(part, "DTSTART")
    if not summary:
        return Skipped(title="", reason="no_title")
    if value is None:
        return Skipped(title=short(summary), reason="bad_date" if part.errors else "no_date")
    try:
        start = _local(value, zone)
        end = _local(_first(part, "DTEND"), zone) if "DTEND" in part else start
        lasts = isinstance(start, dt.datetime) and (end != start or "DURATION" in part)
        due = bool(_DUE.search(summary) or _MENTIONS_DUE.search(summary))
        if due and lasts and end.toordinal() > start.toordinal():
            start = end  # a submission window closes at its end
        elif not isinstance(end, dt.datetime) and not isinstance(start, dt.datetime) and due:
            start = max(start, end - dt.timedelta(days=1))
        start, repeats = _next_repeat(part, start, today) if "DTSTART" in part else (start, False)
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
    if not uid.endswith(_OUR_UID) and (found := _DUE.search(title)) and found.start() and not _OPENING.search(title):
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
    elif not due and (lasts or repeats or uid.startswith("event-calendar-event")):
        entry.kind = "event"
    return entry


def write(deadlines: list[Deadline], zone: ZoneInfo) -> str:
    """Each rings a day before and three hours before; with no time, at 9:00 the day before and on the day."""
    from icalendar import Alarm, Calendar, Event

    calendar = Calendar({"VERSION": "2.0", "PRODID": "-//Madoguchi//Deadlines//EN", "X-WR-CALNAME": "Madoguchi"})
    now = dt.datetime.now(dt.UTC).replace(microsecond=0)
    for deadline in deadlines:
        event = Event()
        start = (
            deadline.date
            if not deadline.time
            else dt.datetime.combine(deadline.date, deadline.time, zone).astimezone(dt.UTC)
        )
        values: dict[str, Any] = {
            "uid": deadline.id + _OUR_UID,
            "dtstamp": now,
            # Calendar apps replace an event that they have only if this number has grown.
            "sequence": int(now.timestamp()) // 60,
            "summary": deadline.title,
            "dtstart": start,
            "dtend": start if deadline.time else start + dt.timedelta(days=1),
            "transp": "TRANSPARENT",
            "categories": deadline.course and [deadline.course],
            "description": " / ".join(filter(None, [deadline.course, deadline.company])),
        }
        for name, value in values.items():
            if value:
                event.add(name, value)
        for hours in (-24, -3) if deadline.time else (-15, 9):
            alarm = Alarm()
            alarm.add("action", "DISPLAY")
            alarm.add("description", deadline.title)
            alarm.add("trigger", dt.timedelta(hours=hours))
            event.add_component(alarm)
        calendar.add_component(event)
    return str(calendar.to_ical().decode())
