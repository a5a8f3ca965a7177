"""Retired facts, and when each summary was written."""

import sqlalchemy as sa
from alembic import op

revision = "memory_2"
down_revision = "memory_1"


def upgrade() -> None:
    op.create_table(
        "memory_retired",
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
    op.create_table(
        "memory_summaries",
        sa.Column("thread_id", sa.String(128), sa.ForeignKey("threads.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("mark", sa.String(32), primary_key=True),
        sa.Column("user_id", sa.String(256), nullable=False),
        sa.Column("written_at", sa.Double, nullable=False),
        sa.Index("memory_summaries_by_user", "user_id", "mark"),
    )
