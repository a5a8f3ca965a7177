"""Finds the conversations in a file, and makes threads of those that are chosen."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...capped import paced
from ...context.memory import in_role
from ...errors import BadInput, MadoguchiError
from ...runtime.engine import Engine
from ...runtime.validation import check_user_id
from ...storage.threads import Thread, title_from
from ..travel import Travel
from . import wording
from .contents import Contents, Found, contents, open_file
from .reading import Imported, read


@dataclass(frozen=True)
class Offered:
    """A conversation in a file."""

    number: int
    app: str
    title: str
    messages: int
    began_at: float | None


class Importer:
    """A `file` is its bytes, its parsed JSON, or what `open` gave."""

    def __init__(self, engine: Engine, travel: Travel) -> None:
        self._engine, self._services, self._travel = engine, engine.services, travel

    def open(self, file: Any, user_id: str = "") -> Contents:
        """A user's large files are read one at a time."""
        if isinstance(file, bytes):
            return open_file(file, self._services.settings.max_import_bytes, user_id)
        return file if isinstance(file, Contents) else contents(file)

    def offered(self, file: Any, user_id: str = "") -> list[Offered]:
        found = self.open(file, user_id).conversations
        return [self._describe(number, each) for number, each in enumerate(paced(found), 1)]

    def take(
        self,
        user_id: str,
        file: Any,
        numbers: Sequence[int] | None = None,
    ) -> list[tuple[Thread, int]]:
        """Each thread, with the count of messages left out. All are checked before any is stored.

        A file of one conversation needs no `numbers`. One thread returns with its vectors; for more, they follow.
        """
        check_user_id(user_id)
        found = self.open(file, user_id).conversations
        if numbers is None and len(found) > 1:
            titles = "; ".join(f"{n}: {self._describe(n, each).title}" for n, each in enumerate(found[:5], 1))
            more = "; …" if len(found) > 5 else ""
            raise BadInput(wording.CHOOSE.format(app=found[0].app, count=len(found), titles=titles + more))
        chosen = dict.fromkeys([1] if numbers is None else numbers)
        if not chosen or not all(1 <= number <= len(found) for number in chosen):
            raise BadInput(wording.NO_SUCH.format(count=len(found)))
        checked = [(self._checked(found, number), found[number - 1].skipped) for number in paced(chosen)]
        taken = [(self._store(user_id, imported), imported.skipped + skipped) for imported, skipped in paced(checked)]
        self._services.memory.index(user_id, len(taken) == 1)
        return taken

    def _describe(self, number: int, found: Found) -> Offered:
        return Offered(number, found.app, title_from(self._services.redact(found.title)), found.count, found.began_at)

    def _checked(self, found: list[Found], number: int) -> Imported:
        try:
            if refusal := found[number - 1].refusal:
                raise refusal
            return read(found[number - 1].document, self._engine.skills, self._services.redactor())
        except RecursionError:
            raise BadInput(wording.TOO_DEEP) from None
        except MadoguchiError as error:
            if len(found) == 1:
                raise
            title = self._describe(number, found[number - 1]).title
            raise type(error)(wording.IN_CONVERSATION.format(number=number, title=title, cause=error.phrase)) from None

    def _store(self, user_id: str, imported: Imported) -> Thread:
        services, thread_id = self._services, uuid.uuid4().hex
        # Where idle threads expire, an old date would have the thread deleted at once.
        dates = None if services.settings.number("MADOGUCHI_EXPIRE_IDLE_MINUTES", 0) else imported.dates
        services.threads.insert(user_id, thread_id, imported.title, imported.messages, imported.turns, dates)
        thread = services.threads.get(user_id, thread_id)
        self._travel.adopt(thread)
        services.memory.index(user_id)  # a fact is shared with the copies of its message, which the index finds
        urgent = {skill.intent for skill in self._engine.skills if skill.urgent}
        for at, message in enumerate(paced(imported.messages)):
            around = (each.get("data") for each in imported.messages[max(at - 1, 0) : at + 2])
            in_distress = any(each.get("intent") in urgent for each in imported.messages[at + 1 : at + 2])
            if message["role"] == "user" and not in_role(*around) and not in_distress:
                services.memory.observe(user_id, thread.id, message["id"], message["content"])
        return thread
