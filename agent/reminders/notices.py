"""Which deadlines call for a reminder, and its words."""

import datetime as dt
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from pydantic import BaseModel

from ..phrase import Language, Phrase, moment
from ..text.folding import single_spaced
from ..tools.contract import Tool

_IMMINENT, _STALE = dt.timedelta(hours=3), dt.timedelta(hours=24)
_LINES = 10
# Each service escapes differently, and none reads the full-width forms.
_INERT = {ord(sign): ord(sign) + 0xFEE0 for sign in "@<>[]*_~`|\\#&"}
_STAGES = {
    "imminent": Phrase("まもなく締め切り", "Due within 3 hours", "即将截止"),
    "soon": Phrase("締め切りが近い", "Due soon", "临近截止"),
    "overdue": Phrase("期限切れ", "Overdue", "已逾期"),
}
TITLE = Phrase("締め切りのお知らせ", "Deadline reminder", "截止提醒")
TEST = Phrase(
    "Madoguchi からのテストです。締め切りのお知らせはここに届きます。",
    "This is a test from Madoguchi. Your deadline reminders will arrive here.",
    "这是来自 Madoguchi 的测试。截止提醒会发送到这里。",
)


class Deadline(BaseModel):
    id: str
    title: str
    date: dt.date
    time: dt.time | None
    course: str = ""
    company: str = ""


class Deadlines(BaseModel):
    deadlines: list[Deadline]


LIST_DEADLINES = Tool("list_deadlines", Deadlines)


class Notice(NamedTuple):
    deadline: Deadline
    due: str
    """The same after a change of time zone, and another once the deadline is moved."""
    stage: str | None
    """None while it is far off, and once it is long past."""


def notice(deadline: Deadline, now: dt.datetime) -> Notice:
    """`now` is in the user's zone, as the deadline is. Only the present stage counts, never a missed one."""
    due = dt.datetime.combine(deadline.date, deadline.time or dt.time.max, now.tzinfo).astimezone(dt.UTC)
    left = due - now
    if left < dt.timedelta():
        stage = "overdue" if -left <= _STALE else None
    else:
        stage = "imminent" if left <= _IMMINENT else "soon" if (deadline.date - now.date()).days <= 1 else None
    return Notice(deadline, f"{due:%Y-%m-%dT%H:%MZ}" if deadline.time else str(deadline.date), stage)


def body(notices: Sequence[Notice], language: Language, markup: bool) -> str:
    """The titles go here and never in the heading, which some services put in a header."""
    lines = []
    for each in sorted(notices, key=lambda each: list(_STAGES).index(str(each.stage)))[:_LINES]:
        deadline = each.deadline
        when = moment(deadline.date, deadline.time)[language]
        named = " / ".join(filter(None, [deadline.title, deadline.company or deadline.course]))
        named = single_spaced("".join(" " if unicodedata.category(c) in ("Cc", "Cf") else c for c in named))
        named = named if len(named) <= 80 else f"{named[:79]}…"
        lines.append(f"{_STAGES[str(each.stage)][language]}: {named.translate(_INERT) if markup else named} ({when})")
    if (more := len(notices) - _LINES) > 0:
        lines.append(Phrase("ほか{more}件", "and {more} more", "另有{more}项").format(more=more)[language])
    return "\n".join(lines)
