"""Reads an import into rows, checking all of it before anything is stored."""

import json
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
from .format import FORMAT, MAX_CONTENT, MAX_MESSAGES, VERSION, ExportedMessage, ExportedThread, PlainThread

Row = dict[str, Any]


@dataclass(frozen=True)
class Imported:
    title: str
    messages: list[Row]
    turns: list[Row]
    skipped: int = 0
    """System and tool messages, and empty ones: a transcript holds only what user and assistant said."""


def decode(file: bytes, max_bytes: int) -> Any:
    if len(file) > max_bytes:
        raise TooLarge(f"The file is over {max_bytes // 10**6} MB. Split it, or raise MADOGUCHI_MAX_IMPORT_MB.")
    if not file.strip():
        raise BadInput("The file is empty. Choose a thread that was exported as JSON.")
    try:
        try:
            text = file.decode(json.detect_encoding(file))
        except UnicodeDecodeError:
            raise BadInput("The file is not UTF-8 text. Save it as UTF-8 JSON.") from None
        return json.loads(text, parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise BadInput(
            f"The file is not valid JSON, or is cut short ({place}: {error.msg}). Export it again."
        ) from None
    except (RecursionError, ValueError):
        raise BadInput("The file is nested too deeply, or holds a number too long, to be a thread.") from None


def read(document: Any, skills: Sequence[Skill]) -> Imported:
    document = {"messages": document} if isinstance(document, list) else document
    if not isinstance(document, dict) or not isinstance(document.get("messages"), list):
        raise BadInput('The file has no "messages" list. Import a Madoguchi export or a list of {role, content}.')
    if len(document["messages"]) > MAX_MESSAGES:
        raise TooLarge(f"The file has over {MAX_MESSAGES:,} messages. Split it into several threads.")
    try:
        imported = _exported(document, skills) if document.get("format") == FORMAT else _plain(document)
    except ValidationError as error:
        raise BadInput(f"The file is damaged at {first_problem(error)}. Nothing was imported.") from None
    if not imported.messages:
        raise BadInput("The file holds no user or assistant message.")
    if repeated := [name for name, count in Counter(row["id"] for row in imported.messages).items() if count > 1]:
        raise BadInput(f"Several messages have the id {repeated[0]!r}. Give each its own, or leave the ids out.")
    return imported


def _plain(document: Row) -> Imported:
    """A turn begins at each user message."""
    thread, now = PlainThread.model_validate(document), time.time()
    messages: list[Row] = []
    turn = 0
    for index, message in enumerate(thread.messages):
        if message.role not in ("user", "assistant"):
            continue
        if "content" not in message.model_fields_set and not (message.model_extra or {}).get("tool_calls"):
            raise BadInput(f'Message {index + 1} has no "content". Nothing was imported.')
        if len(message.text) > MAX_CONTENT or len(str(message.id)) > 256:
            raise TooLarge(f"Message {index + 1} is over {MAX_CONTENT:,} characters, or its id over 256. Shorten it.")
        if message.text.strip():
            turn += message.role == "user" or turn == 0
            message_id = uuid.uuid4().hex if message.id in (None, "") else str(message.id)
            said = {"role": message.role, "name": message.name, "content": message.text}
            messages.append({"id": message_id, "turn": turn, "created_at": now, **said})
    turns = [
        {"number": number, "status": "done", "key": uuid.uuid4().hex, "asked_at": now} for number in range(1, turn + 1)
    ]
    title = title_from(thread.title or (messages[0]["content"] if messages else ""))
    return Imported(title, messages, turns, len(thread.messages) - len(messages))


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
        row = turn.model_dump(include={"number", "key", "asked_at", "intent"})
        turns.append({**row, "status": status, **record_columns(record)})
    messages = [message.model_dump(include=set(ExportedMessage.model_fields)) for message in thread.messages]
    return Imported(" ".join(thread.title.split())[:200], messages, turns)
