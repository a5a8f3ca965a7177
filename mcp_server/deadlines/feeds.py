"""The calendar feeds that a user follows. Their addresses stay in this table: results name only the host."""

import asyncio
import time
import uuid
from typing import Any

import sqlalchemy as sa

from agent.skills.deadlines.tools import Feed, Feeds

from ..database import database
from . import importing
from .fetch import fetch, parse_address
from .refusals import Refusal, message
from .schema import feeds
from .store import Owner

_MAX_FEEDS = 10


def _rows(owner: Owner) -> list[sa.Row[Any]]:
    with database().connect() as connection:
        return list(connection.execute(sa.select(feeds).where(feeds.c.user_id == owner.user_id).order_by(feeds.c.id)))


def _write(statement: sa.Executable) -> int:
    with database().begin() as connection:
        return connection.execute(statement).rowcount


def listed(owner: Owner) -> Feeds:
    return Feeds(
        feeds=[
            Feed(
                id=row.id,
                host=parse_address(row.address).host,
                checked_at=row.checked_at,
                error=row.error and message(row.error),
                refusal=row.error,
            )
            for row in _rows(owner)
        ]
    )


def check_room(owner: Owner, address: str) -> bool:
    """Whether the address is new. Refuses if it is one too many."""
    known = [row.address for row in _rows(owner)]
    new = str(parse_address(address)) not in known
    if new and len(known) >= _MAX_FEEDS:
        raise Refusal("too_many_feeds")
    return new


def follow(owner: Owner, address: str) -> None:
    row = {
        "id": uuid.uuid4().hex,
        "user_id": owner.user_id,
        "address": str(parse_address(address)),
        "checked_at": time.time(),
    }
    _write(feeds.insert().values(row))


def remove(owner: Owner, feed_id: str) -> None:
    if not _write(feeds.delete().where(feeds.c.user_id == owner.user_id, feeds.c.id == feed_id)):
        raise Refusal("no_feed")


async def _refresh_one(owner: Owner, row: sa.Row[Any], in_turn: asyncio.Lock) -> int:
    this = feeds.update().where(feeds.c.id == row.id)
    # Two tabs may ask at once; the one that moves the time fetches.
    if not await asyncio.to_thread(
        _write, this.where(feeds.c.checked_at == row.checked_at).values(checked_at=time.time())
    ):
        return 0
    changed, error = 0, None
    try:
        calendar = await fetch(row.address)
        async with in_turn:  # waiting in threads, ten feeds would take all of everyone's
            preview = await asyncio.to_thread(importing.preview, owner, calendar)
        # Not undoable: "undo" must mean the user's own last step.
        change = await asyncio.to_thread(importing.carry_out, owner, preview.entries, False)
        changed = len(change.effects)
    except Refusal as refusal:
        error = refusal.code
    await asyncio.to_thread(_write, this.values(error=error))
    return changed


async def refresh(owner: Owner, older_than: float) -> Feeds:
    stale = [row for row in await asyncio.to_thread(_rows, owner) if time.time() - row.checked_at >= older_than]
    in_turn = asyncio.Lock()
    changed = sum(await asyncio.gather(*(_refresh_one(owner, row, in_turn) for row in stale)))
    return (await asyncio.to_thread(listed, owner)).model_copy(update={"changed": changed})
