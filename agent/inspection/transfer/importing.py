"""Finds the conversations in a file, and makes threads of those that are chosen."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...context.memory import in_role
from ...errors import BadInput, MadoguchiError
from ...runtime.engine import Engine
from ...runtime.validation import check_user_id
from ...storage.threads import Thread, title_from
from ..travel import Travel
from . import wording
from .apps import NAMES, Conversation, from_another_app
from .decoding import decode
from .format import FORMAT
from .loose import moment, objects, string, words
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
    """A `file` is its bytes or its parsed JSON."""

    def __init__(self, engine: Engine, travel: Travel) -> None:
        self._engine, self._services, self._travel = engine, engine.services, travel

    def offered(self, file: Any) -> list[Offered]:
        return [self._describe(number, each) for number, each in enumerate(self._conversations(file), 1)]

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
        found = self._conversations(file)
        if numbers is None and len(found) > 1:
            titles = "; ".join(f"{n}: {self._describe(n, each).title}" for n, each in enumerate(found[:5], 1))
            more = "; …" if len(found) > 5 else ""
            raise BadInput(wording.CHOOSE.format(app=found[0].app, count=len(found), titles=titles + more))
        chosen = dict.fromkeys([1] if numbers is None else numbers)
        if not chosen or not all(1 <= number <= len(found) for number in chosen):
            raise BadInput(wording.NO_SUCH.format(count=len(found)))
        checked = [(self._checked(found, number), found[number - 1].skipped) for number in chosen]
        taken = [(self._store(user_id, imported), imported.skipped + skipped) for imported, skipped in checked]
        self._services.memory.index(user_id, len(taken) == 1)
        return taken

    def _conversations(self, file: Any) -> list[Conversation]:
        document = decode(file, self._services.settings.max_import_bytes) if isinstance(file, bytes) else file
        if isinstance(document, dict) and (only := _conversation(document)):
            return [only]
        chats = objects(document.get("conversations") if isinstance(document, dict) else document)
        found = list(filter(None, map(_conversation, chats)))
        if not found and isinstance(document, list):
            found = list(filter(None, [_conversation({"messages": document})]))
        if not found:
            raise BadInput(wording.UNKNOWN.format(apps=NAMES))
        return [each for each in found if each.document["messages"]] or found[:1]

    def _describe(self, number: int, conversation: Conversation) -> Offered:
        document = conversation.document
        messages = objects(document["messages"])
        first = next((each for each in messages if each.get("role") == "user"), {})
        title = self._services.redact(string(document.get("title")) or words(first.get("content")))
        began = moment(document.get("created_at")) or moment(first.get("created_at"))
        return Offered(number, conversation.app, title_from(title), len(messages), began)

    def _checked(self, found: list[Conversation], number: int) -> Imported:
        try:
            return read(self._services.redact(found[number - 1].document), self._engine.skills)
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
        urgent = {skill.intent for skill in self._engine.skills if skill.urgent}
        for at, message in enumerate(imported.messages):
            around = (each.get("data") for each in imported.messages[max(at - 1, 0) : at + 2])
            in_distress = any(each.get("intent") in urgent for each in imported.messages[at + 1 : at + 2])
            if message["role"] == "user" and not in_role(*around) and not in_distress:
                services.memory.observe(user_id, thread.id, message["id"], message["content"])
        return thread


def _conversation(chat: dict[str, Any]) -> Conversation | None:
    ours, messages = chat.get("format") == FORMAT, chat.get("messages")
    if not ours and (known := from_another_app(chat)):
        return known
    if not isinstance(messages, list) or "role" in chat:
        return None
    if ours or not messages or any("role" in each for each in objects(messages)):
        return Conversation("Madoguchi" if ours else "OpenAI", chat)
    return None
