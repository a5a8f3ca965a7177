"""Numbers, dates and identifiers as people and spreadsheets write them."""

import datetime as dt
import re

from .spelling import plain

_BLANK = re.compile(r"(?i)[-‐–—―−ー*?.]*|n/?a|#n/a|null|none|nan|非公[開表]|未公[開表]|不明|なし|無し|未定|unknown")
_MAGNITUDES = {
    "億": 10**8,
    "亿": 10**8,
    "百万": 10**6,
    "万": 10**4,
    "千": 10**3,
    "k": 10**3,
    "m": 10**6,
    "million": 10**6,
}
_MAGNITUDES |= {"w": 10**4, "man": 10**4}
_DIGITS = r"\d+(?:[,.' ]\d+)*(?:e[+-]?\d+)?|\.\d+"
_PART = re.compile(rf"({_DIGITS}) ?(億|亿|百万|万|千|million|man|[kmw](?![a-z]))?")
_AMOUNT = re.compile(
    rf"(?:約|约|月|年|about |jpy ?|[¥\\] ?)*(?P<sign>[-−▲△+]?)[¥\\]?(?P<parts>(?>(?:{_PART.pattern})+)) ?"
    r"(?:日?[円元]|日币|yen|jpy|¥|時間|小时|hours?|hrs?|h|%|歳|才|岁|年|years?|yrs?|人|名|people|日|天|days?)?"
    r"(?: ?/ ?(?:月|年|month|mo|year|yr))?(?:程度|くらい|ぐらい|前後|左右)?"
)
NOT_YEN = re.compile(
    r"[$€£₩₹฿₫]|(?<![a-z])(?:usd|eur|gbp|rmb|cny|krw|twd|ntd|hkd|sgd|aud|cad|chf|inr|vnd|won)(?![a-z])|usd|rmb|cny"
    r"|dollar|euro(?!pe)|pound|yuan|cn¥|ドル|ユーロ|ポンド|ウォン|人民[币幣]|[美港台韩]币|美金|英镑|(?<!日)(?<!日万)元"
)
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905


class BadCell(ValueError):
    """The message says what is wrong with the value."""


def is_blank(text: str) -> bool:
    return not text or _BLANK.fullmatch(plain(text)) is not None


def _decimal(digits: str, thousands: str) -> float:
    digits = digits.replace("'", "").replace(" ", "")
    for mark, point in (",.", ".,"):
        grouped = re.fullmatch(rf"[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+(?:[{point}]\d+)?", digits)
        if grouped and (mark in thousands or digits.count(mark) > 1 or point in digits):
            digits = digits.replace(mark, "")
            break
    return float(digits.replace(",", "."))


def number(text: str, thousands: str = ",") -> float | None:
    """None for a blank. 万 and its like are multiplied out; other units are dropped.

    `thousands` has the marks that group digits in 1,234 and 1.234: both for a head count, neither for a rate.
    """
    if re.fullmatch(r"[0-9]{1,15}(?:\.[0-9]{1,2})?", text):
        return float(text)
    if is_blank(text):
        return None
    written = plain(text).lower().lstrip("'")
    if months := re.fullmatch(r"(\d+)[年歳](\d+)[ヶケかカヵ]月", written):
        return int(months[1]) + int(months[2]) / 12
    try:
        if len(written) > 40 or not (match := _AMOUNT.fullmatch(written)):
            raise ValueError
        parts = _PART.findall(match["parts"])
        total = sum(_decimal(digits, "," if size else thousands) * _MAGNITUDES.get(size, 1) for digits, size in parts)
    except ValueError:
        raise BadCell(f"{text[:40]!r} is not a number") from None
    return -total if match["sign"] not in ("", "+") else total


def has_magnitude(text: str) -> bool:
    return any(size for _, size in _PART.findall(plain(text).lower()))


def date(text: str) -> str:
    """ISO, as exact as it was written: 2026-03-31, 2026-03 or 2026. Empty for a blank."""
    if is_blank(text):
        return ""
    written = re.sub(r"(?:令和|R)(\d+)", lambda match: str(2018 + int(match[1])), plain(text))
    parts: tuple[str | int | None, ...]
    if re.fullmatch(r"[345]\d{4}(?:\.\d+)?", written):
        return (dt.date(1899, 12, 30) + dt.timedelta(days=int(float(written)))).isoformat()
    if match := re.match(r"(\d\d?)[/.-](\d\d?)[/.-](\d{4}|\d\d)(?!\d)", written):
        first, second, year = int(match[1]), int(match[2]), int(match[3]) % 2000 + 2000
        if first != second and max(first, second) <= 12:
            why = "could be day/month or month/day, and its column does not settle it"
            raise BadCell(f"{text[:40]!r} {why}; write it as YYYY-MM-DD")
        parts = year, min(first, second), max(first, second)
    elif match := re.match(r"(?i)(?:(\d\d?)[ -])?([a-z]{3})[a-z]*\.?[ -](?:(\d\d?),? )?(\d{4}|\d\d)\b", written):
        month = _MONTHS.index(match[2].lower()) + 1 if match[2].lower() in _MONTHS else 13
        parts = int(match[4]) % 2000 + 2000, month, match[1] or match[3]
    elif match := re.match(r"(\d{4})(\d\d)(\d\d)$", written) or re.match(
        r"(?:FY ?)?(\d{4})(?!\d)(?:[-/.年] ?(\d\d?)(?:[-/.月] ?(\d\d?))?)?", written
    ):
        parts = match.groups()
    else:
        raise BadCell(f"{text[:40]!r} is not a date")
    known = [int(part) for part in parts if part]
    try:
        return dt.date(*[*known, 1, 1][:3]).isoformat()[: 1 + 3 * len(known)]
    except ValueError:
        raise BadCell(f"{text[:40]!r} is not a date") from None


def corporate_number(text: str) -> str:
    if is_blank(text):
        return ""
    digits = re.sub(r"[-,' ]|^T|(?<=\d{13})\.0+$|^=|\"", "", plain(text))
    if whole := re.fullmatch(r"(?i)([0-9]{13})|([0-9]\.[0-9]{12})e\+?12|([0-9](?:\.[0-9]{3}){4})", digits):
        return whole[whole.lastindex or 0].replace(".", "")
    if re.search(r"(?i)e\+?\d", digits):
        raise BadCell(f"a spreadsheet shortened the corporate number to {text[:40]}; use the original file")
    raise BadCell(f"{text[:40]!r} is not a 13-digit corporate number")
