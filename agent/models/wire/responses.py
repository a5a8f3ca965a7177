"""OpenAI's Responses API, said in the terms of Chat Completions, which the rest of the app speaks."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

ITEMS = "response_items"
"""Attached to a message: the output items that it was made of, encrypted reasoning among them."""


def request(messages: Sequence[Mapping[str, Any]], fields: Mapping[str, Any]) -> dict[str, Any]:
    """Nothing is stored with the provider, so its reasoning comes to us encrypted and goes back with each step."""
    body = {
        "input": [item for message in messages for item in _items(message)],
        "store": False,
        "include": ["reasoning.encrypted_content"],
    }
    for name, value in fields.items():
        if name == "tools":  # strict is the default here, and other servers' schemas are not written for it
            body[name] = [{"type": "function", "strict": False, **tool["function"]} for tool in value]
        elif name == "response_format":
            body["text"] = {"format": {"type": value["type"], **value.get("json_schema", {})}}
        elif name == "reasoning_effort":
            body["reasoning"] = {"effort": value}
        elif name == "temperature":
            body[name] = value
    return body


def _items(message: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    if message["role"] == "tool":
        yield {"type": "function_call_output", "call_id": message["tool_call_id"], "output": message["content"]}
        return
    calls = [{"type": "function_call", "call_id": c["id"], **c["function"]} for c in message.get("tool_calls") or ()]
    if message.get("content") and not message.get(ITEMS):
        yield {"role": message["role"], "content": message["content"]}
    for item in message.get(ITEMS) or ():
        if item.get("type") != "function_call":
            yield item
        elif calls:
            same = next((call for call in calls if call["call_id"] == item.get("call_id")), calls[0])
            calls.remove(same)
            yield {**item, **same}
    yield from calls


class Translator:
    """Turns the events of a response, or a whole one, into chunks."""

    def __init__(self) -> None:
        self._items = 0
        self._streamed = False

    def chunks(self, event: dict[str, Any]) -> Iterator[dict[str, Any]]:
        kind = event.get("type")
        if kind == "response.output_text.delta":
            self._streamed = True
            yield _chunk(content=event["delta"])
        elif kind == "response.output_item.done":
            yield from self._item(event["item"])
        elif kind in ("response.completed", "response.incomplete", "response.failed") or "output" in event:
            yield from self._end(event.get("response", event))
        elif kind == "error":
            yield {"error": event.get("error") or event}
        elif not kind:
            yield event

    def _item(self, item: dict[str, Any]) -> Iterator[dict[str, Any]]:
        self._items += 1
        yield _chunk(**{ITEMS: [item]})
        parts = item.get("content") or []
        if item["type"] == "function_call":
            yield _chunk(tool_calls=[{"index": self._items, "id": item.get("call_id"), "function": item}])
        elif item["type"] == "reasoning":
            yield _chunk(content=[{"type": "reasoning", "text": [*(item.get("summary") or ()), *parts]}])
        elif item["type"] == "message":
            refusal = "".join(part.get("refusal", "") for part in parts)
            yield _chunk(content=None if self._streamed else parts, refusal=refusal)

    def _end(self, response: dict[str, Any]) -> Iterator[dict[str, Any]]:
        if response.get("error") or response.get("status") == "failed":
            yield {"error": response.get("error") or "failed"}
        for item in () if self._items else response.get("output") or ():
            yield from self._item(item)
        why = (response.get("incomplete_details") or {}).get("reason")
        reason = "stop" if response.get("status") != "incomplete" else why if why == "content_filter" else "length"
        yield {"choices": [{"delta": {}, "finish_reason": reason}], "usage": response.get("usage")}


def _chunk(**delta: Any) -> dict[str, Any]:
    return {"choices": [{"delta": delta}]}
