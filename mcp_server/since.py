"""A message that runs again must not undo what was done after it was said."""

import datetime as dt
from typing import Annotated

import sqlalchemy as sa
from pydantic import Field

from .config import current_time

SaidAt = Annotated[
    dt.datetime | None,
    Field(description="When it was asked for, if not now. What has been changed since then is left alone."),
]


class Said:
    """When a write was asked for, in Unix time."""

    def __init__(self, at: dt.datetime | None = None) -> None:
        now = current_time()
        self.now = now.timestamp()
        self.at = at.replace(tzinfo=at.tzinfo or now.tzinfo).timestamp() if at else self.now

    def precedes(self, stamp: float) -> bool:
        """A stamp from the future means that the clock was set back, and says nothing."""
        return self.at < stamp <= self.now

    def followed_by(self, stamp: sa.ColumnElement[float]) -> sa.ColumnElement[bool]:
        """`precedes`, in a query."""
        return (stamp > self.at) & (stamp <= self.now)
