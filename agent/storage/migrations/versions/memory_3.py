"""The search index in blocks, and indexes that spare a turn from reading a user's whole history."""

import sqlalchemy as sa
from alembic import op

revision = "memory_3"
down_revision = "memory_2"


def upgrade() -> None:
    op.create_table(
        "memory_blocks",
        sa.Column("user_id", sa.String(256), primary_key=True),
        sa.Column("after_seq", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("last_seq", sa.Integer, nullable=False),
        sa.Column("message_count", sa.Integer, nullable=False),
        sa.Column("stamp", sa.String(32), nullable=False),
        sa.Column("format", sa.Integer, nullable=False),
        sa.Column("words", sa.LargeBinary, nullable=False),
        sa.Column("vectors", sa.LargeBinary),
    )
    op.create_index("memory_vectors_by_user", "memory_vectors", ["user_id", "seq"])
    op.create_index("messages_by_id", "messages", ["id", "thread_id"], if_not_exists=True)
