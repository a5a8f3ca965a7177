"""Dates in a row, as in 11時と16時に説明会, which have one title between them."""

import re
from collections.abc import Sequence

from ...text.conjunctions import is_conjunction, joint
from ...text.quotes import span
from .titles import clean
from .tools import Mention

_LAST_CLAUSE = re.compile(r"(?<![^、，,])[^、，,]*+$")
_GOES_ON = re.compile(r"(?i) (?:in|at|with|for)\b")
_AROUND = 100


def share_a_title(before: str, gap: str, after: str) -> bool:
    """`before` and `after` reach to the next date. In "essay due Friday and tomorrow call mum" each has its own."""
    if not (word := joint(gap)) and gap.strip(" 　"):  # 周一三五 has no joint
        return False
    if is_conjunction(word) and (not word.isascii() or _GOES_ON.match(after)):
        return True
    own = _LAST_CLAUSE.search(before[-_AROUND:])
    return not (own and clean(own[0]) and clean(re.split("[、，,]", after[:_AROUND])[0]))


def at_time(quote: str, day: Mention | None, mentions: Sequence[Mention]) -> Mention | None:
    """A model that quotes 1月19日 and 16時 from 1月19日11時と16時 means the second, not the time beside the day."""
    if day and span(quote, day.text):
        return day
    quoted = [m for m in mentions if (m.carried or not m.dated) and (span(quote, m.text) or span(m.text, quote))]
    later = [m for m in quoted if (m.date == day.date if day else m.carried)]
    if len({(m.date, m.time) for m in later}) != 1:
        return day
    if day and not later[0].carried:
        return day.model_copy(update={"time": later[0].time, "morning": False})
    return later[0].model_copy()


def in_range(quoted: Mention, around: Sequence[Mention]) -> Mention:
    """14時, quoted from 1月19日14時〜16時, keeps that day."""
    if quoted.dated or not quoted.time or len(around) != 1 or not (around[0].dated and around[0].end_time):
        return quoted
    ends = [time for time in (around[0].time, around[0].end_time) if time and time.hour % 12 == quoted.time.hour % 12]
    return around[0].model_copy(update={"time": ends[0] if ends else quoted.time})
