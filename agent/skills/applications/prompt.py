"""What the model is told, and the shape of its reading."""

from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel, Field

from ...reading.lenient import BlanksAreDefaults
from .card import in_a_line
from .request import Pending, Request
from .seen import Seen
from .stages import ENDED
from .tools import Application, Stage, Status

INSTRUCTIONS = """\
Read what the user tells or asks about their own job applications, as steps: one for each fact, in order. "Passed the \
second interview, the final is on May 3" is two steps: second_interview passed, then final_interview ahead with date \
"May 3". Never work out a date: copy its words. Leave a field empty if it does not apply.
- set: news of an application, listed or new. `stage` is the step that the news is about; leave it empty if none is \
named. `status`: ahead (still to do, or invited to it), done (submitted or taken, no result yet), passed, failed. A \
rejection is status failed. Only thinking of applying is stage interested; declining or pulling out is withdrawn. Give \
`date` only for a step to come, also when it is moved; for an offer, the day to reply by. `note`: other things that \
they want kept about it, in their own words.
- correct: the stage on record is a mistake; give the right one. revert: the last change to this application was a \
mistake, such as news that was another company's (then set that one).
- clear_date: the step's date is called off. rename: give `new_name`. remove: they want it off the board altogether.
- show: they ask where they stand or what is next: a step for each one asked about, or only a `stage`, \
or nothing for all.
Give no step for a wish, a supposition, someone else's news, or a question about anything else.
`role` is the posting or course, only if they name one. A second posting at a listed company has `number` 0.
`wants_a_word`: true if they write with strong feeling, or ask what to do. Someone else then answers that."""
_LISTED = 40


class Step(BlanksAreDefaults):
    action: Literal["show", "set", "correct", "revert", "clear_date", "rename", "remove"]
    number: int = Field(default=0, description="of the application in the list; 0 if it is new or you cannot tell")
    company: str = Field(default="", description="copied from the message, or from what they point at")
    role: str = Field(default="", description="copied")
    stage: Literal["", Stage] = ""
    status: Literal["", Status] = ""
    date: str = Field(default="", description="copied words of the day, with its time")
    time: str = Field(default="", description="copied words of the time, if they stand apart from the day")
    note: str = Field(default="", description="copied")
    new_name: str = Field(default="", description="copied")


class News(BaseModel):
    news: list[Step] = Field(default=[], description="the steps")
    wants_a_word: bool | None = False


def as_news(request: Request) -> News:
    """What rules understood, in the shape of the model's reading, for the state panel and the inspector."""
    steps = [
        task.edit.model_dump(include={"company", "role", "stage", "status", "note"})
        | {"action": "show" if task.show else "correct" if task.edit.correction else task.edit.action}
        | {"date": task.when and task.when.text}
        for task in request.tasks
    ]
    return News.model_validate({"news": steps, "wants_a_word": request.moved})


def offered(text: str, seen: Seen) -> dict[int, Application]:
    """The list that the model sees: what the user has before them comes first, in their order."""
    others = [each for each in reversed(seen.board) if each not in seen.focus]
    others.sort(key=lambda each: (each.company.casefold() not in text.casefold(), each.stage in ENDED))
    return dict(enumerate([*seen.focus, *others][:_LISTED], 1))


def facts(listed: Mapping[int, Application], seen: Seen, pending: Pending) -> str:
    lines = []
    if seen.employers:
        names = "; ".join(f"({place}) {name}" for place, name in enumerate(seen.employers, 1))
        lines.append(f'The last reply showed these employers, so "the first one" or "it" is among them: {names}')
    if seen.focus:
        lines.append(f"The last reply was about: {', '.join(map(str, list(listed)[: len(seen.focus)]))}.")
    if pending.asked:
        lines.append("What the last reply asked about is not saved. If this message settles it, give its whole steps.")
    lines.append("The list of applications:" if listed else "The list of applications is empty.")
    return "\n".join([*lines, *(f"{number}. {in_a_line(each)}" for number, each in listed.items())])
