"""Stores a message's statements: once, however often it is said again, and never one that has been retired since."""

import hashlib
from typing import Any

import sqlalchemy as sa

from ...storage.schema import messages, turns
from . import retired, transcript
from .facts import history, insert_new, sameness
from .index import Index, digest
from .retired import mark
from .rules import Statement
from .schema import facts, forgotten
from .wording import digests

_MOST_ALIKE = 10_000  # SQL takes only so many values


def keep(
    connection: sa.Connection,
    index: Index,
    user_id: str,
    thread_id: str,
    message_id: str,
    found: list[Statement],
    afresh: bool = False,
) -> None:
    """A message that was read before gets what was kept then. With `afresh`, `found` takes the place of that."""
    if not (message := transcript.find(connection, user_id, thread_id, message_id)):
        return
    # Its copies in forks and imports, and what Regenerate made of it.
    alike = {*index.saying(message.content)[-_MOST_ALIKE:], message.seq}
    same = (messages.c.seq.in_(alike), messages.c.role == message.role, messages.c.content == message.content)
    copies = sa.select(messages.c.seq).outerjoin(turns, transcript.ITS_TURN)
    seqs = connection.scalars(copies.where(*same, transcript.ASKED_AT.is_not_distinct_from(message.asked_at))).all()
    if afresh:
        connection.execute(facts.delete().where(facts.c.seq.in_(seqs), ~facts.c.edited))
    rows = {row.topic: row._asdict() for row in connection.execute(sa.select(facts).where(facts.c.seq.in_(seqs)))}
    if afresh or not rows:
        rows = _new_rows(connection, user_id, message, found) | rows
    if rows:
        connection.execute(insert_new(connection, facts), [{**r, "seq": seq} for seq in seqs for r in rows.values()])


def _new_rows(
    connection: sa.Connection, user_id: str, message: sa.Row[Any], found: list[Statement]
) -> dict[str, dict[str, Any]]:
    source, said = digest(message), transcript.line(message)
    if not found or connection.execute(sa.select(forgotten).filter_by(user_id=user_id, digest=source)).first():
        return {}
    for gone in retired.stored(connection, user_id):
        if said.asked_at < gone.at or said.imported or mark(said.id) in gone.sources:
            told = bool(said.marks & gone.sources)
            holds = gone.wording.touches if told else gone.stands_in
            found = [s for s in found if not (holds(digests(s.text)) or (told and not gone.wording.words))]
    known = {sameness(fact.text): fact for fact in history(connection, user_id)}
    rows = {}
    for statement in found:
        earlier, topic = known.get(sameness(statement.text)), statement.topic
        if earlier and ":" in topic:  # the rules and the model name such topics differently
            topic = earlier.topic
        rows[topic] = {
            "topic": topic,
            "id": hashlib.blake2b(f"{source}{topic}".encode(errors="replace"), digest_size=16).hexdigest(),
            "user_id": user_id,
            "text": statement.text,
            # A replay keeps the time of the original turn, so it cannot undo what was said since. Nor can an import.
            "stated_at": min(earlier.stated_at, said.asked_at) if earlier and said.imported else said.asked_at,
            "edited": False,
        }
    return rows
