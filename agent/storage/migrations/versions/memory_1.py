"""Long-term memory: vectors, facts and forgotten messages."""

import sqlalchemy as sa
from alembic import op

revision = "memory_1"
down_revision = None
depends_on = "conversation_1"


def message() -> sa.Column:
    reference = sa.ForeignKey("messages.seq", ondelete="CASCADE")
    return sa.Column("seq", sa.Integer, reference, primary_key=True, autoincrement=False)


def upgrade() -> None:
    op.create_table(
        "memory_vectors",
        message(),
        sa.Column("user_id", sa.String(256), nullable=False),
        sa.Column("vector", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "memory_facts",
        message(),
        sa.Column("topic", sa.String(128), primary_key=True),
        sa.Column("id", sa.String(32), nullable=False),
        sa.Column("user_id", sa.String(256), nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("stated_at", sa.Double, nullable=False),
        sa.Column("edited", sa.Boolean, nullable=False),
        sa.Index("memory_facts_by_user", "user_id"),
    )
    op.create_table(
        "memory_forgotten",
        sa.Column("user_id", sa.String(256), primary_key=True),
        sa.Column("digest", sa.String(32), primary_key=True),
    )
