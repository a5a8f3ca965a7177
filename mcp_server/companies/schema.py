"""The tables of employers' figures."""

import sqlalchemy as sa

from ..database import metadata

SHARED = ""
"""The `user_id` of public data that everyone sees. No user can have it: an unnamed caller is `local`."""
REMOVED = "removed"
"""The `source` of an own figure that was removed, and waits for an Undo. `document` has its source and slot."""

# What one source says about one employer. `slot` is the period for a filing and the metric for a user's own figure.
# A remark in the chat adds its mark to the metric, so that earlier remarks stay behind it.
records = sa.Table(
    "company_records",
    metadata,
    sa.Column("employer_id", sa.String(256), primary_key=True),
    sa.Column("user_id", sa.String(256), primary_key=True),
    sa.Column("source", sa.String(32), primary_key=True),
    sa.Column("slot", sa.String(64), primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("name_key", sa.String(256), nullable=False),
    sa.Column("edinet_code", sa.String(8), nullable=False),
    sa.Column("industry", sa.String(128), nullable=False),
    sa.Column("place", sa.Text, nullable=False),
    sa.Column("holding", sa.Boolean),
    sa.Column("as_of", sa.String(10), nullable=False),
    sa.Column("updated", sa.String(32), nullable=False),
    sa.Column("document", sa.Text, nullable=False),
    sa.Column("figures", sa.JSON, nullable=False),
    # Copies from `figures`, so that a search can narrow in SQL.
    sa.Column("salary", sa.Double),
    sa.Column("overtime", sa.Double),
    sa.Index("company_records_by_name", "name_key"),
    sa.Index("company_records_by_industry", "industry"),
    sa.Index("company_records_by_source", "user_id", "source"),
)

loads = sa.Table(
    "company_loads",
    metadata,
    sa.Column("user_id", sa.String(256), primary_key=True),
    sa.Column("source", sa.String(32), primary_key=True),
    sa.Column("origin", sa.Text, nullable=False),
    sa.Column("employers", sa.Integer, nullable=False),
    sa.Column("newest", sa.String(10), nullable=False),
    sa.Column("changed_at", sa.Double, nullable=False),
)

options = sa.Table(
    "company_options",
    metadata,
    sa.Column("user_id", sa.String(256), primary_key=True),
    sa.Column("jfinance", sa.Boolean, nullable=False),
)
