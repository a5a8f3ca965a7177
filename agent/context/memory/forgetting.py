"""Forgetting and editing: a fact leaves the store, and is retired so that the veil withholds its traces."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import sqlalchemy as sa

from ...errors import NotFound
from ...phrase import Phrase
from ...storage.schema import messages
from . import facts, retired, schema
from .facts import Fact
from .halves import OTHER, half
from .index import Index, Scores, digest, pack
from .retired import Retired, mark
from .wording import Wording, digests, says_the_same

GONE = Phrase(
    "その記憶はもうありません。すでに忘れたか、元の会話が削除されています。",
    "That is no longer in memory. It was forgotten, or its thread was deleted.",
    "这条记忆已不存在：它已被忘记，或所在的会话已被删除。",
)


@dataclass(frozen=True)
class Forgetting:
    """Within one transaction, which the caller commits."""

    connection: sa.Connection
    index: Index
    user_id: str
    now: float
    embed: Callable[[str], Scores | None]

    def edit(self, fact_id: str, text: str) -> None:
        if not (told := self._statements(fact_id)):
            raise NotFound(GONE)
        self._retire([said for said in told if not says_the_same(said.text, text)], text)
        self.connection.execute(schema.facts.update().where(self._these(told)).values(text=text, edited=True))

    def fact(self, fact_id: str) -> None:
        if not (topics := {said.topic for said in self._statements(fact_id)}):
            raise NotFound(GONE)
        history = facts.history(self.connection, self.user_id)
        told = [said for said in history if said.topic in topics]
        clauses = {(OTHER.get(said.topic), said.text) for said in told}
        staying = [said for said in history if said.topic not in topics and (said.topic, said.text) in clauses]
        halves = {said: text for said in staying if (text := half(said.topic, said.text)) != said.text}
        for said, text in halves.items():
            self.connection.execute(schema.facts.update().where(self._these([said])).values(text=text, edited=True))
        self._drop(told, "\n".join(halves.values()))

    def statement(self, fact_id: str) -> None:
        history = facts.history(self.connection, self.user_id)
        told = {(said.stated_at, facts.sameness(said.text)) for said in history if said.id == fact_id}
        these = [said for said in history if (said.stated_at, facts.sameness(said.text)) in told]
        self._drop(these, "\n".join(said.text for said in facts.current([s for s in history if s not in these])))

    def message(self, seq: int) -> None:
        if self.index.documents_at([seq])[0] < 0 or not (texts := self._texts([seq])):
            raise NotFound(GONE)
        (text,) = texts
        retired.store(self.connection, self.user_id, Retired(Wording(), frozenset([mark(text)]), 0, self.now))
        self._unlist([seq])
        same = set(self.index.saying(text))
        told = [said for said in facts.history(self.connection, self.user_id) if said.seq in same]
        self._retire(told)
        self.connection.execute(schema.facts.delete().where(self._these(told)))

    def _statements(self, fact_id: str) -> list[Fact]:
        """The fact in every fork, and under every topic that has the same words."""
        history = facts.history(self.connection, self.user_id)
        texts = {facts.sameness(said.text) for said in history if said.id == fact_id}
        topics = {fact.topic for fact in facts.current(history) if facts.sameness(fact.text) in texts}
        return [s for s in history if s.id == fact_id or (s.topic in topics and facts.sameness(s.text) in texts)]

    def _drop(self, told: Sequence[Fact], still_true: str = "") -> None:
        self._retire(told, still_true)
        self._unlist(self.index.column("seq")[self.index.turns_of([said.seq for said in told])].tolist())
        self.connection.execute(schema.facts.delete().where(self._these(told)))

    def _retire(self, told: Sequence[Fact], still_true: str = "") -> None:
        for text, kind in dict.fromkeys((said.text, said.kind) for said in told):
            times = [said for said in told if said.text == text]
            spoken = [said for said in times if not said.edited]  # an edited text stands in no message
            sources = [*(said.message_id for said in spoken), *self._texts([said.seq for said in spoken])]
            since = min(said.stated_at for said in times)
            gone = retired.of_fact(text, digests(still_true), kind, map(mark, sources), since, self.now)
            # What is still true would be as near to it as the fact itself.
            vector = None if still_true and gone.wording != Wording.of(text) else self.embed(text)
            retired.store(self.connection, self.user_id, replace(gone, vector=None if vector is None else pack(vector)))

    def _texts(self, seqs: Sequence[int]) -> list[str]:
        return list(self.connection.scalars(sa.select(messages.c.content).where(messages.c.seq.in_(seqs))))

    def _these(self, told: Sequence[Fact]) -> sa.ColumnElement[bool]:
        return sa.tuple_(schema.facts.c.seq, schema.facts.c.topic).in_([(said.seq, said.topic) for said in told])

    def _unlist(self, seqs: Sequence[int]) -> None:
        found = self.connection.execute(sa.select(messages).where(messages.c.seq.in_(seqs)))
        if rows := [{"user_id": self.user_id, "digest": each} for each in set(map(digest, found))]:
            self.connection.execute(facts.insert_new(self.connection, schema.forgotten), rows)
