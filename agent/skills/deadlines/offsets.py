"""Dates that count from another date, not from today."""

import datetime as dt
import re

from dateutil.relativedelta import relativedelta

from ...errors import ToolError
from ...text.folding import lowered
from ...text.numbers import ENGLISH_NUMBER, HAN_NUMBER
from ...text.quotes import span
from ...turn import Turn
from . import cues
from .tools import PARSE_DEADLINE, DaysOff, Mention, Moment

_LENGTH = re.compile(
    rf"(?<![a-z\d.])(?:(?P<count>\d{{1,3}}|half an?|an?|{ENGLISH_NUMBER})(?: more)?[ -]?|(?:the|another|next) )"
    r"(?P<unit>(?:(?:business |working )?day|week|month|year|hour|minute)s?)(?![a-z])"
    rf"|(?<![\d.])(?:\d{{1,3}}|{HAN_NUMBER}|半) ?[个個かヶケカヵ]?半?"
    r"(?:営業日|工作日|[日天周年月]|週間?|星期|小时|時間|分钟?)半?"
    r"|[前翌次](?P<one>[日天週周月])"
)
_ONE = {"日": "1日", "天": "1日", "週": "1週間", "周": "1週間", "月": "1ヶ月"}
_BEFORE, _AFTER = 50, 8


def has_length(words: str) -> bool:
    return _LENGTH.search(lowered(words)) is not None


def is_only_a_length(words: str) -> bool:
    return _LENGTH.sub("", lowered(words)).strip() in ("later", "earlier", "ago", "後", "后", "前", "")


def shift_in(words: str, earlier: bool) -> str:
    """The one length of time in the words, as the date engine reads a shift. Empty if there is none, or several."""
    found = list(_LENGTH.finditer(lowered(words)))
    if len(found) != 1:
        return ""
    if found[0]["unit"]:
        return f"{found[0]['count'] or 1} {found[0]['unit']} {'ago' if earlier else 'later'}"
    return (_ONE.get(found[0]["one"]) or found[0][0]) + ("前" if earlier else "後")


class Shifted(Moment, frozen=True):
    days_off: DaysOff | None = None


async def shifted(turn: Turn, date: dt.date, time: dt.time | None, shift: str) -> Shifted | None:
    """The date engine counts from `date` as if it were today. With no time, the day ends at 23:59."""
    try:
        moved = await turn.call(PARSE_DEADLINE, text=shift, now=f"{date}T{time or '23:59'}")
    except ToolError as error:
        if error.refusal:
            return None
        raise
    return Shifted(date=moved.date, time=moved.time, days_off=moved.days_off) if moved.date else None


def beside(when: Mention, due: dt.date, today: dt.date, said: str = "") -> Mention:
    """A bare "the 15th" or "Thursday" is in the month or the week in which the deadline is due.

    If that would bring it forward while the following one is nearer, as from a Friday to "Monday", both are offered.
    If the words around it in `said` bring it forward, it is the last such day before the deadline.
    """
    if not when.within or not when.date or when.problem or due < today:
        return when
    at = span(when.text, said)
    if at and cues.BROUGHT_FORWARD.search(said[max(at[0] - _BEFORE, 0) : at[1] + _AFTER]):
        return _last_before(when, when.date, due, today)
    if when.within == "week":
        same = due + dt.timedelta(days=when.date.weekday() - due.weekday())
        following = same + dt.timedelta(days=7)
    else:
        same, following = (due + relativedelta(months=months, day=when.date.day) for months in (0, 1))
        if same.day != when.date.day or (same < due and following.day != when.date.day):
            return when.model_copy(update={"problem": "ambiguous", "alternatives": []})
    days = [following] if same < today else [same, following] if following - due < due - same else [same]
    rivals = [Moment(date=day, time=when.time) for day in days] if len(days) > 1 else []
    return when.model_copy(update={"date": days[0], "alternatives": rivals, "problem": "ambiguous" if rivals else None})


def _last_before(when: Mention, like: dt.date, due: dt.date, today: dt.date) -> Mention:
    week = when.within == "week"
    earlier = (due - dt.timedelta(days=back) for back in range(not when.time, min((due - today).days, 31) + 1))
    day = next((day for day in earlier if (day.weekday() == like.weekday() if week else day.day == like.day)), None)
    return when.model_copy(update={"date": day or like, "alternatives": [], "problem": None if day else "ambiguous"})
