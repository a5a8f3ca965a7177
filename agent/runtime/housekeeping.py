"""Background upkeep: expires idle threads if asked to, drops old checkpoints, and gives the space back."""

import asyncio
import logging
import time
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

import sqlalchemy as sa

from ..errors import Conflict, NotFound, StorageError
from ..storage.database import reclaim
from ..storage.requests import Requests
from ..storage.schema import threads
from .deleting import delete_thread
from .engine import Engine

logger = logging.getLogger(__name__)

_TIDY_EVERY = 600
# A thread that has rested this long keeps one checkpoint. Its turn records still hold every step's state.
_RESTING = 24 * 3600


def keep_house(engine: Engine) -> Coroutine[Any, Any, None]:
    """Runs until cancelled. The setting is read at the call, so that a bad value stops the start."""
    return _keep(engine, engine.services.settings.number("MADOGUCHI_EXPIRE_IDLE_MINUTES", 0) * 60)


async def _keep(engine: Engine, idle: float) -> None:
    tidied_at, pruned_through = time.monotonic(), 0.0
    while True:
        try:
            expired = await expire(engine, time.time() - idle) if idle else 0
            if expired or time.monotonic() - tidied_at >= _TIDY_EVERY:
                tidied_at, resting = time.monotonic(), time.time() - _RESTING
                await tidy(engine, pruned_through, resting)
                pruned_through = resting
        except StorageError as error:
            logger.warning("Housekeeping will try again. %s", error)
        except Exception:
            logger.exception("Housekeeping failed and will try again")
        await asyncio.sleep(min(max(idle / 4, 0.2), 60) if idle else _TIDY_EVERY)


async def expire(engine: Engine, before: float) -> int:
    """Deletes the threads last used before that time, with what memory took from them. Returns how many."""
    locks, expired = engine.locks, 0
    idle = threads.c.updated_at < before
    for thread_id, user_id in await _threads(engine, idle):
        with suppress(Conflict, NotFound):  # it is answering, or another process was first
            lease = await asyncio.to_thread(locks.acquire, thread_id, 0)
            try:
                if await _threads(engine, idle & (threads.c.id == thread_id)):
                    thread = await asyncio.to_thread(engine.services.threads.get, user_id, thread_id)
                    await delete_thread(engine, thread)
                    expired += 1
            finally:
                await asyncio.to_thread(locks.release, thread_id, lease)
    return expired


async def tidy(engine: Engine, since: float, before: float) -> None:
    """Prunes the threads last used between the two times, then shrinks the files."""
    for thread_id, _ in await _threads(engine, threads.c.updated_at.between(since, before)):
        await engine.checkpoints.prune(thread_id, 1)
    await asyncio.to_thread(engine.services.writes.expire)
    await asyncio.to_thread(Requests(engine.services.db).expire)
    await asyncio.to_thread(engine.services.memory.sweep)
    await engine.checkpoints.reclaim()
    await asyncio.to_thread(reclaim, engine.services.db)


async def _threads(engine: Engine, which: sa.ColumnElement[bool]) -> list[tuple[str, str]]:
    def read() -> list[tuple[str, str]]:
        with engine.services.db.connect() as connection:
            return [(row.id, row.user_id) for row in connection.execute(select)]

    select = sa.select(threads.c.id, threads.c.user_id).where(which)
    return await asyncio.to_thread(read)
