"""The server's own database: `tools.db` in the data folder, or the Postgres that the app uses."""

import json
import sqlite3
import zlib
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from fastmcp.exceptions import ToolError
from filelock import FileLock

from agent.errors import StorageError
from agent.plugins import tables
from agent.plugins.problems import attempt, forget
from agent.storage.database import SQLITE_PRAGMAS
from agent.storage.faults import missing_driver
from agent.storage.migrate import TOOLS, alone, migrate
from agent.text.characters import replace_unstorable

from . import config as settings

_POSTGRES_OPTIONS = {"connect_timeout": 5, "keepalives_idle": 30, "keepalives_interval": 5, "tcp_user_timeout": 30_000}

_FULL = "The storage is full. Free some space and try again."
_DAMAGED = "tools.db in the data folder is damaged. Move it aside; `madoguchi restore` brings back a backup."
_UNWRITABLE = "tools.db in the data folder cannot be written. Check the free space and the permissions."
_SQLITE_FAULTS = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_BUSY: "tools.db in the data folder is held by another program. Try again in a moment.",
    **dict.fromkeys((sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB), _DAMAGED),
    **dict.fromkeys((sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY), _UNWRITABLE),
}

metadata = sa.MetaData()


def database() -> sa.Engine:
    """Opened and migrated on first use. Its storage faults are raised as ToolError."""
    return _open(settings.database_url())


def lock(connection: sa.Connection, name: str) -> None:
    """Begins a transaction, during which no other process writes under this name."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(sa.cast(zlib.crc32(name.encode()), sa.BigInteger))))


@cache
def _open(url: str) -> sa.Engine:
    options = {
        "json_serializer": lambda data: json.dumps(replace_unstorable(data), ensure_ascii=False),
        "hide_parameters": True,
    }
    engine = _sqlite(url, options) if url.startswith("sqlite") else _postgres(url, options)

    @sa.event.listens_for(engine, "handle_error")
    def name_the_cause(context: sa.engine.ExceptionContext) -> ToolError | None:
        return None if context.is_pre_ping else _explain(context.original_exception)

    @sa.event.listens_for(engine, "before_cursor_execute", retval=True)
    def keep_storable(_connection: Any, _cursor: Any, statement: str, parameters: Any, *_: Any) -> tuple[str, Any]:
        return statement, replace_unstorable(parameters)

    _migrate(engine)
    return engine


def _sqlite(url: str, options: dict[str, Any]) -> sa.Engine:
    path = Path(url.removeprefix("sqlite:///"))
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with FileLock(f"{path}.lock"), closing(sqlite3.connect(path, timeout=30)) as connection:
            if not connection.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
                connection.executescript("PRAGMA auto_vacuum=FULL; PRAGMA journal_mode=WAL")
    except (OSError, sqlite3.Error) as error:
        raise _explain(error) or ToolError(_UNWRITABLE) from None
    address = sa.URL.create("sqlite", database=str(path))
    engine = sa.create_engine(address, connect_args={"timeout": 30}, pool_size=10, max_overflow=-1, **options)
    sa.event.listen(engine, "connect", lambda connection, _: connection.executescript(SQLITE_PRAGMAS))
    return engine


def _postgres(url: str, options: dict[str, Any]) -> sa.Engine:
    try:
        address = sa.make_url(url).set(drivername="postgresql+psycopg")
        defaults = {name: value for name, value in _POSTGRES_OPTIONS.items() if name not in address.query}
        return sa.create_engine(address, connect_args=defaults, pool_pre_ping=True, **options)
    except (sa.exc.ArgumentError, ValueError):
        raise ToolError(
            "MADOGUCHI_DATABASE_URL cannot be read. Write it as postgresql://user:password@host:5432/database."
        ) from None
    except ImportError:
        raise ToolError(str(missing_driver("postgres"))) from None


def _explain(error: BaseException) -> ToolError | None:
    """The driver's text is never repeated: it can quote the connection string."""
    if isinstance(error, sqlite3.Error):
        cause = _SQLITE_FAULTS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        return ToolError(cause) if cause else None
    kinds = {kind.__name__ for kind in type(error).__mro__}
    if "DiskFull" in kinds:
        return ToolError(_FULL)
    if kinds & {"OperationalError", "InsufficientPrivilege"}:
        return ToolError(
            "Postgres cannot be reached or refused access. "
            "Check that it runs and that MADOGUCHI_DATABASE_URL is right, then try again."
        )
    return None


def _migrate(engine: sa.Engine) -> None:
    try:
        migrate(engine, TOOLS, "The database")
    except StorageError as error:
        raise ToolError(str(error)) from None
    forget("migrations")
    for package in tables.with_tables():
        with attempt(package.plugin, "migrations"):
            with engine.connect() as connection:
                current = tables.is_current(connection, package)
            if not current:
                with alone(engine, TOOLS) as connection:
                    tables.migrate(connection, package)
