"""The writes that can be taken back."""

import sqlalchemy as sa
from alembic import op

revision = "undo_1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "undoable_writes",
        sa.Column("user_id", sa.String(256), primary_key=True),
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("intent", sa.Text, nullable=False),
        sa.Column("token", sa.JSON, nullable=False),
        sa.Column("what", sa.JSON, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("asked_at", sa.Double, nullable=False),
        sa.Column("undone_by", sa.String(64)),
    )
