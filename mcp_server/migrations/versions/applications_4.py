"""When each change to applications was written."""

import sqlalchemy as sa
from alembic import op

revision = "applications_4"
down_revision = "applications_3"


def upgrade() -> None:
    op.add_column("application_changes", sa.Column("made_at", sa.Double))
