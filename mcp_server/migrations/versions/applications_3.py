"""When each change to applications was asked for."""

import sqlalchemy as sa
from alembic import op

revision = "applications_3"
down_revision = "applications_2"


def upgrade() -> None:
    op.add_column("application_changes", sa.Column("said_at", sa.Double))
