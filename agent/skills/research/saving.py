"""Undo for the notes that a turn added."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from ...skill import Reply, Undo
from ...turn import Turn
from . import tools, wording


class Added(BaseModel):
    notes: list[int]


def with_undo(reply: Reply, added: Mapping[int, str]) -> Reply:
    """`added` has each new note's title under its id."""
    if not added:
        return reply
    titles = ", ".join(added[note][:40] for note in sorted(added))
    return replace(reply, undo=Undo(wording.SAVED.format(titles=titles), Added(notes=sorted(added))))


async def undo(turn: Turn, token: Mapping[str, Any]) -> Reply:
    results = [await turn.call(tools.DELETE, result_id=note) for note in Added.model_validate(token).notes]
    count = sum(result.deleted for result in results)
    text = wording.UNSAVED.format(count=count) if count else wording.GONE_ALREADY
    return Reply(text, {"report": text.ja, "sources": []})
