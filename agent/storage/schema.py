"""The conversation's tables. Times are seconds since the epoch."""

import uuid
from collections.abc import Callable
from typing import Any

import sqlalchemy as sa

from . import searchable

metadata = sa.MetaData()
THREAD_ID = sa.String(128).with_variant(sa.String(160), "postgresql")  # a name and a tag; SQLite enforces no length


def _same_as(column: str) -> Callable[[Any], Any]:
    return lambda context: context.get_current_parameters()[column]


def _made_by(make: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda context: make(context.get_current_parameters())


threads = sa.Table(
    "threads",
    metadata,
    sa.Column("id", THREAD_ID, primary_key=True),
    sa.Column("user_id", sa.String(256), nullable=False),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("updated_at", sa.Double, nullable=False),
    sa.Column("turn_count", sa.Integer, nullable=False, default=0),
    sa.Column("parent_id", THREAD_ID),
    sa.Column("parent_turn", sa.Integer),
    # The newest summary that a model wrote, and the last turn it covers.
    sa.Column("summary", sa.Text, nullable=False, default=""),
    sa.Column("summary_through", sa.Integer, nullable=False, default=0),
    sa.Column("lock_owner", sa.Text),
    sa.Column("lock_until", sa.Double),
    # A thread and its branches are the versions of one conversation: see lineage.py.
    sa.Column("conversation_id", sa.String(32), nullable=False, default=lambda: uuid.uuid4().hex),
    sa.Column("lineage", sa.JSON(none_as_null=True)),
    sa.Column("opened_at", sa.Double, nullable=False, default=0),
    sa.Column("searchable", sa.Text, nullable=False, default=_made_by(searchable.of_thread)),
    sa.Index("threads_by_conversation", "conversation_id", "updated_at", "id"),
    sa.Index("threads_by_user", "user_id", "updated_at"),
    sa.Index("threads_by_parent", "parent_id"),
)

# The transcript. `seq` only grows and is never reused. `id` is the public name: a fork's copies keep it.
messages = sa.Table(
    "messages",
    metadata,
    sa.Column("seq", sa.Integer, primary_key=True),
    sa.Column("id", sa.String(256), nullable=False),
    sa.Column("thread_id", sa.ForeignKey("threads.id", ondelete="CASCADE"), nullable=False),
    sa.Column("user_id", sa.String(256), nullable=False),
    sa.Column("turn", sa.Integer, nullable=False),
    sa.Column("role", sa.String(16), nullable=False),
    sa.Column("name", sa.Text),
    sa.Column("content", sa.Text, nullable=False),
    sa.Column("intent", sa.Text),
    sa.Column("data", sa.JSON(none_as_null=True)),
    sa.Column("pinned", sa.Boolean, nullable=False, default=False),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("searchable", sa.Text, nullable=False, default=_made_by(searchable.of_message)),
    sa.Index("messages_by_turn", "thread_id", "turn"),
    sa.Index("messages_pinned", "thread_id", "pinned"),
    sa.Index("messages_by_user", "user_id", "seq"),
    sa.Index("messages_by_id", "id", "thread_id"),
    sqlite_autoincrement=True,
)

turns = sa.Table(
    "turns",
    metadata,
    sa.Column("thread_id", sa.ForeignKey("threads.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("status", sa.String(16), nullable=False),
    # `key` and `asked_at` pass to every replay, so that it repeats no write and reads "tomorrow" the same way.
    sa.Column("key", sa.String(64), nullable=False),
    sa.Column("asked_at", sa.Double, nullable=False),
    sa.Column("intent", sa.Text),
    sa.Column("input_tokens", sa.Integer, nullable=False, default=0),
    sa.Column("output_tokens", sa.Integer, nullable=False, default=0),
    sa.Column("ms", sa.Double, nullable=False, default=0),
    sa.Column("record", sa.LargeBinary),  # zlib-compressed JSON
    # A fork's copies keep `uid` and `ran_in`, the thread that ran the turn. A replay has its own.
    sa.Column("uid", sa.String(32), default=lambda: uuid.uuid4().hex),
    sa.Column("ran_in", THREAD_ID, default=_same_as("thread_id")),
    sa.Column("ran_at", sa.Double, nullable=False, default=_same_as("asked_at")),
    sa.Column("decided_by", sa.Text),
    sa.Column("models", sa.Text, nullable=False, default=""),  # one a line
    sa.Column("cost", sa.Double),
    sa.Column("retries", sa.Integer, nullable=False, default=0),
    sa.Column("thumb", sa.String(8)),
    # Apart from the record, which its user can read and export.
    sa.Column("tracebacks", sa.JSON(none_as_null=True)),
    sa.Index("turns_by_uid", "uid", "thread_id", "ran_in"),
    # All that a search reads: in the table, SQLite would have to walk through every record to reach these.
    sa.Index(
        "turns_found_by",
        *("thread_id", "number", "uid", "ran_in", "ran_at", "asked_at", "status", "intent", "decided_by", "models"),
        *("thumb", "retries", "ms", "input_tokens", "output_tokens", "cost"),
    ),
)

preferences = sa.Table(
    "preferences",
    metadata,
    sa.Column("user_id", sa.String(256), primary_key=True),
    sa.Column("data", sa.JSON, nullable=False),
)

# A write outlives the thread that made it, and so does the way to take it back.
writes = sa.Table(
    "undoable_writes",
    metadata,
    sa.Column("user_id", sa.String(256), primary_key=True),
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("intent", sa.Text, nullable=False),
    sa.Column("token", sa.JSON, nullable=False),
    sa.Column("what", sa.JSON, nullable=False),
    sa.Column("created_at", sa.Double, nullable=False),
    # Of the turn that wrote.
    sa.Column("key", sa.Text, nullable=False),
    sa.Column("asked_at", sa.Double, nullable=False),
    sa.Column("undone_by", sa.String(64)),
)

# See requests.py. `key` and `fingerprint` are digests.
keyed_requests = sa.Table(
    "keyed_requests",
    metadata,
    sa.Column("user_id", sa.String(256), primary_key=True),
    sa.Column("key", sa.String(64), primary_key=True),
    sa.Column("fingerprint", sa.String(64), nullable=False),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("lock_owner", sa.Text),
    sa.Column("lock_until", sa.Double),
    sa.Column("made", sa.JSON, nullable=False),
    sa.Column("thread_id", sa.ForeignKey("threads.id", ondelete="CASCADE")),
    sa.Column("turn", sa.Integer),
    sa.Column("reply", sa.JSON(none_as_null=True)),
    sa.Index("keyed_requests_by_thread", "thread_id"),
)

lessons = sa.Table(
    "route_lessons",
    metadata,
    sa.Column("user_id", sa.String(256), primary_key=True),
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("intent", sa.Text, nullable=False),
    sa.Column("was", sa.Text),
    sa.Column("awaited", sa.Text),
    sa.Column("created_at", sa.Double, nullable=False),
)
