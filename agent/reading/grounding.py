"""Checks that each number in the model's words is one that it was given."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..text.folding import lowered
from ..text.numbers import ENGLISH_NUMBER, HAN_NUMERALS, number

_SIZES = {"兆": 1e12, "億": 1e8, "亿": 1e8, "百万": 1e6, "万": 1e4, "千": 1e3}
_SIZES |= {"billion": 1e9, "million": 1e6, "thousand": 1e3, "hundred": 1e2, "m": 1e6, "k": 1e3}
_SIZE = rf"(?:{'|'.join(_SIZES)})(?![a-z])"
_DIGITS = r"\d{1,15}(?:,\d{3}){0,4}(?:\.\d{1,6})?"
_PART = re.compile(rf"({_DIGITS}|[{HAN_NUMERALS}]{{1,12}}|\b{ENGLISH_NUMBER}\b)(?: ?({_SIZE}))?")
_KINDS = {
    "money": "円|日元|日币|yen|jpy",
    "hours": r"時間|个?小时|hours?\b|hrs?\b|h\b",
    "share": "%|パーセント|per ?cent|割|成(?![長长果功为])",
    "measure": r"年(?![生目])|[歳岁倍位]|(?:years?|days?|times|stars?|people|employees|out of)\b",
    "count": "[人名日天点]",
}
_UNIT = re.compile(" ?-?(?:" + "|".join(f"(?P<{kind}>{unit})" for kind, unit in _KINDS.items()) + ")")
_LINK = re.compile(r"https?:|www\.|\]\(")
_SMALL = 10
_STRICT_KINDS = ("money", "hours", "share")


@dataclass(frozen=True)
class Number:
    written: str
    value: float
    step: float
    """What its last digit stands for."""
    kind: str
    """money, hours or share. Any other is `measure`, or empty without a unit."""
    in_words: bool


class Given:
    """The numbers of a source, in order of size, so that each number of a long text is not compared with them all."""

    def __init__(self, numbers: Iterable[Number]) -> None:
        self._values: dict[str, list[float]] = {kind: [] for kind in ("", *_STRICT_KINDS)}
        for each in sorted(numbers, key=lambda each: each.value):
            for kind in {"", each.kind} & self._values.keys():
                self._values[kind].append(each.value)

    def __contains__(self, said: Number) -> bool:
        """The same amount of the same kind, or that rounded to two digits or more: 9,826,000 as 980万."""
        values = self._values[said.kind if said.kind in _STRICT_KINDS else ""]
        at = bisect_left(values, said.value)
        off = min((abs(said.value - value) for value in values[max(at - 1, 0) : at + 1]), default=math.inf)
        return off < 1e-6 or (said.value >= 10 * said.step and off <= said.step / 2)


def numbers_in(text: str) -> Iterator[Number]:
    text, at = lowered(text), 0
    while first := _PART.search(text, at):
        parts = [first]
        # 25万5千 is one number.
        while parts[-1][2] and len(parts) < 4 and (more := _PART.match(text, parts[-1].end())):
            parts.append(more)
        at, value, step = parts[-1].end(), 0.0, 1.0
        for part in parts:
            digits, size = part[1].replace(",", ""), _SIZES.get(part[2], 1)
            amount = float(digits) if digits[0].isdecimal() else number(digits)
            whole, _, fraction = f"{amount:f}".rstrip("0").partition(".")
            zeros = min(len(whole) - len(whole.rstrip("0")), max(len(whole) - 2, 0))
            value, step = value + amount * size, size * 10.0 ** (-len(fraction) if fraction else zeros)
        unit, before = _UNIT.match(text, at), text[max(0, first.start() - 3) : first.start()]
        kind = str(unit.lastgroup) if unit else ""
        in_words = not first[1][0].isdecimal()
        if kind == "count":
            kind = "" if in_words and value == 1 else "measure"  # 一人ひとり
        if before.endswith("百分之"):
            kind = "share"
        elif before.endswith("¥") or (first[2] and not kind):
            kind = "money"
        if unit and unit[0].strip() in ("割", "成"):
            value, step = value * 10, step * 10
        yield Number(text[first.start() : unit.end() if unit else at], value, step, kind, in_words)


def ungrounded(text: str, facts: str, users_words: str = "") -> list[str]:
    """The links in `text`, and its numbers that neither source gives. Counting ("both", 2社, N2) is free."""
    theirs = list(numbers_in(users_words))
    given, bare = Given([*numbers_in(facts), *theirs]), {each.value for each in theirs if not each.kind}
    return _LINK.findall(text.lower()) + [
        said.written
        for said in numbers_in(text)
        if (said.kind or (said.value > _SMALL and not said.in_words) or not said.value.is_integer())
        and said not in given
        and said.value not in bare
    ]
