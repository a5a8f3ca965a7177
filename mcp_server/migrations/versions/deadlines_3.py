"""When each change to deadlines was asked for."""

import sqlalchemy as sa
from alembic import op

revision = "deadlines_3"
down_revision = "deadlines_2"


def upgrade() -> None:
    op.add_column("deadline_changes", sa.Column("said_at", sa.Double))
