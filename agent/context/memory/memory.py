"""Search, recall and forgetting. Every method blocks and may be called from any thread."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
import sqlalchemy as sa

from ...storage.schema import messages
from . import facts
from .facts import Fact
from .index import Index, Scores
from .indexer import Embedder, Indexer
from .ranking import rank
from .rules import statements
from .schema import forgotten
from .shelf import Shelf

_RECALLED_MESSAGES = 4
_RECALLED_FACTS = 12
_LOADING_PATIENCE = 120


@dataclass(frozen=True)
class Hit:
    id: str
    text: str
    thread_id: str
    score: float
    role: str
    name: str | None
    turn: int
    created_at: float
    seq: int = 0  # unlike `id`, unique: what `forget_message` takes


@dataclass(frozen=True)
class Recalled:
    facts: list[Fact] = field(default_factory=list)
    hits: list[Hit] = field(default_factory=list)


class Memory:
    def __init__(self, db: sa.Engine, embedder: Embedder) -> None:
        self._db, self._embedder = db, embedder
        self._shelf = Shelf(db)
        self._indexer = Indexer(db, self._shelf, embedder)

    def search(self, user_id: str, query: str, k: int = 10) -> list[Hit]:
        vector = self._embed(query)
        with self._shelf.open(user_id) as (index, connection):
            if not index.documents or not query.strip():
                return []
            ranking = rank(index, query, vector)
            allowed = self._remembered(connection, user_id, index) & (ranking.score > 0)
            return self._best(connection, user_id, index, ranking.score, allowed, k)

    def recall(self, user_id: str, text: str, exclude_ids: Collection[str] = ()) -> Recalled:
        vector = self._embed(text)
        with self._shelf.open(user_id) as (index, connection):
            if not index.documents:
                return Recalled()
            ranking = rank(index, text, vector)
            allowed = self._remembered(connection, user_id, index)
            allowed &= (ranking.coverage > 0.4) | (ranking.similarity > 0.55)
            for message_id in exclude_ids:
                allowed[index.by_id.get(message_id, [])] = False
            known = facts.current(facts.history(connection, user_id))[:_RECALLED_FACTS]
            return Recalled(known, self._best(connection, user_id, index, ranking.score, allowed, _RECALLED_MESSAGES))

    def observe(self, user_id: str, thread_id: str, message_id: str, text: str) -> None:
        """Keeps the lasting facts of a user's message, which must already be in the transcript."""
        if found := statements(text):
            with suppress(sa.exc.IntegrityError), self._db.begin() as connection:  # its thread was just deleted
                facts.keep(connection, user_id, thread_id, message_id, found)

    def index(self, user_id: str, wait: bool = False) -> None:
        """Takes in new messages. Their vectors follow in the background, unless `wait`."""
        if wait:
            self._indexer.finish(user_id, _LOADING_PATIENCE)
        with self._shelf.open(user_id) as (index, _):
            if index.unembedded:
                self._indexer.request(user_id)

    def close(self) -> None:
        self._indexer.close()

    def _embed(self, text: str) -> Scores | None:
        embedded = self._embedder.embed([text]) if text.strip() else None
        return None if embedded is None else embedded[0]

    def _remembered(self, connection: sa.Connection, user_id: str, index: Index) -> np.ndarray:
        allowed = np.ones(len(index.documents), bool)
        marks = connection.scalars(sa.select(forgotten.c.digest).filter_by(user_id=user_id))
        allowed[[index.position[mark] for mark in marks if mark in index.position]] = False
        return allowed

    def _best(
        self, connection: sa.Connection, user_id: str, index: Index, score: Scores, allowed: np.ndarray, k: int
    ) -> list[Hit]:
        candidates = np.flatnonzero(allowed)[::-1]
        best = candidates[np.argsort(-score[candidates], kind="stable")[: max(k, 0)]]
        scores = {index.documents[at].seq: round(float(score[at]), 4) for at in best}
        mine = sa.select(messages).where(messages.c.user_id == user_id, messages.c.seq.in_(scores))
        rows = {row.seq: row for row in connection.execute(mine)} if scores else {}
        return [
            Hit(row.id, row.content, row.thread_id, scores[seq], row.role, row.name, row.turn, row.created_at, seq)
            for seq in scores
            if (row := rows.get(seq))
        ]
