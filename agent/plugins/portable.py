"""Rows of any table, in values that SQLite and Postgres both take."""

import datetime as dt
import uuid
from collections.abc import Iterator, Sequence
from typing import Any

import sqlalchemy as sa

_BATCH = 500
_SIMPLE = (sa.String, sa.Integer, sa.Float, sa.Boolean, sa.LargeBinary, sa.Date, sa.DateTime, sa.Time, sa.Uuid)


def owner_of(table: sa.Table, passed: tuple[sa.Table, ...] = ()) -> sa.ColumnElement[Any] | None:
    """A row's user: its `user_id`, or that of the row that it hangs from. None if the table has neither."""
    if "user_id" in table.c:
        return table.c.user_id
    # A key that may be null says less of whose row it is.
    for key in sorted(table.foreign_key_constraints, key=lambda k: (any(c.nullable for c in k.columns), k.column_keys)):
        parent = key.referred_table
        if parent not in (table, *passed) and (owner := owner_of(parent, (table, *passed))) is not None:
            linked = (link.column == link.parent for link in key.elements)
            return sa.select(owner).select_from(parent).where(*linked).correlate(table).scalar_subquery()
    return None


def batches(source: sa.Connection, table: sa.Table, *more: sa.Label[Any]) -> Iterator[list[dict[str, Any]]]:
    read = sa.select(*(_readable(column, source).label(column.name) for column in table.c), *more)
    for batch in source.execute(read.execution_options(yield_per=_BATCH)).mappings().partitions():
        yield [{name: _portable(value) for name, value in row.items()} for row in batch]


def insert(connection: sa.Connection, table: sa.Table, rows: Sequence[dict[str, Any]]) -> None:
    """Values but booleans go untyped, so that Postgres reads each as its column's type and cuts none short."""
    columns = (sa.column(c.name, sa.Boolean() if isinstance(c.type, sa.Boolean) else None) for c in table.c)
    connection.execute(sa.table(table.name, *columns).insert(), rows)


def advance_serial(connection: sa.Connection, table: sa.Table) -> None:
    """After rows came in with their own numbers."""
    if connection.dialect.name != "sqlite" and (serial := table.autoincrement_column) is not None:
        quoted = connection.dialect.identifier_preparer.format_table(table)
        sequence = sa.func.pg_get_serial_sequence(quoted, serial.name)
        # Never backwards: a running app's search index counts on numbers not being used again.
        highest = sa.func.greatest(sa.select(sa.func.max(serial)).scalar_subquery(), sa.func.nextval(sequence))
        connection.execute(sa.select(sa.func.setval(sequence, highest)))


def _readable(column: sa.Column[Any], source: sa.Connection) -> sa.ColumnElement[Any]:
    """JSON travels as its text, which keeps SQL's NULL apart from JSON's null. So do Postgres's richer types."""
    if isinstance(column.type, sa.JSON) or not (source.dialect.name == "sqlite" or isinstance(column.type, _SIMPLE)):
        return sa.cast(column, sa.Text)
    return sa.type_coerce(column, sa.types.NullType())


def _portable(value: Any) -> Any:
    """The forms that SQLAlchemy keeps in SQLite, which Postgres reads too."""
    match value:
        case dt.datetime():
            return value.isoformat(" ", "microseconds")
        case dt.time():
            return value.isoformat("microseconds")
        case dt.date():
            return value.isoformat()
        case uuid.UUID():
            return value.hex
    return value
