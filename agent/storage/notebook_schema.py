"""The notebook: corrections and saved words. They outlive the conversation they came from."""

import sqlalchemy as sa

from .schema import THREAD_ID, metadata

notes = sa.Table(
    "notes",
    metadata,
    sa.Column("user_id", sa.String(256), primary_key=True),
    # A digest of what the note is about, so that keeping it again changes nothing.
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("kind", sa.String(16), nullable=False),
    # A word, its reading and its meaning; or a sentence, the better one and the reason.
    sa.Column("front", sa.Text, nullable=False),
    sa.Column("back", sa.Text, nullable=False),
    sa.Column("detail", sa.Text, nullable=False),
    sa.Column("source_thread", THREAD_ID),
    sa.Column("created_at", sa.Double, nullable=False),
)
