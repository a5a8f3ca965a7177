"""What the tools, the skill and the card pass to each other."""

import datetime as dt

from pydantic import BaseModel, Field

LIMIT = 28


class Shift(BaseModel):
    day: dt.date = Field(description="The day on which it was worked")
    hours: float = Field(gt=0, le=24, description="Its length")


class Week(BaseModel):
    """The last seven days: the limit holds whichever day a week is counted from."""

    shifts: list[Shift]
    total: float
