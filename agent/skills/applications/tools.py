"""What the application tools take and give. The tool server imports this, so it stays light."""

import datetime as dt
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field, PlainSerializer, WithJsonSchema

from ...text.characters import without_controls
from ...text.folding import single_spaced
from ...tools.contract import Tool

MAX_NAME = 100
MAX_NOTES = 20_000

Stage = Literal[
    "interested",
    "briefing",
    "entry_sheet",
    "test",
    "group_discussion",
    "interview",
    "first_interview",
    "second_interview",
    "third_interview",
    "final_interview",
    "offer",
    "accepted",
    "rejected",
    "withdrawn",
]
Status = Literal["ahead", "done", "passed", "failed"]
"""Of the step that a stage names. `done` awaits its result; after `passed`, the next step is not known yet."""

Line = Annotated[str, AfterValidator(lambda text: single_spaced(without_controls(text, " ")))]
Text = Annotated[str, AfterValidator(lambda text: without_controls(text.replace("\r\n", "\n")))]
Clock = Annotated[
    dt.time,
    PlainSerializer(lambda time: f"{time:%H:%M}", return_type=str, when_used="json"),
    WithJsonSchema({"type": "string", "description": "HH:MM, local time"}),
]


class Event(BaseModel):
    date: dt.date = Field(description="The day it was recorded")
    stage: Stage = Field(description="The step")
    status: Status = Field(description="How the step stood")


class Due(BaseModel):
    """A deadline that belongs to an application."""

    id: str
    title: str
    date: dt.date
    time: Clock | None = None
    overdue: bool = False
    stage: Stage | None = Field(default=None, description="The step that it is for, if that is known")


class Application(BaseModel):
    id: str
    company: str = Field(description="As the user wrote it")
    stage: Stage
    next: str | None = Field(default=None, description="When its next open deadline is: YYYY-MM-DD, and HH:MM if set")
    status: Status = "ahead"
    role: str = Field(default="", description="The posting, which tells two applications at one company apart")
    employer_id: str = Field(default="", description="Stands for the employer in the company tools; empty if unlisted")
    legal_name: str = ""
    notes: str = ""
    deadlines: list[Due] = Field(default=[], description="The open ones, the next first")
    history: list[Event] = Field(default=[], description="Oldest first")

    @property
    def name(self) -> str:
        return f"{self.company} ({self.role})" if self.role else self.company


class Applications(BaseModel):
    applications: list[Application]


class Edit(BaseModel):
    """`set` finds the application by `id`, or else by `company` and `role`, and adds it if there is none."""

    action: Literal["set", "add", "remove", "revert"] = Field(
        default="set", description="`add` refuses one that is there. `revert` takes back the application's last change"
    )
    id: str | None = Field(default=None, description="Of the application")
    company: Line = Field(default="", description="A name in any language, up to 100 characters")
    role: Line = Field(default="", description="The posting")
    stage: Stage | None = Field(default=None, description="The step that this is about. By default, the current one")
    status: Status | None = Field(default=None, description="How that step stands")
    exactly: bool = Field(
        default=False, description="Take `role` as it is, even if empty, and go to `stage` even if earlier"
    )
    correction: bool = Field(default=False, description="The stage on record is a mistake, and this one replaces it")
    date: dt.date | None = Field(default=None, description="When the step is. It becomes a deadline, or moves its own")
    time: Clock | None = Field(default=None, description="HH:MM, local time")
    all_day: bool = Field(default=False, description="Remove the time of the step's deadline")
    no_date: bool = Field(default=False, description="Remove the step's deadline")
    date_to_follow: bool = Field(default=False, description="The news is a date to be settled; it completes nothing")
    only_date: bool = Field(default=False, description="Set or remove the step's date, and leave the stage as it is")
    deadline: str | None = Field(default=None, description="With `only_date`: the id of the deadline that is meant")
    note: Text = Field(default="", description="A line to add to the notes")
    notes: Text | None = Field(default=None, description="Replaces the notes")
    new_company: Line | None = Field(default=None, description="Corrects the company's name")
    new_role: Line | None = Field(default=None, description="Names or renames the posting")
    history: list[Event] = Field(default=[], max_length=200, description="Of an application that is being added")


class DueEffect(BaseModel):
    outcome: Literal["added", "existing", "updated", "completed", "reopened", "deleted", "restored", "withdrawn"]
    deadline: Due


class Effect(BaseModel):
    outcome: Literal["added", "updated", "same", "removed", "restored"]
    application: Application
    was: Application | None = Field(default=None, description="Before the change, without its deadlines")
    deadlines: list[DueEffect] = []


class Change(BaseModel):
    id: str = Field(description="Give it to `application_undo`")
    effects: list[Effect] = Field(description="One for each application")
    taken_back: list[Effect] = Field(default=[], description="What another wording under the key had done")
    replayed: bool = Field(default=False, description="This request was carried out before; nothing was written now")
    undone: bool = Field(default=False, description="It has been undone since, so its effects do not stand")

    @property
    def wrote(self) -> bool:
        return any(effect.outcome != "same" for effect in self.effects)


class Doubt(BaseModel):
    """A cell that was not understood. It goes into the notes as it stands."""

    kind: Literal["stage", "date", "past"]
    column: str
    value: str


class Previewed(BaseModel):
    line: int
    effect: Effect = Field(description="What importing it would do")
    edits: list[Edit] = Field(description="Give those of the rows to take to `application_change`")
    doubts: list[Doubt] = []
    backwards: bool = Field(default=False, description="The board has a later stage than the file")


class Skipped(BaseModel):
    reason: Literal["no_name", "password", "sheet", "wide", "formulas", "refused"]
    line: int = 0
    value: str = Field(default="", description="The row, or the name of the column or the sheet")
    refusal: str = Field(default="", description="The code, with `refused`")
    message: str = ""


class Preview(BaseModel):
    rows: list[Previewed]
    skipped: list[Skipped]


class Export(BaseModel):
    csv: str
    count: int


APPLICATION_PREVIEW = Tool("application_import_preview", Preview)
APPLICATION_EXPORT = Tool("application_export", Export)
APPLICATION_LIST = Tool("application_list", Applications)
APPLICATION_CHANGE = Tool("application_change", Change)
APPLICATION_UNDO = Tool("application_undo", Change)
