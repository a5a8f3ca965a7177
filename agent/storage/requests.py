"""Requests that came with an idempotency key: who is acting on each, and what it did."""

import time
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa

from ..errors import Conflict
from ..phrase import Phrase
from .leases import LEASE_SECONDS, alive, drop, new_owner
from .schema import keyed_requests as table

KEPT_SECONDS = 24 * 3600
_MOVED_ON = Phrase(
    "このリクエストは別のところで処理されました。もう一度送ると結果が分かります。",
    "This request was taken further elsewhere. Send it again for the answer.",
    "该请求已在别处继续处理。请再发送一次以获取结果。",
)


@dataclass
class Claim:
    """The sole right to act on a key, with what was done under it so far."""

    user_id: str
    key: str
    owner: str
    fingerprint: str
    made: dict[str, int] = field(default_factory=dict)
    """The threads made on the way, each with the turns that it began with."""
    thread_id: str | None = None
    turn: int | None = None
    reply: dict[str, Any] | None = None

    @property
    def acted(self) -> bool:
        return self.turn is not None or self.reply is not None


acting: ContextVar[Claim | None] = ContextVar("acting", default=None)


def note_thread(connection: sa.Connection, thread_id: str, turn_count: int) -> None:
    """In the transaction that makes a thread, so that no crash leaves one that its request does not know of."""
    if claim := acting.get():
        _note(connection, claim, made=claim.made | {thread_id: turn_count})


def note_turn(connection: sa.Connection, thread_id: str, number: int) -> None:
    """In the transaction that starts a turn. From then on the key means that turn, and can start no other."""
    if claim := acting.get():
        if claim.turn is not None and (claim.thread_id, claim.turn) != (thread_id, number):
            raise Conflict(_MOVED_ON)
        _note(connection, claim, thread_id=thread_id, turn=number, made={})


def _note(connection: sa.Connection, claim: Claim, **values: Any) -> None:
    if not connection.execute(table.update().where(*_held(claim)).values(**values)).rowcount:
        raise Conflict(_MOVED_ON)
    vars(claim).update(values)


def _held(claim: Claim) -> tuple[sa.ColumnElement[bool], ...]:
    return table.c.user_id == claim.user_id, table.c.key == claim.key, table.c.lock_owner == claim.owner


class Requests:
    def __init__(self, db: sa.Engine) -> None:
        self._db = db

    def claim(self, user_id: str, key: str, fingerprint: str) -> Claim | None:
        """None while another holds it. A key that was used before keeps its first fingerprint."""
        owner, claim = new_owner(), None
        try:
            with suppress(sa.exc.IntegrityError):  # another came at the same moment
                claim = self._take(Claim(user_id, key, owner, fingerprint))
        finally:
            if not claim:
                drop(owner)
        return claim

    def renew(self, claim: Claim) -> None:
        self._write(table.update().where(*_held(claim)).values(lock_until=time.time() + LEASE_SECONDS))

    def answered(self, claim: Claim, thread_id: str, reply: dict[str, Any]) -> None:
        """For a request that runs no turn. The reply is kept as long as that thread is, at most."""
        with suppress(sa.exc.IntegrityError), self._db.begin() as connection:  # the thread was deleted meanwhile
            _note(connection, claim, thread_id=thread_id, reply=reply, made={})

    def release(self, claim: Claim) -> None:
        """A key under which nothing was done is free again."""
        unused = sa.and_(table.c.thread_id.is_(None), sa.literal(not claim.made))
        try:
            with self._db.begin() as connection:
                connection.execute(table.delete().where(*_held(claim), unused))
                connection.execute(table.update().where(*_held(claim)).values(lock_owner=None, lock_until=None))
        finally:
            drop(claim.owner)

    def expire(self) -> None:
        self._write(table.delete().where(table.c.created_at < time.time() - KEPT_SECONDS))

    def _take(self, new: Claim) -> Claim | None:
        now, named = time.time(), {"user_id": new.user_id, "key": new.key}
        lease = {"lock_owner": new.owner, "lock_until": now + LEASE_SECONDS}
        with self._db.connect() as connection:
            row = connection.execute(table.select().filter_by(**named)).first()
        if row and alive(row.lock_owner, row.lock_until):
            return None
        if row and row.created_at < now - KEPT_SECONDS:
            self._write(table.delete().filter_by(**named, created_at=row.created_at))
            row = None
        if not row:
            self._write(table.insert().values(**named, **lease, fingerprint=new.fingerprint, created_at=now, made={}))
            return new
        # What was done is read with the taking, since a third may have come and gone in between.
        take = table.update().filter_by(**named, lock_owner=row.lock_owner).values(**lease)
        with self._db.begin() as connection:
            done = connection.execute(take.returning(*table.c["fingerprint", "made", "thread_id", "turn", "reply"]))
            taken = done.first()
        return Claim(new.user_id, new.key, new.owner, *taken) if taken else None

    def _write(self, statement: sa.Executable) -> None:
        with self._db.begin() as connection:
            connection.execute(statement)
