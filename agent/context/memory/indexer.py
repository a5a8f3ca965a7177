"""Binds stored messages into blocks and embeds them, in the background, so that no turn waits for either."""

import logging
import threading
import time
from collections.abc import Sequence
from typing import Protocol

import sqlalchemy as sa

from ...errors import StorageError
from ...storage.schema import messages
from .facts import insert_new
from .index import Index, Scores, pack
from .schema import vectors
from .shelf import Shelf, unsettled

logger = logging.getLogger(__name__)

_BATCH = 16
_BULK = 256  # so many messages without a vector are worth a process of their own
_LONGEST = 2_000
_HEAD_START = 0.2  # seconds in which a message that follows at once gets the model first
_STORED = (
    sa.select(messages.c.seq, messages.c.content, vectors.c.vector)
    .outerjoin(vectors)
    .where(messages.c.seq.in_(sa.bindparam("seqs", expanding=True)))
)


class Embedder(Protocol):
    @property
    def status(self) -> str: ...

    def embed(self, texts: Sequence[str], /) -> Scores | None: ...


class Spare(Embedder, Protocol):
    """A second embedder, which runs only while there is a bulk to embed, so that no query stands behind that."""

    def start(self, download: bool) -> None: ...

    def wait(self, timeout: float) -> bool: ...

    def forget(self) -> None: ...

    def close(self) -> None: ...


class Indexer:
    def __init__(self, db: sa.Engine, shelf: Shelf, embedder: Embedder, spare: Spare | None = None) -> None:
        self._db, self._shelf, self._embedder, self._spare = db, shelf, embedder, spare
        self._waiting: dict[str, None] = {}  # users, served in turn
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._worker: threading.Thread | None = None
        self._finishing = 0
        self._spare_started = False

    def request(self, user_id: str) -> None:
        with self._lock:
            self._waiting[user_id] = None
            if not self._worker and not self._closed.is_set():
                self._worker = threading.Thread(target=self._work, name="memory-indexer", daemon=True)
                self._worker.start()

    def finish(self, user_id: str, patience: float) -> None:
        """Embeds what is left in this thread, for at most `patience` seconds."""
        deadline = time.monotonic() + patience
        while self._embedder.status == "loading" and time.monotonic() < deadline and not self._closed.wait(0.1):
            pass
        with self._lock:
            self._finishing += 1
        try:
            while self._step(user_id) and time.monotonic() < deadline:
                pass
        finally:
            with self._lock:
                self._finishing -= 1
                self._rest()

    def forget(self) -> None:
        """Drops the texts that the spare has embedded lately."""
        if self._spare:
            self._spare.forget()

    def close(self) -> None:
        with self._lock:
            self._closed.set()
        if self._spare:
            self._spare.close()
        if worker := self._worker:
            worker.join(10)

    def _work(self) -> None:
        self._closed.wait(_HEAD_START)
        while True:
            with self._lock:
                if not self._waiting or self._closed.is_set():
                    self._worker = None
                    self._rest()
                    return
                user_id = next(iter(self._waiting))
                del self._waiting[user_id]
            try:
                if self._embedder.status == "loading":
                    self._index(user_id)
                    self._closed.wait(_HEAD_START)
                    self.request(user_id)
                elif self._step(user_id):
                    self.request(user_id)
            except StorageError as error:
                logger.warning("Memory will be indexed later. %s", error)
            except Exception:
                logger.exception("Memory could not be indexed")

    def _step(self, user_id: str) -> bool:
        """Gives the newest few messages their vectors. False when there is nothing more to do for now."""
        if self._closed.is_set():
            return False
        index = self._index(user_id)
        if self._embedder.status != "ready" or not len(left := index.unembedded()):
            return False
        batch = left[: -_BATCH - 1 : -1].tolist()
        with self._db.connect() as connection:
            rows = connection.execute(_STORED, {"seqs": batch}).all()
        if len(rows) < len(batch):
            self._shelf.settle(user_id)  # a thread was deleted
            return True
        found = {}
        for row in rows:
            if not (packed := row.vector or index.vector(row.seq) or self._embed(row.content, len(left) >= _BULK)):
                return False
            found[row.seq] = packed
        with self._db.connect() as connection:
            try:
                if new := [{"seq": r.seq, "user_id": user_id, "vector": found[r.seq]} for r in rows if not r.vector]:
                    connection.execute(insert_new(connection, vectors), new)
                    connection.commit()
            except sa.exc.IntegrityError:
                return True  # a thread was deleted meanwhile; the next step sees that
            index = self._shelf.index(connection, user_id)
            for seq, packed in found.items():
                index.set_vector(seq, packed)
            self._shelf.store_vectors(connection, user_id, index)
        return bool(len(index.unembedded()))

    def _index(self, user_id: str) -> Index:
        with self._db.connect() as connection:
            index = self._shelf.index(connection, user_id)
        return self._shelf.settle(user_id) if unsettled(index) else index

    def _embed(self, text: str, bulk: bool) -> bytes | None:
        with self._lock:
            if self._closed.is_set():
                return None
            if self._spare and bulk and not self._spare_started:
                self._spare_started = True
                self._spare.start(download=False)
        embedded = self._spare.embed([text[:_LONGEST]]) if self._spare and self._spare.wait(60) else None
        if embedded is None:
            embedded = self._embedder.embed([text[:_LONGEST]])
        return None if embedded is None else pack(embedded[0])

    def _rest(self) -> None:
        """The caller holds the lock."""
        if self._spare and self._spare_started and not (self._worker or self._finishing):
            self._spare_started = False
            self._spare.close()
            self._spare.forget()
