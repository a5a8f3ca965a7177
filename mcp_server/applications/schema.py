"""Applications, and the journal of changes to them."""

import time

import sqlalchemy as sa

from ..database import metadata

applications = sa.Table(
    "applications",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("user_id", sa.String(256), nullable=False),
    sa.Column("position", sa.Integer, nullable=False),
    sa.Column("company", sa.Text, nullable=False),
    # Both are empty unless the name means exactly one listed employer.
    sa.Column("employer_id", sa.String(256), nullable=False),
    sa.Column("legal_name", sa.Text, nullable=False),
    # The {company, employer_id} that it was renamed from, by which its drafts still find it.
    sa.Column("former", sa.JSON, nullable=False, server_default="[]"),
    sa.Column("role", sa.Text, nullable=False),
    sa.Column("stage", sa.String(32), nullable=False),
    sa.Column("status", sa.String(16), nullable=False),
    sa.Column("notes", sa.Text, nullable=False),
    sa.Column("history", sa.JSON, nullable=False),
    # A deadline's id → {stage, made}. The date itself stands only in the deadline.
    sa.Column("links", sa.JSON, nullable=False),
    sa.Index("applications_by_user", "user_id"),
)

changes = sa.Table(
    "application_changes",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("user_id", sa.String(256), nullable=False),
    sa.Column("position", sa.Integer, nullable=False),
    sa.Column("key", sa.Text),
    sa.Column("request", sa.Text, nullable=False),
    sa.Column("steps", sa.JSON, nullable=False),
    sa.Column("undone", sa.Boolean, nullable=False),
    # When it was asked for, which may be long before a turn runs again.
    sa.Column("said_at", sa.Double),
    sa.Column("made_at", sa.Double, default=time.time),
    sa.Index("application_changes_by_key", "user_id", "key"),
    sa.Index("application_changes_in_order", "user_id", "position"),
)
