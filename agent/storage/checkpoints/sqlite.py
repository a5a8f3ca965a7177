"""Checkpoints in a SQLite file, or in memory."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import aiosqlite
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

from ..database import SQLITE_PRAGMAS, SQLITE_WAIT, prepare_file
from .base import Checkpoints, strict_serializer

_OLDEST_TO_STAY = """
SELECT checkpoint_id FROM checkpoints WHERE thread_id = ? AND checkpoint_ns = '' ORDER BY 1 DESC LIMIT 1 OFFSET ? - 1
"""
_SIZE = """
SELECT (SELECT total(length(checkpoint) + length(metadata)) FROM checkpoints WHERE thread_id = :thread)
     + (SELECT total(length(value)) FROM writes WHERE thread_id = :thread)
"""


class SqliteCheckpoints(Checkpoints):
    saver: AsyncSqliteSaver

    async def prune(self, thread_id: str, keep: int) -> None:
        connection = self.saver.conn
        async with self.explained(), self.saver.lock:
            # "~" sorts after every id. Writes can be stored before their checkpoint, so they go by id as well.
            found = list(await connection.execute_fetchall(_OLDEST_TO_STAY, (thread_id, keep))) if keep else [("~",)]
            if not found:
                return
            for table in ("checkpoints", "writes"):
                await connection.execute(
                    f"DELETE FROM {table} WHERE thread_id = ? AND checkpoint_id < ?", (thread_id, found[0][0])
                )
            # A script commits first, and runs the pragma to its end where `execute` would free one page.
            await connection.executescript("PRAGMA incremental_vacuum")

    async def size(self, thread_id: str) -> int | None:
        async with self.explained(), self.saver.lock:
            (row,) = await self.saver.conn.execute_fetchall(_SIZE, {"thread": thread_id})
        return int(row[0])

    async def reclaim(self) -> None:
        async with self.explained(), self.saver.lock:
            await self.saver.conn.executescript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)")

    async def _recover(self) -> None:
        async with self.saver.lock:
            with suppress(sqlite3.Error, ValueError):
                await self.saver.conn.rollback()


@asynccontextmanager
async def open_sqlite(path: str | None) -> AsyncIterator[Checkpoints]:
    if path:
        await asyncio.to_thread(prepare_file, Path(path))
    async with aiosqlite.connect(path or ":memory:", timeout=SQLITE_WAIT) as connection:
        checkpoints = SqliteCheckpoints(AsyncSqliteSaver(connection, serde=strict_serializer()), path or "memory")
        async with checkpoints.explained():
            await connection.executescript(SQLITE_PRAGMAS)
            await checkpoints.saver.setup()
        yield checkpoints
