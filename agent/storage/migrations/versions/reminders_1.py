"""Addresses for reminders, what was sent to them, and the services that are allowed."""

import sqlalchemy as sa
from alembic import op

revision = "reminders_1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "reminder_channels",
        sa.Column("user_id", sa.String(256), primary_key=True),
        sa.Column("address", sa.Text, nullable=False),
        sa.Column("tried_at", sa.Double),
        sa.Column("problem", sa.String(16)),
    )
    op.create_table(
        "reminder_deliveries",
        sa.Column("user_id", sa.String(256), primary_key=True),
        sa.Column("deadline_id", sa.String(128), primary_key=True),
        sa.Column("due", sa.String(32), primary_key=True),
        sa.Column("stage", sa.String(16), primary_key=True),
        sa.Column("sent", sa.Boolean, nullable=False),
        sa.Column("tries", sa.Integer, nullable=False),
        sa.Column("next_at", sa.Double, nullable=False),
        sa.Column("claim", sa.String(32)),
    )
    op.create_table(
        "reminder_policies",
        sa.Column("user_id", sa.String(256), primary_key=True),
        sa.Column("services", sa.JSON, nullable=False),
        sa.Column("private", sa.Boolean, nullable=False),
    )
