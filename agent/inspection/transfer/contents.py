"""Finds the conversations in a file. A large one is read in the capped worker."""

from dataclasses import dataclass, replace
from typing import Any

from ... import capped
from ...errors import BadInput, MadoguchiError, TooLarge
from . import wording
from .apps import NAMES, Conversation, from_another_app
from .decoding import MAX_ITEMS, check, decode
from .format import FORMAT, MAX_MESSAGES
from .loose import Json, moment, objects, string, words
from .pieces import Pieces, packed

MAX_CONVERSATIONS = 20_000
MAX_ALL_MESSAGES = 500_000
_IN_PLACE = 256 * 1024
"""A file up to this size costs less to read than to hand over."""
_TITLE = 20_000
_HEAD = ("format", "version", "title", "created_at")


@dataclass(frozen=True)
class Found(Conversation):
    title: str = ""
    """Not yet masked or shortened for a list."""
    count: int = 0
    began_at: float | None = None
    refusal: MadoguchiError | None = None
    """Why it is over a limit. The file's other conversations can still be taken."""


@dataclass(frozen=True)
class Contents:
    conversations: list[Found]
    fields: Json
    """Those at the top of the file, with lists and objects left empty."""


def open_file(file: bytes, max_bytes: int, user_id: str) -> Contents:
    size = check(file, max_bytes)
    if max(size, len(file)) <= _IN_PLACE:
        return contents(decode(file, max_bytes))
    try:
        # A real export takes up to nine times its size: its text at four bytes a character, and its objects.
        memory, seconds = 300 * 2**20 + 10 * size, 15 + size / 10**6
        return capped.call(handed_over, file, max_bytes, user=user_id, seconds=seconds, memory=memory)
    except capped.TooCostly:
        raise TooLarge(wording.TOO_DENSE) from None


def handed_over(file: bytes, max_bytes: int) -> Contents:
    whole = contents(decode(file, max_bytes))
    packed(whole.fields)
    return replace(whole, conversations=list(map(_packed, whole.conversations)))


def _packed(found: Found) -> Found:
    try:
        document = {name: value for name, value in found.document.items() if name in _HEAD}
        packed(document)
        for name in ("messages", "turns"):
            if isinstance(items := found.document.get(name), list):
                if len(items) > MAX_MESSAGES:
                    raise TooLarge(wording.TOO_MANY.format(most=f"{MAX_MESSAGES:,}"))
                document[name] = Pieces([packed(item) for item in items])
    except RecursionError:
        return replace(found, document={}, refusal=BadInput(wording.TOO_DEEP))
    except TooLarge as error:
        return replace(found, document={}, refusal=error)
    return replace(found, document=document)


def contents(document: Any) -> Contents:
    found = _conversations(document)
    if len(found) > MAX_CONVERSATIONS or sum(len(each.document["messages"]) for each in found) > MAX_ALL_MESSAGES:
        raise TooLarge(wording.TOO_MUCH)
    top = document.items() if isinstance(document, dict) else ()
    fields = {name: type(value)() if isinstance(value, dict | list) else value for name, value in top}
    return Contents(list(map(_described, found)), fields)


def _conversations(document: Any) -> list[Conversation]:
    if isinstance(document, dict) and (only := _conversation(document)):
        return [only]
    chats = objects(document.get("conversations") if isinstance(document, dict) else document)
    if len(chats) > MAX_ITEMS:
        raise TooLarge(wording.TOO_MUCH)
    found = list(filter(None, map(_conversation, chats)))
    if not found and isinstance(document, list):
        found = list(filter(None, [_conversation({"messages": document})]))
    if not found:
        raise BadInput(wording.UNKNOWN.format(apps=NAMES))
    return [each for each in found if each.document["messages"]] or found[:1]


def _conversation(chat: Json) -> Conversation | None:
    ours, messages = chat.get("format") == FORMAT, chat.get("messages")
    if not ours and (known := from_another_app(chat)):
        return known
    if not isinstance(messages, list) or "role" in chat:
        return None
    if ours or not messages or any("role" in each for each in objects(messages)):
        return Conversation("Madoguchi" if ours else "OpenAI", chat)
    return None


def _described(conversation: Conversation) -> Found:
    document = conversation.document
    messages = objects(document["messages"])
    first = next((each for each in messages if each.get("role") == "user"), {})
    title = string(document.get("title")) or words(first.get("content"))
    began = moment(document.get("created_at")) or moment(first.get("created_at"))
    return Found(**vars(conversation), title=title.lstrip()[:_TITLE], count=len(messages), began_at=began)
