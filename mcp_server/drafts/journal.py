"""Every write is journalled: that gives Undo, and lets a turn that runs again write once."""

import hashlib
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from agent.tools.rerun import CHANGED_SINCE

from ..database import database, lock
from ..refusal import Refusal
from ..since import Said
from .schema import changes
from .store import Folder, Row, Step

_UNDO_DEPTH = 50


@contextmanager
def writing(user_id: str) -> Iterator[Folder]:
    """One transaction, during which no other process writes this user's drafts."""
    with database().connect() as connection:
        lock(connection, f"drafts {user_id}")
        yield Folder(connection, user_id)
        connection.commit()


@contextmanager
def reading(user_id: str, before: str = "") -> Iterator[Folder]:
    """Without what was written under the key `before`, so that "shorter", run again, starts from the same text."""
    with database().connect() as connection:
        folder = Folder(connection, user_id)
        if not (before and _standing(folder, before)):
            yield folder
            return
    with writing(user_id) as folder:
        if (entry := _standing(folder, before)) and not folder.built_on(entry["steps"], entry["id"]):
            _take_back(folder, entry)
        yield folder
        folder.connection.rollback()


def new_id(folder: Folder, key: str, position: int) -> str:
    """The same when a turn runs again, so that its other branches still name the draft."""
    named = _hash(f"{folder.user_id}\n{key}\n{position}")[:32]
    return named if key and not folder.find(named) else uuid.uuid4().hex


def change(
    folder: Folder, key: str, request: str, act: Callable[[str], list[Step]], said: Said
) -> tuple[str | None, list[Step]]:
    """The change's id, if it changed anything, and its steps.

    It takes the place of what the key wrote before. Once later versions stand on that, the same request writes nothing.
    """
    mine = changes.c.user_id == folder.user_id
    since = sa.select(changes).where(mine, said.followed_by(changes.c.created_at), ~changes.c.undone)
    later = [each for each in folder.connection.execute(since) if (each.key, each.request) != (key, _hash(request))]
    touched = {step["id"] for each in later for step in each.steps}
    change_id = uuid.uuid4().hex
    if key and (earlier := _standing(folder, key)):
        if not folder.built_on(earlier["steps"], earlier["id"]) and touched.isdisjoint(_ids(earlier["steps"])):
            _take_back(folder, earlier)
            if earlier["request"] == _hash(request):  # one write in other words, so it keeps its one Undo
                change_id = earlier["id"]
        elif earlier["request"] == _hash(request):
            return None, earlier["steps"]
    elif key and (undone := _newest(folder, (changes.c.key == key) & said.followed_by(changes.c.created_at))):
        touched |= _ids([step for step in undone["steps"] if "deleted" in step])
    steps = act(change_id)
    if touched & _ids(steps) or any(each.key == key for each in later):
        raise Refusal("changed_since", CHANGED_SINCE.en)
    if not any(step.get("added") or step.get("labels") or step.get("deleted") for step in steps):
        return None, steps
    entry = {"key": key or None, "request": _hash(request), "steps": steps, "undone": False}
    folder.connection.execute(changes.delete().where(mine, changes.c.id == change_id))
    folder.connection.execute(
        changes.insert(), {"id": change_id, "user_id": folder.user_id, "created_at": folder.stamp(changes), **entry}
    )
    # Entries with a key stay: their turn can be replayed at any time.
    recent = sa.select(changes.c.id).where(mine).order_by(changes.c.created_at.desc()).limit(_UNDO_DEPTH)
    folder.connection.execute(changes.delete().where(mine, changes.c.key.is_(None), changes.c.id.not_in(recent)))
    return change_id, steps


def undo(folder: Folder, change_id: str) -> tuple[list[Step], list[str]]:
    """The change's steps, and the titles of the drafts that are gone with it. A second time it does nothing."""
    entry = _newest(folder, changes.c.id == change_id)
    if not entry:
        raise Refusal("no_change", "That change is too old to undo. The draft's versions are kept.")
    return entry["steps"], [] if entry["undone"] else _take_back(folder, entry)


def _take_back(folder: Folder, entry: Row) -> list[str]:
    folder.connection.execute(changes.update().where(changes.c.id == entry["id"]).values(undone=True))
    return [title for step in reversed(entry["steps"]) if (title := folder.take_back(step, entry["id"]))]


def _ids(steps: list[Step]) -> set[str]:
    return {step["id"] for step in steps}


def _standing(folder: Folder, key: str) -> Row | None:
    return _newest(folder, (changes.c.key == key) & ~changes.c.undone)


def _newest(folder: Folder, which: sa.ColumnElement[bool]) -> Row | None:
    query = sa.select(changes).where(changes.c.user_id == folder.user_id, which).order_by(changes.c.created_at.desc())
    row = folder.connection.execute(query.limit(1)).mappings().first()
    return dict(row) if row else None


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
