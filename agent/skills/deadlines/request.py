"""What a message asks for, whoever read it."""

from typing import Literal

from pydantic import BaseModel, Field

from ...phrase import Phrase
from .repeat import Scope
from .tools import Edit, Mention

Action = Literal["add", "list", "update", "complete", "reopen", "delete", "undo", "skip", "end"]
Show = Literal["open", "overdue", "done", "ranked"]
MAX_TASKS = 30


class Task(BaseModel):
    """One thing asked for. It can wait in `pending` for an answer."""

    action: Action
    words: str = ""
    """The title of a new deadline, or how an existing one was named."""
    when: Mention | None = None
    """The date to give it, or to list."""
    on: Mention | None = None
    """The date by which an existing one was named, as in "delete Friday's quiz"."""
    numbers: list[int] = []
    by_place: bool = False
    """The numbers count the lines last shown: "the first one" may be the line numbered 3."""
    ids: list[str] = []
    """Set once it is certain which deadlines are meant."""
    everything: bool = False
    unsure: bool = False
    """删除2号 may mean the second line or the 2nd of the month."""
    new_title: str = ""
    shift: str = ""
    """How far to move it from its own date, in words that the date engine reads."""
    course: str = ""
    company: str = ""
    show: Show = "open"
    doubt: bool = False
    """It is shown to the user before it is written."""
    ticked: bool = True
    """Whether a preview suggests it."""
    another: bool = False
    """It is meant as a new deadline, even if one has its name."""
    scope: Scope | None = None
    """Of a deadline that repeats, if the user said: this one, the series, or those that were missed."""
    times: int = 0
    endless: bool = False
    """With `end`, in place of a last day."""
    at_once: bool = False
    """With `end` and no last day: the next one is off too."""
    edit: Edit | None = None
    """What the user agreed to in a preview."""


class Request(BaseModel):
    tasks: list[Task]
    pasted: bool = False
    """The tasks come from a pasted text, so the user ticks those to keep."""
    left_out: int = 0
    """How many of its dates have no task."""
    worked_out: list[Phrase] = Field(default=[], exclude=True)
    """What code found out about holidays and working days."""
    answer: Phrase | None = Field(default=None, exclude=True)
    """The model's own words on a question, once they have passed their check."""
