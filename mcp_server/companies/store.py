"""Reads and writes records. A user sees their own rows and the shared ones, and changes only their own."""

import datetime as dt
import itertools
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from ..config import setting
from ..database import database
from ..since import Said
from .catalogue import SOURCES, Record
from .registry import Employer
from .schema import REMOVED, SHARED, loads, options, records
from .spelling import name_key

BATCH = 500


def batches(items: Iterable[Any], size: int = BATCH) -> Iterator[list[Any]]:
    iterator = iter(items)
    while batch := list(itertools.islice(iterator, size)):
        yield batch


def _upsert(connection: sa.Connection, table: sa.Table, rows: Sequence[dict[str, Any]]) -> None:
    insert = (postgresql if connection.dialect.name == "postgresql" else sqlite).insert(table)
    values = {column.name: insert.excluded[column.name] for column in table.c if not column.primary_key}
    connection.execute(insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=values), rows)


def _row(owner: str, record: Record) -> dict[str, Any]:
    def values(*metrics: str) -> list[float]:
        return [figure.value for figure in record.figures if figure.metric in metrics and figure.value is not None]

    return {
        **{name: getattr(record, name) for name in Record.__slots__},
        "user_id": owner,
        "name_key": name_key(record.name)[:200],
        "industry": record.industry[:128],
        "salary": max(values("average_salary"), default=None),
        "overtime": min(values("overtime_hours", "scheduled_overtime_hours"), default=None),
    }


def _replaces(new: Record, old: Record | None) -> bool:
    if old is None:
        return True
    if new.updated < old.updated:
        return False
    # An undated sheet is dated by its import, and the same sheet a day later is no news.
    return new.figures != old.figures or new.industry != old.industry if new.source == "sheet" else new != old


def save(owner: str, source: str, origin: str, new: Iterable[Record]) -> int:
    """Returns how many records were added or changed.

    A transaction for each batch: one for a whole file would keep other users' writes waiting on SQLite for too long.
    """
    changed = 0
    try:
        for batch in batches(new):
            ids = records.c.employer_id.in_({record.employer_id for record in batch})
            old = {(r.employer_id, r.slot): r for r in _select(ids, _owned_by(owner)) if r.source == source}
            fresh = {(r.employer_id, r.slot): r for r in batch if _replaces(r, old.get((r.employer_id, r.slot)))}
            if rows := [_row(owner, record) for record in fresh.values()]:
                with database().begin() as connection:
                    _upsert(connection, records, rows)
                changed += len(rows)
    finally:
        with database().begin() as connection:
            # A run that was killed may have left records without their entry.
            if changed or connection.scalar(sa.select(loads.c.origin).filter_by(user_id=owner, source=source)) is None:
                _note_load(connection, owner, source, origin)
    return changed


def replace_remark(user: str, mark: str, new: Sequence[Record]) -> int:
    """Puts `new` in the place of the user's remark whose slots end in `mark`. Returns how many records it touched."""
    remark = (records.c.user_id == user) & (records.c.source == "chat") & records.c.slot.endswith(mark)
    rows = list({(record.employer_id, record.slot): _row(user, record) for record in new}.values())
    with database().begin() as connection:
        removed = connection.execute(records.delete().where(remark)).rowcount
        if rows:
            _upsert(connection, records, rows)
        _note_load(connection, user, "chat", "chat")
    return max(removed, len(rows))


def _note_load(connection: sa.Connection, owner: str, source: str, origin: str) -> None:
    mine = (records.c.user_id == owner) & (records.c.source == source)
    totals = sa.select(sa.func.count(records.c.employer_id.distinct()), sa.func.max(records.c.as_of)).where(mine)
    employers, newest = connection.execute(totals).one()
    if employers:
        row = {"origin": origin, "employers": employers, "newest": newest, "changed_at": time.time()}
        _upsert(connection, loads, [{"user_id": owner, "source": source, **row}])
    else:
        connection.execute(loads.delete().where(loads.c.user_id == owner, loads.c.source == source))


def forget(user: str, source: str, employer: Employer | None = None) -> int:
    mine = (records.c.user_id == user) & (records.c.employer_id.in_(employer.ids) if employer else sa.true())
    aside = (records.c.source == REMOVED) & records.c.document.startswith(f"{source} ")
    with database().begin() as connection:
        connection.execute(records.delete().where(mine, aside))
        removed = connection.execute(records.delete().where(mine, records.c.source == source)).rowcount
        if removed:
            _renote(connection, user, [source])
    return removed


def _renote(connection: sa.Connection, user: str, sources: Iterable[str]) -> None:
    for source in sources:
        known = sa.select(loads.c.origin).where(loads.c.user_id == user, loads.c.source == source)
        _note_load(connection, user, source, connection.scalar(known) or source)


def _move(connection: sa.Connection, user: str, old: Record, **new: str) -> None:
    row = {"employer_id": old.employer_id, "user_id": user, "source": old.source, "slot": old.slot}
    connection.execute(records.update().filter_by(**row).values(**new))


def set_aside(user: str, mark: str, employer: Employer, metrics: Sequence[str], said: Said) -> list[Record]:
    """Takes the user's own records of these metrics out of use, in place of any that `mark` took before."""
    bring_back(user, mark)
    found = [r for r in _select(_own(user), records.c.employer_id.in_(employer.ids)) if r.slot.split()[0] in metrics]
    found = [r for r in found if not said.precedes(dt.datetime.fromisoformat(r.updated).timestamp())]
    with database().begin() as connection:
        for place, record in enumerate(found):
            was = f"{record.source} {record.slot}"
            _move(connection, user, record, source=REMOVED, slot=f"{mark} {place}", document=was)
        _renote(connection, user, {record.source for record in found})
    return found


def bring_back(user: str, mark: str) -> list[Record]:
    aside = (records.c.user_id == user) & (records.c.source == REMOVED) & records.c.slot.startswith(mark)
    if not (found := _select(aside)):
        return []
    taken, back = {(r.employer_id, r.source, r.slot) for r in own_records(user)}, []
    with database().begin() as connection:
        for record in found:
            source, _, slot = record.document.partition(" ")
            if (record.employer_id, source, slot) not in taken:  # a sheet imported since then is newer
                _move(connection, user, record, source=source, slot=slot, document="")
                back.append(replace(record, source=source, slot=slot, document=""))
        connection.execute(records.delete().where(aside))
        _renote(connection, user, {record.source for record in back})
    return back


def _owned_by(*owners: str) -> sa.ColumnElement[bool]:
    # The concatenation keeps SQLite from walking the by-source index when a sharper condition stands beside this.
    return (records.c.user_id + "").in_(owners)


def visible(user: str) -> sa.ColumnElement[bool]:
    return _owned_by(SHARED, user) & (records.c.source != REMOVED)


def _select(*conditions: sa.ColumnElement[bool], limit: int | None = None) -> list[Record]:
    with database().connect() as connection:
        rows = connection.execute(records.select().where(*conditions).limit(limit)).mappings()
        return [Record.from_row(row) for row in rows]


def records_of(user: str, employers: Sequence[Employer]) -> dict[str, list[Record]]:
    """Each employer's records by its id, whichever of its numbers they were stored under."""
    owner = {id: employer.id for employer in employers for id in employer.ids}
    found: dict[str, list[Record]] = defaultdict(list)
    for ids in batches(owner):
        for record in _select(visible(user), records.c.employer_id.in_(ids)):
            found[owner[record.employer_id]].append(record)
    return found


def records_named(user: str, key: str) -> list[Record]:
    return _select(visible(user), records.c.name_key == key, limit=200) if key else []


def records_beginning(user: str, key: str) -> list[Record]:
    """The range is for the index; Postgres's collations may put other names inside it."""
    within = records.c.name_key.between(key, key + "龥") & records.c.name_key.startswith(key, autoescape=True)
    return _select(visible(user), within, limit=50)


def records_with_ids(user: str, ids: Sequence[str]) -> list[Record]:
    return _select(visible(user), records.c.employer_id.in_(ids))


def records_in_industry(user: str, industry: str) -> list[Record]:
    return _select(visible(user), records.c.industry == industry)


def _own(user: str) -> sa.ColumnElement[bool]:
    return (records.c.user_id == user) & records.c.source.in_([s for s, family in SOURCES.items() if family == "own"])


def own_records(user: str) -> list[Record]:
    return _select(_own(user))


def own_name_keys(user: str) -> set[str]:
    """The employers that only this user's own figures name."""
    query = sa.select(records.c.name_key).where(_own(user), records.c.employer_id.startswith("name:")).limit(5000)
    with database().connect() as connection:
        return set(connection.scalars(query))


def loaded(user: str) -> list[Any]:
    """What this user sees. It changes whenever their figures do, in any process, so caches are keyed on it."""
    query = loads.select().where(loads.c.user_id.in_([SHARED, user])).order_by(loads.c.user_id, loads.c.source)
    with database().connect() as connection:
        return list(connection.execute(query))


def uses_jfinance(user: str) -> bool:
    with database().connect() as connection:
        chosen = connection.scalar(sa.select(options.c.jfinance).where(options.c.user_id == user))
    return setting("MADOGUCHI_JFINANCE").lower() in {"1", "on", "true", "yes"} if chosen is None else bool(chosen)


def set_jfinance(user: str, on: bool) -> None:
    with database().begin() as connection:
        _upsert(connection, options, [{"user_id": user, "jfinance": on}])
