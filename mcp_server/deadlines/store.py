"""One user's deadlines. Every write is journalled: that gives undo, and makes a repeated request harmless."""

import datetime as dt
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any, TypedDict
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from ..database import database
from .models import MAX_TITLE, Change, Deadline, Edit, Effect, Outcome, Standing, comparable
from .refusals import Refusal
from .schema import changes, deadlines

MAX_DEADLINES = 5000
YEARS = range(1970, 2200)
_UNDO_DEPTH = 50
Row = dict[str, Any]


class Step(TypedDict):
    outcome: Outcome
    before: Row | None
    after: Row | None


@dataclass(frozen=True)
class Owner:
    user_id: str
    zone: ZoneInfo
    now: dt.datetime
    """The wall clock in `zone`."""

    def see(self, row: Row) -> Deadline:
        """A row on this user's clock, which may have moved to another zone since it was written."""
        date, time = dt.date.fromisoformat(row["date"]), None
        if row["time"]:
            moment = dt.datetime.combine(date, dt.time.fromisoformat(row["time"]), ZoneInfo(row["zone"]))
            date, time = moment.astimezone(self.zone).date(), moment.astimezone(self.zone).time()
        done = row["status"] == "done"
        late = dt.datetime.combine(date, time or dt.time.max) < self.now
        words = {name: row[name] for name in ("id", "title", "course", "company")}
        return Deadline(**words, date=date, time=time, done=done, overdue=late and not done)

    def when(self, date: dt.date, time: dt.time | None) -> Row:
        if date.year not in YEARS:
            raise Refusal("no_date")
        return {"date": date.isoformat(), "time": time and f"{time:%H:%M}", "zone": self.zone.key}


class Book:
    """A user's rows in memory. Changes are collected as steps, and written by `save`."""

    def __init__(self, connection: sa.Connection, owner: Owner, only_open: bool = False) -> None:
        self.connection, self.owner = connection, owner
        query = sa.select(deadlines).where(deadlines.c.user_id == owner.user_id)
        query = query.where(deadlines.c.status == "open") if only_open else query
        self.rows: dict[str, Row] = {row["id"]: dict(row) for row in connection.execute(query).mappings()}
        self._stored = dict(self.rows)
        self.steps: list[Step] = []

    def listed(self) -> list[Deadline]:
        """Soonest first."""
        seen = [self.owner.see(row) for row in self.rows.values() if row["status"] != "dismissed"]
        return sorted(seen, key=lambda each: (each.date, each.time or dt.time.max, each.title, each.id))

    def put(self, outcome: Outcome, before: Row | None, after: Row | None) -> None:
        if after:
            self.rows[after["id"]] = after
        elif before:
            del self.rows[before["id"]]
        self.steps.append(Step(outcome=outcome, before=before, after=after))

    def create(self, **values: Any) -> None:
        if len(self.rows) >= MAX_DEADLINES:
            raise Refusal("too_many")
        blank = {"course": "", "company": "", "status": "open", "source": None, "imported": None, "reminded": None}
        self.put("added", None, {"id": uuid.uuid4().hex, "user_id": self.owner.user_id, **blank, **values})

    def twin(self, title: str, date: dt.date, course: str) -> Row | None:
        """The same title on the same day is the same deadline, unless two different courses set it."""
        days = {(date + dt.timedelta(days=step)).isoformat() for step in (-1, 0, 1)}
        for row in self.rows.values():
            alike = row["date"] in days and comparable(row["title"]) == comparable(title)
            if alike and row["status"] != "dismissed" and self.owner.see(row).date == date:  # noqa: SIM102
                if not course or row["course"] in {"", course}:
                    return row
        return None

    def apply(self, edit: Edit) -> None:
        if edit.title is not None and not 0 < len(edit.title) <= MAX_TITLE:
            raise Refusal("no_title")
        if edit.action == "undo":
            return self._undo(edit.id)
        if edit.action == "add":
            return self._add(edit)
        row = self.rows.get(edit.id or "")
        if not row or row["status"] == "dismissed":
            raise Refusal("missing")
        match edit.action:
            case "complete":
                self.put("completed", row, row | {"status": "done"})
            case "reopen":
                self.put("reopened", row, row | {"status": "open"})
            case "delete":
                self.put("deleted", row, row | {"status": "dismissed"} if row["source"] else None)
            case "update":
                self._update(row, edit)
        return None

    def _add(self, edit: Edit) -> None:
        if not edit.title or not edit.date:
            raise Refusal("no_date" if edit.title else "no_title")
        when = self.owner.when(edit.date, edit.time)
        twin = self.twin(edit.title, edit.date, edit.course or "")
        if not twin:
            self.create(title=edit.title, **when, **_labels(edit))
        elif edit.time and edit.time != self.owner.see(twin).time:
            self.put("updated", twin, twin | when)
        else:
            self.put("existing", twin, twin)

    def _update(self, row: Row, edit: Edit) -> None:
        seen = self.owner.see(row)
        title, date = edit.title or seen.title, edit.date or seen.date
        after = row | {"title": title} | _labels(edit)
        if (moment := (date, None if edit.all_day else edit.time or seen.time)) != (seen.date, seen.time):
            after |= self.owner.when(*moment)
        moved = (comparable(title), date) != (comparable(seen.title), seen.date)
        if moved and self.twin(title, date, after["course"]):
            raise Refusal("duplicate")
        self.put("existing" if after == row else "updated", row, after)

    def _undo(self, change_id: str | None) -> None:
        query = self.journal(changes.c.undoable, changes.c.id == change_id if change_id else sa.true())
        if entry := self.connection.execute(query.limit(1)).first():
            self.connection.execute(changes.update().where(changes.c.id == entry.id).values(undoable=False))
            for step in reversed(entry.steps):
                self.take_back(step)

    def take_back(self, step: Step) -> None:
        """Reverses one step, and leaves alone whatever has been changed again since."""
        before, after = step["before"], step["after"]
        row = self.rows.get((before or after or {})["id"])
        if not before:
            if row:
                self.put("withdrawn", row, None)
        elif not after:
            seen = self.owner.see(before)
            if not row and not self.twin(seen.title, seen.date, seen.course):
                self.put("restored", None, before)
        elif row:
            earlier = {name: value for name, value in before.items() if value != after[name] == row[name]}
            if earlier:
                self.put("restored", row, row | earlier)

    def journal(self, *conditions: sa.ColumnElement[bool]) -> sa.Select[Any]:
        """Newest first."""
        mine = changes.c.user_id == self.owner.user_id
        return sa.select(changes).where(mine, *conditions).order_by(changes.c.position.desc())

    def save(self, key: str | None = None, request: str = "", undoable: bool = True) -> Change:
        for row_id in self._stored.keys() - self.rows.keys():
            self.connection.execute(deadlines.delete().where(deadlines.c.id == row_id))
        for row_id, row in self.rows.items():
            if row_id not in self._stored:
                self.connection.execute(deadlines.insert(), row)
            elif row != self._stored[row_id]:
                self.connection.execute(deadlines.update().where(deadlines.c.id == row_id).values(row))
        change_id, mine = uuid.uuid4().hex, changes.c.user_id == self.owner.user_id
        if self.steps or key:
            last = self.connection.scalar(sa.select(sa.func.max(changes.c.position)).where(mine)) or 0
            undoable = undoable and any(step["before"] != step["after"] for step in self.steps)
            entry = {"key": key, "request": request, "steps": self.steps, "undoable": undoable, "position": last + 1}
            self.connection.execute(changes.insert(), {"id": change_id, "user_id": self.owner.user_id, **entry})
            # Entries with a key stay: their turn can be replayed at any time.
            old = changes.c.position <= last - _UNDO_DEPTH
            self.connection.execute(changes.delete().where(mine, old, changes.c.key.is_(None)))
        return self.describe(change_id, self.steps)

    def describe(self, change_id: str, steps: list[Step], replayed: bool = False) -> Change:
        effects = [
            Effect(outcome=s["outcome"], deadline=self.owner.see(s["after"] or s["before"] or {})) for s in steps
        ]
        return Change(id=change_id, effects=effects, replayed=replayed)


def _labels(edit: Edit) -> Row:
    return {name: value[:MAX_TITLE] for name in ("course", "company") if (value := getattr(edit, name)) is not None}


@contextmanager
def reading(owner: Owner, only_open: bool = False) -> Iterator[Book]:
    with database().connect() as connection:
        yield Book(connection, owner, only_open)


@contextmanager
def writing(owner: Owner, only_open: bool = False) -> Iterator[Book]:
    """One transaction, during which no other process writes for this user."""
    with database().begin() as connection:
        if connection.dialect.name == "sqlite":
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            lock = zlib.crc32(f"deadlines {owner.user_id}".encode())
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(sa.cast(lock, sa.BigInteger))))
        yield Book(connection, owner, only_open)


def _replayed(book: Book, entry: sa.Row[Any]) -> Change:
    # An undo cannot be undone either, and nor can a request that changed nothing.
    outcomes = {step["outcome"] for step in entry.steps if step["before"] != step["after"]}
    undone = not entry.undoable and bool(outcomes) and not outcomes & {"restored", "withdrawn"}
    return book.describe(entry.id, entry.steps, replayed=True).model_copy(update={"undone": undone})


def _history(book: Book, key: str | None, request: str) -> tuple[Change | None, list[sa.Row[Any]]]:
    """What this request did before, and the entries of other wordings under the same key.

    A request that extends an earlier one (an answer to a question) is the same conversation, not another wording.
    """
    entries = book.connection.execute(book.journal(changes.c.key == key)).all() if key else []
    same = next((_replayed(book, e) for e in entries if e.request == request), None)
    return same, [entry for entry in entries if not request.startswith(entry.request)]


def _same_task(row: Row, edit: Edit) -> bool:
    old, new = comparable(row["title"]), comparable(edit.title or "")
    alike = old in new or new in old or SequenceMatcher(None, old, new).ratio() >= 0.6
    return edit.action == "add" and (alike or row["date"] == str(edit.date))


def _withdraw(book: Book, entries: list[sa.Row[Any]], edits: list[Edit], answers: str = "") -> None:
    """Takes back what an edited message did. A task that the new wording does not mention is kept: it is still due."""
    for entry in entries:
        other_answer = bool(answers) and entry.request.startswith(answers)
        for step in reversed(entry.steps if entry.undoable else []):
            if other_answer or step["before"] or any(_same_task(step["after"], edit) for edit in edits):
                book.take_back(step)


def standing(owner: Owner, key: str, request: str) -> Standing:
    with reading(owner) as book:
        same, edited = _history(book, key, request)
        _withdraw(book, [*book.connection.execute(book.journal(changes.c.id == same.id))] if same else edited, [])
        added = [step["after"]["id"] for entry in edited for step in entry.steps if not step["before"]]
        earlier = {entry.request: book.describe(entry.id, entry.steps) for entry in edited if entry.undoable}
        return Standing(deadlines=book.listed(), change=same, replaces=added, earlier=earlier)


def change(owner: Owner, edits: list[Edit], key: str | None = None, request: str = "", answers: str = "") -> Change:
    """All of the edits or none, and at most once for a key and request."""
    with writing(owner) as book:
        same, edited = _history(book, key, request)
        if same:
            return same
        undoing = any(edit.action == "undo" for edit in edits)
        if undoing and any(not entry.undoable for entry in edited):
            return _replayed(book, edited[0])
        _withdraw(book, edited, edits, answers)
        taken_back, book.steps = book.steps, []
        for entry in edited:
            kept = [s for s in entry.steps if not s["before"] and s["after"]["id"] in book.rows]
            this = changes.c.id == entry.id
            book.connection.execute(
                changes.update().where(this).values(steps=kept) if kept else changes.delete().where(this)
            )
        for edit in edits:
            book.apply(edit)
        result = book.save(key, request, undoable=not undoing)
        result.taken_back = book.describe(result.id, taken_back).effects
        return result
