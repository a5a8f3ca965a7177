"""Alembic's entry point. Each group of tables is its own branch of revisions."""

from alembic import context

context.configure(**context.config.attributes)
context.run_migrations()
