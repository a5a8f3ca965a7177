"""Shifts worked."""

import sqlalchemy as sa
from alembic import op

revision = "hours_1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "hours_shifts",
        sa.Column("user_id", sa.String(256), primary_key=True),
        sa.Column("key", sa.String(128), primary_key=True),
        sa.Column("day", sa.Date, nullable=False),
        sa.Column("hours", sa.Double, nullable=False),
    )
