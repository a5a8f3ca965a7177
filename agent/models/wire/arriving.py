"""One reply of a model, put together from its chunks."""

import json
import unicodedata
from collections.abc import Mapping
from typing import Any, NotRequired, TypedDict

from langchain_core.messages import AIMessage
from langchain_core.messages.tool import invalid_tool_call, tool_call

from . import attached, reasoning
from .attached import Attached, beyond, gather, gathered, joined, size_of
from .events import DONE
from .failures import Refusal
from .fragments import Fragments

_NOT_ATTACHED = attached.MESSAGE_FIELDS | {"index", "refusal", "function_call", "annotations", "audio", "token_ids"}
_PLAIN = frozenset({"role", "content"})
_REASONING_FIELDS = ("reasoning_content", "reasoning", "reasoning_text", "thinking")
_BROKE = {"error": 500, "insufficient_system_resource": 503}


class Tokens(TypedDict):
    input_tokens: int
    output_tokens: int
    total_tokens: NotRequired[int]
    cached_tokens: NotRequired[int]


class Arriving:
    def __init__(self, tools: Any = None) -> None:
        """`tools`: the definitions that were sent."""
        self.usage: Tokens | None = None
        self.finish_reason: str | None = None
        self.begun = self.done = self._in_deltas = False
        self.length = self.size = 0
        """Characters of text, and of everything that is kept."""
        self._text: list[str] = []
        self._thoughts: list[str] = []
        self._declined: list[str] = []
        self._attached: dict[str, Any] = {}
        self._fragments = Fragments([_object(_object(tool).get("function")).get("name", "") for tool in tools or ()])

    def add(self, event: Mapping[str, Any]) -> str:
        """Takes a chunk, or a whole completion, and gives the text that it adds. Raises Refusal for an error."""
        self.done = self.done or event is DONE
        choices = event.get("choices")
        choice = _object(choices[0] if isinstance(choices, list) and choices else None)
        bare = not self.begun and not {"choices", "usage"} & set(event) and {"message", "msg", "detail"} & set(event)
        if event.get("error") or choice.get("error") or event.get("object") == "error" or bare:
            raise Refusal(200, choice if choice.get("error") else event)
        if usage := event.get("usage"):
            self.usage = _tokens(_object(usage)) or self.usage
        if reason := choice.get("finish_reason"):
            self.finish_reason = str(reason).lower()
            if self.finish_reason in _BROKE:
                raise Refusal(_BROKE[self.finish_reason], "")
        # A last chunk may repeat the whole message beside its delta.
        delta = _object(choice.get("delta")) or ({} if self._in_deltas else _object(choice.get("message")))
        self._in_deltas = self._in_deltas or bool(choice.get("delta"))
        self.begun = self.begun or bool(choice)
        content = delta.get("content")
        if not delta.keys() <= _PLAIN:
            self._add_beside(delta, whole="delta" not in choice)
        if piece := content if isinstance(content, str) else self._read(content):
            self._text.append(piece)
            self.length += len(piece)
            self.size += len(piece)
        return piece

    def _add_beside(self, delta: Mapping[str, Any], whole: bool) -> None:
        calls = delta.get("tool_calls") or (
            [{"function": delta["function_call"]}] if delta.get("function_call") else []
        )
        for place, call in enumerate(map(_object, calls if isinstance(calls, list) else [calls])):
            self._fragments.add({**call, "index": place} if whole else call)
        self.size += gather(self._attached, beyond(delta, _NOT_ATTACHED))
        self._declined += (declined := _strings(delta.get("refusal")))
        self.size += size_of(calls) + size_of(declined)

    def _read(self, content: Any) -> str:
        if not isinstance(content, list | dict):
            return "".join(_strings(content))
        text = []
        for part in content if isinstance(content, list) else [content]:
            kind = str(_object(part).get("type"))
            if "think" in kind or "reason" in kind or _object(part).get("thought") is True:
                self._thoughts += (thought := _strings(part))
                self.size += size_of(thought)
            else:
                text += _strings(part)
        return "".join(text)

    @property
    def raw(self) -> str:
        return joined(self._text)

    @property
    def declined(self) -> str:
        """Why the model would not answer, in its own words."""
        return joined(self._declined).strip()

    def texts(self) -> tuple[str, str]:
        """The reasoning, wherever it came, and the answer."""
        in_text, answer = reasoning.split(self.raw)
        fields = (self._attached.get(name) for name in (*_REASONING_FIELDS, "reasoning_details"))
        beside = next(filter(None, ("".join(_strings(gathered(value))) for value in fields)), "")
        return "\n\n".join(filter(None, (beside.strip(), joined(self._thoughts).strip(), in_text))), answer

    def is_whole(self, answer: str) -> bool:
        """A stream that says nothing of its end has ended only if what it sent has."""
        if self.finish_reason or self.done:
            return True
        if calls := self._fragments.calls:
            return all(call.closed for call in calls)
        if answer.startswith("{"):
            try:
                return bool(json.JSONDecoder(strict=False).raw_decode(answer))
            except (ValueError, RecursionError):
                return False
        last = answer[-1:] or ","
        return last in ".!?。！？…`}" or unicodedata.category(last) in ("Pe", "Pf", "So")

    def message(self, answer: str) -> AIMessage:
        calls = [(call, call.arguments) for call in self._fragments.calls]
        calls.sort(key=lambda each: isinstance(each[1], str))  # as LangChain keeps them: the readable ones first
        kept = Attached(message=gathered(self._attached), calls=[gathered(call.attached) for call, _ in calls])
        return AIMessage(
            answer,
            tool_calls=[
                tool_call(name=c.name, args=args, id=c.id or None) for c, args in calls if isinstance(args, dict)
            ],
            invalid_tool_calls=[
                invalid_tool_call(name=c.name, args=args, id=c.id or None) for c, args in calls if isinstance(args, str)
            ],
            additional_kwargs={attached.KEY: kept} if kept["message"] or any(kept["calls"]) else {},
        )


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _strings(value: Any) -> list[str]:
    """The words in a string, a part or a list of parts."""
    if isinstance(value, dict):
        value = [value.get(name) for name in ("text", "thinking", "reasoning", "summary")]
    if isinstance(value, list):
        return [text for each in value for text in _strings(each)]
    return [value] if value and isinstance(value, str) else []


def _tokens(usage: Mapping[str, Any]) -> Tokens | None:
    def count(*names: str, among: Mapping[str, Any] = usage) -> int:
        return next((among[name] for name in names if type(among.get(name)) is int and among[name] > 0), 0)

    sent, written = count("prompt_tokens", "input_tokens"), count("completion_tokens", "output_tokens")
    details = _object(usage.get("prompt_tokens_details") or usage.get("input_tokens_details"))
    if not (sent or written):
        return None
    return {
        "input_tokens": sent,
        "output_tokens": written,
        "total_tokens": count("total_tokens") or sent + written,
        "cached_tokens": count("cached_tokens", among=details) or count("prompt_cache_hit_tokens"),
    }
