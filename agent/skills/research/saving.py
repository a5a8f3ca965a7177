"""Undo for the notes that a turn made or added to."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from ...phrase import Phrase, joined
from ...skill import Reply, Undo
from ...turn import Turn
from . import tools, wording


class Added(BaseModel):
    notes: list[int]
    """Those to delete whole."""
    marks: dict[int, list[str]] = {}
    """For each of the others, what the turn put in."""


def with_undo(reply: Reply, saved: Sequence[tools.Saved]) -> Reply:
    if not saved:
        return reply
    titles = {note.id: note.title[:40] for note in sorted(saved, key=lambda note: note.id)}
    marks = {id: sorted({mark for note in saved if note.id == id for mark in note.marks}) for id in titles}
    token = Added(notes=[id for id in titles if not marks[id]], marks={id: marks[id] for id in titles if marks[id]})
    return replace(reply, undo=Undo(wording.SAVED.format(titles=", ".join(titles.values())), token))


async def undo(turn: Turn, token: Mapping[str, Any]) -> Reply:
    added = Added.model_validate(token)
    outcomes = ["deleted" for note in added.notes if (await turn.call(tools.DELETE, result_id=note)).deleted]
    for note, marks in added.marks.items():
        outcomes.append((await turn.call(tools.TAKE_BACK, result_id=note, marks=marks)).outcome)
    said = [words.format(count=outcomes.count(name)) for name, words in wording.TAKEN_BACK.items() if name in outcomes]
    text = joined(said, Phrase("", " ", "")) if said else wording.GONE_ALREADY
    return Reply(text, {"report": text.ja, "sources": []})
