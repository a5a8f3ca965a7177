"""Employers' figures, what was loaded when, and each user's choice of services."""

import sqlalchemy as sa
from alembic import op

revision = "companies_1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "company_records",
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
        sa.Column("salary", sa.Double),
        sa.Column("overtime", sa.Double),
        sa.Index("company_records_by_name", "name_key"),
        sa.Index("company_records_by_industry", "industry"),
        sa.Index("company_records_by_source", "user_id", "source"),
    )
    op.create_table(
        "company_loads",
        sa.Column("user_id", sa.String(256), primary_key=True),
        sa.Column("source", sa.String(32), primary_key=True),
        sa.Column("origin", sa.Text, nullable=False),
        sa.Column("employers", sa.Integer, nullable=False),
        sa.Column("newest", sa.String(10), nullable=False),
        sa.Column("changed_at", sa.Double, nullable=False),
    )
    op.create_table(
        "company_options",
        sa.Column("user_id", sa.String(256), primary_key=True),
        sa.Column("jfinance", sa.Boolean, nullable=False),
    )
