"""Requests that came with an idempotency key, and room in a thread's id for its user's tag."""

import sqlalchemy as sa
from alembic import op

revision = "requests_1"
down_revision = None
depends_on = ("conversation_3", "notebook_1")

_THREAD_IDS = (
    "threads.id",
    "threads.parent_id",
    "messages.thread_id",
    "turns.thread_id",
    "turns.ran_in",
    "notes.source_thread",
)


def upgrade() -> None:
    thread_id = sa.String(128).with_variant(sa.String(160), "postgresql")
    if op.get_bind().dialect.name == "postgresql":  # SQLite enforces no length
        for table, column in (each.split(".") for each in _THREAD_IDS):
            op.alter_column(table, column, type_=thread_id)
    op.create_table(
        "keyed_requests",
        sa.Column("user_id", sa.String(256), primary_key=True),
        sa.Column("key", sa.String(64), primary_key=True),
        sa.Column("fingerprint", sa.String(64), nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("lock_owner", sa.Text),
        sa.Column("lock_until", sa.Double),
        sa.Column("made", sa.JSON, nullable=False),
        sa.Column("thread_id", thread_id, sa.ForeignKey("threads.id", ondelete="CASCADE")),
        sa.Column("turn", sa.Integer),
        sa.Column("reply", sa.JSON(none_as_null=True)),
        sa.Index("keyed_requests_by_thread", "thread_id"),
    )
