"""Reads the messages and records that a retired fact may have reached."""

import json
import zlib
from collections.abc import Collection
from typing import Any

import sqlalchemy as sa

from ...storage.record import states
from ...storage.schema import messages, turns
from .index import digest
from .schema import vectors
from .verdicts import Line, strings

ITS_TURN = (turns.c.thread_id == messages.c.thread_id) & (turns.c.number == messages.c.turn)
ASKED_AT = sa.func.coalesce(turns.c.asked_at, messages.c.created_at)
IMPORTED = turns.c.record.is_(None) & (turns.c.status == "done")
_LINES = sa.select(messages, ASKED_AT.label("asked_at"), IMPORTED.label("imported"), vectors.c.vector).select_from(
    messages.outerjoin(turns, ITS_TURN).outerjoin(vectors, vectors.c.seq == messages.c.seq)
)


def reached(user_id: str, thread_id: str, until: float) -> sa.Select[Any]:
    return _LINES.where(
        messages.c.user_id == user_id, messages.c.thread_id == thread_id, (until >= ASKED_AT) | IMPORTED
    )


def extent(connection: sa.Connection, which: sa.Select[Any]) -> tuple[Any, ...]:
    """It changes whenever those messages do."""
    totals = (sa.func.count(), sa.func.max(messages.c.seq), sa.func.count(vectors.c.seq))
    return tuple(connection.execute(which.with_only_columns(*totals)).one())


def lines(connection: sa.Connection, which: sa.Select[Any], forgotten: Collection[str] = ()) -> list[Line]:
    return [line(row, forgotten) for row in connection.execute(which.order_by(messages.c.turn, messages.c.seq))]


def find(connection: sa.Connection, user_id: str, thread_id: str, message_id: str) -> sa.Row[Any] | None:
    this = _LINES.where(messages.c.thread_id == thread_id, messages.c.id == message_id)
    mine = (row for row in connection.execute(this).all() if row.user_id == user_id)
    return max(mine, key=lambda row: row.seq, default=None)


def line(row: sa.Row[Any], forgotten: Collection[str] = ()) -> Line:
    times = (row.created_at, row.asked_at, bool(row.imported))
    return Line(row.id, row.turn, row.role, row.content, row.data, *times, digest(row) in forgotten, row.vector)


def by_model(connection: sa.Connection, thread_id: str, turn: int) -> bool:
    record = _record(connection, thread_id, turns.c.number == turn)
    return not record or any(call["purpose"] not in ("router", "memory", "summary") for call in record["model_calls"])


def state_text(connection: sa.Connection, thread_id: str, at: float) -> str:
    """Every text of the skills' keys, as the thread's state stood at that time."""
    record = _record(connection, thread_id, (turns.c.asked_at <= at) & (turns.c.status == "done"))
    return "\n".join(strings(states(record)[-1] | {"messages": [], "history_summary": ""})) if record else ""


def _record(connection: sa.Connection, thread_id: str, which: sa.ColumnElement[bool]) -> Any:
    select = sa.select(turns.c.record).where(turns.c.thread_id == thread_id, which).order_by(turns.c.number.desc())
    packed = connection.scalar(select.limit(1))
    return json.loads(zlib.decompress(packed)) if packed else None
