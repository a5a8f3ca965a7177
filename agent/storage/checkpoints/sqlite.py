"""Checkpoints in a SQLite file, or in memory."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import aiosqlite
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import ChannelVersions, Checkpoint, CheckpointMetadata
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

from ..database import SQLITE_PRAGMAS, SQLITE_WAIT, prepare_file, rewrite_file
from .base import Checkpoints, strict_serializer
from .ownership import MARK

_OLDEST_TO_STAY = """
SELECT checkpoint_id FROM checkpoints WHERE thread_id = ? AND checkpoint_ns = '' ORDER BY 1 DESC LIMIT 1 OFFSET ? - 1
"""
_OF_THREAD = "SELECT checkpoint_ns, checkpoint_id, metadata FROM checkpoints WHERE thread_id = :thread"
_UNMARKED_ENDS = f"""
SELECT checkpoint_ns, checkpoint_id FROM (
    SELECT * FROM ({_OF_THREAD} ORDER BY 1, 2 LIMIT 1)
    UNION SELECT * FROM ({_OF_THREAD} AND checkpoint_ns = '' ORDER BY 2 DESC LIMIT 1)
) WHERE NOT instr(coalesce(CAST(metadata AS TEXT), ''), '"{MARK}": true')
"""
_NAMESPACES = "SELECT DISTINCT checkpoint_ns FROM checkpoints WHERE thread_id = ? AND checkpoint_ns != ''"
_SIZE = """
SELECT (SELECT total(length(checkpoint) + length(metadata)) FROM checkpoints WHERE thread_id = :thread)
     + (SELECT total(length(value)) FROM writes WHERE thread_id = :thread)
"""


class _Saver(AsyncSqliteSaver):
    """Goes to the connection's thread once for each call. The stock class goes there for each cursor and commit."""

    async def aget_tuple(self, config: RunnableConfig) -> Any:
        return await self._there(self._blocking.get_tuple, config)

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> Any:
        return await self._there(self._blocking.put, config, checkpoint, metadata, new_versions)

    async def aput_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        await self._there(self._blocking.put_writes, config, writes, task_id, task_path)

    @cached_property
    def _blocking(self) -> SqliteSaver:
        return SqliteSaver(self.conn._conn, serde=self.serde)

    async def _there(self, call: Callable[..., Any], *arguments: Any) -> Any:
        async with self.lock:
            return await self.conn._execute(call, *arguments)


class SqliteCheckpoints(Checkpoints):
    saver: AsyncSqliteSaver

    async def _prune(self, thread_id: str, keep: int) -> None:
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

    async def _unmarked_ends(self, thread_id: str) -> list[tuple[str, str]]:
        async with self.explained(), self.saver.lock:
            rows = await self.saver.conn.execute_fetchall(_UNMARKED_ENDS, {"thread": thread_id})
        return [(row[0], row[1]) for row in rows]

    async def _namespaces(self, thread_id: str) -> list[str]:
        async with self.explained(), self.saver.lock:
            return [row[0] for row in await self.saver.conn.execute_fetchall(_NAMESPACES, (thread_id,))]

    async def size(self, thread_id: str) -> int | None:
        async with self.explained(), self.saver.lock:
            (row,) = await self.saver.conn.execute_fetchall(_SIZE, {"thread": thread_id})
        return int(row[0])

    async def reclaim(self) -> None:
        async with self.explained(), self.saver.lock:
            await self.saver.conn.executescript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)")

    async def rewrite(self) -> None:
        if self.place != "memory":
            async with self.saver.lock:
                await asyncio.to_thread(rewrite_file, self.place)

    async def _recover(self) -> None:
        async with self.saver.lock:
            with suppress(sqlite3.Error, ValueError):
                await self.saver.conn.rollback()


@asynccontextmanager
async def open_sqlite(path: str | None) -> AsyncIterator[Checkpoints]:
    if path:
        await asyncio.to_thread(prepare_file, Path(path))
    async with aiosqlite.connect(path or ":memory:", timeout=SQLITE_WAIT) as connection:
        checkpoints = SqliteCheckpoints(_Saver(connection, serde=strict_serializer()), path or "memory")
        async with checkpoints.explained():
            await connection.executescript(SQLITE_PRAGMAS)
            await checkpoints.saver.setup()
        yield checkpoints
