"""Threads and their transcripts. Every read names the user, so nobody sees another's."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import sqlalchemy as sa

from ..errors import NotFound
from ..phrase import Phrase
from ..preferences import Preferences
from ..text.folding import fold
from . import lineage
from .bulk import staged
from .lineage import Split, Version
from .requests import note_thread
from .schema import messages, preferences, threads, turns
from .thread_ids import ids_for

TITLE_LENGTH = 40
NO_THREAD = Phrase(
    "その会話は見つかりません。削除されたか、リンクが違います。",
    "There is no such thread. It was deleted, or the link is wrong.",
    "找不到该会话。它已被删除，或链接有误。",
)


@dataclass(frozen=True)
class Thread:
    id: str
    user_id: str
    title: str
    created_at: float
    updated_at: float
    turn_count: int
    parent_id: str | None
    parent_turn: int | None
    summary: str
    summary_through: int
    conversation_id: str = ""
    """The same for a thread and all its branches."""


@dataclass(frozen=True)
class Message:
    id: str
    turn: int
    role: str
    name: str | None
    content: str
    intent: str | None
    data: dict[str, Any] | None
    pinned: bool
    created_at: float


THREAD_FIELDS = [threads.c[field.name] for field in fields(Thread)]
_THREAD = sa.select(*THREAD_FIELDS)
_MESSAGE = sa.select(*(messages.c[field.name] for field in fields(Message))).order_by(messages.c.turn, messages.c.seq)

# What every turn reads is built once: building a statement costs several times as much as running it.
_LAST = 2**31 - 1
_NAMED = _THREAD.where(
    (threads.c.id == sa.bindparam("name")) | (threads.c.id == sa.bindparam("tagged")),
    threads.c.user_id == sa.bindparam("user"),
)
_IN_THREAD = messages.c.thread_id == sa.bindparam("thread")
_IN_TURNS = _MESSAGE.where(_IN_THREAD, messages.c.turn.between(sa.bindparam("first"), sa.bindparam("last")))
_REPLIES = _IN_TURNS.where(messages.c.role == "assistant")
_ASKED_WITH_DATA = _IN_TURNS.where(messages.c.role == "user", messages.c.data.is_not(None))
_PINNED = _MESSAGE.where(_IN_THREAD, messages.c.pinned == sa.true()).order_by(None)
_PREFERENCES = sa.select(preferences.c.data).where(preferences.c.user_id == sa.bindparam("user"))


def title_from(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= TITLE_LENGTH else line[: TITLE_LENGTH - 1] + "…"


def new_thread(user_id: str, thread_id: str, title: str, **columns: Any) -> sa.Insert:
    now = time.time()
    return threads.insert().values(
        id=thread_id, user_id=user_id, title=title, created_at=now, updated_at=now, **columns
    )


def matching(table: sa.FromClause, query: str) -> list[sa.ColumnElement[bool]]:
    """Each word of `query` must stand in the thread's title, a message or a translation, in any width and case."""
    return [
        table.c.searchable.contains(word, autoescape=True)
        | sa.exists().where(messages.c.thread_id == table.c.id, messages.c.searchable.contains(word, autoescape=True))
        for word in fold(query).split()[:10]
    ]


def in_conversation(thread: Thread) -> list[sa.ColumnElement[bool]]:
    """A process of version 1 that outlives an upgrade stores threads with no conversation. Each of those is alone."""
    same = threads.c.conversation_id == thread.conversation_id if thread.conversation_id else threads.c.id == thread.id
    return [threads.c.user_id == thread.user_id, same]


class Threads:
    def __init__(self, db: sa.Engine) -> None:
        self._db = db

    def find(self, user_id: str, thread_id: str) -> Thread | None:
        """By its id, or by the name that the user gave it."""
        name, tagged = ids_for(user_id, thread_id)
        found = self._threads(_NAMED, name=name, tagged=tagged, user=user_id)
        return found[0] if found else None

    def get(self, user_id: str, thread_id: str) -> Thread:
        if thread := self.find(user_id, thread_id):
            return thread
        raise NotFound(NO_THREAD)

    def page(self, user_id: str, query: str = "", limit: int = 30, offset: int = 0) -> list[Thread]:
        """Newest first, branches among them."""
        select = _THREAD.where(threads.c.user_id == user_id, *matching(threads, query))
        return self._threads(select.order_by(threads.c.updated_at.desc()).limit(limit).offset(offset))

    def branches(self, thread: Thread) -> list[Thread]:
        select = _THREAD.where(threads.c.parent_id == thread.id, threads.c.user_id == thread.user_id)
        return self._threads(select.order_by(threads.c.created_at))

    def versions(self, thread: Thread) -> list[Version]:
        select = sa.select(*threads.c["id", "turn_count", "created_at", "updated_at", "opened_at", "lineage"])
        with self._db.connect() as connection:
            rows = connection.execute(select.where(*in_conversation(thread))).all()
        return [
            Version(thread_id, count, created_at, max(updated_at, opened_at), lineage.read(splits))
            for thread_id, count, created_at, updated_at, opened_at, splits in rows
        ]

    def ancestors(self, thread: Thread) -> dict[str, int]:
        """Each thread that this one branched from, and the last turn they share."""
        found: dict[str, int] = {}
        link: Thread | None = thread
        while link and link.parent_id and link.parent_id not in found:
            found[link.parent_id] = min([link.parent_turn or 0, *found.values()])
            link = self.find(thread.user_id, link.parent_id)
        if link is None:  # one was deleted, so any older version may have been its parent
            versions = {version.thread_id: version for version in self.versions(thread)}
            if own := versions.get(thread.id):
                older = (version for version in versions.values() if version.created_at < own.created_at)
                found = {version.thread_id: lineage.shared_turns(own, version) for version in older} | found
        return found

    def messages(self, thread: Thread, first_turn: int = 0, last_turn: int | None = None) -> list[Message]:
        return self._between(_IN_TURNS, thread.id, first_turn, last_turn)

    def replies(self, thread_id: str, first_turn: int, last_turn: int | None = None) -> list[Message]:
        return self._between(_REPLIES, thread_id, first_turn, last_turn)

    def asked_with_data(self, thread: Thread, first_turn: int) -> list[Message]:
        """The user's messages that hold more than words."""
        return self._between(_ASKED_WITH_DATA, thread.id, first_turn, None)

    def replies_under(self, user_id: str, turn: int, key: str) -> list[Message]:
        """On every branch, the replies to the turn that has this key."""
        mine = sa.select(threads.c.id).where(threads.c.user_id == user_id)
        ran = sa.select(turns.c.thread_id).where(
            turns.c.thread_id.in_(mine), turns.c.number == turn, turns.c.key == key
        )
        ours = (messages.c.thread_id.in_(ran), messages.c.turn == turn, messages.c.role == "assistant")
        return self._messages(_MESSAGE.where(*ours))

    def outline(self, thread: Thread, last_turn: int) -> list[tuple[str, int, str]]:
        """Each message's id, turn and role."""
        select = _MESSAGE.with_only_columns(messages.c.id, messages.c.turn, messages.c.role)
        with self._db.connect() as connection:
            rows = connection.execute(select.where(messages.c.thread_id == thread.id, messages.c.turn <= last_turn))
            return [(row[0], row[1], row[2]) for row in rows]

    def pinned(self, thread: Thread) -> list[Message]:
        return sorted(self._messages(_PINNED, thread=thread.id), key=lambda m: (m.turn, m.role != "user"))

    def pin(self, thread: Thread, message_id: str, pinned: bool) -> None:
        which = (messages.c.thread_id == thread.id, messages.c.id == message_id)
        if not self._write(messages.update().where(*which).values(pinned=pinned)):
            raise NotFound("This thread has no message with that id.")

    def rename(self, thread: Thread, title: str) -> None:
        self._write(threads.update().where(threads.c.id == thread.id).values(title=title, searchable=fold(title)))

    def set_summary(self, thread: Thread, summary: str, through: int) -> None:
        # A client may delete a thread and reuse its id while the summary is being written.
        older = (
            threads.c.id == thread.id,
            threads.c.created_at == thread.created_at,
            threads.c.summary_through <= through,
        )
        self._write(threads.update().where(*older).values(summary=summary, summary_through=through))

    def clear_summary(self, thread: Thread) -> None:
        same = (threads.c.id == thread.id, threads.c.summary == thread.summary)
        self._write(threads.update().where(*same).values(summary="", summary_through=0))

    def delete(self, thread: Thread) -> None:
        """Messages, turn records and what memory took from them go with it."""
        self._write(threads.delete().where(threads.c.id == thread.id))

    def copy(self, thread: Thread, new_id: str, through_turn: int) -> None:
        place: dict[str, Any] = {"parent_id": thread.id, "parent_turn": through_turn, "turn_count": through_turn}
        with self._db.begin() as connection:
            original = sa.select(*threads.c["title", "conversation_id", "lineage"]).where(threads.c.id == thread.id)
            if not (parent := connection.execute(original).first()):
                raise NotFound(NO_THREAD)
            inherited = lineage.through(lineage.read(parent.lineage), through_turn)
            place["conversation_id"] = parent.conversation_id
            place["lineage"] = [list(split) for split in (*inherited, Split(through_turn + 1, time.time(), new_id))]
            connection.execute(new_thread(thread.user_id, new_id, parent.title, **place))
            note_thread(connection, new_id, through_turn)
            for table, turn, order in ((messages, messages.c.turn, "seq"), (turns, turns.c.number, "number")):
                kept = [column for column in table.c if column.name not in ("seq", "thread_id")]
                rows = sa.select(sa.literal(new_id), *kept).where(table.c.thread_id == thread.id, turn <= through_turn)
                names = ["thread_id", *(column.name for column in kept)]
                connection.execute(table.insert().from_select(names, rows.order_by(table.c[order])))
            # What is under way belongs to the original; the copy can ask again.
            unfinished = (turns.c.thread_id == new_id, turns.c.status.in_(["running", "waiting"]))
            connection.execute(turns.update().where(*unfinished).values(status="stopped"))

    def insert(
        self,
        user_id: str,
        thread_id: str,
        title: str,
        message_rows: Sequence[Mapping[str, Any]],
        turn_rows: Sequence[Mapping[str, Any]],
        dates: tuple[float, float] | None = None,
    ) -> None:
        """A whole thread, or nothing."""
        with (
            self._db.connect() as connection,
            staged(connection, messages, message_rows, thread_id=thread_id, user_id=user_id) as add_messages,
            staged(connection, turns, turn_rows, thread_id=thread_id) as add_turns,
            connection.begin(),
        ):
            thread = new_thread(user_id, thread_id, title, turn_count=len(turn_rows))
            connection.execute(thread.values(created_at=dates[0], updated_at=dates[1]) if dates else thread)
            note_thread(connection, thread_id, len(turn_rows))
            add_messages()
            add_turns()

    def preferences(self, user_id: str) -> Preferences:
        with self._db.connect() as connection:
            data = connection.scalar(_PREFERENCES, {"user": user_id})
        return Preferences.model_validate(data or {})

    def save_preferences(self, user_id: str, chosen: Preferences) -> None:
        data = chosen.model_dump(mode="json")
        if not self._write(preferences.update().where(preferences.c.user_id == user_id).values(data=data)):
            self._write(preferences.insert().values(user_id=user_id, data=data))

    def _threads(self, select: sa.Executable, **values: object) -> list[Thread]:
        with self._db.connect() as connection:
            return [Thread(*row) for row in connection.execute(select, values)]

    def _between(self, select: sa.Executable, thread_id: str, first: int, last: int | None) -> list[Message]:
        return self._messages(select, thread=thread_id, first=first, last=_LAST if last is None else last)

    def _messages(self, select: sa.Executable, **values: object) -> list[Message]:
        with self._db.connect() as connection:
            return [Message(*row) for row in connection.execute(select, values)]

    def _write(self, statement: sa.Executable) -> int:
        with self._db.begin() as connection:
            return connection.execute(statement).rowcount
