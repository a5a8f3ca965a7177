"""What a change to an application does to its deadlines."""

import re

from agent.phrase import Language, Phrase
from agent.skills.applications.stages import INTERVIEWS, NAMES, ORDER
from agent.skills.applications.tools import Due, Edit, Stage

from ..deadlines import models
from .board import Board
from .names import Row
from .refusals import Refusal

_NEXT_STEP = Phrase("次の選考", "Next step", "下一轮")
_TITLES: dict[Stage | None, Phrase] = {
    None: _NEXT_STEP,
    "interested": Phrase("応募", "Application", "申请"),
    "offer": Phrase("内定の返事", "Reply to the offer", "答复内定"),
    "accepted": Phrase("入社の予定", "Joining", "入职安排"),
}


def title(row: Row, stage: Stage | None, language: Language) -> str:
    step = (_TITLES.get(stage) or NAMES[stage or "interview"])[language]
    return " ".join(filter(None, [row["company"], row["role"], step]))[: models.MAX_TITLE]


class Dates:
    """The deadlines of one application. `row` is changed in place."""

    def __init__(self, board: Board, row: Row, language: Language) -> None:
        self.board, self.row, self.language = board, row, language

    def of(self, stage: Stage | None) -> Due | None:
        """The step's open deadline. One for "the interview" or "the next step" is for whichever that proves to be."""
        dues = self.board.dues(self.row)
        same = [due for due in dues if due.stage == stage and (stage or due.id in self.row["links"])]
        unnamed = [
            due
            for due in dues
            if (due.stage == "interview" and stage in INTERVIEWS and not due.overdue)
            or (due.stage is None and due.id in self.row["links"])
        ]
        return next(iter(same or unnamed), None)

    def set(self, stage: Stage | None, edit: Edit) -> None:
        book, named = self.board.book, self._with_id(edit.deadline)
        due, stage = (named, named.stage) if named else (self.of(stage), stage)
        same_day = (each for each in self.board.dues(self.row) if each.date == edit.date and each.stage is None)
        due = due or next((each for each in same_day if each.time == edit.time), None)
        if due:
            book.apply(models.Edit(action="update", id=due.id, date=edit.date, time=edit.time, all_day=edit.all_day))
            return None if named else self.link(due, stage)
        if not edit.date:
            raise Refusal("no_day")
        # An imported row's title follows its own words, whatever the language of the page.
        in_kanji = edit.only_date and not edit.id and re.search("[ぁ-ヿ一-鿿]", self.row["company"] + self.row["role"])
        name, company = (
            title(self.row, stage, "ja" if in_kanji else self.language),
            self.row["legal_name"] or self.row["company"],
        )
        book.apply(models.Edit(action="add", title=name, date=edit.date, time=edit.time, company=company))
        step = book.steps[-1]
        added = step["after"] or {}
        if added["status"] == "done":
            book.apply(models.Edit(action="reopen", id=added["id"]))
        self.row["links"] = self.row["links"] | {added["id"]: {"stage": stage, "made": not step["before"]}}
        return None

    def link(self, due: Due, stage: Stage | None, was: Row | None = None) -> None:
        """A title that we wrote follows the step and the name. The user's own title stays."""
        made = self.row["links"].get(due.id, {}).get("made", False)
        self.row["links"] = self.row["links"] | {due.id: {"stage": stage, "made": made}}
        for language in ("ja", "en"):
            if made and due.title == title(was or self.row, due.stage, language) != title(self.row, stage, language):
                company = self.row["legal_name"] or self.row["company"]
                name = title(self.row, stage, language)
                self.board.book.apply(models.Edit(action="update", id=due.id, title=name, company=company))

    def clear(self, stage: Stage | None, id: str | None = None) -> None:
        if due := self._with_id(id) if id else self.of(stage):
            self.board.book.apply(models.Edit(action="delete", id=due.id))

    def complete(self, stage: Stage) -> None:
        """The step is behind the user."""
        dues, today = self.board.dues(self.row), self.board.book.owner.now.date()
        own = [due for due in dues if due.stage == stage]
        unnamed = [due for due in dues if due.stage == "interview" and stage in INTERVIEWS and due.date <= today]
        for due in own or unnamed:
            self._complete(due)

    def leave_behind(self, stage: Stage) -> None:
        """Completes the steps before this one. An entry sheet and a test may run side by side."""
        for due in self.board.dues(self.row):
            earlier = due.stage and ORDER.index(due.stage) < ORDER.index(stage)
            beyond = ORDER.index(stage) > ORDER.index("test") and (due.stage != "interview" or stage not in INTERVIEWS)
            if earlier and (due.overdue or beyond):
                self._complete(due)

    def close(self) -> None:
        """The application has ended. A deadline that only names the company is left for the user to judge."""
        for due in self.board.dues(self.row):
            if due.stage or due.id in self.row["links"]:
                self.board.book.apply(models.Edit(action="complete" if due.overdue else "delete", id=due.id))

    def remove(self) -> None:
        for due in self.board.dues(self.row):
            if self.row["links"].get(due.id, {}).get("made"):
                self.board.book.apply(models.Edit(action="delete", id=due.id))

    def _with_id(self, id: str | None) -> Due | None:
        return next((due for due in self.board.dues(self.row) if due.id == id), None)

    def _complete(self, due: Due) -> None:
        self.board.book.apply(models.Edit(action="complete", id=due.id))
