"""Dates and times written in digits, which the three languages share."""

import re

from .pieces import Rule, Slots, full_year

_START = r"(?<![\d/$¥#])(?<!\d[.:-])"
_END = r"(?![\d%]|[/.:-]\d)"
MERIDIEM = r"(?: ?([ap])(?:\. ?m\b\.?| ?m\b))"
ZONES = {
    "Asia/Tokyo": "jst|japan time|tokyo time|日本時間|日本时间|东京时间",
    "Asia/Shanghai": "beijing time|china time|北京时间|北京時間|中国时间|中国時間|国内时间",
    "Asia/Seoul": "kst",
    "UTC": "utc|gmt",
    "Etc/GMT+12": "aoe",
    "America/New_York": "e[sd]t|eastern time",
    "America/Los_Angeles": "p[sd]t|pacific time",
    "Europe/Paris": "ces?t",
}


def with_half(slots: Slots, letter: str | None) -> Slots:
    if letter:
        slots["half"] = "am" if letter == "a" else "pm"
    return slots


def _year_first(match: re.Match[str]) -> Slots:
    year, month, day = map(int, match.groups()[-3:])
    return Slots(year=year, month=month, day=day)


def _month_and_day(first: int, second: int) -> Slots:
    if first > 12 >= second:
        return Slots(month=second, day=first)
    return Slots(month=first, day=second, swappable=first != second and second <= 12)


def _year_last(match: re.Match[str]) -> Slots | None:
    first, second, year = int(match[1]), int(match[3]), match[4]
    if len(year) == 2 and first > 12 and (first > 31 or not match.string.isascii()):
        return Slots(year=full_year(first), month=second, day=int(year))
    if len(year) == 2 and match[2] != "/" and min(first, second) > 12:
        return None
    return _month_and_day(first, second) | Slots(year=full_year(int(year)))


def _no_year(match: re.Match[str]) -> Slots | None:
    first, second = int(match[1]), int(match[3])
    if (
        match[2] == "."
        and len(match[3]) == 2
        and re.search(r"(?:day|tomorrow|tonight) at $", match.string[max(0, match.start() - 12) : match.start()])
    ):
        return None  # Thursday at 10.30
    unlikely = min(first, second) > 12 or max(first, second) > 31 or 0 in (first, second)
    if unlikely and match[2] != "/":
        return None
    return _month_and_day(first, second) | Slots(weak=match[2] != "/" or unlikely)


def _clock(match: re.Match[str]) -> Slots:
    slots = Slots(hour=int(match[1]), minute=int(match[2]))
    if match[1].startswith("0") or match[3] or match.string[match.start()] == "t":
        slots["half"] = "exact"
    return with_half(slots, match[4] or match[5])


def _hour(match: re.Match[str]) -> Slots:
    return with_half(Slots(hour=int(match[1]), minute=int(match[2] or 0)), match[3])


def _range_start(match: re.Match[str]) -> Slots:
    """The 3 of 3-5pm. In 11-1pm the start is still in the morning."""
    slots = Slots(hour=int(match[1]), minute=int(match[2] or 0))
    end = re.search(r"\d+", match.string[match.end() :])
    return with_half(slots, match[3] if end and slots["hour"] % 12 <= int(end[0]) % 12 else None)


RULES = [
    Rule(_START + r"([12]\d{3}) ?[-/.\\ ] ?(\d\d?) ?[-/.\\ ] ?(\d\d?)(?![\d:])[日号]?", _year_first),
    Rule(r"(?<=\d-)([12]\d{3})[/.](\d\d?)[/.](\d\d?)(?![\d:])", _year_first),
    Rule(r"(?<![\da-z])(20\d\d)(0[1-9]|1[0-2])([0-3]\d)(?!\d)", _year_first),
    Rule(_START + r"(\d\d?) ?([-/.]) ?(\d\d?) ?(?:\2|, ?(?=\d{4})) ?([12]\d{3}|\d\d)" + _END, _year_last),
    Rule(_START + r"(\d\d?)([-/.·])(\d\d?)(?![\d%]|[/.:]\d|-\d+(?![\d/])| ?[ap]\.?m\b|[時点月])", _no_year),
    Rule(r"(?<=\d-)(\d\d?)(/)(\d\d?)" + _END, _no_year),
    Rule(_START + r"(\d\d?)[-/.](\d\d?)[日号]", lambda m: Slots(month=int(m[1]), day=int(m[2]))),
    Rule(rf"(?:(?<=\d)t|(?<![\d:]))(\d\d?) ?: ?(\d\d)(:\d\d(?:\.\d+)?)?(?!\d)(?:{MERIDIEM}|([ap])\b|分)?", _clock),
    Rule(r"(?<![\d:.])(\d\d?)(?:[.:](\d\d))?(?=(?:-| - | to |~)\d\d?(?:[.:]\d\d)? ?([ap])\.?m\b)", _range_start),
    Rule(r"(?:(?<=\b(?:at|by) )|(?<=@ )|(?<=@))(\d\d?)() ?([ap])\b(?!\.m| (?!to[dmn])[a-z]{3})", _hour),
    Rule(r"(?:(?<=day )|(?<=tomorrow )|(?<=tonight ))(\d\d?)()([ap])\b", _hour),
    Rule(rf"(?<![\d:.])(\d\d??)(?:[. ]?([0-5]\d))?{MERIDIEM}", _hour),
    Rule(r"(?<=\b(?:at|by) )(\d\d?)h(\d\d)?\b", lambda m: Slots(hour=int(m[1]), minute=int(m[2] or 0), half="exact")),
    *(Rule(rf"(?<![a-z])(?:{names})(?![a-z+])", Slots(zone=zone)) for zone, names in ZONES.items()),
]
