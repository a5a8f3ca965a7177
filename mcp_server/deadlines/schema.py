"""Deadlines, the journal of changes to them, and calendar feeds."""

import time

import sqlalchemy as sa

from ..database import metadata

deadlines = sa.Table(
    "deadlines",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("user_id", sa.String(256), nullable=False),
    sa.Column("title", sa.Text, nullable=False),
    # The wall clock in `zone`, as the user said it. With no time, the whole day wherever they are.
    sa.Column("date", sa.String(10), nullable=False),
    sa.Column("time", sa.String(5)),
    sa.Column("zone", sa.String(64), nullable=False),
    sa.Column("course", sa.Text, nullable=False),
    sa.Column("company", sa.Text, nullable=False),
    # open, done, or dismissed: an imported one that the user removed, kept so that the next import leaves it out.
    sa.Column("status", sa.String(16), nullable=False),
    # Its identity in the calendar it came from, and what that calendar last said.
    sa.Column("source", sa.String(64)),
    sa.Column("imported", sa.JSON),
    # The last reminder given, with the due time it was about.
    sa.Column("reminded", sa.String(64)),
    # The rule of a series, whose `date` is its first; and, in the row of one occurrence, the id of that series.
    sa.Column("repeat", sa.JSON(none_as_null=True)),
    sa.Column("series", sa.String(32)),
    sa.Index("deadlines_by_user", "user_id", "status"),
)

changes = sa.Table(
    "deadline_changes",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("user_id", sa.String(256), nullable=False),
    sa.Column("position", sa.Integer, nullable=False),
    sa.Column("key", sa.Text),
    sa.Column("request", sa.Text, nullable=False),
    sa.Column("steps", sa.JSON, nullable=False),
    sa.Column("undoable", sa.Boolean, nullable=False),
    # When it was asked for, which may be long before a turn runs again.
    sa.Column("said_at", sa.Double),
    sa.Column("made_at", sa.Double, default=time.time),
    sa.Index("deadline_changes_by_key", "user_id", "key"),
    sa.Index("deadline_changes_in_order", "user_id", "position"),
)

feeds = sa.Table(
    "deadline_feeds",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("user_id", sa.String(256), nullable=False),
    sa.Column("address", sa.Text, nullable=False),
    sa.Column("checked_at", sa.Double, nullable=False),
    sa.Column("error", sa.String(32)),
    sa.Index("deadline_feeds_by_user", "user_id"),
)
