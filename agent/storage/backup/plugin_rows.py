"""Plug-ins' rows in a backup and a restore, whether or not the plug-in is installed."""

from collections import Counter

import sqlalchemy as sa

from ...plugins import ledger, tables
from ...plugins.ledger import Holding
from ...plugins.problems import attempt
from ..migrate import DROPPED_IN, left_behind, take_back, unowned
from . import rows


def save(source: sa.Connection, target: sa.Connection) -> Counter[str]:
    """Parks everything of `source`'s that is not ours in `target`, and counts the rows by table."""
    counts: Counter[str] = Counter()
    holdings = _holdings(source)
    if strangers := left_behind(source):
        owner = DROPPED_IN + ", ".join(sorted(strangers))
        holdings.append(Holding(owner, strangers, ledger.reflect(source, unowned(source))))
    if waiting := ledger.parked_heads(source):
        ledger.metadata.create_all(target)
        rows.copy([ledger.parked], source, target)
    for holding in holdings:
        if holding.owner not in waiting:
            counts.update(ledger.park(holding, source, target))
    return counts


def any_in(connection: sa.Connection) -> bool:
    held = [table for holding in _holdings(connection) for table in holding.tables]
    return bool(ledger.parked_heads(connection)) or rows.any_in(held, connection)


def clear(connection: sa.Connection) -> None:
    """Tables that nobody is known to own are left alone: on Postgres they may be another program's."""
    for holding in _holdings(connection):
        rows.clear(holding.tables, connection)
    if ledger.parked_heads(connection):
        connection.execute(ledger.parked.delete())


def load(source: sa.Connection, target: sa.Connection) -> tuple[Counter[str], list[str]]:
    """Gives the rows that reached their tables, counted, and the owners whose rows stay parked."""
    if target.dialect.name != "sqlite":
        target.exec_driver_sql("SET LOCAL lock_timeout = '30s'")  # dropping a table waits for its readers
    save(source, target)
    counts, waiting = take_back(target), ledger.parked_heads(target)
    for holding in _holdings(target):
        if waiting.get(holding.owner) == holding.heads:
            counts.update(ledger.unpark(target, holding.owner))
        else:
            _drop(target, holding)
    for package in tables.with_tables():
        with attempt(package.plugin, "migrations"), target.begin_nested():
            counts += tables.migrate(target, package)
    return counts, sorted(ledger.parked_heads(target))


def _holdings(connection: sa.Connection) -> list[Holding]:
    owned, holdings = ledger.owned(connection), []
    for owner in sorted(set(owned.values())):
        versions = tables.version_table(owner)
        names = {name for name in owned if owned[name] == owner} - {versions}
        holdings.append(Holding(owner, tables.heads(connection, versions), ledger.reflect(connection, names)))
    return holdings


def _drop(connection: sa.Connection, holding: Holding) -> None:
    if holding.tables:
        holding.tables[0].metadata.drop_all(connection, holding.tables)
    sa.Table(tables.version_table(holding.owner), sa.MetaData()).drop(connection, checkfirst=True)
    connection.execute(ledger.owners.delete().filter_by(owner=holding.owner))
