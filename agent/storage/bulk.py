"""Many new rows in one short transaction."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sa

from ..capped import paced

BATCH = 200


@contextmanager
def staged(
    connection: sa.Connection, table: sa.Table, rows: Sequence[Mapping[str, Any]], **shared: object
) -> Iterator[Callable[[], object]]:
    """Gives what adds the rows, in order and each with the `shared` values. Enter it outside a transaction.

    SQLite has one writer at a time, and Python takes seconds over 50,000 rows. So they wait in a temporary table,
    which locks nothing, and the database copies them.
    """
    if connection.dialect.name != "sqlite" or len(rows) <= BATCH:
        yield lambda: connection.execute(table.insert(), [{**row, **shared} for row in rows])
        return
    given = [column for column in table.c if column is not table.autoincrement_column]
    columns = (sa.Column(each.name, each.type, default=getattr(each.default, "arg", None)) for each in given)
    place = sa.Column("place", sa.Integer, primary_key=True)
    stage = sa.Table(f"staged_{table.name}", sa.MetaData(), place, *columns, prefixes=["TEMPORARY"])
    try:
        with connection.begin():
            stage.create(connection)
            for start in paced(range(0, len(rows), BATCH)):
                connection.execute(stage.insert(), [{**row, **shared} for row in rows[start : start + BATCH]])
        names = [column.name for column in given]
        copy = table.insert().from_select(names, sa.select(*stage.c[tuple(names)]).order_by(place))
        yield lambda: connection.execute(copy)
    finally:
        with connection.begin():
            stage.drop(connection, checkfirst=True)
