"""Reads and writes a user's applications. A write and its deadlines are one transaction, and one journal entry."""

import datetime as dt
import uuid
from collections.abc import Iterable, Sequence
from typing import Any

import sqlalchemy as sa

from agent.phrase import Language
from agent.skills.applications.tools import Application, Change, DueEffect, Edit, Effect

from .. import config
from ..deadlines.store import Owner, reading, writing
from ..since import Said
from .board import Board
from .editing import Editor, Step
from .refusals import Refusal
from .schema import changes

_UNDO_DEPTH = 50


def caller(said_at: dt.datetime | None = None) -> Owner:
    now = config.current_time().replace(tzinfo=None)
    return Owner(config.current_user(), config.current_timezone(), now, Said(said_at))


def listed(owner: Owner, company: str = "") -> list[Application]:
    """With `company`, those at that company, under any spelling or alias that the registry knows."""
    with reading(owner, only_open=True) as book:
        board = Board(book)
        return board.listed(board.named(company) if company.strip() else None)


def change(
    owner: Owner, edits: Sequence[Edit], key: str | None = None, request: str = "", language: Language = "ja"
) -> Change:
    """All of the edits or none, and at most once for a key and request."""
    with writing(owner) as book:
        board = Board(book)
        entries = _journal(board, changes.c.key == key) if key else []
        if same := next((entry for entry in entries if entry.request == request), None):
            return Change(id=same.id, effects=_effects(board, same.steps), replayed=True, undone=same.undone)
        later = _journal(board, owner.said.followed_by(changes.c.said_at)) if owner.said else []
        earlier, editor = Editor(board), Editor(board, language)
        for entry in entries:
            book.connection.execute(changes.delete().filter_by(id=entry.id))
            for step in reversed([] if entry.undone else entry.steps):
                earlier.take_back(step)
        taken_back = _effects(board, filter(_changed, earlier.steps.values()), undoing=True)
        for edit in edits:
            if edit.action == "revert":
                _revert(editor, edit)
            else:
                editor.apply(edit)
        steps = list(editor.steps.values())
        touched = _touched([*earlier.steps.values(), *steps])
        if book.is_overtaken(book.steps) or any((key and e.key == key) or touched & _touched(e.steps) for e in later):
            raise Refusal("changed_since")
        _save(board)
        return Change(id=_note(board, steps, key, request), effects=_effects(board, steps), taken_back=taken_back)


def undo(owner: Owner, change_id: str) -> Change:
    """Run again, it takes back nothing more and says the same."""
    with writing(owner) as book:
        board, key = Board(book), f"undo {change_id}"
        if earlier := _journal(board, changes.c.key == key):
            return Change(id=earlier[0].id, effects=_effects(board, earlier[0].steps, undoing=True), replayed=True)
        editor = Editor(board)
        for entry in _journal(board, changes.c.id == change_id, ~changes.c.undone):
            book.connection.execute(changes.update().filter_by(id=entry.id).values(undone=True))
            for step in reversed(entry.steps):
                editor.take_back(step)
        steps = list(filter(_changed, editor.steps.values()))
        _save(board)
        return Change(id=_note(board, steps, key, "", undone=True), effects=_effects(board, steps, undoing=True))


def _revert(editor: Editor, edit: Edit) -> None:
    if not (row := editor.find(edit)):
        raise Refusal("missing")
    steps = (step for entry in _journal(editor.board, ~changes.c.undone) for step in entry.steps)
    if last := next((step for step in steps if step["id"] == row["id"] and _changed(step)), None):
        editor.take_back(last)


def _journal(board: Board, *conditions: sa.ColumnElement[bool]) -> Sequence[sa.Row[Any]]:
    """Newest first."""
    query = sa.select(changes).filter_by(user_id=board.user_id).where(*conditions).order_by(changes.c.position.desc())
    return board.book.connection.execute(query).all()


def _save(board: Board) -> None:
    board.save()
    board.book.save(undoable=False)  # the deadlines' own Undo would take back only their half


def _note(board: Board, steps: list[Step], key: str | None, request: str, undone: bool = False) -> str:
    connection, mine, id = board.book.connection, changes.c.user_id == board.user_id, uuid.uuid4().hex
    last = connection.scalar(sa.select(sa.func.max(changes.c.position)).where(mine)) or 0
    entry = {"key": key, "request": request, "steps": steps, "undone": undone, "position": last + 1}
    entry["said_at"] = board.book.owner.said and board.book.owner.said.at
    connection.execute(changes.insert(), {"id": id, "user_id": board.user_id, **entry})
    # Entries with a key stay: their turn can be replayed at any time.
    connection.execute(changes.delete().where(mine, changes.c.position <= last - _UNDO_DEPTH, changes.c.key.is_(None)))
    return id


def _changed(step: Step) -> bool:
    return step["before"] != step["after"] or any(each["before"] != each["after"] for each in step["deadlines"])


def _touched(steps: Iterable[Step]) -> set[object]:
    """Ids, and names: adding again what has been renamed or removed brings it back."""
    rows = [row for step in filter(_changed, steps) for row in (step["before"], step["after"]) if row]
    return {mark for row in rows for mark in (row["id"], (row["employer_id"] or row["company"], row["role"]))}


def _effects(board: Board, steps: Iterable[Step], undoing: bool = False) -> list[Effect]:
    return [effect_of(board, step, undoing) for step in steps if step["before"] or step["after"]]


def effect_of(board: Board, step: Step, undoing: bool = False) -> Effect:
    before, after = step["before"], step["after"]
    kept = "restored" if undoing else "added" if not before else "updated" if _changed(step) else "same"
    dues: dict[str, DueEffect] = {}
    for each in step["deadlines"]:
        due = board.due(each["after"] or each["before"] or {})
        first = dues[due.id].outcome if due.id in dues else "existing"
        later_counts = first == "existing" or each["outcome"] not in ("existing", "updated")
        dues[due.id] = DueEffect.model_validate(
            {"outcome": each["outcome"] if later_counts else first, "deadline": due}
        )
    return Effect.model_validate(
        {
            "outcome": kept if after else "removed",
            "application": board.see(after or before or {}, with_deadlines=bool(after)),
            "was": before and board.see(before, with_deadlines=False),
            "deadlines": list(dues.values()),
        }
    )
