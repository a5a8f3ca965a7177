"""Each user's latest writes, with what their skill needs to take them back."""

import hashlib
import json
import time
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import sqlalchemy as sa

from ..phrase import Phrase
from .schema import writes

KEPT = 200
KEPT_SECONDS = 30 * 24 * 3600
"""The tools' journals keep what was deleted for as long."""
KEY = "undo-"
"""With a write's id, the key of the turn that its Undo button starts."""


@dataclass(frozen=True)
class Write:
    id: str
    intent: str
    token: dict[str, Any]
    what: Phrase
    undone_by: str | None
    """The key of the turn that took it back."""


class Writes:
    def __init__(self, db: sa.Engine) -> None:
        self._db = db

    def note(self, user_id: str, key: str, asked_at: float, intent: str, token: Mapping[str, Any], what: Phrase) -> str:
        """Returns the write's id. A turn that runs again and gives the same token keeps its one entry."""
        write_id = hashlib.sha256(json.dumps([key, intent, token], sort_keys=True).encode()).hexdigest()[:32]
        mine = writes.c.user_id == user_id
        again = writes.update().where(mine, writes.c.id == write_id)
        with self._db.begin() as connection:
            if not connection.execute(again.values(undone_by=None, asked_at=asked_at, what=what.to_json())).rowcount:
                entry = {"intent": intent, "token": token, "what": what.to_json(), "key": key, "asked_at": asked_at}
                connection.execute(
                    writes.insert().values(user_id=user_id, id=write_id, created_at=time.time(), **entry)
                )
                newest = sa.select(writes.c.id).where(mine).order_by(writes.c.created_at.desc()).limit(KEPT)
                connection.execute(writes.delete().where(mine, writes.c.id.not_in(newest)))
        return write_id

    def find(self, user_id: str, write_id: str) -> Write | None:
        return next(iter(self._select(user_id, writes.c.id == write_id, 1)), None)

    def standing(self, user_id: str, limit: int) -> list[Write]:
        """Newest first."""
        return self._select(user_id, writes.c.undone_by.is_(None), limit)

    def standing_before(self, user_id: str, key: str, asked_at: float, limit: int) -> list[Write]:
        """Those that a turn can mean, also when it runs again later: none of its own, and none from after it."""
        earlier = (writes.c.asked_at <= asked_at) & ~writes.c.key.startswith(key, autoescape=True)
        return self._select(user_id, writes.c.undone_by.is_(None) & earlier, limit)

    def under(self, user_id: str, key: str, since: float) -> list[Write]:
        """What a turn that was asked at `since` wrote on earlier runs, and what later edits of its message wrote."""
        return self._select(user_id, (writes.c.key == key) & (writes.c.asked_at >= since), KEPT)

    def standing_under(self, user_id: str, key: str) -> list[Write]:
        """Those of a turn, on whichever branch it ran."""
        return self._select(user_id, writes.c.undone_by.is_(None) & writes.c.key.startswith(key, autoescape=True), KEPT)

    def undone_by(self, user_id: str, key: str) -> Write | None:
        return next(iter(self._select(user_id, writes.c.undone_by == key, 1)), None)

    def mark_undone(self, user_id: str, write_id: str, key: str) -> None:
        with self._db.begin() as connection:
            this = (writes.c.user_id == user_id, writes.c.id == write_id)
            connection.execute(writes.update().where(*this).values(undone_by=key))

    def give_up(self, user_id: str, write_id: str) -> None:
        with self._db.begin() as connection:
            connection.execute(writes.delete().where(writes.c.user_id == user_id, writes.c.id == write_id))

    def expire(self) -> None:
        with self._db.begin() as connection:
            connection.execute(writes.delete().where(writes.c.created_at < time.time() - KEPT_SECONDS))

    def _select(self, user_id: str, which: sa.ColumnElement[bool], limit: int) -> list[Write]:
        select = sa.select(*(writes.c[field.name] for field in fields(Write))).where(writes.c.user_id == user_id, which)
        with self._db.connect() as connection:
            rows = connection.execute(select.order_by(writes.c.created_at.desc()).limit(limit))
            return [Write(row.id, row.intent, row.token, Phrase(**row.what), row.undone_by) for row in rows]
