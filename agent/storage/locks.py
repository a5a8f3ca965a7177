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


class Locks:
    def __init__(self, db: sa.Engine) -> None:
        self._db = db

    def acquire(self, thread_id: str, wait: float = 1.0) -> str:
        """The lease's name. The short wait outlasts housekeeping, which also takes the lock."""
        owner = new_owner()
        give_up = time.monotonic() + wait
        try:
            while not self._take(thread_id, owner):
                if time.monotonic() >= give_up:
                    raise Conflict(BUSY)
                time.sleep(0.02)
        except BaseException:
            drop(owner)
            raise
        return owner

    def is_held(self, thread_id: str) -> bool:
        with self._db.connect() as connection:
            row = connection.execute(self._holder(thread_id)).first()
        return row is not None and alive(*row)

    def renew(self, thread_id: str, owner: str) -> None:
        self._set(thread_id, owner, lock_until=time.time() + LEASE_SECONDS)

    def release(self, thread_id: str, owner: str) -> None:
        drop(owner)
        with suppress(StorageError, sa.exc.DBAPIError):  # the lease then runs out by itself
            self._set(thread_id, owner, lock_owner=None, lock_until=None)

    def _take(self, thread_id: str, owner: str) -> bool:
        with self._db.connect() as connection:
            row = connection.execute(self._holder(thread_id)).first()
        if row is None:
            raise NotFound(NO_THREAD)
        if alive(*row):
            return False
        return self._set(thread_id, row.lock_owner, lock_owner=owner, lock_until=time.time() + LEASE_SECONDS)

    def _holder(self, thread_id: str) -> sa.Executable:
        return sa.select(threads.c.lock_owner, threads.c.lock_until).where(threads.c.id == thread_id)

    def _set(self, thread_id: str, expected_owner: str | None, **values: object) -> bool:
        unchanged = (threads.c.id == thread_id, threads.c.lock_owner == expected_owner)
        with self._db.begin() as connection:
            return connection.execute(threads.update().where(*unchanged).values(**values)).rowcount == 1
