"""The record of one turn: its steps, model calls and tool calls. It is observation, and never reaches a model."""

import asyncio
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Literal, Unpack, overload

from langgraph.errors import GraphBubbleUp

from ..errors import MadoguchiError
from ..phrase import Phrase
from .record_types import (
    Attempt,
    Kept,
    LoopStart,
    LoopStep,
    ModelCall,
    ModelStart,
    NodeSpan,
    NodeStart,
    Progress,
    Record,
    Span,
    ToolCall,
    ToolStart,
)

Listener = Callable[[str, dict[str, Any]], None]


def new_record(before: Mapping[str, Any]) -> Record:
    """Each step holds only the keys it changed; `states` puts them together again."""
    return Record(
        before=dict(before),
        ms=0.0,
        error=None,
        approval=None,
        steps=[],
        nodes=[],
        model_calls=[],
        tool_calls=[],
        progress=[],
    )


def next_attempt(earlier: Record | None, status: str) -> Record:
    """A new record for a turn that is run again. `status` is how it stood; one still `running` was interrupted."""
    last = earlier or new_record({})
    attempt = Attempt(
        status="interrupted" if status == "running" else status,
        route=route_of(last),
        ms=last["ms"],
        error=last["error"],
        approval=last["approval"],
        decisions=last.get("decisions", []),
        nodes=last["nodes"],
        model_calls=last["model_calls"],
        tool_calls=last["tool_calls"],
        progress=last["progress"],
    )
    record = new_record({})
    record["attempts"] = [*last.get("attempts", []), attempt]
    kept = last.get("kept") or _nothing_kept(bare=True)
    record["kept"] = kept | {
        "steps": dict(list(kept["steps"].items())[: kept["firm"]]),
        "decisions": [*kept["decisions"], *(attempt["decisions"] if "kept" in last else ())],
    }
    return record


def kept_in(record: Record) -> Kept:
    return record.setdefault("kept", _nothing_kept(bare=False))


def _nothing_kept(bare: bool) -> Kept:
    return Kept(steps={}, firm=0, decisions=[], bare=bare)


def mark_copied(record: Record) -> None:
    for attempt in record.get("attempts", []):
        attempt["copied"] = True


def states(record: Record) -> list[dict[str, Any]]:
    """The state before the turn, then after each step."""
    result = [record["before"]]
    for step in record["steps"]:
        result.append({**result[-1], **step["changes"]})
    return result


def route_of(record: Record | None) -> dict[str, Any] | None:
    return states(record)[-1].get("route") if record and record["steps"] else None


def chosen_intent(record: Record | None) -> str | None:
    """The intent that the user chose for a turn, which running it again keeps."""
    # The first: a skill that hands the message on changes it.
    routes = [state.get("route") for state in states(record)[2:]] if record else []
    earlier = [attempt["route"] for attempt in record.get("attempts", [])] if record else []
    route = next(filter(None, [*routes, *reversed(earlier)]), None)
    return route["intent"] if route and route["decided_by"] == "user" else None


def add_step(record: Record, node: str, checkpoint_id: str | None, state: Mapping[str, Any]) -> None:
    last = states(record)[-1]
    changes = {key: value for key, value in state.items() if key not in last or last[key] != value}
    record["steps"].append({"node": node, "checkpoint_id": checkpoint_id, "changes": changes})


class Recorder:
    """Times what happens in a turn and tells a listener as it happens."""

    def __init__(self, record: Record, listener: Listener = lambda _kind, _event: None) -> None:
        self.record = record
        self.emit = listener
        self.raised: list[tuple[str, BaseException]] = []
        """The exceptions that ended a node, each with its name."""
        self._origin = time.perf_counter() - record["ms"] / 1000

    @property
    def elapsed_ms(self) -> float:
        return round((time.perf_counter() - self._origin) * 1000, 1)

    @overload
    def span(self, kind: Literal["nodes"], **fields: Unpack[NodeStart]) -> AbstractContextManager[NodeSpan]: ...
    @overload
    def span(self, kind: Literal["model_calls"], **fields: Unpack[ModelStart]) -> AbstractContextManager[ModelCall]: ...
    @overload
    def span(self, kind: Literal["tool_calls"], **fields: Unpack[ToolStart]) -> AbstractContextManager[ToolCall]: ...
    @overload
    def span(self, kind: Literal["loop_steps"], **fields: Unpack[LoopStart]) -> AbstractContextManager[LoopStep]: ...
    def span(
        self, kind: Literal["nodes", "model_calls", "tool_calls", "loop_steps"], **fields: Any
    ) -> AbstractContextManager[Span]:
        entry: Any = {**fields, **Span(start_ms=self.elapsed_ms, ms=0.0, error=None)}
        self.record.setdefault(kind, []).append(entry)
        return self._timed(entry)

    @contextmanager
    def _timed(self, entry: Span) -> Iterator[Span]:
        try:
            yield entry
        except GraphBubbleUp:
            raise
        except asyncio.CancelledError:
            entry["error"] = "Stopped."
            raise
        except Exception as error:
            entry["error"] = str(error) if isinstance(error, MadoguchiError) else type(error).__name__
            raise
        finally:
            entry["ms"] = round(self.elapsed_ms - entry["start_ms"], 1)

    def progress(self, phrase: Phrase) -> None:
        step = Progress(text=phrase.to_json(), start_ms=self.elapsed_ms)
        self.record["progress"].append(step)
        self.emit("progress", dict(step))
