"""Keeps the indexes of recent users in memory, and true to the database whoever writes to it."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import sqlalchemy as sa

from ...storage.schema import messages
from . import facts
from .index import Entry, Index
from .schema import forgotten, vectors
from .veil import Judged

_MOST_MESSAGES = 30_000  # a few kilobytes each
_MOST_USERS = 500

_MINE = messages.c.user_id == sa.bindparam("user_id")
_COLUMNS = ("seq", "id", "thread_id", "turn", "role", "name", "content", "created_at")
_ROWS = sa.select(*(messages.c[name] for name in _COLUMNS), vectors.c.vector).outerjoin(vectors).where(_MINE)
_ROWS_FROM = _ROWS.where(messages.c.seq >= sa.bindparam("seq")).order_by(messages.c.seq)
# On Postgres a lower seq can commit after a higher one, so the highest alone would miss it.
_TOTALS = sa.select(sa.func.count(), sa.func.sum(messages.c.seq)).where(_MINE, messages.c.seq <= sa.bindparam("seq"))


@dataclass
class _Slot:
    index: Index = field(default_factory=Index)
    judged: Judged = field(default_factory=dict)
    lock: threading.RLock = field(default_factory=threading.RLock)


class Shelf:
    def __init__(self, db: sa.Engine) -> None:
        self._db = db
        self._slots: OrderedDict[str, _Slot] = OrderedDict()
        self._lock = threading.Lock()

    @contextmanager
    def open(self, user_id: str) -> Iterator[tuple[Index, sa.Connection]]:
        """The user's index, up to date, for this thread alone."""
        slot = self._slot(user_id)
        with slot.lock, self._db.connect() as connection:
            known, slot.index = slot.index, _refresh(connection, user_id, slot.index)
            if slot.index is not known:
                slot.judged.clear()  # a thread may be gone
            yield slot.index, connection

    def judged(self, user_id: str) -> Judged:
        return self._slot(user_id).judged

    def drop(self, user_id: str) -> None:
        with self._lock:
            self._slots.pop(user_id, None)

    def _slot(self, user_id: str) -> _Slot:
        with self._lock:
            slot = self._slots.setdefault(user_id, _Slot())
            self._slots.move_to_end(user_id)
            while len(self._slots) > 1 and (
                len(self._slots) > _MOST_USERS
                or sum(len(held.index.entries) for held in self._slots.values()) > _MOST_MESSAGES
            ):
                self._slots.popitem(last=False)
            return slot


def _refresh(connection: sa.Connection, user_id: str, index: Index) -> Index:
    # The last known row is read again: if it is another message now, a backup has been restored.
    last = next(reversed(index.entries.values()), None)
    rows = connection.execute(_ROWS_FROM, {"user_id": user_id, "seq": last.seq}).all() if last else []
    if last and rows and (rows[0].seq, rows[0].created_at) == (last.seq, last.created_at):
        added = [Entry.of(row) for row in rows[1:]]
        for entry in added:
            index.add(entry)
        totals = connection.execute(_TOTALS, {"user_id": user_id, "seq": rows[-1].seq}).one()
        if tuple(totals) == (len(index.entries), index.seq_sum):
            _share_facts(connection, user_id, index, added)
            return index
    return _rebuild(connection, user_id, index)


def _rebuild(connection: sa.Connection, user_id: str, old: Index) -> Index:
    marks = set(connection.scalars(sa.select(forgotten.c.digest).filter_by(user_id=user_id)))
    index = Index()
    for row in connection.execute(_ROWS_FROM, {"user_id": user_id, "seq": 0}).all():
        known = old.entries.get(row.seq)
        if known and (known.id, known.created_at) == (row.id, row.created_at):
            known.vector = row.vector
            index.add(known)
        else:
            index.add(Entry.of(row))
    if unused := marks - index.position.keys():
        connection.execute(forgotten.delete().where(forgotten.c.user_id == user_id, forgotten.c.digest.in_(unused)))
        connection.commit()
    _share_facts(connection, user_id, index, list(index.entries.values()))
    return index


def _share_facts(connection: sa.Connection, user_id: str, index: Index, added: list[Entry]) -> None:
    copies = defaultdict(list)
    for entry in added:
        if (original := index.original(entry)) is not entry:
            copies[original.seq].append(entry.seq)
    if copies:
        with suppress(sa.exc.IntegrityError):  # the fork is already deleted
            facts.copy(connection, user_id, copies)
            connection.commit()
        connection.rollback()
