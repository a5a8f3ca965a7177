"""Copies whole tables between SQLite and Postgres."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import sqlalchemy as sa

from ...plugins.portable import advance_serial, batches, insert
from ..migrate import Schema


def tables_of(blank: sa.Engine, schema: Schema) -> list[sa.Table]:
    """What the migrations made in a new SQLite file, parents first. So none of ours can be left out of a backup."""
    found = sa.MetaData()
    found.reflect(blank)
    return [table for table in found.sorted_tables if table.name != schema.version_table]


@contextmanager
def snapshot(engine: sa.Engine) -> Iterator[sa.Connection]:
    """Sees the database as it was at one moment, and blocks no writer."""
    with engine.connect() as connection:
        if engine.dialect.name == "sqlite":
            connection.exec_driver_sql("BEGIN")
        else:
            connection.execution_options(isolation_level="REPEATABLE READ")
        yield connection


@contextmanager
def exclusively(engines: dict[str, sa.Engine], tables: dict[str, list[sa.Table]]) -> Iterator[dict[str, sa.Connection]]:
    """One transaction a database. Until it ends, others can read but not write."""
    with ExitStack() as stack:
        by_url: dict[sa.URL, sa.Connection] = {}
        for part, engine in engines.items():
            if engine.url not in by_url:
                by_url[engine.url] = stack.enter_context(engine.begin())
            if engine.dialect.name == "sqlite":
                by_url[engine.url].exec_driver_sql("BEGIN IMMEDIATE")
            else:
                _lock(by_url[engine.url], tables[part])
        yield {part: by_url[engine.url] for part, engine in engines.items()}


def check(engine: sa.Engine, tables: list[sa.Table]) -> None:
    with engine.connect() as connection:
        for table in tables:
            connection.execute(sa.select(table).limit(0))
        sound = connection.exec_driver_sql("PRAGMA quick_check").scalar() == "ok"
        if not sound or connection.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise ValueError("damaged")


def any_in(tables: list[sa.Table], connection: sa.Connection) -> bool:
    return any(connection.scalar(sa.select(1).select_from(table).limit(1)) for table in tables)


def clear(tables: list[sa.Table], connection: sa.Connection) -> None:
    for table in reversed(tables):
        connection.execute(table.delete())


def copy(tables: list[sa.Table], source: sa.Connection, target: sa.Connection) -> Counter[str]:
    copied: Counter[str] = Counter()
    for table in tables:
        for batch in batches(source, table):
            insert(target, table, batch)
            copied[table.name] += len(batch)
        advance_serial(target, table)
    return copied


def _lock(connection: sa.Connection, tables: list[sa.Table]) -> None:
    """All or none, again and again: waiting while holding some could deadlock with a turn's transaction."""
    names = ", ".join(connection.dialect.identifier_preparer.format_table(table) for table in tables)
    connection.exec_driver_sql(f"""
        DO $$ BEGIN
            SET LOCAL lock_timeout = '200ms';
            FOR attempt IN 1..150 LOOP
                BEGIN
                    LOCK TABLE {names} IN EXCLUSIVE MODE;
                    RETURN;
                EXCEPTION WHEN lock_not_available THEN
                    IF attempt = 150 THEN RAISE; END IF;
                END;
            END LOOP;
        END $$""")
