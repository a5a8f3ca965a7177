"""Stores what users have said about themselves. The newest statement on a topic is the fact."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from ...storage.schema import messages
from ...text.folding import fold, letters
from .halves import OTHER, half
from .schema import facts

WISH = "wish"
"""The kind of a standing wish about how to answer."""


@dataclass(frozen=True)
class Fact:
    id: str
    text: str
    thread_id: str
    topic: str
    message_id: str
    turn: int
    seq: int
    stated_at: float
    edited: bool
    replaces: str | None = None
    """What the user had said on this topic before."""

    @property
    def kind(self) -> str:
        return self.topic.partition(":")[0]


_STATEMENTS = (
    sa.select(
        facts.c.id,
        facts.c.text,
        messages.c.thread_id,
        facts.c.topic,
        messages.c.id,
        messages.c.turn,
        facts.c.seq,
        facts.c.stated_at,
        facts.c.edited,
    )
    .join_from(facts, messages)
    .where(facts.c.user_id == sa.bindparam("user_id"))
    .order_by(facts.c.stated_at.desc(), messages.c.created_at.desc(), messages.c.turn.desc(), facts.c.seq)
)


def insert_new(connection: sa.Connection, table: sa.Table) -> Any:
    """An INSERT that leaves existing rows alone, so that two processes may do the same work."""
    insert: Any = sqlite.insert if connection.dialect.name == "sqlite" else postgresql.insert
    return insert(table).on_conflict_do_nothing()


def history(connection: sa.Connection, user_id: str, left: Mapping[str, int] | None = None) -> list[Fact]:
    """Every statement, replaced ones included, newest first. `left` gives the last turn that counts of a thread."""
    stated = (Fact(*row) for row in connection.execute(_STATEMENTS, {"user_id": user_id}))
    return [said for said in stated if said.turn <= (left or {}).get(said.thread_id, said.turn)]


def sources(connection: sa.Connection, user_id: str) -> list[int]:
    """The `seq` of each statement's message."""
    return list(connection.scalars(sa.select(facts.c.seq).filter_by(user_id=user_id)))


def told_in(connection: sa.Connection, user_id: str, thread_id: str, turn: int) -> list[Fact]:
    there = _STATEMENTS.where(messages.c.thread_id == thread_id, messages.c.turn == turn)
    return [Fact(*row) for row in connection.execute(there, {"user_id": user_id})]


def current(statements: list[Fact]) -> list[Fact]:
    newest: dict[str, Fact] = {}
    for statement in statements:
        fact = newest.setdefault(statement.topic, statement)
        if not fact.replaces and statement.text != fact.text:
            newest[fact.topic] = replace(fact, replaces=statement.text)
    said = {(statement.topic, statement.text) for statement in statements}
    stale = [t for t in OTHER if t in newest and (OTHER[t], newest[t].text) in said]
    for topic in [t for t in stale if sameness(newest[OTHER[t]].text) != sameness(newest[t].text)]:
        newest[topic] = replace(newest[topic], text=half(topic, newest[topic].text))
    return list(newest.values())


def sameness(text: str) -> str:
    return letters(fold(text)) or text


def once_each(found: list[Fact]) -> list[Fact]:
    """A clause that names a subject and a school stands under both topics, and is one fact to the user."""
    first: dict[str, Fact] = {}
    for fact in found:
        first.setdefault(sameness(fact.text), fact)
    return list(first.values())


def copy(connection: sa.Connection, user_id: str, copies: dict[int, list[int]]) -> None:
    """Gives a fork's messages the statements of their originals, so that either thread can be deleted."""
    stated = connection.execute(sa.select(facts).filter_by(user_id=user_id)).mappings().all()
    done = {row["seq"] for row in stated}
    if rows := [{**row, "seq": seq} for row in stated for seq in copies.get(row["seq"], ()) if seq not in done]:
        connection.execute(insert_new(connection, facts), rows)
