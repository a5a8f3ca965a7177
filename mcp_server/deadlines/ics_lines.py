"""A calendar's text, cut down to what we read and checked against the limits before the library sees it."""

import re

from .entries import Unreadable, decode, wide_encoding

MAX_EVENTS = 20_000
_MOST_VALUES = 200_000
"""Lines, parameters and items of lists. The library makes an object of each."""
_DEEPEST = 20
_EVENT = "UID SUMMARY DTSTART DTEND DUE DURATION RRULE EXRULE RDATE EXDATE RECURRENCE-ID SEQUENCE STATUS CATEGORIES URL"
_OFFSET = frozenset({"DTSTART", "RRULE", "RDATE", "EXDATE", "TZOFFSETFROM", "TZOFFSETTO", "TZNAME"})
_READ = {"VCALENDAR": frozenset(), "VTIMEZONE": frozenset({"TZID"}), "STANDARD": _OFFSET, "DAYLIGHT": _OFFSET}
_READ |= dict.fromkeys(("VEVENT", "VTODO"), frozenset(_EVENT.split()))
_NAME = re.compile(r"[\w-]{1,20}")
# Some systems write a whole day with a midnight after it.
_WHOLE_DAY = re.compile(r"(;VALUE=DATE:\d{8})T000000Z?$", re.IGNORECASE | re.MULTILINE)
_OFTEN = re.compile("FREQ=(?!YEARLY)|BY(?:HOUR|MINUTE|SECOND)=[0-9]{1,2},")


def essentials(data: bytes) -> str:
    kept: list[str] = []
    inside: list[str] = []
    events = 0
    for line in _unfolded(data):
        name = found[0].upper() if (found := _NAME.match(line)) else ""
        if name == "BEGIN":
            inside.append(line[6:].strip().upper())
            events += inside[-1] in ("VEVENT", "VTODO")
            if events > MAX_EVENTS or len(inside) > _DEEPEST:
                raise Unreadable("too_complex")
        if not inside:
            continue
        if inside[-1] in _READ and (name in ("BEGIN", "END") or name in _READ[inside[-1]]):
            # Every time in that zone would be looked up among all its changes since 1601.
            if name == "RRULE" and inside[-1] in ("STANDARD", "DAYLIGHT") and _OFTEN.search(line.upper()):
                raise Unreadable("odd_zone")
            kept.append(line)
        if name == "END":
            inside.pop()
    if inside or not kept:
        raise Unreadable("damaged")
    text = "\n".join(kept)
    if len(kept) + text.count(",") + text.count(";") > _MOST_VALUES:
        raise Unreadable("too_complex")
    return _WHOLE_DAY.sub(r"\1", text)


def _unfolded(data: bytes) -> list[str]:
    """From the first calendar's start to the last one's end. Folds go first: one may fall inside a character."""
    if wide_encoding(data):
        data = decode(data).encode()
    data = b"\n".join(filter(None, data.splitlines())).replace(b"\n ", b"\r").replace(b"\n\t", b"\r")
    lines = [line.rstrip().lstrip("\ufeff") for line in decode(data.replace(b"\r", b"")).split("\n")]
    start = next((at for at, line in enumerate(lines) if line.upper().endswith("BEGIN:VCALENDAR")), len(lines))
    end = next((at for at in range(len(lines) - 1, start, -1) if lines[at].upper() == "END:VCALENDAR"), start)
    return ["BEGIN:VCALENDAR", *lines[start + 1 : end + 1]]
