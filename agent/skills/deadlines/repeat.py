"""How a deadline repeats. The tool server imports this, so it stays light."""

import datetime as dt
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, Field, model_validator

LAST = -1
Scope = Literal["one", "series", "missed"]
Unit = Literal["day", "week", "month", "year"]


def _in_order(numbers: tuple[int, ...]) -> tuple[int, ...]:
    if 0 in numbers:
        raise ValueError("Count from 1, or give -1 for the last.")
    return tuple(sorted(set(numbers), key=lambda number: (number == LAST, number)))


Weekdays = Annotated[tuple[Annotated[int, Field(ge=0, le=6)], ...], AfterValidator(lambda days: tuple(sorted({*days})))]
Places = Annotated[tuple[Annotated[int, Field(ge=LAST, le=5)], ...], AfterValidator(_in_order)]
MonthDays = Annotated[tuple[Annotated[int, Field(ge=LAST, le=31)], ...], AfterValidator(_in_order)]


class Repeat(BaseModel, frozen=True):
    """A rule. If it names no day, it takes that of the first date."""

    unit: Unit = Field(description="What `every` counts")
    every: int = Field(default=1, ge=1, le=366, description="2 is every other one")
    weekdays: Weekdays = Field(default=(), description="Monday is 0. With a week, or with a month and `nth`")
    nth: Places = Field(default=(), description="Which of those weekdays in the month; -1 is the last")
    days: MonthDays = Field(default=(), description="Of the month; -1 is the last")
    until: dt.date | None = Field(default=None, description="The last day on which it may fall")
    count: int | None = Field(default=None, ge=1, le=1000, description="How many times, in place of `until`")
    without: tuple[dt.date, ...] = Field(default=(), max_length=2000, description="Days that are left out")

    @model_validator(mode="after")
    def _fits(self) -> Self:
        named = (bool(self.weekdays), bool(self.nth), bool(self.days))
        allowed = {"week": [(True, False, False)], "month": [(True, True, False), (False, False, True)]}
        if any(named) and named not in allowed.get(self.unit, []):
            raise ValueError("A week takes `weekdays`; a month takes `days`, or `weekdays` with `nth`.")
        if self.until and self.count:
            raise ValueError("Give `until` or `count`, not both.")
        return self

    @property
    def pattern(self) -> "Repeat":
        """Without its end and exceptions."""
        return self.model_copy(update={"until": None, "count": None, "without": ()})

    @property
    def lacks_a_day(self) -> bool:
        return self.unit != "day" and not (self.weekdays or self.days)

    @property
    def has_one_day(self) -> bool:
        """Whether one date can say where all of them go."""
        return self.unit != "day" and max(map(len, (self.weekdays, self.nth, self.days))) <= 1

    def on(self, day: dt.date) -> "Repeat":
        """With the weekday, or the day of the month, of this date."""
        named: dict[str, tuple[int, ...]] = {}
        if self.unit == "week" or self.nth:
            named["weekdays"] = (day.weekday(),)
        if self.nth:
            last = (day + dt.timedelta(days=7)).month != day.month and (self.nth == (LAST,) or day.day > 28)
            named["nth"] = (LAST if last else (day.day + 6) // 7,)
        elif self.unit == "month":
            named["days"] = (day.day,)
        return self.model_copy(update=named)

    def starting(self, day: dt.date) -> "Repeat":
        return self.on(day) if self.lacks_a_day else self
