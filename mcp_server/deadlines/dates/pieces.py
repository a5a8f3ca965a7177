"""The smallest parts of a date ("next week", "Friday", "5pm") and the rules that find them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple, TypedDict

from agent.text.folding import normal_width

from .mention import Repeat

Part = Literal["dawn", "morning", "noon", "afternoon", "night"]
LAST = -1


class Shift(NamedTuple):
    months: int = 0
    days: int = 0
    minutes: int = 0


class Slots(TypedDict, total=False):
    year: int
    month: int
    day: int  # or LAST
    years: int  # the plurals count from now: next year is 1
    months: int
    weeks: int
    days: int
    weekday: int  # Monday is 0
    which: Literal["this", "coming", "next"]  # this Friday, 今度の金曜, 次の金曜
    listed: bool  # a weekday of one character, as in 月・水
    nth: int  # the second Friday, or LAST
    nth_week: int  # Friday of the second week
    after: bool  # the first such weekday after the date beside it
    holiday: str
    shift: Shift
    anchored: bool  # the shift counts from the date beside it
    working: bool  # the shift counts working days
    part: Part
    hour: int
    minute: int
    half: Literal["am", "pm", "exact"]
    zone: str
    end: bool  # the end of the week, month or year beside it
    weekend: bool
    span: tuple[int, int]  # 上旬: days of the month
    swappable: bool  # 3/4 may be either way round
    maybe_part: bool  # (2/5) may be the second of five
    shared: bool  # joined with a day or time elsewhere in the sentence
    carried: bool  # a time that has the day of the date before it
    month_carried: bool  # a day that has its month
    lunar: bool
    repeats: bool
    rule: Repeat
    vague: bool
    weak: bool  # only a date if its surroundings say so: 4-22, "on 15"


@dataclass
class Piece:
    start: int
    end: int
    slots: Slots = field(default_factory=Slots)


Reader = Callable[[re.Match[str]], Slots | None]


@dataclass
class Rule:
    pattern: str
    read: Reader | Slots

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(self.pattern, re.ASCII)


def scan(text: str, rules: Iterable[Rule]) -> list[Piece]:
    """From left to right, the longest piece at each place."""

    def matches() -> Iterator[Piece]:
        for rule in rules:
            for match in rule.regex.finditer(text):
                if slots := rule.read(match) if callable(rule.read) else rule.read.copy():
                    yield Piece(match.start(), match.end(), slots)

    pieces: list[Piece] = []
    for piece in sorted(matches(), key=lambda piece: (piece.start, -piece.end)):
        if not pieces or piece.start >= pieces[-1].end:
            pieces.append(piece)
    return pieces


def either(words: Iterable[str]) -> str:
    return "|".join(sorted(words, key=len, reverse=True))


# Traditional forms that Japanese does not use, and look-alike punctuation.
_FOLDED = str.maketrans(
    "點號禮這兩鐘聽晝來當過內節誕聖舊曆歷農〜–—−‐’\t", "点号礼这两钟听昼来当过内节诞圣旧历历农~----' "
)


def fold(text: str) -> str:
    """Lower case and half width, one character for one, so that positions still point into the original."""

    def one(character: str) -> str:
        folded = normal_width(character).lower()
        return folded if len(folded) == 1 and unicodedata.category(character) != "No" else character

    return "".join(map(one, text)).translate(_FOLDED)


def full_year(year: int) -> int:
    return year if year >= 100 else year + (2000 if year < 60 else 1900)
