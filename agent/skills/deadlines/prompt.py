"""What the model is told, and the shape of its reading."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import BaseModel, Field, field_validator

from ...reading.checks import Says, Translates
from ...reading.lenient import BlanksAreDefaults
from . import targets
from .card import Item, in_a_line
from .questions import Pending
from .request import Request
from .seen import Seen

INSTRUCTIONS = """\
Read what the user wants done with their deadlines, as steps: one for each deadline. Never work out a date: copy its \
words exactly from the message, or from earlier in the conversation if the user points there ("that time"). Leave a \
field empty if it does not apply.
- add: something to do or attend that is not in the list. `name` is a short title in the user's own words, with no \
date, that makes sense alone: put in the company or course it belongs to, from the context. A word such as 取消, 変更 \
or "cancel" may be part of a title. If no date was given, leave `date` empty.
- update: a listed deadline gets another `date` ("X, not Y" means X), a `new_title`, a `course` or a `company`.
- complete: only if the user says it is already done, not that it will be. reopen: it is not done after all.
- delete: only if the user wants it off the list. Give a step for each such thing, with `number` 0 if it is not listed.
- skip: one of a repeating deadline is off. end: it stops repeating, or gets another last day, in `until`. \
With no last day the next one is still due, unless `at_once`.
- show: a question about deadlines, or a remark that changes nothing. Give the `number` of each one asked about, or \
the `date` of the day or period, or neither for all. show_overdue, show_done: those. rank: what to do first. \
What is overdue comes first, then the soonest, even if that is after this week.
- count_days: how many days or working days lie from `date` (empty for today) to deadline `number`, or else to \
`until`. Code counts and answers.
`offset` is a length of time counted from `date`, or else from the date of deadline `number`: "a week later" is offset \
"a week" with no date; "2 days before the trip on May 3" is date "May 3", offset "2 days", earlier true.
From a pasted e-mail or syllabus, add each thing that the user must do or attend; leave out past events, holidays, \
cancelled classes and dates that only inform.
Something that repeats is one step, with `repeats`: `date` has its day and time ("every Thursday 5pm", or "Monday \
23:59" for homework after each weekly class), `every` how often if that stands apart, `until` its end or number of \
times. To change one that is listed, give its `number`, `on` if the user says which day's or week's, and `scope` only \
if they say whether one or all are meant.
`answer`: only with show or rank, when the list alone does not answer: whether things clash, whether they are free or \
have time, what to do first and why. One to three short Japanese sentences, the direct answer first, using what the \
user has told you too; say what you do not know. The list is shown after it, so do not recite it. Give only dates and \
numbers that stand in the list or the conversation, and count no days."""
_OPEN, _DONE = 30, 5


class Step(BlanksAreDefaults):
    action: Literal[
        "show",
        "show_overdue",
        "show_done",
        "rank",
        "add",
        "update",
        "complete",
        "reopen",
        "delete",
        "skip",
        "end",
        "count_days",
    ]
    number: int = Field(default=0, description="of the deadline in the list; 0 if it is new or you cannot tell")
    name: str = Field(default="", description="the title to add, or the user's words for a deadline with no number")
    date: str = Field(default="", description="copied words of the day, with its time")
    time: str = Field(default="", description="copied words of the time, if they stand apart from the day")
    offset: str = Field(default="", description="copied words of a length of time")
    earlier: bool = Field(default=False, description="the offset counts backwards")
    new_title: str = ""
    course: str = Field(default="", description="copied")
    company: str = Field(default="", description="copied")
    repeats: bool = False
    every: str = Field(default="", description="copied")
    until: str = Field(default="", description="copied")
    at_once: bool = Field(default=False, description="with end: no more are due, not even the next")
    on: str = Field(default="", description="copied words for which one of a repeating deadline")
    scope: Literal["", "one", "series", "missed"] = Field(default="", description="missed: all its overdue ones")

    @field_validator("scope", mode="before")
    @classmethod
    def _scope(cls, given: object) -> object:
        return "series" if given == "all" else given if given in ("one", "series", "missed") else ""


class Steps(BaseModel):
    steps: list[Step] = []
    answer: Annotated[str, Says()] = Field(default="", description="in Japanese, or empty", exclude=True)
    translation: Annotated[str, Translates("answer")] = Field(default="", description="of the answer", exclude=True)

    @field_validator("answer", "translation", mode="before")
    @classmethod
    def _text(cls, given: object) -> str:
        return given.strip() if isinstance(given, str) else ""


def as_steps(request: Request) -> Steps:
    """What rules understood, in the shape of the model's reading, for the state panel and the inspector."""
    steps = [
        Step(
            action=("rank" if task.show == "ranked" else "show") if task.action == "list" else task.action,
            number=next(iter(task.numbers), 0),
            name=task.words or (task.edit and task.edit.title) or "",
            date=task.when.text if task.when else "",
            offset=task.shift,
            new_title=task.new_title,
            repeats=bool(task.when and task.when.repeat),
            on=task.on.text if task.on else "",
            scope=task.scope or "",
        )
        for task in request.tasks
        if task.action != "undo"
    ]
    return Steps(steps=steps)


def offered(text: str, items: list[Item], seen: Seen) -> dict[int, Item]:
    """The list that the model sees, under the numbers that the user saw: the soonest, and any that may be meant."""
    near = {item.id for item in [*targets.resembling(text[:200], items)[:10], *(seen.lines or ())]} | {*seen.focus}
    soonest, latest = [item for item in items if not item.done][:_OPEN], [item for item in items if item.done][-_DONE:]
    near |= {item.id for item in [*soonest, *latest]}
    known = {item.id: item.number for item in [*seen.listed, *(seen.lines or ())]}
    listed: dict[int, Item] = {}
    for item in sorted((item for item in items if item.id in near), key=lambda item: item.id not in known):
        number = known.get(item.id)
        listed[number if number and number not in listed else max([0, *known.values(), *listed]) + 1] = item
    return dict(sorted(listed.items()))


def facts(listed: Mapping[int, Item], seen: Seen, pending: Pending) -> str:
    numbers = {item.id: str(number) for number, item in listed.items()}
    lines = []
    if shown := [numbers[item.id] for item in seen.lines or () if item.id in numbers]:
        lines.append(f'The last reply showed, in this order: {", ".join(shown)}. "The first one" is {shown[0]}.')
    if focus := [numbers[id] for id in seen.focus if id in numbers]:
        lines.append(f"The last reply was about: {', '.join(focus)}.")
    if pending.question:
        lines.append("What the last reply asked about is not saved. If this message settles it, give its whole steps.")
    lines.append("The list of deadlines:" if listed else "The list of deadlines is empty.")
    return "\n".join(
        [
            *lines,
            *(
                in_a_line(item, number) + " (done)" * item.done + " (overdue)" * item.overdue
                for number, item in listed.items()
            ),
        ]
    )
