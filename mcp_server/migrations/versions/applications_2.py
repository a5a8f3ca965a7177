"""An application's former names."""

import sqlalchemy as sa
from alembic import op

revision = "applications_2"
down_revision = "applications_1"


def upgrade() -> None:
    op.add_column("applications", sa.Column("former", sa.JSON, nullable=False, server_default="[]"))
