"""Turns: their status, their records, and the writes that begin and end one."""

import json
import time
import uuid
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from typing import Any, Literal

import sqlalchemy as sa

from ..errors import Conflict
from ..text.encoding import to_utf8
from .locks import BUSY
from .record import mark_copied, route_of
from .record_types import Record, Traceback
from .requests import note_thread, note_turn
from .schema import messages, threads, turns
from .thread_ids import ids_for, name_of
from .threads import Thread, new_thread, title_from

Thumb = Literal["up", "down"]


@dataclass(frozen=True)
class TurnRow:
    number: int
    status: str
    """running, done, failed, stopped, or waiting for an approval."""
    key: str
    asked_at: float
    intent: str | None
    input_tokens: int
    output_tokens: int
    ms: float
    thumb: Thumb | None = None


_ROW = sa.select(*(turns.c[field.name] for field in fields(TurnRow)))

# Built once, since every turn runs them. An UPDATE sets the columns that are given with it.
_THIS = (turns.c.thread_id == sa.bindparam("thread"), turns.c.number == sa.bindparam("turn"))
_SET_TURN = turns.update().where(*_THIS)
_STOP_WAITING = _SET_TURN.where(turns.c.status == "waiting").values(status="stopped")
_SET_THREAD = threads.update().where(threads.c.id == sa.bindparam("thread"))
_SET_HELD_THREAD = _SET_THREAD.where(threads.c.lock_owner == sa.bindparam("lease"))
_NEW_TURN, _NEW_MESSAGE = turns.insert(), messages.insert()
_RECORD, _TRACEBACKS = (sa.select(column).where(*_THIS) for column in (turns.c.record, turns.c.tracebacks))
_LAST_DONE = (
    sa.select(turns.c.number)
    .where(
        turns.c.thread_id == sa.bindparam("thread"), turns.c.number <= sa.bindparam("turn"), turns.c.status == "done"
    )
    .order_by(turns.c.number.desc())
    .limit(1)
)


def record_columns(record: Record | None) -> dict[str, Any]:
    """The record, and what its turn is found by. What earlier attempts used was paid for, so it counts."""
    attempts = [*record.get("attempts", []), record] if record else []
    calls = [call for attempt in attempts if not attempt.get("copied") for call in attempt["model_calls"]]
    usage = [call["usage"] for call in calls if call["usage"]]
    costs = [call["cost"] for call in calls if call["cost"] is not None]
    models = dict.fromkeys(" ".join(call["model"].split())[:100] for call in calls)  # an index entry has a limit
    route = route_of(record)
    return {
        "record": zlib.compress(to_utf8(record), zlib.Z_BEST_SPEED) if record else None,
        "input_tokens": sum(each["input_tokens"] for each in usage),
        "output_tokens": sum(each["output_tokens"] for each in usage),
        "ms": record["ms"] if record else 0,
        "decided_by": route["decided_by"][:32] if route else None,
        "models": "\n".join(list(models)[:4]),
        "cost": sum(costs) if costs else None,
        "retries": len(attempts[:-1]),
    }


class Turns:
    def __init__(self, db: sa.Engine, clock: Callable[[], float] | None = None) -> None:
        self._db, self._clock = db, clock or time.time

    def ensure_thread(self, user_id: str, name: str, first_message: str) -> str:
        """The id of the user's thread of that name."""
        for thread_id in ids_for(user_id, name_of(name)):
            with suppress(sa.exc.IntegrityError), self._db.begin() as connection:
                connection.execute(new_thread(user_id, thread_id, title_from(first_message)))
                note_thread(connection, thread_id, 0)
                break
            with self._db.connect() as connection:
                if connection.scalar(sa.select(threads.c.user_id).where(threads.c.id == thread_id)) == user_id:
                    break
        return thread_id

    def begin(
        self, thread: Thread, text: str, key: str | None, asked_at: float | None, data: Mapping[str, Any] | None = None
    ) -> tuple[TurnRow, str]:
        """Stores the user's message before anything can fail. Returns the turn and the message's id."""
        now, number, message_id = time.time(), thread.turn_count + 1, uuid.uuid4().hex
        row = TurnRow(number, "running", key or uuid.uuid4().hex, asked_at or self._clock(), None, 0, 0, 0)
        with self._db.begin() as connection:
            connection.execute(_STOP_WAITING, _at(thread, number - 1))
            connection.execute(_NEW_TURN, {"thread_id": thread.id, "ran_at": self._clock(), **vars(row)})
            said = {"id": message_id, "role": "user", "content": text, "data": data}
            connection.execute(_NEW_MESSAGE, _message(thread, number, self._clock(), **said))
            connection.execute(_SET_THREAD, {"thread": thread.id, "turn_count": number, "updated_at": now})
            note_turn(connection, thread.id, number)
        return row, message_id

    def reopen(self, thread: Thread, number: int, record: Record | None = None) -> None:
        """A fork's copy that is run again becomes a turn of its own."""
        copied = _turn(thread, number).where(turns.c.ran_in != thread.id)
        own = copied.values(uid=uuid.uuid4().hex, ran_in=thread.id, ran_at=self._clock())
        with self._db.begin() as connection:
            if connection.execute(own).rowcount and record:
                mark_copied(record)
            columns = record_columns(record) if record else {}
            connection.execute(_turn(thread, number).values(status="running", **columns))
            note_turn(connection, thread.id, number)

    def finish(
        self,
        thread: Thread,
        number: int,
        lease: str,
        status: str,
        intent: str | None,
        record: Record,
        reply: Mapping[str, Any] | None,
        tracebacks: Sequence[Traceback] = (),
    ) -> None:
        """The reply and the record land together, and only while the lease is still ours."""
        columns = {"status": status, "intent": intent, **record_columns(record)}
        with self._db.begin() as connection:
            ours = {"thread": thread.id, "lease": lease, "updated_at": time.time()}
            if not connection.execute(_SET_HELD_THREAD, ours).rowcount:
                raise Conflict(BUSY)
            if tracebacks:
                columns["tracebacks"] = [*(connection.scalar(_TRACEBACKS, _at(thread, number)) or []), *tracebacks]
            connection.execute(_SET_TURN, _at(thread, number) | columns)
            if reply:
                connection.execute(
                    _NEW_MESSAGE, _message(thread, number, self._clock(), role="assistant", intent=intent, **reply)
                )

    def rows(self, thread: Thread, first: int = 1, last: int | None = None) -> list[TurnRow]:
        select = _ROW.where(turns.c.thread_id == thread.id, turns.c.number >= first)
        if last is not None:
            select = select.where(turns.c.number <= last)
        with self._db.connect() as connection:
            return [TurnRow(*row) for row in connection.execute(select.order_by(turns.c.number))]

    def row(self, thread: Thread, number: int) -> TurnRow | None:
        return next(iter(self.rows(thread, number, number)), None)

    def last_done(self, thread: Thread, through: int) -> int:
        """The newest answered turn up to `through`, or 0."""
        with self._db.connect() as connection:
            return connection.scalar(_LAST_DONE, _at(thread, through)) or 0

    def record(self, thread: Thread, number: int) -> Record | None:
        with self._db.connect() as connection:
            packed = connection.scalar(_RECORD, _at(thread, number))
        return json.loads(zlib.decompress(packed)) if packed else None

    def tracebacks(self, thread: Thread, number: int) -> list[Traceback]:
        with self._db.connect() as connection:
            return connection.scalar(_TRACEBACKS, _at(thread, number)) or []

    def save_record(self, thread: Thread, number: int, record: Record) -> None:
        with self._db.begin() as connection:
            connection.execute(_SET_TURN, _at(thread, number) | record_columns(record))

    def save_running(self, thread: Thread, number: int, lease: str, record: Record) -> None:
        """A stopped turn may have been stored meanwhile, and that record stands."""
        ours = sa.exists().where(threads.c.id == thread.id, threads.c.lock_owner == lease)
        running = _turn(thread, number).where(turns.c.status == "running", ours)
        with self._db.begin() as connection:
            if not connection.execute(running.values(**record_columns(record))).rowcount:
                raise Conflict(BUSY)

    def rate(self, thread: Thread, number: int, thumb: Thumb | None) -> bool:
        """The thumb is the reply's, in every fork that shows it. False if the turn has none."""
        this = turns.alias()
        uid = sa.select(this.c.uid).where(
            this.c.thread_id == thread.id, this.c.number == number, this.c.status == "done"
        )
        answered = turns.update().where(turns.c.uid == uid.scalar_subquery(), turns.c.status == "done")
        with self._db.begin() as connection:
            return bool(connection.execute(answered.values(thumb=thumb)).rowcount)

    def stored_bytes(self, thread: Thread) -> dict[str, int]:
        def size(column: sa.ColumnElement[Any]) -> sa.ColumnElement[Any]:
            if self._db.dialect.name == "sqlite":
                return sa.func.coalesce(sa.func.length(sa.cast(column, sa.LargeBinary)), 0)
            return sa.func.coalesce(sa.func.octet_length(sa.cast(column, sa.Text)), 0)

        said = sa.select(sa.func.sum(size(messages.c.content) + size(messages.c.data)))
        recorded = sa.select(sa.func.sum(sa.func.length(turns.c.record)))
        with self._db.connect() as connection:
            return {
                "transcript": int(connection.scalar(said.where(messages.c.thread_id == thread.id)) or 0),
                "records": int(connection.scalar(recorded.where(turns.c.thread_id == thread.id)) or 0),
            }


def _at(thread: Thread, number: int) -> dict[str, Any]:
    return {"thread": thread.id, "turn": number}


def _turn(thread: Thread, number: int) -> sa.Update:
    return turns.update().where(turns.c.thread_id == thread.id, turns.c.number == number)


def _message(thread: Thread, number: int, at: float, **columns: Any) -> dict[str, Any]:
    return {"thread_id": thread.id, "user_id": thread.user_id, "turn": number, "created_at": at, **columns}
