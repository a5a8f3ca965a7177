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
from . import facts
from .binding import outdated_users
from .block import digest_keys, key, keys
from .choosing import best_first, distinct, fitting
from .facts import Fact
from .forgetting import Forgetting
from .further import further, leading
from .index import Index, Mask, Scores
from .indexer import Embedder, Indexer, Spare
from .keeping import keep
from .ranking import Ranking, rank
from .recalled import Hit, Recalled
from .roles import acted
from .rules import LONGEST_FACT, Statement, statements
from .shelf import Shelf, unsettled
from .shortlist import Shortlist
from .veil import Veil
from .words import clear_caches

__all__ = ["Hit", "Memory", "Recalled", "Totals"]

RECALLED_MESSAGES = 4
RECALLED_FACTS = 16
_LOADING_PATIENCE = 120
_READ_AT_ONCE, _MOST_JUDGED = 16, 64
_FOUND = sa.select(
    *messages.c["seq", "id", "user_id", "content", "thread_id", "role", "name", "turn", "created_at"]
).where(messages.c.seq.in_(sa.bindparam("seqs", expanding=True)))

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
    def __init__(
        self, db: sa.Engine, embedder: Embedder, clock: Callable[[], float] | None = None, spare: Spare | None = None
    ) -> None:
        self._db, self._embedder, self._clock = db, embedder, clock or time.time
        self._shelf = Shelf(db)
        self._indexer = Indexer(db, self._shelf, embedder, spare)

    def veil(self, user_id: str) -> Veil:
        """What to withhold from a prompt: what the user has forgotten or edited."""
        return Veil.load(self._db, user_id, self._clock(), self._shelf.judged(user_id))

    def search(self, user_id: str, query: str, k: int = 10, relevant_only: bool = False) -> list[Hit]:
        """The best `k` messages. `relevant_only` leaves out those that merely stand near a match."""
        vector, veil = self._embed(query), self.veil(user_id)
        with self._open(user_id, settled=True) as (index, connection):
            self._catch_up(user_id, index)
            if not index.size or not query.strip():
                return []
            remembered = _remembered(index, veil)
            ranking = rank(listed := Shortlist(index, query, vector, remembered, remembered, least=k))
            allowed = ranking.relevant if relevant_only and ranking.relevant.any() else ranking.related
            found = _hits(connection, user_id, listed, ranking, best_first(ranking, allowed))
            return list(islice(veil.hits(found), max(k, 0)))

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
        veil, lead = self.veil(user_id), leading(text, lead)
        with self._open(user_id) as (index, connection):
            if not index.size:
                return Recalled()
            history = facts.history(connection, user_id, left)
            current, veil = {fact.topic: fact for fact in facts.current(history)}, veil.for_recall(history)
            remembered = _remembered(index, veil)
            allowed = remembered & _happened(index, left or {}) & ~_among(index, known)
            # What has since changed would contradict the fact.
            allowed[index.turns_of([s.seq for s in history if s.edited or s.text != current[s.topic].text])] = False
            listed = Shortlist(index, text, self._embed(gist(text)), remembered, allowed, lead)
            ranking, allowed = rank(listed), allowed[listed.at]
            found = _hits(connection, user_id, listed, ranking, best_first(ranking, allowed & ranking.relevant))
            hits = list(islice(distinct(_unveiled(veil, found), text), RECALLED_MESSAGES))
            allowed[listed.places(index.documents_at([hit.seq for hit in hits]))] = False
            looser = further(listed, ranking, allowed, text, lead)
            more = list(distinct(_hits(connection, user_id, listed, ranking, looser), text))
            chosen = fitting(list(current.values()), listed, ranking, RECALLED_FACTS)
            lines = frozenset(hit.seq for hit in hits + more if acted(connection, hit.thread_id, hit.turn))
            return veil.recalled(Recalled(chosen, hits, len(current) - len(chosen), lines, more))

    def observe(self, user_id: str, thread_id: str, message_id: str, text: str) -> None:
        """Keeps what the rules find in a user's message, which must already be in the transcript."""
        if found := statements(text):
            with suppress(sa.exc.IntegrityError), self._open(user_id) as (index, connection):  # its thread is gone
                keep(connection, index, user_id, thread_id, message_id, found)
                connection.commit()

    def revise(self, user_id: str, message_id: str, found: list[Statement]) -> None:
        """Puts these in the place of what was kept from a message, in every fork. What the user has edited stays."""
        with suppress(sa.exc.IntegrityError), self._open(user_id) as (index, connection):
            said = sa.select(messages.c.seq, messages.c.user_id, messages.c.thread_id).filter_by(id=message_id)
            if mine := [row for row in connection.execute(said) if row.user_id == user_id]:
                keep(connection, index, user_id, min(mine).thread_id, message_id, found, afresh=True)
            connection.commit()

    def index(self, user_id: str, wait: bool = False) -> None:
        """Takes in new and deleted messages. Vectors follow in the background; `wait` gives them two minutes."""
        index = self._shelf.settle(user_id)
        if wait:
            self._indexer.finish(user_id, _LOADING_PATIENCE)
        self._catch_up(user_id, index)

    def prepare(self) -> None:
        """Has the indexes made or loaded in the background that a first turn would otherwise lack or wait for."""
        self.sweep()
        for user_id in self._shelf.worth_preparing():
            self._indexer.request(user_id)

    def sweep(self) -> None:
        """Takes out of everyone's index the deleted messages that a crash or a race of two replicas left in it."""
        with self._db.connect() as connection:
            outdated = outdated_users(connection)
        for user_id in outdated:
            self.index(user_id)

    def follow(self, user_id: str) -> None:
        """Takes in a turn's messages, at a cost that does not grow with the history."""
        if self._embedder.status == "ready":
            self._indexer.request(user_id)  # it takes them in to embed them
            return
        with self._open(user_id) as (index, _):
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
        index = self._shelf.settle(user_id)
        self._catch_up(user_id, index)
        kept = int(_remembered(index, self.veil(user_id)).sum())
        return Totals(kept, index.size - kept, len(index.unembedded()))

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
        self._indexer.forget()
        clear_caches()

    def close(self) -> None:
        self._indexer.close()

    @contextmanager
    def _open(self, user_id: str, settled: bool = False) -> Iterator[tuple[Index, sa.Connection]]:
        index = self._shelf.settle(user_id) if settled else None
        with self._db.connect() as connection:
            yield index or self._shelf.index(connection, user_id), connection

    @contextmanager
    def _forgetting(self, user_id: str) -> Iterator[Forgetting]:
        with self._open(user_id, settled=True) as (index, connection):
            yield Forgetting(connection, index, user_id, self._clock(), self._embed)
            connection.commit()

    def _catch_up(self, user_id: str, index: Index) -> None:
        if unsettled(index) or (self._embedder.status != "unavailable" and len(index.unembedded())):
            self._indexer.request(user_id)

    def _embed(self, text: str) -> Scores | None:
        embedded = self._embedder.embed([text]) if text.strip() else None
        return None if embedded is None else embedded[0]


def _remembered(index: Index, veil: Veil) -> Mask:
    if not veil.forgotten:
        return np.ones(index.size, bool)
    return ~np.isin(index.column("digest"), digest_keys(veil.forgotten))


def _happened(index: Index, left: Mapping[str, int]) -> Mask:
    happened = np.ones(index.size, bool)
    for thread, last in zip(keys(left), left.values(), strict=True):
        happened &= (index.column("thread") != thread) | (index.column("turn") <= last)
    return happened


def _among(index: Index, known: Collection[Said]) -> Mask:
    ids = index.column("id")
    among = np.isin(ids, keys(message.id for message in known))
    found = np.flatnonzero(among)
    names, counts = np.unique(ids[found], return_counts=True)
    # Two imports may use the same ids.
    if len(namesakes := found[np.isin(ids[found], names[counts > 1])]):
        said = {(key(message.id), key(message.content)) for message in known}
        pairs = zip(ids[namesakes].tolist(), index.column("text")[namesakes].tolist(), strict=True)
        among[namesakes] = [pair in said for pair in pairs]
    return among


def _unveiled(veil: Veil, hits: Iterable[Hit]) -> Iterator[Hit]:
    """Those of which something is left, so that the others take no place."""
    return (hit for hit in islice(hits, _MOST_JUDGED) if veil.left_of(hit.thread_id, hit.turn, hit.id) != "")


def _hits(
    connection: sa.Connection, user_id: str, listed: Shortlist, ranking: Ranking, best: list[int]
) -> Iterator[Hit]:
    """Read as they are asked for. A message that has been deleted is left out."""
    seqs = listed.column("seq")
    for start in range(0, len(best), _READ_AT_ONCE):
        scores = {int(seqs[at]): round(float(ranking.score[at]), 4) for at in best[start : start + _READ_AT_ONCE]}
        rows = {row.seq: row for row in connection.execute(_FOUND, {"seqs": list(scores)}) if row.user_id == user_id}
        for seq, score in scores.items():
            if row := rows.get(seq):
                yield Hit(row.id, row.content, row.thread_id, score, row.role, row.name, row.turn, row.created_at, seq)
