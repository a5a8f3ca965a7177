"""Room in a summary's thread id for its user's tag."""

import sqlalchemy as sa
from alembic import op

revision = "memory_ids_1"
down_revision = None
depends_on = "memory_2"


def upgrade() -> None:
    if op.get_bind().dialect.name == "postgresql":  # SQLite enforces no length
        op.alter_column("memory_summaries", "thread_id", type_=sa.String(160))
