"""Memory's tables. What came from a message is deleted with it."""

import sqlalchemy as sa

from ...storage.schema import metadata

vectors = sa.Table(
    "memory_vectors",
    metadata,
    sa.Column("seq", sa.ForeignKey("messages.seq", ondelete="CASCADE"), primary_key=True, autoincrement=False),
    sa.Column("user_id", sa.String(256), nullable=False),
    sa.Column("vector", sa.LargeBinary, nullable=False),  # one signed byte a dimension
    sa.Index("memory_vectors_by_user", "user_id", "seq"),
)

# The search index: see binding.py. It has no foreign key, so `Shelf.settle` takes deleted messages out of it,
# and `Memory.sweep` does if that was cut off.
blocks = sa.Table(
    "memory_blocks",
    metadata,
    sa.Column("user_id", sa.String(256), primary_key=True),
    sa.Column("after_seq", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("last_seq", sa.Integer, nullable=False),
    sa.Column("message_count", sa.Integer, nullable=False),
    sa.Column("stamp", sa.String(32), nullable=False),  # new whenever `words` is
    sa.Column("format", sa.Integer, nullable=False),
    sa.Column("words", sa.LargeBinary, nullable=False),
    sa.Column("vectors", sa.LargeBinary),
)

# Every statement is kept, and the newest of a topic is the fact. A fork's copy of a statement has the same `id`.
facts = sa.Table(
    "memory_facts",
    metadata,
    sa.Column("seq", sa.ForeignKey("messages.seq", ondelete="CASCADE"), primary_key=True),
    sa.Column("topic", sa.String(128), primary_key=True),
    sa.Column("id", sa.String(32), nullable=False),
    sa.Column("user_id", sa.String(256), nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("stated_at", sa.Double, nullable=False),
    sa.Column("edited", sa.Boolean, nullable=False, default=False),
    sa.Index("memory_facts_by_user", "user_id"),
)

# A digest and no text. It has no foreign key because it must also cover the copies of later forks;
# it is removed when the last copy is.
forgotten = sa.Table(
    "memory_forgotten",
    metadata,
    sa.Column("user_id", sa.String(256), primary_key=True),
    sa.Column("digest", sa.String(32), primary_key=True),
)

# A forgotten or edited fact, as digests of its words and of the messages that told it. It outlives their threads,
# because an export of one can be imported again.
retired = sa.Table(
    "memory_retired",
    metadata,
    sa.Column("user_id", sa.String(256), primary_key=True),
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("wording", sa.JSON, nullable=False),
    sa.Column("sources", sa.JSON, nullable=False),
    sa.Column("since", sa.Double, nullable=False),
    sa.Column("at", sa.Double, nullable=False),
    sa.Column("kind", sa.String(128), nullable=False),
    sa.Column("language", sa.String(8), nullable=False),
    sa.Column("vector", sa.LargeBinary),
)

# When each of a model's summaries was written, and so which retired facts it was written without.
summaries = sa.Table(
    "memory_summaries",
    metadata,
    sa.Column("thread_id", sa.ForeignKey("threads.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("mark", sa.String(32), primary_key=True),
    sa.Column("user_id", sa.String(256), nullable=False),
    sa.Column("written_at", sa.Double, nullable=False),
    sa.Index("memory_summaries_by_user", "user_id", "mark"),
)
