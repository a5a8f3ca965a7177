"""The graph's state: the core channels, and its form as plain JSON."""

import json
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Annotated, Any, TypedDict

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, RemoveMessage
from langgraph.graph.message import REMOVE_ALL_MESSAGES, add_messages
from pydantic import BaseModel

from .context.window import Said
from .reading.path import Leg

State = dict[str, Any]


class CoreState(TypedDict, total=False):
    """Skills add their own channels beside these."""

    messages: Annotated[list[AnyMessage], add_messages]
    user_input: str
    """The message being answered. It joins `messages` together with its reply, so the window holds whole turns."""
    intent: str | None
    route: dict[str, Any] | None
    path: list[Leg]
    """The skills that the message went to, each with the request that it read."""
    context: dict[str, Any]
    history_summary: str
    summary_scope: dict[str, Any]
    """`through_turn`: the last turn that has left the window. `written_by`: "model" or "extracts"."""
    edited_messages: dict[str, str | None]
    """Message id → the text that an edit of the state gave it, or None if that removed it."""
    output: dict[str, Any] | None
    error: dict[str, Any] | None


def core_defaults() -> State:
    return {
        "messages": [],
        "user_input": "",
        "intent": None,
        "route": None,
        "path": [],
        "context": {"last_emotion": None, "awaiting": None, "pending": {}},
        "history_summary": "",
        "summary_scope": {"through_turn": 0, "written_by": None},
        "edited_messages": {},
        "output": None,
        "error": None,
    }


def as_message(said: Said) -> AnyMessage:
    kind = HumanMessage if said.role == "user" else AIMessage
    return kind(said.content, id=said.id, additional_kwargs={"turn": said.turn})


def window_of(values: Mapping[str, Any]) -> list[Said]:
    return [
        Said(str(m.id), "user" if m.type == "human" else "assistant", m.text, m.additional_kwargs.get("turn", 0))
        for m in values.get("messages", ())
    ]


def replace_window(window: Iterable[Said]) -> list[Any]:
    return [RemoveMessage(id=REMOVE_ALL_MESSAGES), *map(as_message, window)]


def to_json(values: Mapping[str, Any]) -> State:
    return {**values, "messages": [vars(said) for said in window_of(values)]}


def to_update(state: Mapping[str, Any]) -> State:
    """The update that makes a thread's channels equal to `state`, whatever they held."""
    return {**state, "messages": replace_window(Said(**message) for message in state["messages"])}


def diff(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    return {key: {"old": old.get(key), "new": new.get(key)} for key in {**old, **new} if old.get(key) != new.get(key)}


def plain(values: Mapping[str, Any] | BaseModel) -> State:
    """As JSON, which is all that a checkpoint may hold. Fails on anything but that, Pydantic models and dates."""

    def dump(value: object) -> Any:
        if isinstance(value, BaseModel):
            return value.model_dump(mode="json", by_alias=True)
        if isinstance(value, date):
            return value.isoformat()
        if isinstance(value, Mapping):
            return dict(value)
        raise TypeError(f"{type(value).__name__} is not JSON")

    return dict(json.loads(json.dumps(values, allow_nan=False, default=dump)))
