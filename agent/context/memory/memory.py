"""Search, recall and forgetting. Every method blocks and may be called from any thread."""

import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice

import numpy as np
import sqlalchemy as sa

from ...errors import BadInput
from ...models.embeddings import gist
from ...phrase import Phrase
from ...storage.schema import messages
from ..window import Said
from . import facts, schema
from .choosing import best_first, distinct, fitting
from .facts import Fact
from .forgetting import Forgetting
from .further import further
from .index import Entry, Index, Scores
from .indexer import Embedder, Indexer
from .keeping import keep
from .ranking import Mask, Ranking, rank
from .recalled import Hit, Recalled
from .roles import acted
from .rules import LONGEST_FACT, Statement, statements
from .shelf import Shelf
from .veil import Veil
from .words import clear_caches, terms

__all__ = ["Hit", "Memory", "Recalled", "Totals"]

RECALLED_MESSAGES = 4
RECALLED_FACTS = 16
_LOADING_PATIENCE = 120

_FACT_LENGTH = Phrase(
    "1〜{most}文字で書いてください。消すときは「忘れる」を使います。",
    "Write between 1 and {most} characters. To remove the fact, use Forget.",
    "请输入 1 到 {most} 个字符。如需删除，请使用“忘记”。",
).format(most=LONGEST_FACT)


@dataclass(frozen=True)
class Totals:
    messages: int
    forgotten: int
    unembedded: int


class Memory:
    def __init__(self, db: sa.Engine, embedder: Embedder, clock: Callable[[], float] | None = None) -> None:
        self._db, self._embedder, self._clock = db, embedder, clock or time.time
        self._shelf = Shelf(db)
        self._indexer = Indexer(db, self._shelf, embedder)

    def veil(self, user_id: str) -> Veil:
        """What to withhold from a prompt: what the user has forgotten or edited."""
        return Veil.load(self._db, user_id, self._clock(), self._shelf.judged(user_id))

    def search(self, user_id: str, query: str, k: int = 10, relevant_only: bool = False) -> list[Hit]:
        """The best `k` messages. `relevant_only` leaves out those that merely stand near a match."""
        vector, veil = self._embed(query), self.veil(user_id)
        with self._shelf.open(user_id) as (index, connection):
            self._catch_up(user_id, index)
            if not index.documents or not query.strip():
                return []
            ranking = rank(index, query, vector, _remembered(connection, user_id, index))
            allowed = ranking.relevant if relevant_only and ranking.relevant.any() else ranking.related
            best = islice(_unveiled(veil, index, best_first(ranking, allowed)), max(k, 0))
            return list(veil.hits(_hits(connection, user_id, index, ranking, best)))

    def recall(
        self,
        user_id: str,
        text: str,
        known: Collection[Said] = (),
        left: Mapping[str, int] | None = None,
        lead: str = "",
    ) -> Recalled:
        """What a prompt about `text` should hold, beside the `known` messages that it has already.

        A branch must not remember the future that it left behind: `left` gives the last turn it shares with a thread.
        `lead` is what was said just before `text`.
        """

        def happened(said: Entry) -> bool:
            return said.turn <= (left or {}).get(said.thread_id, said.turn)

        vector, veil = self._embed(gist(text)), self.veil(user_id)
        with self._shelf.open(user_id) as (index, connection):
            if not index.documents:
                return Recalled()
            remembered = _remembered(connection, user_id, index)
            ranking = rank(index, text, vector, remembered)
            history = facts.history(connection, user_id, left)
            current, veil = {fact.topic: fact for fact in facts.current(history)}, veil.for_recall(history)
            allowed = remembered.copy()
            for message in known:
                namesakes = index.by_id.get(message.id, [])
                if len(namesakes) > 1:  # two imports may use the same ids
                    namesakes = [at for at in namesakes if index.documents[at].terms == tuple(terms(message.content))]
                allowed[namesakes] = False
            for said in history:  # what has since changed would contradict the fact
                if said.edited or said.text != current[said.topic].text:
                    allowed[index.turn_of(said.seq)] = False
            candidates = (at for at in best_first(ranking, allowed & ranking.relevant) if happened(index.documents[at]))
            best = list(islice(distinct(index, _unveiled(veil, index, candidates), text), RECALLED_MESSAGES))
            hits = _hits(connection, user_id, index, ranking, best)
            allowed[best] = False
            looser = (at for at in further(index, ranking, allowed, text, lead) if happened(index.documents[at]))
            more = _hits(connection, user_id, index, ranking, distinct(index, looser, text))
            chosen = fitting(list(current.values()), index, ranking, RECALLED_FACTS)
            lines = frozenset(hit.seq for hit in hits + more if acted(connection, hit.thread_id, hit.turn))
            return veil.recalled(Recalled(chosen, hits, len(current) - len(chosen), lines, more))

    def observe(self, user_id: str, thread_id: str, message_id: str, text: str) -> None:
        """Keeps what the rules find in a user's message, which must already be in the transcript."""
        if found := statements(text):
            with suppress(sa.exc.IntegrityError), self._db.begin() as connection:  # its thread was just deleted
                keep(connection, user_id, thread_id, message_id, found)

    def revise(self, user_id: str, message_id: str, found: list[Statement]) -> None:
        """Puts these in the place of what was kept from a message, in every fork. What the user has edited stays."""
        with suppress(sa.exc.IntegrityError), self._shelf.open(user_id) as (index, connection):
            for entry in [entry for entry in index.entries.values() if entry.id == message_id][:1]:
                keep(connection, user_id, entry.thread_id, message_id, found, afresh=True)
            connection.commit()

    def index(self, user_id: str, wait: bool = False) -> None:
        """Takes in new messages. Their vectors follow in the background, unless `wait`."""
        if wait:
            self._indexer.finish(user_id, _LOADING_PATIENCE)
        with self._shelf.open(user_id) as (index, _):
            self._catch_up(user_id, index)

    def facts(self, user_id: str, left: Mapping[str, int] | None = None) -> list[Fact]:
        """Newest first. `left` is as for `recall`."""
        with self._db.connect() as connection:
            return facts.once_each(facts.current(facts.history(connection, user_id, left)))

    def statements(self, user_id: str) -> list[Fact]:
        """Replaced ones and every fork's copy included."""
        with self._db.connect() as connection:
            return facts.history(connection, user_id)

    def told_in(self, user_id: str, thread_id: str, turn: int) -> list[Fact]:
        """What was kept from one turn's message."""
        with self._db.connect() as connection:
            return facts.once_each(facts.told_in(connection, user_id, thread_id, turn))

    def totals(self, user_id: str) -> Totals:
        with self._shelf.open(user_id) as (index, connection):
            self._catch_up(user_id, index)
            kept = int(_remembered(connection, user_id, index).sum())
            return Totals(kept, len(index.documents) - kept, len(index.unembedded))

    def edit_fact(self, user_id: str, fact_id: str, text: str) -> None:
        if not 0 < len(text := " ".join(text.split())) <= LONGEST_FACT:
            raise BadInput(_FACT_LENGTH)
        with self._forgetting(user_id) as forget:
            forget.edit(fact_id, text)

    def forget_fact(self, user_id: str, fact_id: str) -> None:
        """Also forgets its earlier versions, and the turns that told them: recall would bring it back."""
        with self._forgetting(user_id) as forget:
            forget.fact(fact_id)

    def take_back(self, user_id: str, fact_id: str) -> None:
        """Forgets one statement and the turn that told it. The fact that it replaced is current again."""
        with self._forgetting(user_id) as forget:
            forget.statement(fact_id)

    def forget_message(self, user_id: str, seq: int) -> None:
        """It stays in its thread, but is never found, recalled or sent again, and its facts go."""
        with self._forgetting(user_id) as forget:
            forget.message(seq)

    def unload(self, user_id: str) -> None:
        """Drops what this process holds of a user's messages. The next use reads them again."""
        self._shelf.drop(user_id)
        clear_caches()

    def close(self) -> None:
        self._indexer.close()

    @contextmanager
    def _forgetting(self, user_id: str) -> Iterator[Forgetting]:
        with self._shelf.open(user_id) as (index, connection):
            yield Forgetting(connection, index, user_id, self._clock(), self._embed)
            connection.commit()

    def _catch_up(self, user_id: str, index: Index) -> None:
        if index.unembedded:
            self._indexer.request(user_id)

    def _embed(self, text: str) -> Scores | None:
        embedded = self._embedder.embed([text]) if text.strip() else None
        return None if embedded is None else embedded[0]


def _remembered(connection: sa.Connection, user_id: str, index: Index) -> Mask:
    remembered = np.ones(len(index.documents), bool)
    marks = connection.scalars(sa.select(schema.forgotten.c.digest).filter_by(user_id=user_id))
    remembered[[index.position[mark] for mark in marks if mark in index.position]] = False
    return remembered


def _unveiled(veil: Veil, index: Index, documents: Iterable[int]) -> Iterator[int]:
    """Those of which something is left, so that the others take no place."""
    for at in documents:
        said = index.documents[at]
        if veil.left_of(said.thread_id, said.turn, said.id) != "":
            yield at


def _hits(connection: sa.Connection, user_id: str, index: Index, ranking: Ranking, best: Iterable[int]) -> list[Hit]:
    scores = {index.documents[at].seq: round(float(ranking.score[at]), 4) for at in best}
    mine = sa.select(*(column for column in messages.c if column.name != "data")).where(messages.c.seq.in_(scores))
    rows = {row.seq: row for row in connection.execute(mine) if row.user_id == user_id} if scores else {}
    return [
        Hit(row.id, row.content, row.thread_id, scores[seq], row.role, row.name, row.turn, row.created_at, seq)
        for seq in scores
        if (row := rows.get(seq))
    ]
