"""What a message asks for, whoever read it, and what waits for an answer."""

from typing import Literal

from pydantic import BaseModel

from ...turn import Turn
from .dates import Mention
from .tools import Edit

INTENT = "job.application"
MAX_TASKS = 40


class Task(BaseModel):
    edit: Edit
    """With `show`, the company or the stage that is asked about, if any."""
    show: bool = False
    when: Mention | None = None
    doubt: bool = False
    """It is shown to the user before it is written."""


class Request(BaseModel):
    tasks: list[Task] = []
    moved: bool = False
    """The user writes with feeling, or asks what to do."""


class Pending(BaseModel):
    focus: list[str] = []
    """The applications that the last reply was about, in its order."""
    asked: Literal["confirm", "which", "company", "date"] | None = None
    options: list[str] = []
    """With `which`, the ids offered."""
    waiting: list[Task] = []
    """The first is the one asked about."""


def pending_of(turn: Turn) -> Pending:
    return turn.pending_as(Pending, under=INTENT) or Pending()
