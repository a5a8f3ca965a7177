"""One turn at a time a thread, across processes: a lease on the thread's row."""

import time
from contextlib import suppress

import sqlalchemy as sa

from ..errors import Conflict, NotFound, StorageError
from ..phrase import Phrase
from .leases import LEASE_SECONDS, alive, drop, new_owner
from .schema import threads
from .threads import NO_THREAD

BUSY = Phrase(
    "この会話は前のメッセージに返事をしているところです。終わるのを待つか、停止してから送ってください。",
    "This thread is still answering another message. Wait for it or stop it, then send yours again.",
    "该会话仍在回复上一条消息。请等待或停止后再发送。",
)
_BRIEF = "-brief"

_THREAD = threads.c.id == sa.bindparam("thread")
_HOLDER = sa.select(threads.c.lock_owner, threads.c.lock_until).where(_THREAD)
_IF_FREE = threads.update().where(_THREAD, threads.c.lock_owner.is_(None))
_IF_HELD_BY = threads.update().where(_THREAD, threads.c.lock_owner == sa.bindparam("holder"))


class Locks:
    def __init__(self, db: sa.Engine) -> None:
        self._db = db

    def acquire(self, thread_id: str, wait: float = 1.0, *, brief: bool = False) -> str:
        """The lease's name. A `brief` one is our own upkeep, which is waited for however slow the machine is."""
        owner, began = new_owner(_BRIEF if brief else ""), time.monotonic()
        try:
            while holder := self._take(thread_id, owner):
                if time.monotonic() - began >= (LEASE_SECONDS if wait and holder.endswith(_BRIEF) else wait):
                    raise Conflict(BUSY)
                time.sleep(0.02)
        except BaseException:
            drop(owner)
            raise
        return owner

    def is_held(self, thread_id: str) -> bool:
        row = self._holder(thread_id)
        return row is not None and alive(*row)

    def renew(self, thread_id: str, owner: str) -> None:
        self._set(thread_id, owner, lock_until=time.time() + LEASE_SECONDS)

    def release(self, thread_id: str, owner: str) -> None:
        drop(owner)
        with suppress(StorageError, sa.exc.DBAPIError):  # the lease then runs out by itself
            self._set(thread_id, owner, lock_owner=None, lock_until=None)

    def _take(self, thread_id: str, owner: str) -> str | None:
        """Who holds the thread, if it could not be taken."""
        holder = None
        while not self._set(thread_id, holder, lock_owner=owner, lock_until=time.time() + LEASE_SECONDS):
            if (row := self._holder(thread_id)) is None:
                raise NotFound(NO_THREAD)
            if alive(holder := row.lock_owner, row.lock_until):
                return str(holder)
        return None

    def _holder(self, thread_id: str) -> sa.Row[str | None, float | None] | None:
        with self._db.connect() as connection:
            return connection.execute(_HOLDER, {"thread": thread_id}).first()

    def _set(self, thread_id: str, holder: str | None, **values: object) -> bool:
        update, which = (_IF_FREE, {}) if holder is None else (_IF_HELD_BY, {"holder": holder})
        with self._db.begin() as connection:
            return connection.execute(update, {"thread": thread_id, **which, **values}).rowcount == 1
