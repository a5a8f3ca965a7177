"""Opens the database that a URL names and brings its tables up to date."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from filelock import FileLock

from ..errors import ConfigError, StorageError
from ..phrase import Phrase
from ..settings import Settings
from ..text.characters import replace_unstorable
from .faults import explain, missing_driver
from .migrate import AGENT, Schema, migrate

SQLITE_WAIT = 30
SQLITE_PRAGMAS = (
    "PRAGMA foreign_keys=ON; PRAGMA synchronous=NORMAL; PRAGMA journal_size_limit=4000000; PRAGMA secure_delete=ON"
)
# Without these, a server that vanishes holds a turn for as long as the system's TCP timeouts.
POSTGRES_OPTIONS = {"connect_timeout": 5, "keepalives_idle": 30, "keepalives_interval": 5, "tcp_user_timeout": 30_000}
_BEING_READ = Phrase(
    "ほかのプログラムがデータベースを読んでいます。",
    "Another program is reading the database.",
    "其他程序正在读取数据库。",
)


def tools_url(settings: Settings) -> str:
    shared = settings.database_url.startswith("postgres")
    return settings.database_url if shared else f"sqlite:///{settings.home / 'tools.db'}"


def parse_url(url: str, setting: str = "MADOGUCHI_DATABASE_URL") -> sa.URL:
    """The error never quotes the URL, which may hold a password."""
    try:
        address = sa.make_url(url)
    except (sa.exc.ArgumentError, ValueError):
        address = sa.URL.create("unknown")
    backend = address.get_backend_name()
    if backend == "sqlite" and address.database not in (None, "", ":memory:") and not address.host:
        return sa.URL.create("sqlite", database=str(Path(str(address.database)).expanduser().absolute()))
    # A bare @ in a password leaves the rest of it in the host's name.
    if backend in ("postgres", "postgresql") and "@" not in f"{address.host}{address.database}":
        return address.set(drivername="postgresql+psycopg")
    raise ConfigError(
        f"{setting} cannot be read. Write it as postgresql://user:password@host:5432/database, with any special "
        "character of the password percent-encoded, or as sqlite:///path/to/file.db."
    )


def describe(address: sa.URL) -> str:
    """The database's name for an error message, without credentials."""
    if address.get_backend_name() == "sqlite":
        return str(address.database)
    return f"Postgres at {address.host or 'localhost'}:{address.port or 5432}/{address.database or ''}"


def open_database(url: str, schema: Schema = AGENT) -> sa.Engine:
    """Its storage faults are raised as StorageError."""
    engine = _connect(url)
    try:
        migrate(engine, schema, describe(engine.url))
    except BaseException:
        engine.dispose()
        raise
    return engine


def _connect(url: str) -> sa.Engine:
    address = parse_url(url)
    options: dict[str, Any] = {"json_serializer": _to_json, "hide_parameters": True}
    if address.get_backend_name() == "sqlite":
        prepare_file(Path(str(address.database)))
        engine = sa.create_engine(
            address, connect_args={"timeout": SQLITE_WAIT}, pool_size=10, max_overflow=-1, **options
        )
        sa.event.listen(engine, "connect", lambda connection, _: connection.executescript(SQLITE_PRAGMAS))
    else:
        defaults = {name: value for name, value in POSTGRES_OPTIONS.items() if name not in address.query}
        try:
            engine = sa.create_engine(address, connect_args=defaults, pool_pre_ping=True, max_overflow=15, **options)
        except ImportError:
            raise missing_driver("postgres") from None

    @sa.event.listens_for(engine, "handle_error")
    def name_the_cause(context: sa.engine.ExceptionContext) -> StorageError | None:
        return None if context.is_pre_ping else explain(context.original_exception, describe(address))

    # The dialect's events, because any listener on the engine slows every connection that it hands out.
    @sa.event.listens_for(engine, "do_execute")
    def execute_storable(cursor: Any, statement: str, parameters: Any, _context: Any) -> bool:
        cursor.execute(statement, replace_unstorable(parameters))
        return True

    @sa.event.listens_for(engine, "do_executemany")
    def execute_many_storable(cursor: Any, statement: str, parameters: Any, _context: Any) -> bool:
        cursor.executemany(statement, replace_unstorable(parameters))
        return True

    return engine


def prepare_file(path: Path) -> None:
    """Creates a SQLite file that can shrink and be read while it is written. Refuses a damaged one."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with FileLock(f"{path}.lock"), closing(sqlite3.connect(path, timeout=SQLITE_WAIT)) as connection:
            if not connection.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
                connection.executescript("PRAGMA auto_vacuum=INCREMENTAL; PRAGMA journal_mode=WAL")
    except (OSError, sqlite3.Error) as error:
        raise explain(error, str(path)) or error from None


def reclaim(engine: sa.Engine) -> None:
    """Gives freed space back to the file system. Postgres vacuums by itself."""
    if engine.dialect.name != "sqlite":
        return
    with closing(sqlite3.connect(str(engine.url.database), timeout=1)) as connection:
        try:
            connection.executescript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)")
        except sqlite3.Error as error:
            raise explain(error, describe(engine.url)) or error from None


def rewrite(engine: sa.Engine) -> None:
    if engine.dialect.name == "sqlite":
        rewrite_file(str(engine.url.database))


def rewrite_file(path: str) -> None:
    """Leaves nothing of a deleted row in a SQLite file's free space or in its log. Writers wait meanwhile."""
    with closing(sqlite3.connect(path, timeout=SQLITE_WAIT)) as connection:
        try:
            connection.execute("VACUUM")
            busy, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        except sqlite3.Error as error:
            raise explain(error, path) or error from None
    if busy:
        raise StorageError(_BEING_READ)


def _to_json(value: Any) -> str:
    return json.dumps(replace_unstorable(value), ensure_ascii=False)
