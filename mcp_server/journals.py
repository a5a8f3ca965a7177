"""Ends the journals' memory of what has been deleted, once it is too old to undo."""

import asyncio
import math
import time
from contextlib import suppress
from typing import Any

import sqlalchemy as sa
from fastmcp.exceptions import ToolError
from fastmcp.server.middleware import CallNext, Middleware, MiddlewareContext

from agent.storage.undo import KEPT_SECONDS

from .applications import schema as applications
from .database import database
from .deadlines import schema as deadlines
from .drafts import schema as drafts

_EVERY = 3600
_NOUNS = ("draft", "deadline", "application")
_JOURNALS = (
    (drafts.changes.c.created_at, drafts.drafts),
    (deadlines.changes.c.said_at, deadlines.deadlines),
    (applications.changes.c.said_at, applications.applications),
)


class Sweeping(Middleware):
    """After anyone's call to a journalled tool, at most once an hour. So a user who never returns is swept too."""

    def __init__(self) -> None:
        self._swept_at = -math.inf

    async def on_call_tool(self, context: MiddlewareContext[Any], call_next: CallNext[Any, Any]) -> Any:
        result = await call_next(context)
        if time.monotonic() - self._swept_at > _EVERY and any(noun in context.message.name for noun in _NOUNS):
            self._swept_at = time.monotonic()
            with suppress(ToolError):  # the next call that needs the database names the fault
                await asyncio.to_thread(lambda: sweep(database(), time.time() - KEPT_SECONDS))
        return result


def sweep(db: sa.Engine, before: float) -> None:
    """An entry about something that still exists stays: it keeps a turn that runs again from writing twice."""
    for written_at, things in _JOURNALS:
        with db.connect() as connection:
            aged = sa.select(written_at.table.c.user_id).where(written_at < before).distinct()
            users = connection.scalars(aged).all()
        for user_id in users:
            with db.connect() as connection:
                ended = [{"ended": name} for name in _ended(connection, written_at, things, user_id, before)]
            if ended:
                with db.begin() as connection:
                    journal = written_at.table
                    connection.execute(journal.delete().where(journal.c.id == sa.bindparam("ended")), ended)


def _ended(
    connection: sa.Connection, written_at: sa.Column[float], things: sa.Table, user_id: str, before: float
) -> list[str]:
    journal = written_at.table
    entries = sa.select(journal.c.id, written_at, journal.c.steps).filter_by(user_id=user_id)
    needed = set(connection.scalars(sa.select(things.c.id).filter_by(user_id=user_id)))
    old, latest = {}, math.inf
    for name, at, steps in connection.execute(entries.order_by(journal.c.get("position", written_at).desc())):
        latest = at or latest  # one with no time is no newer than the next that has one
        if latest < before:
            old[name] = _about(steps)
        else:
            needed |= _about(steps)
    return [name for name, about in old.items() if needed.isdisjoint(about)]


def _about(steps: list[dict[str, Any]]) -> set[str]:
    rows = (row for step in steps for row in (step, step.get("before"), step.get("after")))
    return {row["id"] for row in rows if row and "id" in row}
