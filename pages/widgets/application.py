"""An application as HTML, and the calls to the application tools, for the card and the page."""

import datetime as dt
from collections.abc import Sequence
from typing import Any, Literal

from agent.errors import ToolError
from agent.phrase import moment
from agent.skills.applications import wording
from agent.skills.applications.stages import ENDED, label
from agent.skills.applications.tools import Application, Due, Event
from agent.tools.contract import Result, Tool

from . import safe
from .session import assistant, t, user_id

Tone = Literal["", "accent", "good", "warn", "bad"]


def call(tool: Tool[Result], /, **arguments: Any) -> Result:
    """Raises ToolError with the cause in the three languages."""
    try:
        return assistant().call_tool(user_id(), tool, **arguments)
    except ToolError as error:
        raise ToolError(wording.refusal(str(error), error.refusal), error.refusal) from None


def stage(item: Application) -> str:
    good = item.stage in ("offer", "accepted") or item.status == "passed"
    tone: Tone = "good" if good else "" if item.stage in (*ENDED, "interested") else "accent"
    return safe.chip(t(wording.stage_of(item)), tone)


def when(due: Due, today: dt.date) -> str:
    tone = "bad" if due.overdue else "warn" if (due.date - today).days < 2 else ""
    return safe.text(t(moment(due.date, due.time, today)), f"mg-app-when {tone}")


def name(item: Application) -> str:
    return safe.text(item.company, "mg-app-name") + (safe.text(item.role, "mg-muted") if item.role else "")


def line(item: Application, today: dt.date, chips: str = "") -> str:
    """The company, its stage and its next date. `chips` is HTML."""
    due = "".join(when(due, today) + safe.text(due.title, "mg-muted") for due in item.deadlines[:1])
    return f'<div class="mg-app-line"><div>{name(item)}</div><p>{stage(item)} {chips}</p><div>{due}</div></div>'


def history(events: Sequence[Event], today: dt.date) -> str:
    said = ((t(moment(event.date, None, today)), t(label(event.stage, event.status))) for event in events)
    lines = (f"<li>{safe.text(day, 'mg-muted')}{safe.text(step)}</li>" for day, step in said)
    return f'<ol class="mg-app-history">{"".join(lines)}</ol>'
