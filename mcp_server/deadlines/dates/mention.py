"""What the parser says about one date in a text."""

import datetime as dt
from typing import Annotated, Literal

from pydantic import BaseModel, Field, PlainSerializer, WithJsonSchema

Clock = Annotated[
    dt.time,
    PlainSerializer(lambda time: f"{time:%H:%M}", return_type=str, when_used="json"),
    # JSON Schema's own "time" format demands seconds and an offset.
    WithJsonSchema({"type": "string", "description": "HH:MM, local time"}),
]
Problem = Literal["ambiguous", "impossible", "vague", "weekday", "past", "lunar", "zone"]
Role = Literal["deadline", "plain", "modifier"]


class Moment(BaseModel, frozen=True):
    date: dt.date
    time: Clock | None = None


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
    morning: bool = Field(default=False, description="'In the morning', with no hour")
    repeats: bool = Field(default=False, description="'Every Friday'; the date is the next one")
