"""What users have taught their routers."""

import sqlalchemy as sa
from alembic import op

revision = "lessons_1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "route_lessons",
        sa.Column("user_id", sa.String(256), primary_key=True),
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("intent", sa.Text, nullable=False),
        sa.Column("was", sa.Text),
        sa.Column("awaited", sa.Text),
        sa.Column("created_at", sa.Double, nullable=False),
    )
