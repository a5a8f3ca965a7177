"""Brings a set of tables up to date. The app, the tool server and a restore all do it here."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory

from ..plugins import ledger
from ..plugins.tables import MIGRATIONS, heads, newest
from .faults import FOREIGN, MISSING_MIGRATION, NEWER, BadDatabase, NewerDatabase

DROPPED_IN = "the migration "
"""With their heads, names the owner of tables whose migration files once lay among ours."""


@dataclass(frozen=True)
class Schema:
    """A set of tables with its own migrations, and the Postgres lock under which they run."""

    migrations: Path
    version_table: str
    lock: int


AGENT = Schema(Path(__file__).with_name("migrations"), "alembic_version", 0x6D61646F)
TOOLS = Schema(MIGRATIONS, "tools_alembic_version", 0x746F6F6C)


@contextmanager
def alone(engine: sa.Engine, schema: Schema) -> Iterator[sa.Connection]:
    """A transaction in which no other process migrates."""
    with engine.begin() as connection:
        if engine.dialect.name == "sqlite":
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(schema.lock)))
        yield connection


def migrate(engine: sa.Engine, schema: Schema, place: str) -> None:
    scripts = ScriptDirectory.from_config(_config(schema))
    known = {script.revision for script in scripts.walk_revisions()}

    def applied(connection: sa.Connection) -> tuple[set[str], set[str]]:
        """Our heads, and those that were left behind."""
        found = heads(connection, schema.version_table)
        if found - known and (schema is not TOOLS or found - known != left_behind(connection)):
            raise NewerDatabase(NEWER.format(place=place))
        return found & known, found - known

    with engine.connect() as connection:
        # Up to date is the usual case. It takes no write lock, so a full disk can still be read.
        if applied(connection)[0] == newest(scripts) and not (schema is TOOLS and _returned(connection)):
            return
    with alone(engine, schema) as connection:
        ours, strangers = applied(connection)
        versions = sa.table(schema.version_table, sa.column("version_num"))
        for head in strangers:  # Alembic stops at a revision that it cannot find
            connection.execute(versions.delete().filter_by(version_num=head))
        try:
            _upgrade(connection, schema)
        except sa.exc.DBAPIError as error:
            if "already exists" not in str(error.orig) or (ours and not strangers):
                raise
            cause = MISSING_MIGRATION if strangers else FOREIGN
            raise BadDatabase(cause.format(place=place, revision=", ".join(sorted(strangers)))) from None
        for head in strangers:
            connection.execute(versions.insert().values(version_num=head))
        if schema is TOOLS:
            take_back(connection)


def left_behind(connection: sa.Connection) -> set[str]:
    """The heads of migration files that were dropped in among the tool server's, and removed again.

    Such a file began a branch of its own and left a table. Any other unknown head is a newer Madoguchi's.
    """
    found, known = heads(connection, TOOLS.version_table), _known()
    branches = set(map(_branch, known))
    strangers = {head for head in found - known if _branch(head) not in branches}
    return strangers if strangers and found & known and unowned(connection) else set()


def unowned(connection: sa.Connection) -> set[str]:
    """Tables that no migration at hand made. On Postgres, the checkpointer's are in the same database."""
    names = ledger.table_names(connection) - {*_our_tables(), *ledger.metadata.tables, *ledger.owned(connection)}
    return {name for name in names if not name.startswith("checkpoint")}


def take_back(connection: sa.Connection) -> Counter[str]:
    """Loads the parked rows of dropped-in migrations whose files are there again."""
    counts: Counter[str] = Counter()
    for owner in _returned(connection):
        # Any other table lay in the same Postgres database and is another program's.
        foreign = ledger.parked.c.table_name.not_in(_our_tables())
        connection.execute(ledger.parked.delete().where(foreign).filter_by(owner=owner))
        counts.update(ledger.unpark(connection, owner))
    return counts


def _returned(connection: sa.Connection) -> list[str]:
    waiting = ledger.parked_heads(connection)
    return [owner for owner, needed in waiting.items() if owner.startswith(DROPPED_IN) and needed <= _known()]


def _known() -> set[str]:
    return {script.revision for script in ScriptDirectory.from_config(_config(TOOLS)).walk_revisions()}


def _our_tables() -> frozenset[str]:
    with sa.create_engine("sqlite://", poolclass=sa.NullPool).begin() as connection:
        for schema in (AGENT, TOOLS):
            _upgrade(connection, schema)
        return frozenset(ledger.table_names(connection))


def _branch(revision: str) -> str:
    return revision.rpartition("_")[0] or revision


def _upgrade(connection: sa.Connection, schema: Schema) -> None:
    config = _config(schema)
    config.attributes.update(connection=connection, version_table=schema.version_table)
    command.upgrade(config, "heads")


def _config(schema: Schema) -> Config:
    config = Config()
    config.set_main_option("script_location", str(schema.migrations).replace("%", "%%"))
    return config
