"""What a save adds to a note that is there already, and how to tell it apart again."""

import hashlib
from collections.abc import Collection, Mapping
from typing import Any

from agent.text.sentences import sentences


def new_lines(note: Mapping[Any, Any], saved: Mapping[str, str]) -> list[str]:
    """The summary under its topic, by which a search finds it, and the sentences that the note lacks."""
    known, summary = " ".join(f"{note['summary']} {note['content']}".split()), " ".join(saved["summary"].split())
    topic = " ".join(saved["query"].split())
    lead = f"{topic}: {summary}" if topic and topic != note["query"] else summary
    lines = [lead] * (lead not in known)
    known += f" {summary}"
    for line in saved["content"].splitlines():
        parts = (" ".join(part.split()) for sentence in sentences(line, "prose") for part in sentence.split("… "))
        lines += filter(None, [" ".join(part for part in parts if part and part not in known)])
    return list(dict.fromkeys(lines))


def marks(*texts: str) -> list[str]:
    """One for each line, so that an Undo need not keep the text."""
    return list(dict.fromkeys(_mark(line) for text in texts for line in text.split("\n")))


def without(text: str, marked: Collection[str]) -> str:
    return "\n".join(line for line in text.split("\n") if _mark(line) not in marked)


def _mark(line: str) -> str:
    return hashlib.sha256(line.encode()).hexdigest()[:10]
