"""The expectations that a turn met, for a saved test."""

from collections.abc import Mapping
from typing import Any

from ..inspection.replay.changes import answering
from ..inspection.replay.past import Past
from ..tools.own import OWN
from .writes import BOOKKEEPING, Row, Snapshot, difference

Tables = Mapping[str, list[Row]]
_FACTS = "memory_facts"  # kept after the reply, by whichever model there is
_SETTLED = ("date", "time", "status", "stage", "version")
_WORDED = ("title", "course", "company", "role", "text")
"""Columns that a model may word anew."""


def expected_of(past: Past, before: Tables, after: Tables | None, should_be: str | None) -> dict[str, Any]:
    """Only what a second run repeats: a model's words are left out, and so is all but the intent of a wrong turn."""
    engine, number, given = past.engine, past.row.number, past.record.get("given")
    by_model = bool(answering(past.record["model_calls"]))
    replies = engine.services.threads.replies(past.thread.id, number, number)
    expected: dict[str, Any] = {"intent": should_be or past.row.intent or []}
    if should_be or not (replies and past.ran):
        writes = all(skill.undo for skill in engine.skills if skill.intent == expected["intent"])
        expected["may_write"] = ["*"] if writes or not should_be else [_FACTS]
        return expected | ({"needs_model": True} if by_model and not should_be else {})
    data = replies[0].data or {}
    if isinstance(parts := data.get("parts"), list):
        expected["parts"] = [part.get("type") for part in parts if isinstance(part, dict)]
    exact = _writes(before, after, _SETTLED if by_model else _WORDED + _SETTLED) if after is not None else {}
    read_only = {tool.tool for tool in engine.services.toolbox.tools() if tool.own and tool.read_only}
    wrote = any(call["server"] == OWN and call["tool"] not in read_only for call in past.record["tool_calls"])
    # A later Undo or edit may have left no trace of what the turn wrote.
    expected |= {"writes": exact or "nothing", "may_write": ["*"] if wrote and not exact else [_FACTS]}
    if by_model:
        return expected | {"model_only": True}  # rules might write something else
    if not given or data.get("retry"):
        return expected
    says = {"says": [line for line in replies[0].content.split("\n") if line.strip()]}
    return expected | (says if given["model"] else {"without_model": says})


def _writes(before: Tables, after: Tables, columns: tuple[str, ...]) -> dict[str, dict[str, list[Row]]]:
    found: dict[str, dict[str, list[Row]]] = {}
    for write in difference(_keyed(before), _keyed(after)):
        if not write.covered_by(BOOKKEEPING):
            fields = {name: write.row[name] for name in columns if write.row.get(name)}
            found.setdefault(write.table, {}).setdefault(write.kind, []).append(fields)
    return found


def _keyed(tables: Tables) -> Snapshot:
    """Notes have no journal, and are left out."""
    return {
        table: {(row.get("id"), row.get("draft_id"), row.get("version")): row for row in rows}
        for table, rows in tables.items()
        if table != "search_results"
    }
