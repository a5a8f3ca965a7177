"""Writes a thread out."""

import json
from dataclasses import dataclass
from functools import partial

from ...files import Attachment
from ...services import Services
from ...storage.record_types import Record
from ...storage.thread_ids import untagged
from ...storage.threads import Message, Thread
from ...storage.turns import TurnRow
from ...text.markdown import literal
from .format import FORMAT, VERSION

_literal = partial(literal, any_viewer=True)


@dataclass(frozen=True)
class TurnExport(TurnRow):
    """A turn with its record, which one that was imported as plain messages lacks."""

    record: Record | None = None


@dataclass(frozen=True)
class ThreadExport:
    """A whole thread, as an import takes it."""

    format: str
    version: int
    title: str
    messages: list[Message]
    turns: list[TurnExport]


def as_json(services: Services, thread: Thread) -> str:
    turns = [
        TurnExport(**vars(row), record=services.turns.record(thread, row.number)) for row in services.turns.rows(thread)
    ]
    for turn in turns:
        if turn.record:
            turn.record.pop("kept", None)
    messages = services.threads.messages(thread, last_turn=len(turns))
    export = ThreadExport(FORMAT, VERSION, thread.title, messages, turns)
    # `asdict` would copy every record once more.
    document = vars(export) | {"messages": list(map(vars, messages)), "turns": list(map(vars, turns))}
    return untagged(thread.user_id, json.dumps(services.redact(document), ensure_ascii=False, separators=(",", ":")))


def as_markdown(services: Services, thread: Thread) -> str:
    parts = [f"# {_literal(thread.title)}"]
    for message in services.threads.messages(thread):
        speaker = message.name or ("You" if message.role == "user" else "Madoguchi")
        parts += [f"## {message.turn}. {_literal(speaker)}", _literal(message.content)]
        if file := Attachment.of(message.data):
            parts += [f"### {_literal(file.name)}", "> " + _literal(file.whole).replace("\n", "\n> ")]
        translations = (message.data or {}).get("translation", {}).values()
        parts += ["> " + _literal(text).replace("\n", "\n> ") for text in translations if text]
    return services.redact("\n\n".join(parts) + "\n")
