"""When each change to deadlines was written."""

import sqlalchemy as sa
from alembic import op

revision = "deadlines_4"
down_revision = "deadlines_3"


def upgrade() -> None:
    op.add_column("deadline_changes", sa.Column("made_at", sa.Double))
