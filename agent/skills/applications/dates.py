"""The date engine, as far as an application needs it, and what its reading means for a step that has a date."""

import datetime as dt
import re
from typing import Literal

from pydantic import BaseModel

from ...text.folding import lowered
from ...tools.contract import Tool
from ...turn import Turn
from .tools import Clock, Due

_COUNTED = re.compile(r"later|earlier|[日間月天周][後后前]")


class Moment(BaseModel, frozen=True):
    date: dt.date
    time: Clock | None = None


class Mention(BaseModel):
    start: int = 0
    end: int = 0
    text: str = ""
    date: dt.date | None = None
    time: Clock | None = None
    dated: bool = True
    shared: bool = False
    carried: bool = False
    problem: str | None = None
    alternatives: list[Moment] = []
    within: Literal["week", "month"] | None = None


class Mentions(BaseModel):
    mentions: list[Mention]


FIND_DATES = Tool("find_dates", Mentions)


async def dates_in(turn: Turn, text: str, now: dt.datetime | None = None) -> list[Mention]:
    return (await turn.call(FIND_DATES, text=text, now=(now or turn.now).isoformat())).mentions


async def settled(turn: Turn, when: Mention, due: Due | None) -> Mention:
    """With a `problem` if the user must be asked. Moving 27 January to "the 29th" does not mean this month's."""
    if not when.dated:
        return when if due else when.model_copy(update={"problem": "vague", "alternatives": []})
    if when.problem or not when.date or not due or not (when.within or _COUNTED.search(lowered(when.text))):
        return when
    start = due.date - dt.timedelta(days={"month": 14, "week": due.date.weekday(), None: 0}[when.within])
    if start <= turn.now.date():
        return when
    near = next(iter(await dates_in(turn, when.text, dt.datetime.combine(start, dt.time.min))), when)
    if not near.date or near.date == when.date:
        return when
    if when.within == "month":
        return when.model_copy(update={"date": near.date})
    both = [Moment(date=near.date, time=when.time), Moment(date=when.date, time=when.time)]
    return when.model_copy(update={"problem": "ambiguous", "alternatives": both})
