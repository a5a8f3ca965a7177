"""The tools. They run in Madoguchi's MCP server."""

import datetime as dt
from typing import Annotated

import sqlalchemy as sa
from fastmcp import FastMCP
from pydantic import Field

from madoguchi import Refusal, current_user, database

from .models import Shift, Week

Key = Annotated[str, Field(max_length=128, description="Names the shift. The same key again replaces it.")]
shifts = sa.table(
    "hours_shifts", sa.column("user_id"), sa.column("key"), sa.column("day", sa.Date), sa.column("hours", sa.Double)
)


def record_shift(key: Key, shift: Annotated[Shift, Field(description="What was worked")]) -> None:
    """Records a shift of part-time work."""
    mine = shifts.c.user_id == current_user()
    with database().begin() as connection:
        connection.execute(shifts.delete().where(mine, shifts.c.key == key))
        that_day = connection.scalars(sa.select(shifts.c.hours).where(mine, shifts.c.day == shift.day))
        if sum(that_day) + shift.hours > 24:
            raise Refusal("day_full", "That would be more than 24 hours on one day.")
        connection.execute(shifts.insert().values(user_id=current_user(), key=key, **shift.model_dump()))


def remove_shift(key: Key) -> None:
    """Removes the shift that was recorded under this key."""
    with database().begin() as connection:
        connection.execute(shifts.delete().filter_by(user_id=current_user(), key=key))


def week_of_shifts(today: Annotated[dt.date, Field(description="The last of the seven days")]) -> Week:
    """The shifts of the last seven days, and their total."""
    recent = shifts.c.day.between(today - dt.timedelta(days=6), today)
    query = sa.select(shifts.c.day, shifts.c.hours).where(recent).filter_by(user_id=current_user())
    with database().connect() as connection:
        found = [Shift(day=day, hours=hours) for day, hours in connection.execute(query.order_by(shifts.c.day))]
    return Week(shifts=found, total=round(sum(shift.hours for shift in found), 2))


def register(server: FastMCP) -> None:
    server.tool(record_shift, annotations={"idempotentHint": True})
    server.tool(remove_shift, annotations={"idempotentHint": True})
    server.tool(week_of_shifts, annotations={"readOnlyHint": True})
