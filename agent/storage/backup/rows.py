"""Copies whole tables between SQLite and Postgres."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import sqlalchemy as sa

from ..database import Schema

_BATCH = 500


def tables_of(blank: sa.Engine, schema: Schema) -> list[sa.Table]:
    """What the migrations made in a new SQLite file, parents first. So no table can be left out of a backup."""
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
        # JSON travels as its text, which keeps SQL's NULL apart from JSON's null.
        text = {column.name for column in table.c if isinstance(column.type, sa.JSON)}
        read = sa.select(*(sa.cast(c, sa.Text).label(c.name) if c.name in text else c for c in table.c))
        write = sa.table(table.name, *(sa.column(c.name, _strict(c)) for c in table.c)).insert()
        for batch in source.execute(read.execution_options(yield_per=_BATCH)).mappings().partitions():
            target.execute(write, [dict(row) for row in batch])
            copied[table.name] += len(batch)
        if target.dialect.name != "sqlite" and (serial := table.autoincrement_column) is not None:
            sequence = sa.func.pg_get_serial_sequence(table.name, serial.name)
            # Never backwards: a running app's search index counts on numbers not being used again.
            highest = sa.func.greatest(sa.select(sa.func.max(serial)).scalar_subquery(), sa.func.nextval(sequence))
            target.execute(sa.select(sa.func.setval(sequence, highest)))
    return copied


def _strict(column: sa.Column[object]) -> sa.Boolean | None:
    """Other values go untyped, so that Postgres reads each as its column's type and cuts none short."""
    return sa.Boolean() if isinstance(column.type, sa.Boolean) else None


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
