"""Carries edits out on a board, and keeps for each application what it takes to reverse them."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import TypedDict

from agent.phrase import Language
from agent.skills.applications.stages import ENDED
from agent.skills.applications.tools import MAX_NAME, Edit
from agent.text.folding import title_key

from ..deadlines import store as deadlines
from . import progress
from .board import Board
from .dates import Dates
from .names import Row
from .refusals import Refusal

MAX_APPLICATIONS = 1000
_FORMER = 10
_role_key = lru_cache(maxsize=4096)(title_key)  # each row of an import is compared with all postings at its company
# Columns that make sense only together are put back together.
_GROUPS = (
    ("company", "employer_id", "legal_name", "former"),
    ("role",),
    ("stage", "status", "history"),
    ("notes",),
    ("links",),
)


class Step(TypedDict):
    id: str
    before: Row | None
    after: Row | None
    deadlines: list[deadlines.Step]


def _is_built_on(step: Step, row: Row | None) -> bool:
    """Taking it back would lose later news, or reopen the deadlines of a stage that the application has left."""
    before, after = step["before"], step["after"]
    if not after or not row:
        return bool(after)
    if not before:
        return row != after
    return before["history"] != after["history"] != row["history"]


class Editor:
    def __init__(self, board: Board, language: Language = "ja") -> None:
        self.board, self.language = board, language
        self.steps: dict[str, Step] = {}

    def find(self, edit: Edit) -> Row | None:
        if row := self.board.rows.get(edit.id or ""):
            return row
        if not edit.company:
            raise Refusal("missing" if edit.id else "no_company")
        rows = self.board.named(edit.company)
        if edit.role or edit.exactly or edit.action == "add":
            name = self.board.name(edit.company)
            role = title_key(edit.role)
            return next((r for r in rows if _role_key(r["role"]) == role and name.is_of(r)), None)
        rows = [row for row in rows if row["stage"] not in ENDED] or rows
        if len(rows) > 1:
            raise Refusal("which")
        return next(iter(rows), None)

    def apply(self, edit: Edit) -> None:
        found = self.find(edit)
        if found and edit.action == "add":
            raise Refusal("duplicate")
        if not found and (edit.action == "remove" or edit.no_date or edit.new_company):
            raise Refusal("missing")
        row = dict(found or self._new(edit))
        with self._noting(row["id"]):
            self.board.rows[row["id"]] = row
            dates = Dates(self.board, row, self.language)
            if edit.action == "remove":
                dates.remove()
                del self.board.rows[row["id"]]
            else:
                self._rename(dates, edit)
                progress.apply(dates, edit)

    def take_back(self, step: Step) -> None:
        """Reverses one step, and leaves alone whatever has been changed again since."""
        before, after, rows = step["before"], step["after"], self.board.rows
        with self._noting(step["id"]):
            row = rows.get(step["id"])
            if _is_built_on(step, row):
                return
            if not before:
                rows.pop(step["id"], None)
            elif not after and not row and not self._twin(before):
                rows[step["id"]] = before
            elif after and row:
                untouched = [name for group in _GROUPS if all(row[n] == after[n] for n in group) for name in group]
                rows[step["id"]] = row | {name: before[name] for name in untouched}
            for each in reversed(step["deadlines"]):
                self.board.book.take_back(each)

    @contextmanager
    def _noting(self, id: str) -> Iterator[None]:
        step = self.steps.setdefault(id, Step(id=id, before=self.board.rows.get(id), after=None, deadlines=[]))
        done = len(self.board.book.steps)
        yield
        step["after"] = self.board.rows.get(id)
        step["deadlines"] += self.board.book.steps[done:]

    def _new(self, edit: Edit) -> Row:
        rows = self.board.rows.values()
        if len(rows) >= MAX_APPLICATIONS:
            raise Refusal("too_many")
        history = [event.model_dump(mode="json") for event in edit.history]
        return {
            "id": uuid.uuid4().hex,
            "user_id": self.board.user_id,
            "position": max((row["position"] for row in rows), default=0) + 1,
            **self._names(edit.company, edit.role),
            **{"stage": "interested", "status": "ahead", "notes": "", "history": history, "links": {}, "former": []},
        }

    def _names(self, company: str, role: str) -> Row:
        if not 0 < len(company) <= MAX_NAME or len(role) > MAX_NAME:
            raise Refusal("no_company")
        return self.board.name(company).columns() | {"role": role}

    def _twin(self, row: Row) -> bool:
        name = self.board.name(row["company"])
        others = (other for other in self.board.rows.values() if other["id"] != row["id"])
        return any(name.is_of(other) and title_key(other["role"]) == title_key(row["role"]) for other in others)

    def _rename(self, dates: Dates, edit: Edit) -> None:
        row, was = dates.row, dict(dates.row)
        company = was["company"] if edit.new_company is None else edit.new_company
        role = was["role"] if edit.new_role is None else edit.new_role
        if (company, role) == (was["company"], was["role"]):
            return
        names = self._names(company, role)
        row |= {"role": role} if company == was["company"] else names
        if company != was["company"] and not (was["employer_id"] and row["employer_id"]):
            row["former"] = [{name: was[name] for name in ("company", "employer_id")}, *was["former"]][:_FORMER]
        if self._twin(row):
            raise Refusal("duplicate")
        for due in self.board.dues(row):
            if due.id in row["links"]:
                dates.link(due, due.stage, was)
