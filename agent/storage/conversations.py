"""A conversation is a thread with all its branches, which are its versions."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

import sqlalchemy as sa

from . import lineage
from .lineage import Version
from .schema import messages, threads
from .threads import THREAD_FIELDS, Thread, Threads, in_conversation, matching


@dataclass(frozen=True)
class Fork:
    """The versions to choose from at one turn, as thread ids, oldest first. Both lists hold the thread asked for."""

    messages: list[str] = field(default_factory=list)
    """One for each wording of the user's message, and for each fork that has not gone on yet."""
    replies: list[str] = field(default_factory=list)
    """One for each reply to this thread's wording."""


class Conversations:
    """`rename` and `delete` act on one thread, with the checks and the clearing up that belong to that."""

    def __init__(
        self,
        db: sa.Engine,
        redact: Callable[[str], str],
        rename: Callable[[Thread, str], None],
        delete: Callable[[Thread], None],
    ) -> None:
        self._db, self._threads = db, Threads(db)
        self._redact, self._rename, self._delete = redact, rename, delete

    def page(self, user_id: str, query: str = "", limit: int = 30, offset: int = 0) -> list[Thread]:
        """Newest first, each as its version last used. With a `query`, only the versions that match it count."""
        query, other = self._redact(query), threads.alias()
        newer = sa.exists().where(
            other.c.conversation_id == threads.c.conversation_id,
            other.c.conversation_id != "",  # see `in_conversation`
            sa.tuple_(other.c.updated_at, other.c.id) > sa.tuple_(threads.c.updated_at, threads.c.id),
            *matching(other, query),
        )
        wanted = (threads.c.user_id == user_id, *matching(threads, query))
        newest = sa.select(threads.c.conversation_id, threads.c.id).where(*wanted, ~newer)
        with self._db.connect() as connection:
            found = connection.execute(newest.order_by(threads.c.updated_at.desc()).limit(limit).offset(offset))
            ids = [row.conversation_id or row.id for row in found]
            listed = threads.c.conversation_id.in_(ids) | threads.c.id.in_(ids)
            rows = connection.execute(sa.select(threads.c.opened_at, *THREAD_FIELDS).where(listed, *wanted)).all()
        rows = sorted(rows, key=lambda row: (max(row.opened_at, row.updated_at), row.created_at))
        last_used = {row.conversation_id or row.id: row for row in rows}
        return [Thread(*last_used[each][1:]) for each in ids if each in last_used]

    def versions(self, thread: Thread) -> list[Thread]:
        """Oldest first, with this one."""
        select = sa.select(*THREAD_FIELDS).where(*in_conversation(thread))
        with self._db.connect() as connection:
            return [Thread(*row) for row in connection.execute(select.order_by(threads.c.created_at))]

    def forks(self, thread: Thread) -> dict[int, Fork]:
        """By turn. The turn after the last has one if a version goes on, or ends, where this thread ends."""
        return self._forks(thread, self._threads.versions(thread))

    def open(self, thread: Thread) -> dict[int, Fork]:
        """Makes this the version last used, and gives its `forks`."""
        versions = self._threads.versions(thread)
        if versions and lineage.last_used(versions).thread_id != thread.id:
            with self._db.begin() as connection:
                connection.execute(threads.update().where(threads.c.id == thread.id).values(opened_at=time.time()))
        return self._forks(thread, versions)

    def rename(self, thread: Thread, title: str) -> None:
        for version in self.versions(thread):
            self._rename(version, title)

    def delete(self, thread: Thread) -> list[str]:
        """Every version. Gives their ids."""
        versions = self.versions(thread)
        for version in reversed(versions):
            self._delete(version)
        return [version.id for version in versions]

    def _forks(self, thread: Thread, versions: list[Version]) -> dict[int, Fork]:
        own = next((version for version in versions if version.thread_id == thread.id), None)
        if not own or not (ways := lineage.ways(versions, own)):
            return {}
        select = sa.select(messages.c.thread_id, messages.c.turn, messages.c.content).where(
            messages.c.role == "user",
            messages.c.turn.in_(ways),
            messages.c.thread_id.in_({version.thread_id for each in ways.values() for version in each}),
        )
        with self._db.connect() as connection:
            asked = {(row.thread_id, row.turn): row.content for row in connection.execute(select)}
        forks = {}
        for turn, each in ways.items():
            wordings: dict[str | Version, list[Version]] = {}
            for version in each:
                wordings.setdefault(asked.get((version.thread_id, turn), version), []).append(version)
            forks[turn] = Fork(
                [(own if own in same else lineage.last_used(same)).thread_id for same in wordings.values()],
                [version.thread_id for version in wordings[asked.get((thread.id, turn), own)]],
            )
        return forks
