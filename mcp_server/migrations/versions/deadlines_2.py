"""Deadlines that repeat."""

import sqlalchemy as sa
from alembic import op

revision = "deadlines_2"
down_revision = "deadlines_1"


def upgrade() -> None:
    op.add_column("deadlines", sa.Column("repeat", sa.JSON))
    op.add_column("deadlines", sa.Column("series", sa.String(32)))
