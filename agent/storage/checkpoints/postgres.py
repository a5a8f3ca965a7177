"""Checkpoints in Postgres, through a pool that outlives a restart of the server."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import sqlalchemy as sa
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from psycopg import AsyncConnection, OperationalError
from psycopg.rows import DictRow, dict_row
from psycopg_pool import AsyncConnectionPool

from ..database import POSTGRES_OPTIONS, describe
from .base import Checkpoints, strict_serializer
from .ownership import MARK

_SETUP_LOCK = 0x63686B70
_OLDEST_TO_STAY = """
SELECT checkpoint_id FROM checkpoints WHERE thread_id = %(thread)s AND checkpoint_ns = ''
ORDER BY 1 DESC LIMIT 1 OFFSET %(keep)s - 1
"""
# A value is stored once for all the checkpoints that share it. One newer than all of them belongs to a
# checkpoint that is being written.
_PRUNE = (
    f"""
    DELETE FROM checkpoint_blobs WHERE thread_id = %(thread)s AND checkpoint_ns IN (
        SELECT checkpoint_ns FROM checkpoints WHERE thread_id = %(thread)s
        GROUP BY 1 HAVING max(checkpoint_id) < ({_OLDEST_TO_STAY}))
    """,
    f"DELETE FROM checkpoint_writes WHERE thread_id = %(thread)s AND checkpoint_id < ({_OLDEST_TO_STAY})",
    f"DELETE FROM checkpoints WHERE thread_id = %(thread)s AND checkpoint_id < ({_OLDEST_TO_STAY})",
    """
    DELETE FROM checkpoint_blobs b WHERE thread_id = %(thread)s AND version COLLATE "C" < (
        SELECT min((checkpoint -> 'channel_versions' ->> b.channel) COLLATE "C")
        FROM checkpoints c WHERE c.thread_id = b.thread_id AND c.checkpoint_ns = b.checkpoint_ns)
    """,
)
_DELETE = tuple(
    f"DELETE FROM {table} WHERE thread_id = %(thread)s"
    for table in ("checkpoint_writes", "checkpoints", "checkpoint_blobs")
)
_OF_THREAD = "SELECT checkpoint_ns, checkpoint_id, metadata FROM checkpoints WHERE thread_id = %(thread)s"
_UNMARKED_ENDS = f"""
SELECT checkpoint_ns, checkpoint_id FROM (
    ({_OF_THREAD} ORDER BY 1, 2 LIMIT 1) UNION ({_OF_THREAD} AND checkpoint_ns = '' ORDER BY 2 DESC LIMIT 1)
) ends WHERE NOT metadata @> '{{"{MARK}": true}}'
"""
_NAMESPACES = "SELECT DISTINCT checkpoint_ns FROM checkpoints WHERE thread_id = %s AND checkpoint_ns != ''"
_SIZE = """
SELECT (SELECT coalesce(sum(pg_column_size(checkpoint) + pg_column_size(metadata)), 0)
        FROM checkpoints WHERE thread_id = %(thread)s)
     + (SELECT coalesce(sum(pg_column_size(blob)), 0) FROM checkpoint_blobs WHERE thread_id = %(thread)s)
     + (SELECT coalesce(sum(pg_column_size(blob)), 0) FROM checkpoint_writes WHERE thread_id = %(thread)s) AS bytes
"""


class _Pool(AsyncConnectionPool[AsyncConnection[DictRow]]):
    """One connection, checked before use and reopened at once.

    The saver runs one statement at a time anyway, and the stock pool backs off for ever longer after an
    outage: turns would go on failing when the server is long back.
    """

    def __init__(self, address: sa.URL) -> None:
        super().__init__(open=False)
        self._address = address.set(drivername="postgresql").render_as_string(hide_password=False)
        self._settings: dict[str, Any] = {k: v for k, v in POSTGRES_OPTIONS.items() if k not in address.query}
        self._held: AsyncConnection[DictRow] | None = None

    @asynccontextmanager
    async def connection(self, timeout: float | None = None) -> AsyncIterator[AsyncConnection[DictRow]]:
        if self._held:
            try:
                await self._held.execute("")
            except OperationalError:
                await self.close()
        if not self._held:
            self._held = await AsyncConnection.connect(
                self._address, autocommit=True, row_factory=dict_row, **self._settings
            )
        try:
            yield self._held
        except BaseException:
            await self.close()
            raise

    async def close(self, timeout: float = 0) -> None:
        held, self._held = self._held, None
        if held:
            await held.close()


class PostgresCheckpoints(Checkpoints):
    saver: AsyncPostgresSaver

    def __init__(self, pool: _Pool, place: str) -> None:
        super().__init__(AsyncPostgresSaver(pool, serde=strict_serializer()), place)
        self._pool = pool

    async def setup(self) -> None:
        async with self.explained(), self._pool.connection() as connection:
            # Polled: a session that waits for the lock would deadlock with the holder's CREATE INDEX CONCURRENTLY.
            ask = f"SELECT 1 WHERE pg_try_advisory_lock({_SETUP_LOCK})"
            while not await (await connection.execute(ask)).fetchone():
                await asyncio.sleep(0.1)
            await self.saver.setup()
            await connection.execute(f"SELECT pg_advisory_unlock({_SETUP_LOCK})")

    async def _prune(self, thread_id: str, keep: int) -> None:
        async with self.explained(), self.saver.lock, self._pool.connection() as connection, connection.transaction():
            for statement in _PRUNE if keep else _DELETE:
                await connection.execute(statement, {"thread": thread_id, "keep": keep})

    async def _unmarked_ends(self, thread_id: str) -> list[tuple[str, str]]:
        async with self.explained(), self.saver.lock, self._pool.connection() as connection:
            rows = await (await connection.execute(_UNMARKED_ENDS, {"thread": thread_id})).fetchall()
        return [(row["checkpoint_ns"], row["checkpoint_id"]) for row in rows]

    async def _namespaces(self, thread_id: str) -> list[str]:
        async with self.explained(), self.saver.lock, self._pool.connection() as connection:
            rows = await (await connection.execute(_NAMESPACES, (thread_id,))).fetchall()
        return [row["checkpoint_ns"] for row in rows]

    async def size(self, thread_id: str) -> int | None:
        async with self.explained(), self.saver.lock, self._pool.connection() as connection:
            (row,) = await (await connection.execute(_SIZE, {"thread": thread_id})).fetchall()
        return int(row["bytes"])


@asynccontextmanager
async def open_postgres(address: sa.URL) -> AsyncIterator[Checkpoints]:
    pool = _Pool(address)
    try:
        checkpoints = PostgresCheckpoints(pool, describe(address))
        await checkpoints.setup()
        yield checkpoints
    finally:
        await pool.close()
