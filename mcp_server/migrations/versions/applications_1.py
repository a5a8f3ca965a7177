"""Applications, and the journal of changes to them."""

import sqlalchemy as sa
from alembic import op

revision = "applications_1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "applications",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("user_id", sa.String(256), nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("company", sa.Text, nullable=False),
        sa.Column("employer_id", sa.String(256), nullable=False),
        sa.Column("legal_name", sa.Text, nullable=False),
        sa.Column("role", sa.Text, nullable=False),
        sa.Column("stage", sa.String(32), nullable=False),
        sa.Column("status", sa.String(16), nullable=False),
        sa.Column("notes", sa.Text, nullable=False),
        sa.Column("history", sa.JSON, nullable=False),
        sa.Column("links", sa.JSON, nullable=False),
        sa.Index("applications_by_user", "user_id"),
    )
    op.create_table(
        "application_changes",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("user_id", sa.String(256), nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("key", sa.Text),
        sa.Column("request", sa.Text, nullable=False),
        sa.Column("steps", sa.JSON, nullable=False),
        sa.Column("undone", sa.Boolean, nullable=False),
        sa.Index("application_changes_by_key", "user_id", "key"),
        sa.Index("application_changes_in_order", "user_id", "position"),
    )
