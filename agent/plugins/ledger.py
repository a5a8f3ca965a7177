"""Which tables of the tools' database are whose, and the parked rows of plug-ins.

Only a plug-in's own migrations can make its tables rightly on either database. So a backup holds its rows as JSON,
with the revisions that they were written under, and they stay parked until those tables stand.
"""

import base64
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from .portable import advance_serial, batches, insert, owner_of

_USER = "__user_id"
"""Noted on a parked row that hangs from another, since its table's keys are not parked."""

# Made when first needed, so that an installation without plug-ins has neither.
metadata = sa.MetaData()
owners = sa.Table(
    "plugin_tables",
    metadata,
    sa.Column("name", sa.String(128), primary_key=True),
    sa.Column("owner", sa.String(256), nullable=False),
)
parked = sa.Table(
    "plugin_parked_rows",
    metadata,
    sa.Column("owner", sa.String(256), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("heads", sa.JSON, nullable=False),
    sa.Column("table_name", sa.String(128), nullable=False),
    sa.Column("rows", sa.JSON, nullable=False),
)


@dataclass(frozen=True)
class Holding:
    """One owner's tables, as they stand."""

    owner: str
    heads: set[str]
    tables: list[sa.Table]
    """Parents first."""


def table_names(connection: sa.Connection) -> set[str]:
    return set(sa.inspect(connection).get_table_names())


def owned(connection: sa.Connection) -> dict[str, str]:
    """Table → owner."""
    if not sa.inspect(connection).has_table(owners.name):
        return {}
    return {row.name: row.owner for row in connection.execute(sa.select(owners))}


def reflect(connection: sa.Connection, names: set[str]) -> list[sa.Table]:
    found = sa.MetaData()
    found.reflect(connection, only=lambda name, _: name in names)
    return [table for table in found.sorted_tables if table.name in names]


def parked_heads(connection: sa.Connection) -> dict[str, set[str]]:
    """Owner → the revisions that its parked rows need."""
    if not sa.inspect(connection).has_table(parked.name):
        return {}
    first = sa.select(parked.c.owner, parked.c.heads).where(parked.c.position == 0)
    return {row.owner: set(row.heads) for row in connection.execute(first)}


def park(holding: Holding, source: sa.Connection, target: sa.Connection) -> dict[str, int]:
    """Copies the rows, and counts them by table."""
    metadata.create_all(target)
    counts, position = {}, 0
    for table in holding.tables:
        counts[table.name] = 0
        owner = None if "user_id" in table.c else owner_of(table)
        # The empty batch records the table itself, which may have no rows.
        for batch in itertools.chain([[]], batches(source, table, *([] if owner is None else [owner.label(_USER)]))):
            rows = [{name: _packed(value) for name, value in row.items()} for row in batch]
            entry = {"owner": holding.owner, "heads": sorted(holding.heads), "table_name": table.name}
            target.execute(parked.insert().values(position=position, rows=rows, **entry))
            counts[table.name] += len(rows)
            position += 1
    return counts


def unpark(connection: sa.Connection, owner: str) -> dict[str, int]:
    """Puts the rows in place of what their tables hold, and counts them by table."""
    theirs = parked.c.owner == owner
    index = sa.select(parked.c.position, parked.c.table_name).where(theirs).order_by(parked.c.position)
    parts = connection.execute(index).all()
    tables = {table.name: table for table in reflect(connection, {part.table_name for part in parts})}
    for table in reversed(tables.values()):
        connection.execute(table.delete())  # a migration may have put rows in
    counts = dict.fromkeys(tables, 0)
    for position, name in parts:
        if rows := connection.scalar(sa.select(parked.c.rows).where(theirs, parked.c.position == position)):
            own = [{key: _unpacked(value) for key, value in row.items() if key != _USER} for row in rows]
            insert(connection, tables[name], own)
            counts[name] += len(rows)
    for table in tables.values():
        advance_serial(connection, table)
    connection.execute(parked.delete().where(theirs))
    return counts


def parked_rows(connection: sa.Connection, user_id: str) -> dict[str, list[dict[str, Any]]]:
    """One user's, by table."""
    found: dict[str, list[dict[str, Any]]] = {}
    for part in _parts(connection):
        found.setdefault(part.table_name, []).extend(row for row in part.rows if _user(row) == user_id)
    return found


def erase_parked(connection: sa.Connection, user_id: str) -> dict[str, int]:
    """Counts the rows by table."""
    counts = {name: len(rows) for name, rows in parked_rows(connection, user_id).items()}
    for part in _parts(connection):
        if (left := [row for row in part.rows if _user(row) != user_id]) != part.rows:
            connection.execute(parked.update().filter_by(owner=part.owner, position=part.position).values(rows=left))
    return counts


def parked_without_owner(connection: sa.Connection) -> set[str]:
    return {part.table_name for part in _parts(connection) if any({"user_id", _USER}.isdisjoint(r) for r in part.rows)}


def _parts(connection: sa.Connection) -> Sequence[sa.Row[Any]]:
    return connection.execute(sa.select(parked)).all() if sa.inspect(connection).has_table(parked.name) else []


def _user(row: dict[str, Any]) -> Any:
    return row.get("user_id", row.get(_USER))


def _packed(value: Any) -> Any:
    """What JSON has no form for."""
    if isinstance(value, bytes):
        return {"base64": base64.b64encode(value).decode()}
    return {"float": str(value)} if isinstance(value, float) and not math.isfinite(value) else value


def _unpacked(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return base64.b64decode(value["base64"]) if "base64" in value else float(value["float"])
