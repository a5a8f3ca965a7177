"""Reads an import into rows, checking all of it before anything is stored."""

import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from pydantic import ValidationError

from ...capped import paced
from ...errors import BadInput, TooLarge
from ...graph import initial_state
from ...runtime.validation import checked_state, first_problem
from ...skill import Skill
from ...storage.record import states
from ...storage.record_types import Record
from ...storage.threads import title_from
from ...storage.turns import record_columns
from . import wording
from .apps import NAMES
from .decoding import decode as decode
from .format import (
    FORMAT,
    MAX_CONTENT,
    MAX_MESSAGES,
    VERSION,
    ExportedMessage,
    ExportedThread,
    ExportedTurn,
    PlainMessage,
    PlainThread,
    Shape,
)
from .loose import moment
from .pieces import Pieces

Row = dict[str, Any]
Redact = Callable[[Any], Any]
Shaped = TypeVar("Shaped", bound=Shape)


@dataclass(frozen=True)
class Imported:
    title: str
    messages: list[Row]
    turns: list[Row]
    skipped: int = 0
    """System and tool messages, and empty ones: a transcript holds only what user and assistant said."""
    dates: tuple[float, float] | None = None
    """When a conversation from elsewhere began, and when it was last used."""


def read(document: Any, skills: Sequence[Skill], redact: Redact = lambda value: value) -> Imported:
    document = {"messages": document} if isinstance(document, list) else document
    if not isinstance(document, dict) or not isinstance(document.get("messages"), list | Pieces):
        raise BadInput(wording.UNKNOWN.format(apps=NAMES))
    if len(document["messages"]) > MAX_MESSAGES:
        raise TooLarge(wording.TOO_MANY.format(most=f"{MAX_MESSAGES:,}"))
    imported = _exported(document, skills, redact) if document.get("format") == FORMAT else _plain(document, redact)
    if not imported.messages:
        raise BadInput(wording.NO_MESSAGE)
    if repeated := [name for name, count in Counter(row["id"] for row in imported.messages).items() if count > 1]:
        raise BadInput(f"Several messages have the id {repeated[0]!r}. Give each its own, or leave the ids out.")
    return imported


def _shaped(shape: type[Shaped], value: Any, *place: str | int) -> Shaped:
    try:
        return shape.model_validate(value)
    except ValidationError as error:
        raise BadInput(wording.DAMAGED.format(where=first_problem(error, *place))) from None


def _head(shape: type[Shaped], document: Row, redact: Redact) -> Shaped:
    """With its lists left empty, for `_each`."""
    given = {name: document[name] for name in shape.model_fields if name in document}
    return _shaped(shape, redact({name: [] if isinstance(v, list | Pieces) else v for name, v in given.items()}))


def _each(shape: type[Shaped], document: Row, name: str, redact: Redact) -> Iterator[Shaped]:
    """One at a time: pydantic holds the GIL for all of a call, and lists every fault that it finds."""
    return (_shaped(shape, redact(item), name, at) for at, item in enumerate(paced(document[name])))


def _plain(document: Row, redact: Redact) -> Imported:
    """A turn begins at each user message. A message with no date has that of the one before."""
    thread = _head(PlainThread, document, redact)
    first = moment(document.get("created_at"))
    messages: list[Row] = []
    turn, at = 0, None
    for index, message in enumerate(_each(PlainMessage, document, "messages", redact)):
        date = moment((message.model_extra or {}).get("created_at"))
        first = first or date
        if message.role not in ("user", "assistant"):
            continue
        if "content" not in message.model_fields_set and not (message.model_extra or {}).get("tool_calls"):
            raise BadInput(f'Message {index + 1} has no "content". Nothing was imported.')
        if len(message.text) > MAX_CONTENT or len(str(message.id)) > 256:
            raise TooLarge(wording.TOO_LONG.format(number=index + 1, most=f"{MAX_CONTENT:,}"))
        if message.text.strip():
            turn += message.role == "user" or turn == 0
            message_id = uuid.uuid4().hex if message.id in (None, "") else str(message.id)
            said = {"role": message.role, "name": message.name, "content": message.text}
            at = date or at
            messages.append({"id": message_id, "turn": turn, "created_at": at, **said})
    first = first or time.time()
    asked_at: dict[int, float] = {}
    for row in messages:
        row["created_at"] = row["created_at"] or first
        asked_at.setdefault(row["turn"], row["created_at"])
    turns = [
        {"number": number, "status": "done", "key": uuid.uuid4().hex, "asked_at": when}
        for number, when in asked_at.items()
    ]
    title = title_from(thread.title or (messages[0]["content"] if messages else ""))
    return Imported(
        title, messages, turns, len(document["messages"]) - len(messages), (asked_at.get(1, first), at or first)
    )


def _exported(document: Row, skills: Sequence[Skill], redact: Redact) -> Imported:
    if (version := document.get("version")) != VERSION:
        raise BadInput(f"The file is of format version {redact(version)!r:.40}. Upgrade Madoguchi to import it.")
    thread = _head(ExportedThread, document, redact)
    fields = set(ExportedMessage.model_fields)
    messages = [each.model_dump(include=fields) for each in _each(ExportedMessage, document, "messages", redact)]
    mismatch = BadInput("The file is damaged: its turns and its messages do not match. Nothing was imported.")
    if sorted({message["turn"] for message in messages}) != list(range(1, len(document["turns"]) + 1)):
        raise mismatch
    turns = []
    for number, turn in enumerate(_each(ExportedTurn, document, "turns", redact), 1):
        if turn.number != number:
            raise mismatch
        record = cast(Record, turn.record.model_dump(mode="json", exclude_unset=True)) if turn.record else None
        if record and record["before"]:
            record["before"] = initial_state(skills) | record["before"]
            for state in paced(states(record)):
                try:
                    whole = checked_state(state, skills, turn.number)["messages"] == state["messages"]
                except BadInput as error:
                    raise BadInput(f"The record of turn {turn.number} is damaged. {error}") from None
                if not whole:
                    raise BadInput(f"The record of turn {turn.number} is damaged: a message lacks its id or turn.")
        elif record and (record["steps"] or turn.status == "done"):
            raise BadInput(f"The record of turn {turn.number} is damaged: it has no state.")
        status = "stopped" if turn.status in ("running", "waiting") else turn.status
        row = turn.model_dump(include={"number", "key", "asked_at", "intent", "thumb"})
        turns.append({**row, "status": status, **record_columns(record)})
    return Imported(" ".join(thread.title.split())[:200], messages, turns)
