"""The amounts in a message (7M, 700万, 七百万, 20 hours), each with the words that make it a limit."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ....text.numbers import ENGLISH_NUMBER, HAN_NUMERALS, number
from .measures import MEASURES, Side

_SIZES = {"million": 1e6, "mil": 1e6, "m": 1e6, "百万": 1e6, "千万": 1e7, "万": 1e4, "man": 1e4, "w": 1e4}
_SIZES |= {"thousand": 1e3, "k": 1e3, "千": 1e3, "hundred": 1e2, "百": 1e2}
_PART = re.compile(
    rf"(\d{{1,9}}(?:,\d{{3}}){{0,3}}(?:\.\d{{1,3}})?|[{HAN_NUMERALS}]{{1,9}}|(?<![a-z]){ENGLISH_NUMBER}(?![a-z]))"
    rf"(?: ?({'|'.join(_SIZES)})(?![a-z]))?"
)
_UNITS = {
    "foreign": r"ドル|美[元金]|人民币|[元块]|dollars?|usd|rmb|yuan|euros?",
    "yen": r"円|日[元币]|yen|jpy",
    "hours": r"時間|个?小时|hours?|hrs?|h",
    "percent": r"%|パーセント|per ?cent|[割成]",
    "days": r"[日天]|days?",
    "age": r"[歳岁]|years old",
    "years": r"年(?![収收薪間])|years?",
    "people": r"[人名]|people",
}
_UNIT = re.compile(r"\+? ?(?:" + "|".join(f"(?P<{unit}>{words})" for unit, words in _UNITS.items()) + ")(?![a-z])")
_FITS = {
    "yen": ("average_salary", "starting_salary"),
    "hours": ("overtime_hours",),
    "percent": ("paid_leave_rate", "women_managers", "graduate_turnover", "salary_growth", "staff_growth"),
    "days": ("annual_holidays",),
    "age": ("average_age",),
    "years": ("average_tenure", "average_age"),
    "people": ("employees",),
    "": tuple(MEASURES),
}
_NOT = r"(?P<negated>不要?|别|没有?|\b(?:no|not|never|nothing|(?:don't|do not) want(?: to work)?) )?"
_BEFORE = re.compile(
    rf"{_NOT}(?:(?P<over>超过|高于|大于|多于|>|\b(?:over|above|exceeding|(?:more|higher|greater) than))"
    r"|(?P<under>低于|少于|小于|不到|<|\b(?:under|below|(?:less|lower|fewer) than))"
    r"|(?P<min>至少|最[少低]|起码|少なくとも|>=|≥|\b(?:at least|min(?:imum)?(?: of)?))"
    r"|(?P<max>最[多大高]|至多|多くても|<=|≤|\b(?:at most|up to|within|max(?:imum)?(?: of)?)))"
    r"(?: ?(?:月|毎月|每月|で))? ?$"
)
_AFTER = re.compile(
    r" ?(?:(?:a|per|/) ?(?:month|year|mo|yr)\b ?)?"
    r"(?:(?P<max>を?[超越]えない|以[下内]|まで|之内|or (?:less|fewer|under|below)|max\b)"
    r"|(?P<min>を下回らない|以上|起(?!薪)|\+|(?:or|and) (?:more|above|over|up|higher)|plus\b)"
    r"|(?P<over>を?[超越]え?る?(?!过)|より[多高上]い?)|(?P<under>未満|より(?:少な|低|下)い?))"
)
_BETWEEN = re.compile(r" ?(?:[~〜–-]|から|到|至|to|and) ?")
_OTHER_PERIOD = re.compile(r"[1一毎]日|週|每[天周]|一[天周]|年間|(?:a|per|/) ?(?:day|week|year)|daily|weekly")


@dataclass(frozen=True)
class Amount:
    start: int
    end: int
    value: float
    size: float
    """What the digits were multiplied by: 10,000 for 700万."""
    unit: str
    side: Side | None = None
    strict: bool = False

    @property
    def fits(self) -> tuple[str, ...]:
        """The metrics that can have its unit."""
        return _FITS.get(self.unit, ())

    def of(self, metric: str) -> float | None:
        """The value in the metric's unit, if it is a sensible limit on it."""
        low, high = MEASURES[metric].range
        # Nobody means 700 yen.
        value = self.value * 1e4 if metric.endswith("_salary") and not self.unit and self.value < 1e4 else self.value
        return value if metric in self.fits and low <= value <= high else None


def amounts(text: str) -> list[Amount]:
    """`text` is lowered."""
    found: list[Amount] = []
    for amount in _numbers(text):
        last = found[-1] if found else None
        joint = last and not last.side and _BETWEEN.fullmatch(text, last.end, amount.start)
        if last and joint and last.unit in ("", amount.unit) and ("and" not in joint[0] or "between" in text):
            size = amount.size if last.size == 1 and last.value * amount.size <= amount.value else 1
            value, size = last.value * size, last.size * size
            found[-1] = replace(last, end=amount.start, value=value, size=size, unit=amount.unit, side="min")
            found.append(replace(amount, side="max"))
        else:
            found.append(_limited(text, amount, last.end if last else 0))
    return found


def _numbers(text: str) -> Iterator[Amount]:
    at = 0
    while first := _PART.search(text, at):
        parts = [first]
        while parts[-1][2] and len(parts) < 3 and (more := _PART.match(text, parts[-1].end())):
            parts.append(more)  # 25万5千
        value, at, size = 0.0, parts[-1].end(), _SIZES.get(first[2], 1)
        for part in parts:
            digits = float(part[1].replace(",", "")) if part[1][0].isdecimal() else number(part[1])
            more_than = _SIZES.get(part[2], 1)
            value = (value + digits) * more_than if more_than > size else value + digits * more_than  # 1千200万
        found = _UNIT.match(text, at)
        unit, start = str(found.lastgroup) if found else "", first.start()
        if not (first[1][0].isdecimal() or first[2] or unit):
            continue  # 一番, 千葉, "one"
        if sign := re.search(r"(?:[$€£¥]|百分之|jpy ?)$", text[max(0, start - 4) : start]):
            start -= len(sign[0])
            unit = "foreign" if sign[0] in "$€£" else "percent" if sign[0] == "百分之" else "yen"
        value *= 10 if found and found[0][-1] in "割成" else 1
        at = found.end() if found else at
        if unit == "hours" and _OTHER_PERIOD.search(text[max(0, start - 6) : at + 9]):
            unit = "foreign"
        yield Amount(start, at, value, size, unit, "min" if found and "+" in found[0] else None)


def _limited(text: str, amount: Amount, since: int) -> Amount:
    before = _BEFORE.search(text, max(since, amount.start - 40), amount.start)
    after = _AFTER.match(text, amount.end)
    if not (word := before or after):
        return amount
    least, strict = word.lastgroup in ("over", "min"), word.lastgroup in ("over", "under")
    if before and before["negated"]:
        least, strict = not least, not strict
    start, end = before.start() if before else amount.start, after.end() if after else amount.end
    return replace(amount, start=start, end=end, side="min" if least else "max", strict=strict)
