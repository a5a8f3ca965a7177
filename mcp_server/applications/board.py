"""One user's applications in memory, each with the deadlines that are its own."""

import datetime as dt
from functools import cache, cached_property, partial
from typing import Any

import sqlalchemy as sa

from agent.skills.applications.stages import ENDED, stages_in, without_step
from agent.skills.applications.tools import Application, Due, Stage
from agent.text.folding import title_key

from ..companies import mentions
from ..deadlines.store import Book
from .names import Name, Row
from .schema import applications

_SHOWN = ("id", "company", "stage", "status", "role", "employer_id", "legal_name", "notes", "history")


class Board:
    def __init__(self, book: Book) -> None:
        self.book, self.user_id = book, book.owner.user_id
        query = sa.select(applications).filter_by(user_id=self.user_id).order_by(applications.c.position)
        self.rows: dict[str, Row] = {row["id"]: dict(row) for row in book.connection.execute(query).mappings()}
        self._stored = dict(self.rows)
        self.name = cache(partial(Name.of, self.user_id))

    def named(self, company: str) -> list[Row]:
        return self.name(company).among(self.rows.values()) if self.rows else []

    def listed(self, rows: list[Row] | None = None) -> list[Application]:
        """In the order they were added."""
        return [self.see(row) for row in (self.rows.values() if rows is None else rows)]

    def see(self, row: Row, with_deadlines: bool = True) -> Application:
        dues = self.dues(row) if with_deadlines else []
        first = next((f"{due.date} {due.time:%H:%M}" if due.time else str(due.date) for due in dues), None)
        return Application(**{name: row[name] for name in _SHOWN}, deadlines=dues, next=first)

    def due(self, deadline: Row, stage: Stage | None = None) -> Due:
        seen = self.book.owner.see(deadline)
        return Due(id=seen.id, title=seen.title, date=seen.date, time=seen.time, overdue=seen.overdue, stage=stage)

    def dues(self, row: Row) -> list[Due]:
        """Its open deadlines, the next first: those linked to it, and the user's own that name its company."""
        stages: dict[str, Any] = {id: link["stage"] for id, link in row["links"].items()}
        for id, (names, stage) in self._about_companies.items():
            if any(name.is_of(row) for name in names) and self._falls_to(row, id, names):
                stages[id] = stage
        stages = {id: stage for id, stage in stages.items() if not self.book.rows.get(id, {}).get("repeat")}
        found = ((self.book.rows.get(id), stage) for id, stage in stages.items())
        dues = [self.due(deadline, stage) for deadline, stage in found if deadline and deadline["status"] == "open"]
        return sorted(dues, key=lambda due: (due.overdue, due.date, due.time or dt.time.max))

    def _falls_to(self, row: Row, id: str, names: list[Name]) -> bool:
        """Of two postings at a company, to the one that the title names, else to the only one still running."""
        if id not in self.book.rows or any(id in other["links"] for other in self.rows.values()):
            return False
        rivals = [other for other in self.rows.values() if any(name.is_of(other) for name in names)]
        title = title_key(self.book.rows[id]["title"])
        named = [other for other in rivals if other["role"] and title_key(other["role"]) in title]
        left = named or [other for other in rivals if other["stage"] not in ENDED] or rivals
        return [other["id"] for other in left] == [row["id"]]

    @cached_property
    def _about_companies(self) -> dict[str, tuple[list[Name], Stage | None]]:
        """The open deadlines with a company, or whose title has a step and a name. A course's are nobody's."""
        found: dict[str, tuple[list[Name], Stage | None]] = {}
        linked = {id for row in self.rows.values() for id in row["links"]}
        for id, deadline in self.book.rows.items():
            if deadline["status"] != "open" or id in linked or (deadline["course"] and not deadline["company"]):
                continue
            if deadline.get("repeat") or deadline.get("series"):  # a series is no step of an application
                continue
            stage = next(iter(stages_in(deadline["title"])), None)
            if deadline["company"]:
                found[id] = [self.name(deadline["company"])], stage
            elif stage:
                found[id] = self._names_in(deadline["title"], stage), stage
        return found

    def _names_in(self, title: str, stage: Stage) -> list[Name]:
        """What is left of ひかり商会の一次面接, and any name in it. A test with more to its title may be a class's."""
        found = [] if stage == "test" else mentions.find(self.user_id, title)
        return [self.name(without_step(title)), *(Name(each.text, each.resolution) for each in found)]

    def save(self) -> None:
        connection = self.book.connection
        for id in self._stored.keys() - self.rows.keys():
            connection.execute(applications.delete().filter_by(id=id))
        for id, row in self.rows.items():
            if id not in self._stored:
                connection.execute(applications.insert(), row)
            elif row != self._stored[id]:
                connection.execute(applications.update().filter_by(id=id).values(row))
