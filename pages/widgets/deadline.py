"""One deadline as HTML, and the calls to the deadline tools, for the card, the page and the reminders."""

import datetime as dt
from typing import Any
from zoneinfo import ZoneInfo

from agent.errors import ToolError
from agent.skills.deadlines import repeat_wording, wording
from agent.skills.deadlines.card import Item, Tick
from agent.skills.deadlines.replies import undo_of
from agent.skills.deadlines.seen import INTENT
from agent.skills.deadlines.tools import Change, Deadline, Entry
from agent.tools.contract import Result, Tool

from . import safe
from .session import assistant, preferences, t, user_id


def zone() -> ZoneInfo:
    return preferences().zone(assistant().settings.timezone)


def today() -> dt.date:
    return dt.datetime.now(zone()).date()


def call(tool: Tool[Result], /, **arguments: Any) -> Result:
    """Raises ToolError with the cause in the three languages."""
    try:
        return assistant().call_tool(user_id(), tool, **arguments)
    except ToolError as error:
        raise ToolError(wording.refusal(str(error), error.refusal), error.refusal) from None


def noted(change: Change) -> Change:
    """Lets "undo" in the chat reach a change made on the page."""
    if undo := undo_of(change):
        assistant().note_write(user_id(), INTENT, undo)
    return change


def urgency(item: Deadline, day: dt.date) -> str:
    """A chip that says how long is left."""
    days = (item.date - day).days
    label = t(wording.remaining(item, day))
    if item.done:
        return safe.chip(label, "good")
    return safe.chip(label, "bad" if item.overdue or days < 0 else "warn" if days < 2 else "")


def line(item: Deadline | Entry | Tick, day: dt.date, chips: str, classes: str = "") -> str:
    """The title over its date, course and company. `chips` is HTML."""
    number = safe.text(item.number, "mg-due-number") if isinstance(item, Item | Tick) else ""
    series = item.repeat if isinstance(item, Deadline) and not item.done else None
    rule = f"↻ {t(repeat_wording.rule(series.rule, today=day))}" if series else ""
    labels = [t(wording.due(item, day)), rule, item.course, "" if isinstance(item, Entry) else item.company]
    details = " · ".join(filter(None, labels))
    words = safe.text(item.title, "mg-due-title") + safe.text(details, "mg-muted")
    return f'<div class="mg-due {classes}">{number}<div>{words}</div>{chips}</div>'
