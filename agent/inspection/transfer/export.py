"""Writes a thread out."""

import json
import re
from dataclasses import asdict

from ...services import Services
from ...storage.threads import Thread
from .format import FORMAT, VERSION

_MARKDOWN = re.compile(r"([\\`*_\[\]<>#|~!$&])")


def as_json(services: Services, thread: Thread) -> str:
    turns = [
        {**asdict(row), "record": services.turns.record(thread, row.number)} for row in services.turns.rows(thread)
    ]
    messages = [asdict(message) for message in services.threads.messages(thread, last_turn=len(turns))]
    document = {"format": FORMAT, "version": VERSION, "title": thread.title, "messages": messages, "turns": turns}
    return json.dumps(services.redact(document), ensure_ascii=False, separators=(",", ":"))


def as_markdown(services: Services, thread: Thread) -> str:
    parts = [f"# {_literal(thread.title)}"]
    for message in services.threads.messages(thread):
        speaker = message.name or ("You" if message.role == "user" else "Madoguchi")
        parts += [f"## {message.turn}. {_literal(speaker)}", _literal(message.content)]
        translations = (message.data or {}).get("translation", {}).values()
        parts += ["> " + _literal(text).replace("\n", "\n> ") for text in translations if text]
    return services.redact("\n\n".join(parts) + "\n")


def _literal(text: str) -> str:
    """Text that a Markdown viewer shows as it was written, and that loads no image."""
    return _MARKDOWN.sub(r"\\\1", text).replace("\n", "  \n")
