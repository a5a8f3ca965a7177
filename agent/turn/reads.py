"""The stores that a skill reads with no tool between. Each read is recorded, and a dry replay gets it again."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, TypeVar

import sqlalchemy as sa
from pydantic import TypeAdapter, ValidationError

from ..services import Services
from ..storage.given_types import Read
from ..storage.notebook import Note, Notebook
from ..storage.undo import Write, Writes
from .given import given_to
from .run import Run

Value = TypeVar("Value")
NEWEST_NOTES = 100
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


@dataclass(frozen=True)
class Reads:
    services: Services
    run: Run

    @property
    def db(self) -> sa.Engine:
        return self.run.dry.db if self.run.dry else self.services.db

    def read(self, name: str, arguments: list[Any], shape: Any, fetch: Callable[[], Value]) -> Value:
        """Blocks. `name` is the store, a dot and the question; `shape` is the type of the answer."""
        if dry := self.run.dry:
            if dry.has(name, arguments):
                with suppress(ValidationError):  # it was recorded by other code, or imported
                    recorded: Value = _adapter(shape).validate_python(dry.take(name, arguments))
                    return recorded
            dry.lacks(name.partition(".")[0])
        value = fetch()
        result = self.services.redact(_adapter(shape).dump_python(value, mode="json"))
        given_to(self.run, self.services).setdefault("reads", []).append(
            Read(name=name, arguments=arguments, result=result)
        )
        return value


class NotedNotebook(Notebook):
    def __init__(self, reads: Reads) -> None:
        super().__init__(reads.db)
        self._read = reads.read

    def notes(self, user_id: str, *narrowed: Any, **named: Any) -> list[Note]:
        fetch = partial(super().notes, user_id, *narrowed, **named)
        return self._read("notebook.notes", [*narrowed, named], list[Note], fetch)

    def some(self, user_id: str, ids: Sequence[str] | None = None) -> list[Note]:
        """These in their order, or else the newest. Unlike `notes`, it does not put the whole Notebook on record."""

        def fetch() -> list[Note]:
            notes = {note.id: note for note in Notebook.notes(self, user_id)}
            return [notes[each] for each in (list(notes)[:NEWEST_NOTES] if ids is None else ids) if each in notes]

        return self._read("notebook.some", [None if ids is None else list(ids)], list[Note], fetch)


class NotedWrites(Writes):
    def __init__(self, reads: Reads) -> None:
        super().__init__(reads.db)
        self._read = reads.read

    def find(self, user_id: str, write_id: str) -> Write | None:
        return self._read("writes.find", [write_id], Write | None, partial(super().find, user_id, write_id))

    def standing(self, user_id: str, limit: int) -> list[Write]:
        return self._read("writes.standing", [limit], list[Write], partial(super().standing, user_id, limit))

    def standing_before(self, user_id: str, key: str, asked_at: float, limit: int) -> list[Write]:
        fetch = partial(super().standing_before, user_id, key, asked_at, limit)
        return self._read("writes.standing_before", [key, limit], list[Write], fetch)

    def undone_by(self, user_id: str, key: str) -> Write | None:
        return self._read("writes.undone_by", [key], Write | None, partial(super().undone_by, user_id, key))

    def under(self, user_id: str, key: str, since: float) -> list[Write]:
        return self._read("writes.under", [key], list[Write], partial(super().under, user_id, key, since))
