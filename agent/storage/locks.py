"""One turn at a time a thread, across processes: a lease on the thread's row."""

import os
import socket
import time
import uuid
from contextlib import suppress
from pathlib import Path

import psutil
import sqlalchemy as sa

from ..errors import Conflict, NotFound, StorageError
from ..phrase import Phrase
from .schema import threads
from .threads import NO_THREAD

LEASE_SECONDS = 30
BUSY = Phrase(
    "この会話は前のメッセージに返事をしているところです。終わるのを待つか、停止してから送ってください。",
    "This thread is still answering another message. Wait for it or stop it, then send yours again.",
    "该会话仍在回复上一条消息。请等待或停止后再发送。",
)
_held: set[str] = set()  # this process's leases, whichever Locks took them


def _machine() -> str:
    """Process ids can be compared only within one host and one container."""
    namespace = 0
    with suppress(OSError):
        namespace = Path("/proc/self/ns/pid").stat().st_ino
    return f"{socket.gethostname()}-{namespace}"


def _alive(owner: str | None, until: float | None) -> bool:
    """A holder that died on this machine is seen at once; any other, when its lease runs out."""
    if not owner:
        return False
    machine, pid, _ = owner.rsplit("/", 2)
    if machine == _machine():
        if int(pid) == os.getpid():
            return owner in _held
        try:
            if psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE:
                return False
        except psutil.NoSuchProcess:
            return False
    return (until or 0) > time.time()


class Locks:
    def __init__(self, db: sa.Engine) -> None:
        self._db = db

    def acquire(self, thread_id: str, wait: float = 1.0) -> str:
        """The lease's name. The short wait outlasts housekeeping, which also takes the lock."""
        owner = f"{_machine()}/{os.getpid()}/{uuid.uuid4().hex}"
        give_up = time.monotonic() + wait
        _held.add(owner)
        try:
            while not self._take(thread_id, owner):
                if time.monotonic() >= give_up:
                    raise Conflict(BUSY)
                time.sleep(0.02)
        except BaseException:
            _held.discard(owner)
            raise
        return owner

    def is_held(self, thread_id: str) -> bool:
        with self._db.connect() as connection:
            row = connection.execute(self._holder(thread_id)).first()
        return row is not None and _alive(*row)

    def renew(self, thread_id: str, owner: str) -> None:
        self._set(thread_id, owner, lock_until=time.time() + LEASE_SECONDS)

    def release(self, thread_id: str, owner: str) -> None:
        _held.discard(owner)
        with suppress(StorageError, sa.exc.DBAPIError):  # the lease then runs out by itself
            self._set(thread_id, owner, lock_owner=None, lock_until=None)

    def _take(self, thread_id: str, owner: str) -> bool:
        with self._db.connect() as connection:
            row = connection.execute(self._holder(thread_id)).first()
        if row is None:
            raise NotFound(NO_THREAD)
        if _alive(*row):
            return False
        return self._set(thread_id, row.lock_owner, lock_owner=owner, lock_until=time.time() + LEASE_SECONDS)

    def _holder(self, thread_id: str) -> sa.Executable:
        return sa.select(threads.c.lock_owner, threads.c.lock_until).where(threads.c.id == thread_id)

    def _set(self, thread_id: str, expected_owner: str | None, **values: object) -> bool:
        unchanged = (threads.c.id == thread_id, threads.c.lock_owner == expected_owner)
        with self._db.begin() as connection:
            return connection.execute(threads.update().where(*unchanged).values(**values)).rowcount == 1
