"""Embeds stored messages in the background, a few at a time, so that a live turn never waits long."""

import logging
import threading
from collections.abc import Sequence
from itertools import islice
from typing import Protocol

import sqlalchemy as sa

from ...errors import StorageError
from ...storage.schema import messages
from .facts import insert_new
from .index import Scores, pack
from .schema import vectors
from .shelf import Shelf

logger = logging.getLogger(__name__)

_BATCH = 16
_LONGEST = 2_000
_HEAD_START = 0.2  # seconds in which a message that follows at once gets the model first


class Embedder(Protocol):
    @property
    def status(self) -> str: ...

    def embed(self, texts: Sequence[str], /) -> Scores | None: ...


class Indexer:
    def __init__(self, db: sa.Engine, shelf: Shelf, embedder: Embedder) -> None:
        self._db, self._shelf, self._embedder = db, shelf, embedder
        self._waiting: dict[str, None] = {}  # users, served in turn
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._worker: threading.Thread | None = None

    def request(self, user_id: str) -> None:
        if self._embedder.status == "unavailable":
            return
        with self._lock:
            self._waiting[user_id] = None
            if not self._worker and not self._closed.is_set():
                self._worker = threading.Thread(target=self._work, name="memory-indexer", daemon=True)
                self._worker.start()

    def finish(self, user_id: str, patience: float) -> None:
        """Embeds all that is left in this thread, after at most `patience` seconds for the model to load."""
        while self._embedder.status == "loading" and patience > 0 and not self._closed.wait(0.1):
            patience -= 0.1
        while self._step(user_id):
            pass

    def close(self) -> None:
        self._closed.set()
        if worker := self._worker:
            worker.join(10)

    def _work(self) -> None:
        self._closed.wait(_HEAD_START)
        while True:
            while self._embedder.status == "loading" and not self._closed.wait(0.5):
                pass
            with self._lock:
                if not self._waiting or self._closed.is_set():
                    self._worker = None
                    return
                user_id = next(iter(self._waiting))
                del self._waiting[user_id]
            try:
                if self._step(user_id):
                    self.request(user_id)
            except StorageError as error:
                logger.warning("Memory will be indexed later. %s", error)
            except Exception:
                logger.exception("Memory could not be indexed")

    def _step(self, user_id: str) -> bool:
        """Gives the newest few messages their vectors. False when there is nothing more to do for now."""
        if self._closed.is_set() or self._embedder.status != "ready":
            return False
        with self._shelf.open(user_id) as (index, connection):
            batch = list(islice(reversed(index.unembedded.values()), _BATCH))
            if not batch:
                return False
            copied = {entry.seq: index.original(entry).vector for entry in batch}
            rows = connection.execute(
                sa.select(messages.c.seq, messages.c.content, vectors.c.vector)
                .outerjoin(vectors)
                .where(messages.c.seq.in_(copied))
            ).all()
        found = {}
        for row in rows:
            packed = row.vector or copied[row.seq] or self._embed(row.content)
            if not packed:
                return False
            found[row.seq] = packed
        try:
            with self._db.begin() as connection:
                if new := [{"seq": r.seq, "user_id": user_id, "vector": found[r.seq]} for r in rows if not r.vector]:
                    connection.execute(insert_new(connection, vectors), new)
        except sa.exc.IntegrityError:
            return True  # a thread was deleted meanwhile; the next step sees that
        with self._shelf.open(user_id) as (index, _):
            for seq, packed in found.items():
                index.set_vector(seq, packed)
            return bool(index.unembedded)

    def _embed(self, text: str) -> bytes | None:
        embedded = None if self._closed.is_set() else self._embedder.embed([text[:_LONGEST]])
        return None if embedded is None else pack(embedded[0])
