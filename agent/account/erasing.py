"""Erases a user from every table, checkpoint and cache, and from the bytes of the SQLite files."""

from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import sqlalchemy as sa

from ..errors import NotFound, StorageError, ToolError
from ..japanese import readings
from ..phrase import Phrase
from ..plugins import ledger
from ..runtime.engine import Engine
from ..storage.database import rewrite
from ..storage.schema import threads
from . import tables
from .tables import Database

_NOT_REWRITTEN = Phrase(
    "データは消去しましたが、ファイルの空き領域に痕跡が残っているおそれがあります。もう一度消去してください。",
    "The data is erased, but traces may remain in the files' free space. Erase again to clear them.",
    "数据已清除，但文件的空闲区域可能仍有痕迹。请再清除一次。",
)


@dataclass(frozen=True)
class Erased:
    rows: dict[str, int]
    """By table."""
    out_of_reach: list[Phrase]


def erase(engine: Engine, user_id: str, call_tool: Callable[..., Any]) -> Erased:
    services, rows, skipped = engine.services, Counter[str](), []
    for release in dict.fromkeys(skill.release for skill in engine.skills if skill.release):
        with suppress(ToolError):  # a server that is down has no work running
            release(partial(call_tool, user_id))
    with tables.opened(services) as databases, ExitStack() as locks:
        # All the locks first: if another process is answering, nothing is erased.
        for thread_id in [name for name in _threads(engine, user_id) if _lock(engine, name, locks)]:
            engine.run(engine.checkpoints.delete(thread_id))
        for database in databases:
            with database.engine.begin() as connection:
                rows += delete_rows(connection, database, user_id)
                skipped += [*database.unowned, *ledger.parked_without_owner(connection)]
        locks.close()
        services.memory.unload(user_id)
        services.embedder.forget()
        engine.router.forget()
        readings.words.cache_clear()
        notes = tables.out_of_reach(services, skipped)
        try:
            engine.run(engine.checkpoints.rewrite())
            for database in databases:
                rewrite(database.engine)
        except StorageError as error:
            notes.append(_NOT_REWRITTEN + error.phrase)
    return Erased(dict(rows), notes)


def _threads(engine: Engine, user_id: str) -> list[str]:
    with engine.services.db.connect() as connection:
        return list(connection.scalars(sa.select(threads.c.id).filter_by(user_id=user_id)))


def _lock(engine: Engine, thread_id: str, locks: ExitStack) -> bool:
    try:
        locks.callback(engine.locks.release, thread_id, engine.locks.acquire(thread_id))
    except NotFound:  # deleted meanwhile
        return False
    return True


def delete_rows(connection: sa.Connection, database: Database, user_id: str) -> Counter[str]:
    rows = Counter[str]()
    for table in reversed(database.owned):
        rows[table.name] = connection.execute(table.delete().where(tables.theirs(table, user_id))).rowcount
    for name in database.full_text:
        index = sa.table(name, sa.column(name))
        try:
            connection.execute(index.insert().values({name: "rebuild"}))
        except sa.exc.DBAPIError:  # it has no text to build from
            connection.execute(index.insert().values({name: "optimize"}))
    return rows + Counter(ledger.erase_parked(connection, user_id))
