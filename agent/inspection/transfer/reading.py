"""Reads an import into rows, checking all of it before anything is stored."""

import time
import uuid
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

from pydantic import ValidationError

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
from .format import FORMAT, MAX_CONTENT, MAX_MESSAGES, VERSION, ExportedMessage, ExportedThread, PlainThread
from .loose import moment

Row = dict[str, Any]


@dataclass(frozen=True)
class Imported:
    title: str
    messages: list[Row]
    turns: list[Row]
    skipped: int = 0
    """System and tool messages, and empty ones: a transcript holds only what user and assistant said."""
    dates: tuple[float, float] | None = None
    """When a conversation from elsewhere began, and when it was last used."""


def read(document: Any, skills: Sequence[Skill]) -> Imported:
    document = {"messages": document} if isinstance(document, list) else document
    if not isinstance(document, dict) or not isinstance(document.get("messages"), list):
        raise BadInput(wording.UNKNOWN.format(apps=NAMES))
    if len(document["messages"]) > MAX_MESSAGES:
        raise TooLarge(wording.TOO_MANY.format(most=f"{MAX_MESSAGES:,}"))
    try:
        imported = _exported(document, skills) if document.get("format") == FORMAT else _plain(document)
    except ValidationError as error:
        raise BadInput(wording.DAMAGED.format(where=first_problem(error))) from None
    if not imported.messages:
        raise BadInput(wording.NO_MESSAGE)
    if repeated := [name for name, count in Counter(row["id"] for row in imported.messages).items() if count > 1]:
        raise BadInput(f"Several messages have the id {repeated[0]!r}. Give each its own, or leave the ids out.")
    return imported


def _plain(document: Row) -> Imported:
    """A turn begins at each user message. A message with no date has that of the one before."""
    thread = PlainThread.model_validate(document)
    dates = [moment((message.model_extra or {}).get("created_at")) for message in thread.messages]
    at = next(filter(None, [moment(document.get("created_at")), *dates]), time.time())
    asked_at: dict[int, float] = {}
    messages: list[Row] = []
    turn = 0
    for index, message in enumerate(thread.messages):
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
            asked_at.setdefault(turn, at := dates[index] or at)
            messages.append({"id": message_id, "turn": turn, "created_at": at, **said})
    turns = [
        {"number": number, "status": "done", "key": uuid.uuid4().hex, "asked_at": when}
        for number, when in asked_at.items()
    ]
    title = title_from(thread.title or (messages[0]["content"] if messages else ""))
    return Imported(title, messages, turns, len(thread.messages) - len(messages), (asked_at.get(1, at), at))


def _exported(document: Row, skills: Sequence[Skill]) -> Imported:
    if document.get("version") != VERSION:
        raise BadInput(f"The file is of format version {document.get('version')!r}. Upgrade Madoguchi to import it.")
    thread = ExportedThread.model_validate(document)
    numbers = list(range(1, len(thread.turns) + 1))
    if [turn.number for turn in thread.turns] != numbers or sorted({m.turn for m in thread.messages}) != numbers:
        raise BadInput("The file is damaged: its turns and its messages do not match. Nothing was imported.")
    turns = []
    for turn in thread.turns:
        record = cast(Record, turn.record.model_dump(mode="json", exclude_unset=True)) if turn.record else None
        if record and record["before"]:
            record["before"] = initial_state(skills) | record["before"]
            for state in states(record):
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
    messages = [message.model_dump(include=set(ExportedMessage.model_fields)) for message in thread.messages]
    return Imported(" ".join(thread.title.split())[:200], messages, turns)
