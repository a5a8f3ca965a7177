"""One user's deadlines. Every write is journalled: that gives undo, and makes a repeated request harmless."""

from collections.abc import Iterator
from contextlib import contextmanager
from difflib import SequenceMatcher
from typing import Any

import sqlalchemy as sa

from ..database import database, lock
from .book import Book
from .models import YEARS, Change, Edit, Standing, comparable
from .owner import Owner, Row
from .refusals import Refusal
from .rows import MAX_DEADLINES, Step
from .schema import changes

__all__ = ["MAX_DEADLINES", "YEARS", "Book", "Owner", "Row", "Step", "change", "reading", "standing", "writing"]


@contextmanager
def reading(owner: Owner, only_open: bool = False) -> Iterator[Book]:
    with database().connect() as connection:
        yield Book(connection, owner, only_open)


@contextmanager
def writing(owner: Owner, only_open: bool = False) -> Iterator[Book]:
    """One transaction, during which no other process writes for this user."""
    with database().begin() as connection:
        lock(connection, f"deadlines {owner.user_id}")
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
            if (
                other_answer
                or step["before"]
                or step.get("quiet")
                or any(_same_task(step["after"], edit) for edit in edits)
            ):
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
        if book.is_overtaken([*taken_back, *book.steps], key):
            raise Refusal("changed_since")
        result = book.save(key, request, undoable=not undoing)
        result.taken_back = book.describe(result.id, taken_back).effects
        return result
