"""What the deadline tools take and give."""

import datetime as dt
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field

from agent.text.characters import without_controls
from agent.text.folding import fold, single_spaced

from .dates.mention import Clock

MAX_TITLE = 200


def one_line(text: str) -> str:
    return single_spaced(without_controls(text, " "))


def comparable(text: str) -> str:
    return "".join(fold(text).split())


Line = Annotated[str, AfterValidator(one_line)]


class Deadline(BaseModel):
    id: str
    title: str
    date: dt.date
    time: Clock | None = Field(description="Null means by the end of the day")
    course: str
    company: str
    done: bool
    overdue: bool


class Deadlines(BaseModel):
    deadlines: list[Deadline]


class Edit(BaseModel):
    """`add` needs a title and a date; `undo` takes a change's id, or none for the latest; the rest a deadline's id."""

    action: Literal["add", "update", "complete", "reopen", "delete", "undo"]
    id: str | None = None
    title: Line | None = None
    date: dt.date | None = None
    time: Clock | None = None
    all_day: bool = Field(default=False, description="With `update`: remove the time")
    course: Line | None = None
    company: Line | None = None


Outcome = Literal["added", "existing", "updated", "completed", "reopened", "deleted", "restored", "withdrawn"]


class Effect(BaseModel):
    outcome: Outcome
    deadline: Deadline


class Change(BaseModel):
    id: str = Field(description="Give it to `undo`")
    effects: list[Effect]
    taken_back: list[Effect] = Field(default=[], description="What an earlier wording of the request had done")
    replayed: bool = Field(default=False, description="This request was carried out before; nothing was written now")


class Standing(BaseModel):
    deadlines: list[Deadline] = Field(description="Open and done, as they would be without this request's own change")
    change: Change | None = Field(description="What this very request did, if it ran before")
