"""The server's own database: `tools.db` in the data folder, or the Postgres that the app uses."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from fastmcp.exceptions import ToolError
from filelock import FileLock

from . import config as settings

_MIGRATION_LOCK = 0x746F6F6C
_VERSIONS = {"version_table": "tools_alembic_version"}

metadata = sa.MetaData()


def database() -> sa.Engine:
    """Opened and migrated on first use."""
    return _open(settings.database_url())


@cache
def _open(url: str) -> sa.Engine:
    address = sa.make_url(url)
    options: dict[str, Any] = {"json_serializer": partial(json.dumps, ensure_ascii=False), "hide_parameters": True}
    if address.get_backend_name() == "sqlite":
        Path(str(address.database)).parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        engine = sa.create_engine(address, connect_args={"timeout": 30}, pool_size=10, max_overflow=-1, **options)
        sa.event.listen(engine, "connect", _configure_sqlite)
    else:
        engine = sa.create_engine(address.set(drivername="postgresql+psycopg"), pool_pre_ping=True, **options)
    _migrate(engine)
    return engine


def _configure_sqlite(connection: Any, _record: object) -> None:
    if connection.execute("PRAGMA page_count").fetchone()[0] == 0:
        connection.execute("PRAGMA auto_vacuum=INCREMENTAL")
        connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA foreign_keys=ON")
    connection.execute("PRAGMA synchronous=NORMAL")


@contextmanager
def _alone(engine: sa.Engine) -> Iterator[sa.Connection]:
    """One transaction, while no other process migrates."""
    if engine.dialect.name == "sqlite":
        with FileLock(f"{engine.url.database}.lock"), engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
    else:
        with engine.begin() as connection:
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            yield connection


def _migrate(engine: sa.Engine) -> None:
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    with _alone(engine) as connection:
        if not known.issuperset(MigrationContext.configure(connection, opts=_VERSIONS).get_current_heads()):
            raise ToolError("The database was written by a newer Madoguchi and was left as it is. Upgrade Madoguchi.")
        config.attributes.update(connection=connection, **_VERSIONS)
        command.upgrade(config, "heads")
