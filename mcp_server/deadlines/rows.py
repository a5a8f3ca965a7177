"""One user's rows in memory, with the occurrences of each series."""

import datetime as dt
import uuid
from collections import defaultdict
from collections.abc import Container, Iterable
from functools import lru_cache
from typing import Any, NotRequired, TypedDict

import sqlalchemy as sa

from .models import Deadline, Outcome, comparable
from .owner import Owner, Row
from .refusals import Refusal
from .schema import deadlines
from .series import Series, slot, stem

MAX_DEADLINES = 5000
_stored_title = lru_cache(maxsize=MAX_DEADLINES)(comparable)


class Step(TypedDict):
    outcome: Outcome
    before: Row | None
    after: Row | None
    quiet: NotRequired[bool]
    """It only follows from a change to its series."""


def around(date: dt.date) -> list[str]:
    """The days under which a row of this day may be stored, in whatever zone."""
    return [(date + dt.timedelta(days=step)).isoformat() for step in (-1, 0, 1)]


def _is_live(row: Row) -> bool:
    return bool(row.get("repeat")) and row["status"] == "open"


class Rows:
    """Changes are collected as steps."""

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
            own: defaultdict[str | None, dict[str, Row]] = defaultdict(dict)
            for row in self.rows.values():
                own[row.get("series")][row["id"]] = row
            live = filter(_is_live, self.rows.values())
            self._series = {stem(row["id"]): Series(row, own[row["id"]], self.owner) for row in live}
        return self._series

    def _renew(self, series_id: str) -> None:
        """Only that one: an import changes thousands, one after another."""
        if self._series is not None:
            if (row := self.rows.get(series_id)) and _is_live(row):
                self._series[stem(series_id)] = Series(row, self.rows, self.owner)
            else:
                self._series.pop(stem(series_id), None)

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
        for changed in {row["id"] if row.get("repeat") else row.get("series") for row in (before, after) if row}:
            if changed:
                self._renew(changed)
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

    def twin(
        self, title: str, date: dt.date, time: dt.time | None, course: str, apart: Container[str] = ()
    ) -> Row | None:
        """The same title on the same day is the same deadline, unless its time or its course is another.

        `apart` has the ids of those that are known to be others.
        """
        name, days = comparable(title), around(date)
        rows = [row for row in self.rows.values() if row["date"] in days and _stored_title(row["title"]) == name]
        named = [each for each in self.all_series() if _stored_title(each.row["title"]) == name]
        return self.twin_among(rows, named, date, time, course, apart)

    def twin_among(
        self,
        rows: Iterable[Row],
        named: Iterable[Series],
        date: dt.date,
        time: dt.time | None,
        course: str,
        apart: Container[str],
    ) -> Row | None:
        """Of rows and series that have the title."""
        found: dict[dt.time | None, Row] = {}
        for row in [*rows, *(row for each in named for row in each.between(date, date))]:
            if not row.get("repeat") and row["status"] != "dismissed" and row["id"] not in apart:
                seen = self.owner.see(row)
                if seen.date == date and (not course or row["course"] in {"", course}):
                    found.setdefault(seen.time, row)
        return found.get(time) or (found.get(None) if time else next(iter(found.values()), None))
