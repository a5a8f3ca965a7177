"""Finds the messages in a state, whether LangChain's classes or a provider's plain dicts."""

import json
from dataclasses import dataclass, field
from typing import Any

from .checkpoint import listing, mapping
from .decode import Instance
from .state import DELTA

_ROLES = {"human": "user", "ai": "assistant", "function": "tool", "developer": "system", "model": "assistant"}
_KNOWN = {"user", "assistant", "system", "tool", "remove"}


@dataclass
class Call:
    id: str
    name: str
    arguments: Any
    result: "Message | None" = None


@dataclass
class Message:
    role: str
    text: str
    id: str = ""
    name: str = ""
    reasoning: str = ""
    calls: list[Call] = field(default_factory=list)
    answers: str = ""
    """The id of the call whose result this is."""
    failed: bool = False
    model: str = ""
    tokens: tuple[Any, Any] | None = None

    @property
    def identity(self) -> tuple[str, ...]:
        return self.id, self.role, self.text, *(call.id for call in self.calls)


def conversations(state: dict[str, Any]) -> dict[str, list[Message]]:
    """By state key. A delta channel's messages are its base and then its writes, as they were written."""
    found = {}
    for key, value in state.items():
        if delta := mapping(mapping(value).get(DELTA)):
            parts = [delta.get("base") or [], *listing(delta.get("writes"))]
            value = [item for part in parts for item in ([part] if as_message(part) else listing(part) or [part])]
            value = [item for item in value if item != []]
        messages = [as_message(item) for item in listing(value)]
        if any(messages):
            found[key] = [read or Message("other", as_text(item)) for read, item in zip(messages, value, strict=True)]
    return found


def paired(messages: list[Message]) -> list[Message]:
    """With each tool's result moved under its call."""
    calls: dict[str, Call] = {}
    kept = []
    for message in messages:
        if message.answers and (call := calls.pop(message.answers, None)):
            call.result = message
        else:
            kept.append(message)
            calls |= {call.id: call for call in message.calls}
    return kept


def as_message(item: Any) -> Message | None:
    if isinstance(item, list) and len(item) == 2 and isinstance(item[0], str):
        item = {"role": item[0], "content": item[1]}
    if not isinstance(item, dict) or not item.keys() & {"content", "tool_calls"}:
        return None
    named = item.name.partition("Message")[0] if isinstance(item, Instance) else ""
    role = str(item.get("role") or item.get("type") or named).lower().removesuffix("messagechunk")
    role = _ROLES.get(role, role)
    if role not in _KNOWN and item.get("type") != "chat":
        return None
    extra, usage = mapping(item.get("additional_kwargs")), mapping(item.get("usage_metadata"))
    about = mapping(item.get("response_metadata"))
    calls = listing(item.get("tool_calls")) + listing(item.get("invalid_tool_calls"))
    message = Message(
        role,
        "",
        id=str(item.get("id") or ""),
        name=str(item.get("name") or ""),
        reasoning=str(extra.get("reasoning_content") or ""),
        calls=[_call(mapping(call)) for call in calls or listing(extra.get("tool_calls"))],
        answers=str(item.get("tool_call_id") or ""),
        failed=item.get("status") == "error",
        model=str(about.get("model_name") or about.get("model") or ""),
        tokens=(usage.get("input_tokens"), usage.get("output_tokens")) if usage else None,
    )
    content = item.get("content")
    texts = [_block(message, block) for block in (content if isinstance(content, list) else [content or ""])]
    message.text = "\n".join(filter(None, texts))
    return message


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _block(message: Message, block: Any) -> str:
    """A content block's text. Reasoning and calls go to the message's own fields."""
    kind = mapping(block).get("type")
    if kind in ("text", "input_text", "output_text"):
        return as_text(block.get("text", ""))
    if kind in ("thinking", "reasoning"):
        message.reasoning += as_text(block.get(kind) or block.get("summary") or "")
    elif kind in ("tool_use", "tool_call", "function_call"):
        if (call := _call(block)).id not in [each.id for each in message.calls]:
            message.calls.append(call)
    elif kind in ("image", "image_url", "input_image", "audio", "input_audio", "video", "file", "document"):
        return f"[{kind}]"
    else:
        return as_text(block)
    return ""


def _call(call: dict[str, Any]) -> Call:
    function = mapping(call.get("function")) or call
    arguments: Any = next((function[key] for key in ("args", "arguments", "input") if key in function), {})
    return Call(str(call.get("call_id") or call.get("id") or ""), str(function.get("name") or ""), arguments)
