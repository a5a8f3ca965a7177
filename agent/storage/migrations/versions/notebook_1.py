"""Corrections and saved words."""

import sqlalchemy as sa
from alembic import op

revision = "notebook_1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "notes",
        sa.Column("user_id", sa.String(256), primary_key=True),
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("kind", sa.String(16), nullable=False),
        sa.Column("front", sa.Text, nullable=False),
        sa.Column("back", sa.Text, nullable=False),
        sa.Column("detail", sa.Text, nullable=False),
        sa.Column("source_thread", sa.String(128)),
        sa.Column("created_at", sa.Double, nullable=False),
    )
