"""Reminders that are sent to a phone. Times are seconds since the epoch."""

import sqlalchemy as sa

from .schema import metadata

channels = sa.Table(
    "reminder_channels",
    metadata,
    sa.Column("user_id", sa.String(256), primary_key=True),
    sa.Column("address", sa.Text, nullable=False),
    sa.Column("tried_at", sa.Double),
    sa.Column("problem", sa.String(16)),
)

# One stage of one deadline. `claim` names the process that is sending it, until `next_at`.
deliveries = sa.Table(
    "reminder_deliveries",
    metadata,
    sa.Column("user_id", sa.String(256), primary_key=True),
    sa.Column("deadline_id", sa.String(128), primary_key=True),
    sa.Column("due", sa.String(32), primary_key=True),
    sa.Column("stage", sa.String(16), primary_key=True),
    sa.Column("sent", sa.Boolean, nullable=False),
    sa.Column("tries", sa.Integer, nullable=False),
    sa.Column("next_at", sa.Double, nullable=False),
    sa.Column("claim", sa.String(32)),
)

# What an admin allows. Its one row has an empty `user_id`, which stands for everyone.
policies = sa.Table(
    "reminder_policies",
    metadata,
    sa.Column("user_id", sa.String(256), primary_key=True),
    sa.Column("services", sa.JSON, nullable=False),
    sa.Column("private", sa.Boolean, nullable=False),
)
