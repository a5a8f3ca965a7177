"""Drafts, their versions, and the journal of changes to them."""

import sqlalchemy as sa

from ..database import metadata

drafts = sa.Table(
    "drafts",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("user_id", sa.String(256), nullable=False),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("kind", sa.String(16), nullable=False),
    # The application is found by this name on each read, so it may be made later or removed.
    sa.Column("company", sa.Text, nullable=False),
    sa.Column("answers", sa.Text, nullable=False),
    sa.Index("drafts_by_user", "user_id"),
)

versions = sa.Table(
    "draft_versions",
    metadata,
    sa.Column("draft_id", sa.String(32), sa.ForeignKey("drafts.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("version", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("user_id", sa.String(256), nullable=False),
    sa.Column("change_id", sa.String(32), nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("author", sa.String(16), nullable=False),
    sa.Column("length", sa.JSON),
    sa.Column("reasons", sa.JSON, nullable=False),
    sa.Column("restores", sa.Integer),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Index("draft_versions_by_user", "user_id"),
)

changes = sa.Table(
    "draft_changes",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("user_id", sa.String(256), nullable=False),
    sa.Column("key", sa.Text),
    # A hash of the message that asked for it. The same key with another hash is an edited message.
    sa.Column("request", sa.String(64), nullable=False),
    sa.Column("steps", sa.JSON, nullable=False),
    sa.Column("undone", sa.Boolean, nullable=False),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Index("draft_changes_by_key", "user_id", "key"),
)
