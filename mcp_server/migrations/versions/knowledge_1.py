"""Research notes."""

import sqlalchemy as sa
from alembic import op

revision = "knowledge_1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "search_results",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("user_id", sa.String(256), nullable=False),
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
