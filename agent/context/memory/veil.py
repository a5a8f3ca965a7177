"""Stands between what is stored and every prompt, and withholds what gives a retired fact away."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

import sqlalchemy as sa

from ...storage.schema import messages
from ...text.folding import single_spaced
from ..edits import Edits
from ..window import EXTRACTS, Said, fold
from ..withholding import GAP
from . import facts, retired, schema, transcript
from .facts import Fact
from .recalled import Hit, Recalled
from .retired import Retired, mark
from .verdicts import judge
from .wording import digests, is_blank, says_the_same, without

_LOOKS_BACK = 3  # turns, for a follow-up to a withheld reply
_IDENTIFIER = re.compile(r"[a-z0-9_.:/+-]*|[\d:T+.-]+")
_RECENT, _MOVES_BY = 100, 20  # turns: a turn judges no more of a long thread than these
_MOST_JUDGED = 32
_FORGOTTEN = sa.select(schema.forgotten.c.digest).filter_by(user_id=sa.bindparam("user_id"))
Judged = dict[tuple[str, int], tuple[Any, dict[str, str]]]
"""Thread and first turn → what its verdicts rest on, and those."""


@dataclass(frozen=True)
class Veil:
    """One user's, as things stood at `made_at`. It is false if it has nothing to withhold. Its methods block."""

    db: sa.Engine
    user_id: str
    made_at: float
    gone: Sequence[Retired]
    standing: Sequence[Fact]
    forgotten: frozenset[str]
    judged: Judged = field(default_factory=dict)

    @classmethod
    def load(cls, db: sa.Engine, user_id: str, now: float, judged: Judged) -> "Veil":
        with db.connect() as connection:
            gone = list(retired.stored(connection, user_id))
            forgotten = frozenset(connection.scalars(_FORGOTTEN, {"user_id": user_id}))
            standing = facts.current(facts.history(connection, user_id)) if gone or forgotten else []
        return cls(db, user_id, now, gone, standing, forgotten, judged)

    def for_recall(self, history: list[Fact]) -> "Veil":
        """Also withholds what was replaced in the chat. In its own thread that is history; recalled, it misleads."""
        return replace(self, gone=[*self.gone, *_replaced(history)], standing=facts.current(history), judged={})

    def __bool__(self) -> bool:
        return bool(self.gone or self.forgotten)

    def over(self, thread_id: str, turn: int = 0, also: Iterable[Said] = ()) -> Mapping[str, str]:
        """Message id → what is left of it, for each message of the thread that is withheld in whole or in part.

        With a `turn`, that is told only from a hundred turns before it on, and of the older messages in `also`.
        """
        if not self:
            return {}
        first = _first_judged(turn)
        with self.db.connect() as connection:
            which = self._reached(thread_id).where(messages.c.turn >= first - _LOOKS_BACK)
            basis = (transcript.extent(connection, which), self.gone, self.forgotten)
            if not (known := self.judged.get((thread_id, first))) or known[0] != basis:
                if len(self.judged) >= _MOST_JUDGED:
                    self.judged.clear()
                known = self.judged[thread_id, first] = (basis, self._judge(connection, thread_id, which, first > 0))
        older = {s.id: self.left_of(thread_id, s.turn, s.id, cautious=True) for s in also if s.turn < first}
        return {name: left for name, left in older.items() if left is not None} | known[1] if older else known[1]

    def left_of(self, thread_id: str, turn: int, message_id: str, cautious: bool = False) -> str | None:
        """For one message of any thread. None if nothing of it is withheld.

        `cautious` takes follow-ups that go back further than it looks to have begun at a withheld reply.
        """
        if not self:
            return None
        with self.db.connect() as connection:
            near = self._reached(thread_id).where(messages.c.turn.between(turn - _LOOKS_BACK, turn))
            return self._judge(connection, thread_id, near, cautious and turn > _LOOKS_BACK + 1).get(message_id)

    def hits(self, found: Iterable[Hit]) -> Iterable[Hit]:
        for hit in found:
            left = self.left_of(hit.thread_id, hit.turn, hit.id)
            if left is None and self and not self._has(hit):  # an imported record's, whose turn cannot be judged
                later = [gone for gone in self.gone if hit.created_at < gone.at]
                left = "" if later and hit.role != "user" else self.text(hit.text, hit.created_at)
            if left != "":
                yield hit if left is None else replace(hit, text=left)

    def facts(self, found: Iterable[Fact]) -> list[Fact]:
        """A record or a branch may hold a retired fact, and a fact may share its sentence with one."""
        standing, kept = {fact.text for fact in self.standing}, []
        for fact in found:
            text = fact.text
            for gone in self.gone:
                sibling = mark(fact.message_id) in gone.sources and not (gone.replaced or fact.edited)
                if fact.stated_at <= gone.at and (sibling or fact.text not in standing):
                    text = _without(text, gone, loosely=mark(fact.message_id) in gone.sources)
            if text == fact.text or not is_blank(text):
                kept.append(replace(fact, text=text))
        return kept

    def recalled(self, found: Recalled) -> Recalled:
        hits, further = list(self.hits(found.hits)), list(self.hits(found.further))
        return replace(found, facts=self.facts(found.facts), hits=hits, further=further)

    def text(self, text: str, written_at: float) -> str:
        """By wording alone."""
        for gone in self.gone:
            text = _without(text, gone) if written_at <= gone.at else text
        return text

    def value(self, thread_id: str, value: Any) -> Any:
        """A state key's, without what it held of a fact when that was retired. What came later was told anew."""

        @cache
        def held(at: float) -> str:
            with self.db.connect() as connection:
                return transcript.state_text(connection, thread_id, at)

        def was_there(at: float, sentence: str) -> bool:
            return sentence.strip() in held(at)

        def walk(node: Any) -> Any:
            if isinstance(node, dict):
                return {key: walk(item) for key, item in node.items()}
            if isinstance(node, list):
                return [walk(item) for item in node]
            if isinstance(node, str) and not _IDENTIFIER.fullmatch(node):
                for gone in self.gone:
                    node = _without(node, gone, partial(was_there, gone.at))
            return node

        return walk(value) if self.gone else value

    def trusts(self, thread_id: str, written: str, through: int) -> bool:
        """Whether a model's summary of the turns up to `through` was written without what is now withheld."""
        if not (self and written):
            return True
        with self.db.connect() as connection:
            stamp = sa.select(sa.func.max(schema.summaries.c.written_at))
            at = connection.scalar(stamp.filter_by(user_id=self.user_id, mark=mark(written))) or 0
        later = [gone for gone in self.gone if at <= gone.at]
        if at and not later:
            return True
        since = self if len(later) == len(self.gone) else replace(self, gone=later, forgotten=frozenset(), judged={})
        if self.text(written, at) != written or since._reaches_further(thread_id, through):
            return False
        return not self._said(thread_id, through, since.over(thread_id, through))

    def summary(self, thread_id: str, summary: str, scope: Mapping[str, Any], edits: Edits | None = None) -> str:
        """Extracts of what may still be read stand in for a model's summary that cannot be trusted."""
        if not (self and summary):
            return summary
        through = scope["through_turn"]
        withheld = self.over(thread_id, through)
        written, heading, extracts = summary.partition(EXTRACTS)
        if scope["written_by"] == "user":
            return self.text(summary, 0)
        if not self.trusts(thread_id, written.strip(), through):
            said = [replace(s, content=withheld.get(s.id, s.content)) for s in self._said(thread_id, through)]
            own = [each for each in said if each.id not in (edits or {}) and each.role == "user" and each.content]
            return fold("", own, model_follows=True) if own else ""
        unjudged = bool(heading) and self._reaches_further(thread_id, through)
        if not (heading and (withheld or unjudged)):
            return summary
        judged = "\n".join(single_spaced(s.content) for s in self._said(thread_id, through)) if unjudged else ""
        cut = [(single_spaced(s.content), withheld[s.id]) for s in self._said(thread_id, through, withheld)]

        def kept(line: str) -> str:
            extract = line.removeprefix("- ").removesuffix("…")
            if unjudged and extract not in judged:
                return ""
            left = next((single_spaced(left) for whole, left in cut if extract in whole), extract)
            return line if extract in left else f"- {left[: len(extract)]}" if left else ""

        return "\n".join([written + heading, *filter(None, map(kept, extracts.splitlines()))])

    def vouch(self, thread_id: str, summary: str) -> None:
        """Notes that a summary was written from what this veil lets through."""
        row = {"thread_id": thread_id, "mark": mark(summary), "user_id": self.user_id, "written_at": self.made_at}
        with suppress(sa.exc.IntegrityError), self.db.begin() as connection:  # its thread was just deleted
            connection.execute(schema.summaries.delete().filter_by(thread_id=thread_id, mark=row["mark"]))
            connection.execute(schema.summaries.insert().values(row))

    def _reached(self, thread_id: str) -> sa.Select[Any]:
        untimed = self.forgotten and all(gone.replaced for gone in self.gone)  # an earlier release forgot them
        return transcript.reached(self.user_id, thread_id, self.made_at if untimed else max(g.at for g in self.gone))

    def _reaches_further(self, thread_id: str, turn: int) -> bool:
        """Whether something may be withheld among the turns that are too far before `turn` to be judged with it."""
        if not (self and _first_judged(turn)):
            return False
        # A fact reaches a thread from its start on, so the first few turns tell.
        opening = self._reached(thread_id).where(messages.c.turn < _MOVES_BY)
        with self.db.connect() as connection:
            return bool(connection.execute(opening.limit(1)).first())

    def _judge(
        self, connection: sa.Connection, thread_id: str, which: sa.Select[Any], midway: bool = False
    ) -> dict[str, str]:
        lines, current = transcript.lines(connection, which, self.forgotten), {f.message_id for f in self.standing}
        return judge(lines, self.gone, current, cache(partial(transcript.by_model, connection, thread_id)), midway)

    def _has(self, hit: Hit) -> bool:
        with self.db.connect() as connection:
            return transcript.find(connection, self.user_id, hit.thread_id, hit.id) is not None

    def _said(self, thread_id: str, through: int, only: Collection[str] | None = None) -> list[Said]:
        select = sa.select(messages.c.id, messages.c.role, messages.c.content, messages.c.turn)
        select = select.where(
            messages.c.thread_id == thread_id, messages.c.turn.between(_first_judged(through), through)
        )
        with self.db.connect() as connection:
            rows = connection.execute(select.order_by(messages.c.turn, messages.c.seq))
            return [Said(*row) for row in rows if only is None or row.id in only]


def _first_judged(turn: int) -> int:
    """It moves in steps, so that the verdicts serve many turns."""
    return max(turn - _RECENT, 0) // _MOVES_BY * _MOVES_BY


def _without(text: str, gone: Retired, was_there: Callable[[str], bool] = bool, loosely: bool = False) -> str:
    if mark(text) in gone.sources and not gone.wording.words:
        return GAP
    gives_away = gone.wording.touches if loosely else gone.stands_in
    return without(text, gone.wording, lambda sentence: gives_away(digests(sentence)) and was_there(sentence))


def _replaced(history: list[Fact]) -> list[Retired]:
    current = {fact.topic: fact for fact in facts.current(history)}
    told: dict[tuple[str, str], list[Fact]] = {}
    for said in history:
        if said.text != current[said.topic].text:
            told.setdefault((said.topic, said.text), []).append(said)
    still_true = digests("\n".join(fact.text for fact in current.values())) if told else frozenset()
    gone = []
    for (topic, text), times in told.items():
        if not says_the_same(text, current[topic].text):
            sources, since = [mark(said.message_id) for said in times], times[-1].stated_at
            old = retired.of_fact(text, still_true, times[0].kind, sources, since, current[topic].stated_at)
            gone.append(replace(old, replaced=True))
    return gone
