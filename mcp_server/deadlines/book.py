"""The edits that can be made to a user's deadlines, and how they are saved and undone."""

import uuid
from typing import Any

import sqlalchemy as sa

from . import series_edits
from .models import MAX_TITLE, Change, Edit, Effect, comparable
from .owner import Row
from .refusals import Refusal
from .rows import Rows, Step
from .schema import changes, deadlines

_UNDO_DEPTH = 50


class Book(Rows):
    """Nothing is written until `save`."""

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
        twin = self.twin(edit.title, edit.date, edit.time, edit.course or "")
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
        moved = (comparable(title), *moment) != (comparable(seen.title), seen.date, seen.time)
        if moved and self.twin(title, *moment, after["course"], apart={row["id"]}):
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
            whole = quiet or before.get("repeat")
            if not row and (whole or not self.twin(seen.title, seen.date, seen.time, seen.course)):
                self.put("restored", None, before, quiet)
        elif row:
            earlier = {name: value for name, value in before.items() if value != after[name] == row[name]}
            if earlier:
                self.put("restored", row, row | earlier, quiet)

    def journal(self, *conditions: sa.ColumnElement[bool]) -> sa.Select[Any]:
        """Newest first."""
        mine = changes.c.user_id == self.owner.user_id
        return sa.select(changes).where(mine, *conditions).order_by(changes.c.position.desc())

    def is_overtaken(self, steps: list[Step], key: str | None = None) -> bool:
        """Whether these steps would undo a change that was asked for after them, or a later wording of their own."""
        if not self.owner.said:
            return False
        later = self.connection.execute(self.journal(self.owner.said.followed_by(changes.c.said_at)))
        return any((key and entry.key == key) or _touched(entry.steps) & _touched(steps) for entry in later)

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
            entry["said_at"] = self.owner.said and self.owner.said.at
            self.connection.execute(changes.insert(), {"id": change_id, "user_id": self.owner.user_id, **entry})
            # Entries with a key stay: their turn can be replayed at any time.
            old = changes.c.position <= last - _UNDO_DEPTH
            self.connection.execute(changes.delete().where(mine, old, changes.c.key.is_(None)))
        return self.describe(change_id, self.steps)

    def describe(self, change_id: str, steps: list[Step], replayed: bool = False) -> Change:
        rows = [(step["outcome"], step["after"] or step["before"] or {}) for step in steps if not step.get("quiet")]
        effects = [Effect(outcome=name, deadline=self.see(row), whole=bool(row.get("repeat"))) for name, row in rows]
        return Change(id=change_id, effects=effects, replayed=replayed)


def _touched(steps: list[Step]) -> set[object]:
    """Ids, and titles with their day: adding again what has been moved or deleted brings it back."""
    rows = [row for step in steps if step["before"] != step["after"] for row in (step["before"], step["after"]) if row]
    return {mark for row in rows for mark in (row["id"], (comparable(row["title"]), row["date"], row["time"]))}


def _labels(edit: Edit) -> Row:
    return {name: value[:MAX_TITLE] for name in ("course", "company") if (value := getattr(edit, name)) is not None}
