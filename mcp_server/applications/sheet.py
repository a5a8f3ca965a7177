"""One row of a student's spreadsheet. Whatever has no place of its own, or is not understood, goes into the notes."""

import datetime as dt
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Literal

from agent.skills.applications.stages import ENDED, ORDER, STEPS, stages_in
from agent.skills.applications.tools import Doubt, Due, Event, Stage, Status
from agent.text.folding import letters, lowered, single_spaced

from ..deadlines.dates import find_mentions
from ..deadlines.store import Owner
from ..sheet_dates import as_iso, is_unsettled
from .columns import Column, standing
from .exporting import unguarded

_BLANK = re.compile(r"[-ー―−–—/]*|n/?a|なし|无")
_DATED_LINE = re.compile(r"(\d{4}-\d\d-\d\d(?: \d\d:\d\d)?) (.+)")
_HALF_A_YEAR = 183


@dataclass(frozen=True)
class Dated:
    step: Stage | None
    date: dt.date
    time: dt.time | None


@dataclass
class Entry:
    owner: Owner
    known: Sequence[Due]
    """The deadlines that the application has already."""
    stage: Stage | None = None
    status: Status = "ahead"
    dates: list[Dated] = field(default_factory=list)
    history: list[Event] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)

    def read(self, cells: Sequence[tuple[Column, str]]) -> None:
        cells = [
            (column, cell) for column, cell in cells if not _BLANK.fullmatch(lowered(cell)) or column.kind == "notes"
        ]
        one = {column.kind: (column, cell) for column, cell in cells}
        self.notes += [cell for column, cell in cells if column.kind == "notes" and cell]
        steps = [(column, cell) for column, cell in cells if column.step]
        for column, cell in sorted(steps, key=lambda each: ORDER.index(each[0].step or "interested")):
            self._own_column(column, cell)
        for kind in ("stage", "result"):
            if kind in one:
                self._standing(*one[kind])
        if not self.stage and self.dates:
            self.stage = self.dates[0].step
        self._next(one)
        for column, cell in cells:
            if column.kind in ("history", "later"):
                self._lines(column, cell)
            elif column.kind == "other":
                self._keep(column, cell)

    def _keep(self, column: Column, cell: str, doubt: Literal["stage", "date", "past"] | None = None) -> None:
        self.notes.append(f"{column.heading}: {cell}" if column.heading else cell)
        if doubt:
            self.doubts.append(Doubt(kind=doubt, column=column.heading, value=cell[:200]))

    def _standing(self, column: Column, cell: str) -> None:
        found = standing(cell)
        if not found or not (found.stage or self.stage or found.status in ("failed", "ahead")):
            return self._keep(column, cell, "stage")
        if not found.stage and found.status == "ahead" and column.kind == "stage":
            self.stage = self.stage or "interested"
        self.stage, self.status = found.stage or self.stage, found.status
        return None if found.whole else self._keep(column, cell)

    def _own_column(self, column: Column, cell: str) -> None:
        """Under a step's heading stands its result or its date."""
        if re.search(r"\d", cell):
            self._date(column, cell, column.step, quietly=True)
        found = standing(re.sub(r"[\d/:.()年月日-]", "", cell))
        if found and found.status != "ahead" and self.status != "failed" and self.stage not in ENDED:
            refused = column.step not in STEPS and found.status == "failed"
            self.stage, self.status = (self.stage, self.status) if refused else (column.step, found.status)
        elif found and found.stage in ENDED:
            self.stage = found.stage
        elif found and not self.stage and column.step in STEPS:
            self.stage = column.step
        if self.status == "passed" and self.dates and self.dates[-1].step == column.step != self.stage:
            self.stage, self.status = column.step, "ahead"
        if not re.search(r"\d", cell):
            self._keep(column, cell, None if found else "stage")

    def _next(self, one: dict[str, tuple[Column, str]]) -> None:
        step_column, step = one.get("step", (Column("", "step"), ""))
        named = stages_in(step)
        meant = max(named, key=ORDER.index) if named else self.stage if self.status == "ahead" and not step else None
        dated = "date" in one and self._date(
            one["date"][0], f"{one['date'][1]} {one.get('time', ('', ''))[1]}".strip(), meant
        )
        if "time" in one and "date" not in one:
            self._keep(*one["time"])
        found = standing(step)
        if step and not (dated and ((found and found.whole) or any(due.title == step for due in self.known))):
            if "date" not in one and re.search(r"\d[/月-]|\d{1,2}(?:st|nd|rd|th)?,? \d{4}|[a-z]{3} \d", lowered(step)):
                self._date(step_column, step, meant or self.stage)
            else:
                self._keep(step_column, step)

    def _date(self, column: Column, cell: str, step: Stage | None, quietly: bool = False) -> bool:
        """A day that is past, or whose year or meaning depends on when the cell was written, makes no deadline."""
        now, text = self.owner.now, re.sub(r"(?<=\d:\d\d):00\b", "", cell[:200]).replace(" 00:00", "")
        text = as_iso(text, column.order)
        found = find_mentions(text, now, self.owner.zone)
        when = found[0] if len(found) == 1 and not is_unsettled(text) else None
        if when and any((due.date, due.time) == (when.date, when.time) for due in self.known):
            return True
        if not when or not when.date or when.problem not in (None, "past") or not when.dated or when.within:
            self._keep(column, cell, "date")
            return False
        later = find_mentions(text, now - dt.timedelta(days=8), self.owner.zone)
        far = not re.search(r"\d{4}|令和|r\d", lowered(text)) and (when.date - now.date()).days > _HALF_A_YEAR
        if when.date < now.date() or far or self.stage in ENDED or self.status == "failed":
            self._keep(column, cell, "date" if far else None if quietly or when.date >= now.date() else "past")
            return False
        if not later or later[0].date != when.date:
            self._keep(column, cell, "date")
            return False
        self.dates.append(Dated(step, when.date, when.time))
        if letters(text[: when.start] + text[when.end :]) or when.end_time:
            self._keep(column, cell)
        return True

    def _lines(self, column: Column, cell: str) -> None:
        """Those of our own export."""
        for line in cell.splitlines():
            match = _DATED_LINE.fullmatch(line)
            found = match and standing(match[2])
            if match and column.kind == "later":
                step = found.stage if found and found.whole else None
                if self._date(column, match[1], step) and (step or any(due.title == match[2] for due in self.known)):
                    continue
            elif match and found and (found.stage or found.status == "failed"):
                with suppress(ValueError):
                    stage, status = (found.stage, found.status) if found.stage else ("rejected", "ahead")
                    self.history.append(Event.model_validate({"date": match[1], "stage": stage, "status": status}))
                    continue
            self._keep(column, line)


def cells_of(columns: Sequence[Column], row: Sequence[str]) -> list[tuple[Column, str]]:
    """A row may be longer than its headings."""
    return [
        (column or Column("", "other"), unguarded(cell or "").strip()) for column, cell in zip_longest(columns, row)
    ]


def text_of(cells: Sequence[tuple[Column, str]], kind: str) -> str:
    found = single_spaced(next((cell for column, cell in cells if column.kind == kind), ""))
    return "" if _BLANK.fullmatch(lowered(found)) else found
