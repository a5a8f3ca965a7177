"""One user's rows in memory, and the edits that can be made to them."""

import datetime as dt
import uuid
from typing import Any, NotRequired, TypedDict

import sqlalchemy as sa

from . import series_edits
from .models import MAX_TITLE, Change, Deadline, Edit, Effect, Outcome, comparable
from .owner import Owner, Row
from .refusals import Refusal
from .schema import changes, deadlines
from .series import Series, slot, stem

MAX_DEADLINES = 5000
_UNDO_DEPTH = 50


class Step(TypedDict):
    outcome: Outcome
    before: Row | None
    after: Row | None
    quiet: NotRequired[bool]
    """It only follows from a change to its series."""


class Book:
    """A user's rows in memory. Changes are collected as steps, and written by `save`."""

    def __init__(self, connection: sa.Connection, owner: Owner, only_open: bool = False) -> None:
        self.connection, self.owner = connection, owner
        query = sa.select(deadlines).where(deadlines.c.user_id == owner.user_id)
        if only_open:  # a closed occurrence is needed, or its series would bring it again
            query = query.where((deadlines.c.status == "open") | deadlines.c.series.is_not(None))
        self._only_open = only_open
        self.rows: dict[str, Row] = {row["id"]: dict(row) for row in connection.execute(query).mappings()}
        self._stored = dict(self.rows)
        self.steps: list[Step] = []
        self._series: dict[str, Series] | None = None

    def _by_stem(self) -> dict[str, Series]:
        if self._series is None:
            live = [row for row in self.rows.values() if row.get("repeat") and row["status"] == "open"]
            self._series = {stem(row["id"]): Series(row, self.rows, self.owner) for row in live}
        return self._series

    def all_series(self) -> list[Series]:
        return list(self._by_stem().values())

    def series_of(self, row: Row) -> Series | None:
        return self._by_stem().get(stem(row["id"])) if row.get("repeat") or row.get("series") else None

    def row(self, row_id: str) -> Row | None:
        """Also of an occurrence that is not stored."""
        if row_id in self.rows:
            return self.rows[row_id]
        series = self._by_stem().get(stem(row_id))
        return series.by_rule(slot(row_id)) if series else None

    def see(self, row: Row) -> Deadline:
        """A series is seen as its next occurrence."""
        series = self.series_of(row) or (Series(row, self.rows, self.owner) if row.get("repeat") else None)
        if not series:
            return self.owner.see(row)
        row = [*series.coming, *series.missed[-1:], row][0] if row.get("repeat") else row
        return self.owner.see(row).model_copy(update={"repeat": series.summary})

    def listed(self, start: dt.date | None = None, end: dt.date | None = None) -> list[Deadline]:
        """Soonest first. With an `end`, a series gives every occurrence up to it."""
        shown = {"open"} if self._only_open else {"open", "done"}
        rows = [row for row in self.rows.values() if row["status"] in shown and not row.get("repeat")]
        rows = [row for row in rows if row["status"] == "done" or not self.series_of(row)]
        for series in self.all_series():
            rows += series.between(start, end) if end else series.listed()
        seen = [each for each in map(self.see, rows) if (start or each.date) <= each.date <= (end or each.date)]
        return sorted(seen, key=lambda each: (each.date, each.time or dt.time.max, each.title, each.id))

    def put(self, outcome: Outcome, before: Row | None, after: Row | None, quiet: bool = False) -> None:
        series = self.series_of(before) if before and before.get("repeat") else None
        if after:
            self.rows[after["id"]] = after
        elif before:
            self.rows.pop(before["id"], None)
        if any(row and (row.get("repeat") or row.get("series")) for row in (before, after)):
            self._series = None
        self.steps.append(Step(outcome=outcome, before=before, after=after))
        if quiet:
            self.steps[-1]["quiet"] = True
        gone = not (after and self.series_of(after)) if series else False
        for row in series.own.values() if series else ():
            stale = series and outcome == "restored" and series.is_untouched(row)
            if stale or (gone and row["status"] != "done"):
                self.put("deleted", row, None, quiet=True)

    def create(self, **values: Any) -> None:
        if len(self.rows) >= MAX_DEADLINES:
            raise Refusal("too_many")
        blank = {"course": "", "company": "", "status": "open", "source": None, "imported": None, "reminded": None}
        blank |= {"repeat": None, "series": None}
        self.put("added", None, {"id": uuid.uuid4().hex, "user_id": self.owner.user_id, **blank, **values})

    def twin(self, title: str, date: dt.date, course: str) -> Row | None:
        """The same title on the same day is the same deadline, unless two different courses set it."""
        days = {(date + dt.timedelta(days=step)).isoformat() for step in (-1, 0, 1)}
        named = [each for each in self.all_series() if comparable(each.row["title"]) == comparable(title)]
        for row in [*self.rows.values(), *(row for each in named for row in each.between(date, date))]:
            alike = row["date"] in days and not row.get("repeat") and comparable(row["title"]) == comparable(title)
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
        row = self.row(edit.id or "")
        series = self.series_of(row) if row else None
        if not row or (row["status"] == "dismissed" and not (series and edit.action == "reopen")):
            raise Refusal("missing")
        if series and series_edits.apply(self, series, edit, _labels(edit)):
            return None
        if row.get("repeat"):
            raise Refusal("missing")  # only one of its occurrences can be completed or skipped
        match edit.action:
            case "skip" | "delete" if series:
                self.put("skipped" if row["status"] == "open" else "deleted", row, row | {"status": "dismissed"})
            case "skip" | "end":
                raise Refusal("no_series")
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
        if edit.repeat:
            return series_edits.add(self, edit, _labels(edit))
        twin = self.twin(edit.title, edit.date, edit.course or "")
        if not twin:
            self.create(title=edit.title, **when, **_labels(edit))
        elif edit.time and edit.time != self.owner.see(twin).time:
            self.put("updated", twin, twin | when)
        else:
            self.put("existing", twin, twin)
        return None

    def _update(self, row: Row, edit: Edit) -> None:
        seen = self.owner.see(row)
        title, date = edit.title or seen.title, edit.date or seen.date
        after = row | {"title": title} | _labels(edit)
        if (moment := (date, None if edit.all_day else edit.time or seen.time)) != (seen.date, seen.time):
            after |= self.owner.when(*moment)
        moved = (comparable(title), date) != (comparable(seen.title), seen.date)
        if moved and self.twin(title, date, after["course"]):
            raise Refusal("duplicate")
        if edit.repeat:
            series_edits.begin(self, row, after, edit.repeat)
        else:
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
        row, quiet = self.rows.get((before or after or {})["id"]), step.get("quiet", False)
        if not before:
            if row and not (quiet and row["status"] != "open"):
                self.put("withdrawn", row, None, quiet)
        elif not after:
            seen = self.owner.see(before)
            if not row and (quiet or before.get("repeat") or not self.twin(seen.title, seen.date, seen.course)):
                self.put("restored", None, before, quiet)
        elif row:
            earlier = {name: value for name, value in before.items() if value != after[name] == row[name]}
            if earlier:
                self.put("restored", row, row | earlier, quiet)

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
        rows = [(step["outcome"], step["after"] or step["before"] or {}) for step in steps if not step.get("quiet")]
        effects = [Effect(outcome=name, deadline=self.see(row), whole=bool(row.get("repeat"))) for name, row in rows]
        return Change(id=change_id, effects=effects, replayed=replayed)


def _labels(edit: Edit) -> Row:
    return {name: value[:MAX_TITLE] for name in ("course", "company") if (value := getattr(edit, name)) is not None}
