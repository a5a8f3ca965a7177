"""Each user's address, the admin's choice of services, and the claims that let one process send each reminder."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from ..storage.reminder_schema import channels, deliveries, policies
from .notices import Notice
from .sending import TIME_LIMIT

WAITS = (1, 5, 15, 60)
"""How many rounds pass before each further try."""
TRIES = len(WAITS) + 1
_LEASE = 3 * TIME_LIMIT
_KEY = sa.tuple_(deliveries.c.deadline_id, deliveries.c.due, deliveries.c.stage)


@dataclass(frozen=True)
class Channel:
    user_id: str
    address: str = field(repr=False)
    tried_at: float | None
    problem: str | None
    """Of the last try."""


@dataclass(frozen=True)
class Policy:
    services: Sequence[str] = ()
    private: bool = False
    """Addresses may lead into private networks."""


class Store:
    def __init__(self, db: sa.Engine) -> None:
        self._db = db

    def _insert(self, table: sa.Table) -> Any:
        return (postgresql if self._db.dialect.name == "postgresql" else sqlite).insert(table)

    def channels(self, user_id: str | None = None) -> list[Channel]:
        query = channels.select() if user_id is None else channels.select().filter_by(user_id=user_id)
        with self._db.connect() as connection:
            return [Channel(**row) for row in connection.execute(query).mappings()]

    def save(self, user_id: str, address: str) -> None:
        """What could not be sent to the old address is tried afresh."""
        row = {"address": address, "tried_at": None, "problem": None}
        insert = self._insert(channels).values(user_id=user_id, **row)
        with self._db.begin() as connection:
            connection.execute(insert.on_conflict_do_update(index_elements=["user_id"], set_=row))
            connection.execute(deliveries.delete().filter_by(user_id=user_id, sent=False, claim=None))

    def remove(self, user_id: str) -> None:
        with self._db.begin() as connection:
            connection.execute(channels.delete().filter_by(user_id=user_id))

    def note(self, channel: Channel, now: float, problem: str | None) -> None:
        same = channels.update().filter_by(user_id=channel.user_id, address=channel.address)
        with self._db.begin() as connection:
            connection.execute(same.values(tried_at=now, problem=problem))

    def policy(self) -> Policy:
        with self._db.connect() as connection:
            row = connection.execute(policies.select()).first()
        return Policy(row.services, row.private) if row else Policy()

    def save_policy(self, policy: Policy) -> None:
        row = {"services": list(policy.services), "private": policy.private}
        insert = self._insert(policies).values(user_id="", **row)
        with self._db.begin() as connection:
            connection.execute(insert.on_conflict_do_update(index_elements=["user_id"], set_=row))

    def claim(self, user_id: str, notices: Sequence[Notice], now: float) -> tuple[str, list[Notice]]:
        """Given all open deadlines, the ones that this process is to send. A claim lapses if its process dies."""
        wanted = {(each.deadline.id, each.due, each.stage): each for each in notices if each.stage}
        mine, token = deliveries.c.user_id == user_id, uuid.uuid4().hex
        with self._db.connect() as connection:
            known = {(r.deadline_id, r.due, r.stage): r for r in connection.execute(deliveries.select().where(mine))}
        # Moved or finished. The wait covers another process that has read the deadlines a moment earlier or later.
        current = {(each.deadline.id, each.due) for each in notices}
        gone = [key for key, row in known.items() if key[:2] not in current or not (row.sent or key in wanted)]
        gone = [key for key in gone if known[key].next_at < now - TIME_LIMIT]
        ready = sorted(
            key
            for key in wanted
            if not (row := known.get(key)) or (not row.sent and row.tries < TRIES and row.next_at <= now)
        )
        if not (ready or gone):
            return token, []
        free = ~deliveries.c.sent & (deliveries.c.tries < TRIES) & (deliveries.c.next_at <= now)
        with self._db.begin() as connection:
            # One process at a time for a user, so that what is due together arrives together.
            connection.execute(channels.update().filter_by(user_id=user_id).values(user_id=user_id))
            connection.execute(deliveries.delete().where(mine, _KEY.in_(gone)))
            for id, due, stage in ready:
                new = {"deadline_id": id, "due": due, "stage": stage, "sent": False, "tries": 0, "next_at": 0}
                connection.execute(self._insert(deliveries).values(user_id=user_id, **new).on_conflict_do_nothing())
            taken = deliveries.update().where(mine, _KEY.in_(ready), free)
            connection.execute(taken.values(claim=token, tries=deliveries.c.tries + 1, next_at=now + _LEASE))
            won = {
                tuple(row) for row in connection.execute(sa.select(*_KEY.clauses).filter_by(claim=token).where(mine))
            }
        return token, [each for key, each in wanted.items() if key in won]

    def settle(self, user_id: str, token: str, sent: bool, now: float, round_seconds: float) -> None:
        waits = {tries: now + wait * round_seconds for tries, wait in enumerate(WAITS, 1)}
        next_at = now if sent else sa.case(waits, value=deliveries.c.tries, else_=now)
        claimed = deliveries.update().filter_by(user_id=user_id, claim=token)
        with self._db.begin() as connection:
            connection.execute(claimed.values(sent=sent, claim=None, next_at=next_at))

    def unsent(self, user_id: str) -> tuple[int, int]:
        """How many failed reminders will be tried again, and how many were given up."""
        query = sa.select(deliveries.c.tries).filter_by(user_id=user_id, sent=False, claim=None)
        with self._db.connect() as connection:
            tries = connection.scalars(query).all()
        return sum(each < TRIES for each in tries), sum(each >= TRIES for each in tries)
