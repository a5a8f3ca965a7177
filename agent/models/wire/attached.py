"""What a provider attaches to its own message, such as a signature or its reasoning. It must get all of it back."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from langchain_core.messages import BaseMessage, convert_to_openai_messages

KEY = "attached"
"""Of an `Attached`, in a message's `additional_kwargs`."""
MESSAGE_FIELDS = frozenset({"role", "content", "name", "tool_calls", "tool_call_id"})
CALL_FIELDS = frozenset({"id", "type", "index", "function"})
_PROSE = ("reasoning", "reasoning_content", "reasoning_text", "thinking", "text", "summary")
_EMPTY_ITEM = 50  # it is kept too, and takes the memory of so many characters


class Attached(TypedDict):
    message: dict[str, Any]
    calls: list[dict[str, Any]]
    """One for each tool call, in their order."""


def to_openai(messages: Sequence[BaseMessage]) -> list[dict[str, Any]]:
    """LangChain's conversion, which alone would drop what is attached."""
    converted: list[dict[str, Any]] = []
    for message in messages:
        converted += convert_to_openai_messages([message])
        if attached := message.additional_kwargs.get(KEY):
            converted[-1] = attach(converted[-1], attached)
    return converted


def attach(message: Mapping[str, Any], attached: Attached) -> dict[str, Any]:
    whole = {**attached["message"], **message}
    if len(calls := whole.get("tool_calls") or ()) == len(attached["calls"]) > 0:
        whole["tool_calls"] = [{**more, **call} for call, more in zip(calls, attached["calls"], strict=True)]
    return whole


def attached_to(message: Mapping[str, Any]) -> Attached:
    calls = message.get("tool_calls") or ()
    return {"message": beyond(message, MESSAGE_FIELDS), "calls": [beyond(call, CALL_FIELDS) for call in calls]}


def beyond(fields: Mapping[str, Any], known: frozenset[str]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in known and value is not None}


def names_in(messages: Sequence[Mapping[str, Any]]) -> set[str]:
    found = map(attached_to, messages)
    return {name for each in found for fields in (each["message"], *each["calls"]) for name in fields}


def without(message: Mapping[str, Any], names: frozenset[str]) -> dict[str, Any]:
    kept = {name: value for name, value in message.items() if name in MESSAGE_FIELDS or name not in names}
    if calls := kept.get("tool_calls"):
        kept["tool_calls"] = [beyond(call, names - CALL_FIELDS) for call in calls]
    return kept


class _Pieces(list[str]):
    """A string that is still arriving."""


def gather(so_far: dict[str, Any], delta: Mapping[str, Any]) -> int:
    """Adds a chunk's share of unknown fields, and says how many characters that kept. `gathered` gives their values."""
    kept = 0
    for name, value in delta.items():
        had = so_far.get(name)
        if isinstance(value, str):
            if not isinstance(had, _Pieces):
                so_far[name] = _Pieces([value])
                kept += len(value)
            elif name in _PROSE or value != had[-1]:  # a label is repeated in every chunk
                had.extend(filter(None, [value]))
                kept += len(value)
        elif isinstance(value, dict):
            so_far[name] = had if isinstance(had, dict) else {}
            kept += gather(so_far[name], value)
        elif isinstance(value, list):
            items = so_far[name] = had if type(had) is list else []
            for place, item in enumerate(value):
                if not isinstance(item, dict):
                    items.append(item)
                    kept += size_of([item])
                    continue
                if place or not (items and _continues(items[-1], item)):
                    items.append({})
                    kept += 0 if size_of(item) else _EMPTY_ITEM
                kept += gather(items[-1], item)
        elif value is not None or name not in so_far:
            so_far[name] = value
    return kept


def size_of(value: Any) -> int:
    if isinstance(value, dict):
        return sum(map(size_of, value.values()))
    if isinstance(value, list):
        return sum(size_of(each) or _EMPTY_ITEM for each in value)
    return len(value) if isinstance(value, str) else 0


def _continues(last: Any, item: Mapping[str, Any]) -> bool:
    """OpenRouter streams one block of reasoning as many items with one index. An encrypted block comes whole."""
    if not isinstance(last, dict) or "index" not in item or "data" in item:
        return False
    return bool(last.get("index") == item["index"] and gathered(last.get("type")) == item.get("type"))


def gathered(value: Any) -> Any:
    if isinstance(value, _Pieces):
        return joined(value)
    if isinstance(value, dict):
        return {name: gathered(each) for name, each in value.items()}
    return [gathered(each) for each in value] if isinstance(value, list) else value


def joined(pieces: Sequence[str]) -> str:
    """An emoji may have come as two halves."""
    return "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
