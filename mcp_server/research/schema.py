"""The table of notes."""

import sqlalchemy as sa

from ..database import metadata

search_results = sa.Table(
    "search_results",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("user_id", sa.String(256), nullable=False),
    # A hash of what makes two saves the same note: see `notes._identity`.
    sa.Column("identity", sa.String(64), nullable=False),
    sa.Column("url", sa.Text),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("query", sa.Text, nullable=False),
    sa.Column("summary", sa.Text, nullable=False),
    sa.Column("content", sa.Text, nullable=False),
    sa.Column("reliability", sa.Double),
    sa.Column("search_text", sa.Text, nullable=False),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("updated_at", sa.Double, nullable=False),
    sa.UniqueConstraint("user_id", "identity", name="search_results_identity"),
    sa.Index("search_results_by_user", "user_id", "updated_at"),
    sqlite_autoincrement=True,
)
