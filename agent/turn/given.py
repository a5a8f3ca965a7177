"""Puts what a turn is given into its record, and takes it out again. A turn uses only what has been through here."""

import json
import time
from collections.abc import Sequence
from dataclasses import fields
from typing import Any, cast

from ..context.memory import Fact, Hit, Recalled
from ..context.memory.excerpt import excerpt
from ..services import Services
from ..storage.given_types import Given, GivenFact, GivenMemory, GivenMessage, GivenModel, GivenTool
from ..storage.record_types import ToolCall
from ..tools import ToolInfo, ToolResult
from .run import Run

_MESSAGE_TOKENS = 4000  # four times what a prompt quotes of one


def given_to(run: Run, services: Services) -> Given:
    """The record's `given`, begun if it has none. A turn that goes on after an approval keeps what it had."""
    record = run.recorder.record
    if "given" not in record:
        endpoint = services.models.current()
        record["given"] = Given(
            began=time.time() - run.recorder.elapsed_ms / 1000,
            thread_id=run.thread_id,
            timezone=str(run.now.tzinfo),
            preferences=run.preferences.model_dump(mode="json", exclude_defaults=True),
            web=services.settings.web,
            embeddings=services.embedder.status == "ready",
            model=GivenModel(name=endpoint.name, context_tokens=endpoint.context_tokens) if endpoint else None,
            pinned=[said.id for said in run.pinned],
        )
    return record["given"]


def as_given(run: Run, recalled: Recalled, question: str) -> GivenMemory:
    """A dry replay of a turn that lacks this reads today's memory, of which only what was said by then counts."""
    until = run.dry.until if run.dry else float("inf")

    def message(hit: Hit, further: bool) -> GivenMessage:
        kept = _only(GivenMessage, vars(hit)) | {"text": excerpt(hit.text, question, _MESSAGE_TOKENS)}
        return cast(GivenMessage, kept | {"acted": hit.seq in recalled.acted, "further": further})

    hits = [*(message(hit, False) for hit in recalled.hits), *(message(hit, True) for hit in recalled.further)]
    return GivenMemory(
        facts=[cast(GivenFact, _only(GivenFact, vars(fact))) for fact in recalled.facts if fact.stated_at < until],
        messages=[hit for hit in hits if hit["created_at"] < until],
        more_facts=recalled.more_facts,
    )


def as_recalled(given: GivenMemory) -> Recalled:
    def hits(further: bool) -> list[Hit]:
        return [_made(Hit, said) for said in given["messages"] if said["further"] == further]

    acted = frozenset(said["seq"] for said in given["messages"] if said["acted"])
    return Recalled(list(map(as_fact, given["facts"])), hits(False), given["more_facts"], acted, hits(True))


def as_fact(given: GivenFact) -> Fact:
    return cast(Fact, _made(Fact, given))


def note_tools(given: Given, tools: Sequence[ToolInfo]) -> None:
    """Ours come with the code. A server may connect during the turn, so the longest list stands."""
    others = [cast(GivenTool, _only(GivenTool, vars(tool))) for tool in tools if not tool.own]
    if len(others) > len(given.get("tools", ())):
        given["tools"] = others


def note_result(call: ToolCall, result: ToolResult) -> None:
    call["server"], call["tool"] = result.server, result.tool
    if not result.ok:
        call["error"] = result.text
        if result.refusal:
            call["refusal"] = result.refusal
    elif result.data is None:
        call["result"] = result.text
    else:
        call["result"] = result.data
        if isinstance(result.data, str) or result.text != _compact(result.data):
            call["text"] = result.text


def recorded_result(call: ToolCall) -> ToolResult:
    """The reverse of `note_result`."""
    server, tool, result = call["server"] or "", call["tool"], call["result"]
    if call["error"] is not None:
        return ToolResult(server, tool, False, None, call["error"], call.get("refusal"))
    if isinstance(result, str) and "text" not in call:
        return ToolResult(server, tool, True, None, result)
    return ToolResult(server, tool, True, result, call.get("text", _compact(result)))


def _compact(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def _only(shape: type, values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if name in shape.__annotations__}


def _made(kind: Any, values: Any) -> Any:
    return kind(**{field.name: values[field.name] for field in fields(kind) if field.name in values})
