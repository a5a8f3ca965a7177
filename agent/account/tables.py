"""Finds a user's rows by each table's own shape, so that no table of ours or of a plug-in has to be listed."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

import sqlalchemy as sa

from ..phrase import Phrase
from ..plugins import ledger
from ..plugins.portable import owner_of
from ..services import Services
from ..storage.database import open_database, tools_url
from ..storage.migrate import TOOLS, left_behind, unowned
from ..tools.own import OWN

EXEMPT = {
    "*alembic_version": "revisions of the tables",
    "plugin_*_version": "revisions of a plug-in's tables",
    "plugin_tables": "which plug-in made each table",
    "plugin_parked_rows": "many users' rows in one value, from which theirs are picked",
    "checkpoint*": "erased by thread, through the checkpointer",
}
"""The tables with no owner, and why that is right."""
_ELSEWHERE = Phrase(
    "ツールサーバーは別の場所で動いています。データフォルダーが別なら、そこにある締切・メモ・下書きなどは含まれません。",
    "The tool server runs elsewhere. If it has a data folder of its own, the deadlines, notes and drafts there are "
    "not included.",
    "工具服务器在别处运行。如果它使用单独的数据文件夹，其中的截止事项、笔记和草稿等不包括在内。",
)
_NO_OWNER = Phrase(
    "次の表は、どの行が誰のものか分からないため含まれません：{tables}",
    "These tables do not say whose rows they hold, so they are not included: {tables}",
    "以下数据表无法判断各行属于谁，因此不包括在内：{tables}",
)


@dataclass(frozen=True)
class Database:
    engine: sa.Engine
    owned: list[sa.Table]
    """Parents first."""
    unowned: list[str]
    """Neither owned nor exempt."""
    full_text: list[str]
    """SQLite's indexes, which keep the words of a deleted row until they are merged."""


def theirs(table: sa.Table, user_id: str) -> sa.ColumnElement[bool]:
    owner = owner_of(table)
    assert owner is not None
    return sa.cast(owner, sa.Text) == user_id if not isinstance(owner.type, sa.String) else owner == user_id


@contextmanager
def opened(services: Services) -> Iterator[list[Database]]:
    """The tools' database is opened here as a backup opens it, so its server need not be up."""
    with ExitStack() as stack:
        engines, url = [services.db], tools_url(services.settings)
        if services.db.dialect.name == "sqlite" and Path(url.removeprefix("sqlite:///")).exists():
            engines.append(open_database(url, TOOLS))
            stack.callback(engines[-1].dispose)
        yield [survey(engine) for engine in engines]


def out_of_reach(services: Services, tables: list[str]) -> list[Phrase]:
    remote = services.toolbox.health().get(OWN, {}).get("transport") not in (None, "stdio")
    notes = [_ELSEWHERE] if remote and services.db.dialect.name == "sqlite" else []
    return notes + ([_NO_OWNER.format(tables=", ".join(sorted(tables)))] if tables else [])


def survey(engine: sa.Engine) -> Database:
    with engine.connect() as connection:
        names = ledger.table_names(connection)
        indexes: list[str] = []
        strangers: set[str] = set()
        if engine.dialect.name == "sqlite":
            virtual = "SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL TABLE%USING fts%'"
            indexes = list(connection.exec_driver_sql(virtual).scalars())
            names -= set(connection.exec_driver_sql("SELECT name FROM pragma_table_list WHERE type='shadow'").scalars())
        elif not left_behind(connection):
            strangers = unowned(connection)  # another program's, in the same Postgres database
        tables = ledger.reflect(connection, names - strangers)
    owned = [table for table in tables if owner_of(table) is not None]
    rest = names - {table.name for table in owned} - set(indexes)
    return Database(engine, owned, [n for n in rest if not any(fnmatchcase(n, each) for each in EXEMPT)], indexes)
