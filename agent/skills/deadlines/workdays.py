"""Questions about holidays and working days. The model points at the days, and code looks them up and counts."""

import datetime as dt
import re
from collections.abc import Iterable, Sequence

from ...phrase import Phrase, joined
from ...turn import Turn
from .card import Item
from .cues import any_of
from .days import when
from .tools import COUNT_WORKING_DAYS, LONGEST_COUNT, Holiday, Mention, Moment

_ASKS = any_of("祝日|祭日|休日|[連连]休|休み", "假期|假日|放假|节日|红日", r"\b(?:holidays?|days? off|closed)\b")
_BY_NAME = any_of("祝日|祭日", "假日|节日|红日", r"\bholidays?\b")
_MOST_NAMED = 12
_HOLIDAY = Phrase("{day}の{name}", "{english} ({day})", "{day}的“{name}”")
_IS = Phrase(
    "{day}は祝日（{name}）です。", "{day} is a national holiday: {english}.", "{day}是日本的法定假日（{name}）。"
)
_IS_NOT = Phrase("{day}は祝日ではありません。", "{day} is not a national holiday.", "{day}不是日本的法定假日。")
_COUNTED = Phrase(
    "{a}と{b}の間の営業日は、両端を除いて{between}日、両端を含めると{inclusive}日です。暦の上では{apart}日後です。",
    "Working days between {a} and {b}: {between} counting neither end, {inclusive} counting both. "
    "Calendar days from one to the other: {apart}.",
    "{a}和{b}之间的工作日：不含首尾为{between}天，含首尾为{inclusive}天。按日历相差{apart}天。",
)
_WITHOUT = Phrase("営業日には{names}を数えていません。", "Working days leave out {names}.", "工作日不含{names}。")
_WEEKENDS = Phrase("土日", "weekends", "周末")
_YEAR_END = Phrase(
    "年末年始（12月29日〜1月3日）の平日{n}日は、祝日ではないので数えています。",
    "Weekdays of the year-end closing (29 Dec to 3 Jan) are no national holidays, and are counted: {n}.",
    "年末年初（12月29日至1月3日）的{n}个平日不是法定假日，已计入。",
)


def _said(form: Phrase, holiday: Holiday, today: dt.date) -> Phrase:
    return form.format(day=when(Moment(date=holiday.date), today), **holiday.model_dump())


async def holidays(
    turn: Turn, text: str, mentions: Sequence[Mention], items: Iterable[Item]
) -> tuple[str, list[Phrase]]:
    """For a message that speaks of days off: what the model is told, and what the reply says of the days named."""
    if not _ASKS.search(text):
        return "", []
    today, named = turn.now.date(), [m for m in mentions if m.dated and not m.repeat]
    spans = [(days[0], days[-1]) for m in named if (days := m.period or [*filter(None, [m.date])])]
    due = [
        each.date for item in items if not item.done for each in (item, *(item.repeat.coming if item.repeat else ()))
    ]
    spans_due = [(day, day) for day in due]
    near = [day for span in (*spans, *spans_due) for day in span if abs((day - today).days) * 2 < LONGEST_COUNT]
    if not near:
        return "", []
    first, last = min(near), max(near)
    found = (await turn.call(COUNT_WORKING_DAYS, start=str(first), end=str(last))).holidays
    asked = [each for each in found if any(a <= each.date <= b for a, b in spans)][:_MOST_NAMED]
    told = [each for each in found if each in asked or each.date in due][: 2 * _MOST_NAMED]
    listed = "; ".join(f"{each.date} {each.name}" for each in told) or "none"
    facts = f"\nJapan's national holidays among the days named or listed: {listed}."
    if not _BY_NAME.search(text):
        return facts, []
    # "If so, move it to Tuesday" asks nothing about a Tuesday.
    dated = {m.date for m in named if m.date and not m.period and first <= m.date <= last and re.search(r"\d", m.text)}
    plain = [] if asked else [_IS_NOT.format(day=when(Moment(date=day), today)) for day in sorted(dated)[:3]]
    return facts, [*(_said(_IS, each, today) for each in asked), *plain]


async def counted(turn: Turn, first: dt.date, last: dt.date) -> Phrase:
    found, today = await turn.call(COUNT_WORKING_DAYS, start=str(first), end=str(last)), turn.now.date()
    a, b = (when(Moment(date=day), today) for day in (first, last))
    said = _COUNTED.format(a=a, b=b, between=found.between, inclusive=found.inclusive, apart=(last - first).days)
    off = [_said(_HOLIDAY, each, today) for each in found.holidays if each.date.weekday() < 5]
    off = off if len(off) <= _MOST_NAMED else [Phrase("祝日", "national holidays", "日本的法定假日")]
    said += _WITHOUT.format(names=joined([_WEEKENDS, *off]))
    return said + _YEAR_END.format(n=found.year_end) if found.year_end else said
