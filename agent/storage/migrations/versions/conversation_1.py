"""Threads, transcript, turn records and preferences."""

import sqlalchemy as sa
from alembic import op

revision = "conversation_1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "threads",
        sa.Column("id", sa.String(128), primary_key=True),
        sa.Column("user_id", sa.String(256), nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("updated_at", sa.Double, nullable=False),
        sa.Column("turn_count", sa.Integer, nullable=False),
        sa.Column("parent_id", sa.String(128)),
        sa.Column("parent_turn", sa.Integer),
        sa.Column("summary", sa.Text, nullable=False),
        sa.Column("summary_through", sa.Integer, nullable=False),
        sa.Column("lock_owner", sa.Text),
        sa.Column("lock_until", sa.Double),
        sa.Index("threads_by_user", "user_id", "updated_at"),
        sa.Index("threads_by_parent", "parent_id"),
    )
    op.create_table(
        "messages",
        sa.Column("seq", sa.Integer, primary_key=True),
        sa.Column("id", sa.String(256), nullable=False),
        sa.Column("thread_id", sa.String(128), sa.ForeignKey("threads.id", ondelete="CASCADE"), nullable=False),
        sa.Column("user_id", sa.String(256), nullable=False),
        sa.Column("turn", sa.Integer, nullable=False),
        sa.Column("role", sa.String(16), nullable=False),
        sa.Column("name", sa.Text),
        sa.Column("content", sa.Text, nullable=False),
        sa.Column("intent", sa.Text),
        sa.Column("data", sa.JSON),
        sa.Column("pinned", sa.Boolean, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Index("messages_by_turn", "thread_id", "turn"),
        sa.Index("messages_pinned", "thread_id", "pinned"),
        sa.Index("messages_by_user", "user_id", "seq"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "turns",
        sa.Column("thread_id", sa.String(128), sa.ForeignKey("threads.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("status", sa.String(16), nullable=False),
        sa.Column("key", sa.String(64), nullable=False),
        sa.Column("asked_at", sa.Double, nullable=False),
        sa.Column("intent", sa.Text),
        sa.Column("input_tokens", sa.Integer, nullable=False),
        sa.Column("output_tokens", sa.Integer, nullable=False),
        sa.Column("ms", sa.Double, nullable=False),
        sa.Column("record", sa.LargeBinary),
    )
    op.create_table(
        "preferences",
        sa.Column("user_id", sa.String(256), primary_key=True),
        sa.Column("data", sa.JSON, nullable=False),
    )
