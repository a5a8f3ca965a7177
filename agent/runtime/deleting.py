"""Deletes a thread, with what other threads' records quote from it."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from ..context.quoting import in_context, recalled_names, without_facts, without_quotes
from ..context.withholding import GAP
from ..errors import Conflict, NotFound, StorageError
from ..services import Services
from ..storage.database import reclaim
from ..storage.schema import messages, threads, turns
from ..storage.threads import Thread
from ..text.folding import single_spaced
from .engine import Engine

_SHORTEST = 8  # characters; a shorter text could be anyone's
_LISTED = 100  # so much of a fact stands in the prompt that looks for new ones


async def delete_thread(engine: Engine, thread: Thread) -> None:
    """The caller holds its lock."""
    await engine.checkpoints.delete(thread.id)
    await asyncio.to_thread(_delete, engine, thread)
    with suppress(StorageError):  # another program is reading; housekeeping does it later
        await engine.checkpoints.reclaim()
        await asyncio.to_thread(reclaim, engine.services.db)


def discard(engine: Engine, user_id: str, thread_id: str, turn_count: int) -> None:
    """Deletes a thread that was made with so many turns, unless it has been used since."""
    with suppress(Conflict, NotFound):
        lease = engine.locks.acquire(thread_id, 0)
        try:
            if (thread := engine.services.threads.get(user_id, thread_id)).turn_count == turn_count:
                engine.run(delete_thread(engine, thread))
        finally:
            engine.locks.release(thread_id, lease)


def _delete(engine: Engine, thread: Thread) -> None:
    """The records first, so that after a crash the thread is still there to delete again."""
    services = engine.services
    leaving = Leaving.of(services, thread)
    with engine.scrubs.deleting(thread.user_id, leaving.scrubbed):
        for other, number in _turns_since(services, thread) if leaving.ids else ():
            engine.rewrite(other, number, leaving.scrubbed)
        services.threads.delete(thread)
    services.memory.index(thread.user_id)


@dataclass(frozen=True)
class Leaving:
    """What a thread takes with it: the messages of which no fork has a copy, and their facts."""

    ids: Collection[str]
    texts: Collection[str]
    facts: Collection[str]
    staying_facts: Collection[str]
    other_threads: Collection[str]

    @classmethod
    def of(cls, services: Services, thread: Thread) -> "Leaving":
        copy = messages.alias()
        same = [copy.c[name] == messages.c[name] for name in ("user_id", "id", "created_at")]
        ours = sa.select(messages.c.id, messages.c.content).where(messages.c.thread_id == thread.id)
        others = sa.select(threads.c.id).where(threads.c.user_id == thread.user_id, threads.c.id != thread.id)
        copied = sa.select(messages.c.id).join(
            copy, sa.and_(*same, copy.c.thread_id.in_(others), copy.c.turn == messages.c.turn)
        )
        with services.db.connect() as connection:
            kept = set(connection.scalars(copied.where(messages.c.thread_id == thread.id)))
            said = {row.id: row.content for row in connection.execute(ours) if row.id not in kept}
            other_threads = set(connection.scalars(others))
        stated = services.memory.statements(thread.user_id)
        staying = {fact.text for fact in stated if fact.thread_id != thread.id or fact.message_id in kept}
        return cls(said.keys(), set(said.values()), {fact.text for fact in stated} - staying, staying, other_threads)

    def scrubbed(self, record: Any) -> Any:
        """Every attempt and step of a record is searched, wherever it stands."""
        quoted: set[str] = set()
        return self._prompts(self._given(record, quoted), quoted - set(self.staying_facts))

    def _given(self, node: Any, quoted: set[str]) -> Any:
        """Without the facts and messages that name their source. Their texts are put into `quoted`."""
        if isinstance(node, list):
            quoted.update(item["text"] for item in node if self._is_ours(item))
            return [self._given(item, quoted) for item in node if not self._is_ours(item)]
        if not isinstance(node, dict):
            return node
        if isinstance(node.get("replaces"), str) and self._told(node["replaces"]):
            node = node | {"replaces": None}
        return {key: self._given(value, quoted) for key, value in node.items()}

    def _is_ours(self, item: Any) -> bool:
        if not (isinstance(item, dict) and all(isinstance(item.get(key), str) for key in ("thread_id", "id", "text"))):
            return False
        return item["thread_id"] not in self.other_threads and str(item.get("message_id", item["id"])) in self.ids

    def _prompts(self, node: Any, quoted: set[str]) -> Any:
        if isinstance(node, list):
            return [self._prompts(item, quoted) for item in node]
        if not isinstance(node, dict):
            return node
        if not (isinstance(node.get("marks"), dict) and isinstance(node.get("messages"), list)):
            return {key: self._prompts(value, quoted) for key, value in node.items()}
        names = [name.partition("/") for name in recalled_names(node["marks"])]
        going = [thread not in self.other_threads and name in self.ids for thread, _, name in names]

        def change(text: str) -> str:
            text = without_facts(without_quotes(text, going), lambda fact: fact in quoted or self._told(fact))
            for each in sorted({*quoted, *self.facts}, key=len, reverse=True):  # a skill may have quoted it
                text = text.replace(each, GAP) if len(each) >= _SHORTEST else text
            return text

        return node | {"messages": [in_context(message, change) for message in node["messages"]]}

    def _told(self, fact: str) -> bool:
        """One that was forgotten since is known only by its words."""
        if any(fact in (text, text[:_LISTED]) for text in self.staying_facts):
            return False
        listed = any(fact in (text, text[:_LISTED]) for text in self.facts)
        return listed or any(fact in text or fact in single_spaced(text) for text in self.texts if len(text) < 5000)


def _turns_since(services: Services, thread: Thread) -> list[tuple[Thread, int]]:
    began = sa.select(sa.func.min(messages.c.created_at)).where(messages.c.thread_id == thread.id).scalar_subquery()
    # A turn that was retried ran later than it says.
    later = (turns.c.ran_at >= began) | (turns.c.retries > 0) | (turns.c.ran_at >= thread.created_at)
    select = sa.select(threads.c.id, turns.c.number).join(turns).where(threads.c.user_id == thread.user_id, later)
    with services.db.connect() as connection:
        found = connection.execute(select.where(threads.c.id != thread.id, turns.c.record.is_not(None))).all()
    others = {name: services.threads.find(thread.user_id, name) for name in {name for name, _ in found}}
    return [(other, number) for name, number in found if (other := others[name])]
