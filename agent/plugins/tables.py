"""Runs plug-ins' migrations in the tools' database. Each has its own version table, so ours never names it."""

import re
from collections import Counter
from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from ..errors import ConfigError
from ..settings import ROOT
from . import ledger
from .installed import Package, packages

MIGRATIONS = ROOT / "mcp_server" / "migrations"


def with_tables() -> list[Package]:
    return [package for package in packages() if (package.folder / "migrations").is_dir()]


def version_table(owner: str) -> str:
    return f"plugin_{re.sub(r'[^a-z0-9]', '_', owner.lower())[-44:]}_version"  # Postgres cuts names at 63


def heads(connection: sa.Connection, table: str) -> set[str]:
    return set(MigrationContext.configure(connection, opts={"version_table": table}).get_current_heads())


def newest(scripts: ScriptDirectory) -> set[str]:
    """The heads of a database that is up to date. `get_heads` would add revisions that others depend on."""
    return {script.revision for script in scripts.get_revisions("heads") if script}


def is_current(connection: sa.Connection, package: Package) -> bool:
    wanted = newest(ScriptDirectory.from_config(_config(package.folder)))
    standing = heads(connection, version_table(package.name))
    return standing == wanted and package.name not in ledger.parked_heads(connection)


def migrate(connection: sa.Connection, package: Package) -> Counter[str]:
    """To its newest revision, by way of the one that its parked rows need. Counts the rows that it put back."""
    config, versions = _config(package.folder), version_table(package.name)
    config.attributes.update(connection=connection, version_table=versions)
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    waiting = ledger.parked_heads(connection).get(package.name, set())
    if unknown := (heads(connection, versions) | waiting) - known:
        raise ConfigError(f"Its data is of revision {min(unknown)}, which it does not know. Install its newer version.")
    ledger.metadata.create_all(connection)
    others = ledger.table_names(connection) - {n for n, by in ledger.owned(connection).items() if by == package.name}
    for head in sorted(waiting):
        command.upgrade(config, head)
    counts = Counter(ledger.unpark(connection, package.name) if waiting else {})
    command.upgrade(config, "heads")
    connection.execute(ledger.owners.delete().filter_by(owner=package.name))
    for name in ledger.table_names(connection) - others:
        connection.execute(ledger.owners.insert().values(name=name, owner=package.name))
    return counts


def _config(package: Path) -> Config:
    """Our `env.py` runs them. They lie in `migrations/`, or like ours in `migrations/versions/`."""
    folder = package / "migrations"
    revisions = folder / "versions" if (folder / "versions").is_dir() else folder
    config = Config()
    config.set_main_option("path_separator", "newline")
    for option, path in (("script_location", MIGRATIONS), ("version_locations", revisions)):
        config.set_main_option(option, str(path).replace("%", "%%"))
    return config
