"""What the deadline tools take and give. The tool server imports this, so it stays light."""

import datetime as dt
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field, PlainSerializer, WithJsonSchema

from ...text.characters import without_controls
from ...text.folding import single_spaced
from ...tools.contract import Tool
from .repeat import Repeat, Scope

MAX_TITLE = 200

Clock = Annotated[
    dt.time,
    PlainSerializer(lambda time: f"{time:%H:%M}", return_type=str, when_used="json"),
    # JSON Schema's own "time" format demands seconds and an offset.
    WithJsonSchema({"type": "string", "description": "HH:MM, local time"}),
]
Problem = Literal["ambiguous", "impossible", "vague", "weekday", "past", "lunar", "zone"]
Role = Literal["deadline", "plain", "modifier"]


LONGEST_COUNT = 3653
"""In days."""


class Moment(BaseModel, frozen=True):
    date: dt.date = Field(description="The day")
    time: Clock | None = Field(default=None, description="HH:MM, local time; null for the whole day")


def _unset(value: object) -> bool:
    return not value


class Holiday(BaseModel):
    date: dt.date
    name: str
    english: str


class DaysOff(BaseModel):
    holidays: list[Holiday] = Field(description="Japan's national holidays that a count of working days skipped")
    if_closed: dt.date | None = Field(description="The day, if 29 December to 3 January do not count either")


class WorkingDays(BaseModel):
    between: int = Field(description="Mondays to Fridays that are no national holiday, counting neither end")
    inclusive: int = Field(description="The same, counting both ends")
    year_end: int = Field(description="How many of `inclusive` fall from 29 December to 3 January")
    holidays: list[Holiday] = Field(description="Japan's national holidays from the first day to the last")


class Mention(BaseModel):
    start: int = 0
    end: int = 0
    text: str = ""
    date: dt.date | None = Field(
        default=None, description="The likeliest reading; null if the words name no one real day"
    )
    time: Clock | None = None
    end_time: Clock | None = Field(default=None, description="The second time of '10:00 to 12:00'")
    dated: bool = Field(default=True, description="False if only a time was written")
    role: Role = Field(
        default="plain", description="deadline: marked by まで, due, 截止...; modifier: as in 'today's class'"
    )
    problem: Problem | None = Field(default=None, description="Why the writer should be asked before this is relied on")
    alternatives: list[Moment] = Field(default=[], description="Every reading worth offering, if there is doubt")
    period: list[dt.date] = Field(default=[], description="First and last day, if a week, month or year was named")
    up_to: bool = Field(default=False, description="'By Friday' or 'within three days', rather than 'on Friday'")
    today: bool = Field(default=False, description="The day named is today or earlier")
    shared: bool = Field(
        default=False, description="A day and a time that stand apart: both mentions have the whole value"
    )
    carried: bool = Field(
        default=False, exclude_if=lambda on: not on, description="A time alone, on the day that was named before it"
    )
    morning: bool = Field(default=False, description="'In the morning', with no hour")
    repeats: bool = Field(default=False, description="'Every Friday'; the date is the next one")
    repeat: Repeat | None = Field(default=None, exclude_if=_unset, description="Its rule; the date is the first")
    days_off: DaysOff | None = Field(default=None, exclude_if=_unset)
    within: Literal["week", "month"] | None = Field(
        default=None, description="What a bare 'Friday' or 'the 15th' leaves unsaid; the date is the next one"
    )


class ParsedDeadline(BaseModel):
    date: dt.date | None = None
    time: Clock | None = None
    question: str | None = Field(default=None, description="If set, ask the user this before relying on the date")
    alternatives: list[Moment] = []
    repeat: Repeat | None = Field(default=None, exclude_if=_unset, description="Its rule; the date is the first")
    days_off: DaysOff | None = Field(default=None, exclude_if=_unset)


class Mentions(BaseModel):
    mentions: list[Mention]


def one_line(text: str) -> str:
    return single_spaced(without_controls(text, " "))


Line = Annotated[str, AfterValidator(one_line)]


class Repeating(BaseModel):
    """The series that a deadline is one of."""

    series: str
    rule: Repeat
    time: Clock | None
    coming: list[Moment] = Field(description="The next few that are open")
    more: bool = Field(description="Others follow those")
    missed: int = Field(description="How many are overdue. A list without a period has the last three")


class Deadline(BaseModel):
    id: str
    title: str
    date: dt.date
    time: Clock | None = Field(description="Null means by the end of the day")
    course: str
    company: str
    done: bool
    overdue: bool
    repeat: Repeating | None = Field(default=None, exclude_if=_unset)


class Deadlines(BaseModel):
    deadlines: list[Deadline]


class Edit(BaseModel):
    """`add` needs a title and a date; `undo` takes a change's id, or none for the latest; the rest a deadline's id."""

    action: Literal["add", "update", "complete", "reopen", "delete", "undo", "skip", "end"] = Field(
        description="What to do. `skip` drops one of a series, and `end` makes `date`, or the next one, its last"
    )
    id: str | None = Field(default=None, description="Of the deadline; with `undo`, of the change")
    title: Line | None = Field(default=None, description="1 to 200 characters")
    date: dt.date | None = Field(default=None, description="The day it is due")
    time: Clock | None = Field(default=None, description="HH:MM, local time")
    all_day: bool = Field(default=False, description="With `update`: remove the time")
    course: Line | None = Field(default=None, description="The course that set it")
    company: Line | None = Field(default=None, description="The employer it belongs to, by its legal name")
    repeat: Repeat | None = Field(default=None, exclude_if=_unset, description="It repeats by this rule, from `date`")
    scope: Scope | None = Field(
        default=None, exclude_if=_unset, description="Of a series: this one (the default), all, or those overdue"
    )
    endless: bool = Field(default=False, exclude_if=_unset, description="With `update` of a series: remove its end")


Outcome = Literal[
    "added", "existing", "updated", "completed", "reopened", "deleted", "restored", "withdrawn", "skipped", "ended"
]


class Effect(BaseModel):
    outcome: Outcome
    deadline: Deadline
    whole: bool = Field(default=False, exclude_if=_unset, description="It befell the series of this deadline")


class Change(BaseModel):
    id: str = Field(description="Give it to `undo`")
    effects: list[Effect]
    taken_back: list[Effect] = Field(default=[], description="What an earlier wording of the request had done")
    replayed: bool = Field(default=False, description="This request was carried out before; nothing was written now")
    undone: bool = Field(default=False, description="It has been undone since, so its effects do not stand")


class Standing(BaseModel):
    deadlines: list[Deadline] = Field(description="Open and done, as they would be without this request's own change")
    change: Change | None = Field(description="What this very request did, if it ran before")
    replaces: list[str] = Field(default=[], description="The ids that another wording under this key has added")
    earlier: dict[str, Change] = Field(
        default={}, description="What other wordings under this key did that still stands, by request, newest first"
    )


Stage = Literal["soon", "imminent", "overdue"]


class Reminder(BaseModel):
    stage: Stage = Field(description="soon: due today or tomorrow; imminent: within three hours")
    new: bool = Field(description="True once for each stage of each deadline")
    unread: bool = Field(default=False, description="True from then until `mark_reminders_read`")
    deadline: Deadline


class Reminders(BaseModel):
    reminders: list[Reminder]


class Entry(BaseModel):
    source: str = Field(max_length=64, description="The same in every export of this item")
    title: Line = Field(min_length=1, max_length=MAX_TITLE, description="What is due")
    date: dt.date = Field(description="The day it is due")
    time: Clock | None = Field(description="HH:MM, local time; null for the whole day")
    course: Line = Field(max_length=MAX_TITLE, description="The course that set it, or empty")
    kind: Literal["deadline", "event", "opening", "cancelled", "done"] = Field(
        default="deadline", description="What the calendar says it is"
    )
    repeat: Repeat | None = Field(default=None, exclude_if=_unset, description="It repeats by this rule, from `date`")
    repeat_dropped: bool = Field(
        default=False, exclude_if=_unset, description="It repeats by a rule that cannot be kept, so only `date` is"
    )


class Skipped(BaseModel):
    title: str
    reason: Literal["no_date", "bad_date", "bad_repeat", "unclear_date", "no_title", "too_many"]
    value: str = ""


class Previewed(Entry):
    state: Literal["new", "changed", "same", "done", "removed"] = Field(description="Against the user's deadlines")
    past: bool = Field(description="Its day is before today")
    take: bool = Field(description="Whether to import it. The preview suggests; the user decides")
    earlier: str = Field(
        default="", exclude_if=_unset, description="The id of a deadline that may be this one, before its date moved"
    )
    earlier_due: Moment | None = Field(default=None, exclude_if=_unset, description="When that one was due")
    moves: bool = Field(
        default=False, exclude_if=_unset, description="Move that one instead of adding this. The user decides"
    )


class Preview(BaseModel):
    entries: list[Previewed]
    skipped: list[Skipped]


class Feed(BaseModel):
    id: str
    host: str
    checked_at: float = Field(description="Unix time")
    error: str | None = Field(description="Why the last check failed")
    refusal: str | None = Field(default=None, description="The code of that error")


class Feeds(BaseModel):
    feeds: list[Feed]
    changed: int = Field(default=0, description="Deadlines that a refresh added or changed")


class Export(BaseModel):
    ics: str
    count: int


COUNT_WORKING_DAYS = Tool("count_working_days", WorkingDays)
FIND_DATES = Tool("find_dates", Mentions)
PARSE_DEADLINE = Tool("parse_deadline", ParsedDeadline)
LIST_DEADLINES = Tool("list_deadlines", Deadlines)
CHANGE_DEADLINES = Tool("change_deadlines", Change)
REVIEW_DEADLINES = Tool("review_deadlines", Standing)
TAKE_REMINDERS = Tool("take_reminders", Reminders)
MARK_REMINDERS_READ = Tool("mark_reminders_read", Reminders)
PREVIEW_DEADLINE_IMPORT = Tool("preview_deadline_import", Preview)
PREVIEW_CALENDAR_FEED = Tool("preview_calendar_feed", Preview)
IMPORT_DEADLINES = Tool("import_deadlines", Change)
LIST_CALENDAR_FEEDS = Tool("list_calendar_feeds", Feeds)
REFRESH_CALENDAR_FEEDS = Tool("refresh_calendar_feeds", Feeds)
REMOVE_CALENDAR_FEED = Tool("remove_calendar_feed", Feeds)
EXPORT_DEADLINES = Tool("export_deadlines", Export)
