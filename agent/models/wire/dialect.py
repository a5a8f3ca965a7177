"""What an endpoint refuses, and how a request is put without it. A preset's refusals are known; others are learned.

A refusal is a field's name, or one of the names below.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ..endpoint import Endpoint
from ..providers import provider_at
from . import attached, responses
from .failures import Refusal

REASONING = "reasoning by default"
"""Send `reasoning_effort: none`."""
THINKING = "thinking by default"
"""Send `thinking: disabled`."""
COMPLETIONS = "chat completions"
"""Use the Responses API for every call."""
LIMITS = "limits in a schema"
UNREASONED = "a message without reasoning_content"

_LIMIT = re.compile("(?:exclusive)?(?:min|max)(?:imum|length|items)|multipleof", re.IGNORECASE)
_TOOLS = re.compile(r"\btools?\b|tool[_-](?:call|use|choice)|function[ _-]?call")
_UNSUPPORTED = re.compile(
    r"support|not enabled|not allowed|not permitted|not available|unknown|unrecogni[sz]ed|unexpected|requires"
)
_TOO_HARD = re.compile("(?:schema|grammar).{0,60}too (?:complex|large|many)|invalid schema for")
_THIS_REQUEST = re.compile("pars(?:e|ing) |call.id|context (?:length|size|window)")
_WANTED = re.compile("missing|passed back|required")


def known(endpoint: Endpoint, profile: Mapping[str, Any]) -> frozenset[str]:
    """`profile` is LangChain's, of the model. Thinking is off where it can be: a chat should answer at once."""
    provider = provider_at(endpoint.base_url).id
    refused = {"deepseek": {THINKING}, "anthropic": {LIMITS}, "lmstudio": {"json_object"}}.get(provider, set())
    if provider == "openai":
        efforts = profile.get("reasoning_effort_levels") or ()
        if "none" in efforts:
            refused.add(REASONING)
        elif efforts:
            refused |= {REASONING, "reasoning_effort", "temperature"}
        if profile.get("temperature") is False:
            refused.add("temperature")
    return frozenset(refused)


def fields(wanted: Mapping[str, Any], refused: frozenset[str]) -> dict[str, Any]:
    """The request's fields beside its messages. `api` is ours, and says where they go."""
    sent = {name: value for name, value in wanted.items() if name not in refused or name == "tools"}
    if isinstance(shape := sent.pop("response_format", None), dict):
        if shape.get("type") == "json_schema" and not {"json_schema", _this_schema(shape)} & refused:
            sent["response_format"] = _without_limits(shape) if LIMITS in refused else shape
        elif "json_object" not in refused:
            sent["response_format"] = {"type": "json_object"}
    if THINKING in refused and "thinking" not in refused:
        sent["thinking"] = {"type": "disabled"}
    if REASONING in refused and "reasoning_effort" not in refused:
        sent["reasoning_effort"] = "none"
    if COMPLETIONS in refused or ("tools" in sent and {REASONING, "reasoning_effort"} <= refused):
        sent["api"] = "responses"
    elif "stream_options" in refused:
        sent["stream_options"] = None
    return sent


def messages(
    wanted: Sequence[Mapping[str, Any]], sent: Mapping[str, Any], refused: frozenset[str]
) -> list[dict[str, Any]]:
    dropped = refused if "api" in sent else refused | {responses.ITEMS}  # the model can change during an approval
    filler = {"reasoning_content": ""} if UNREASONED in refused and "tools" in sent else {}
    return [attached.without({**filler, **m} if m["role"] == "assistant" else m, dropped) for m in wanted]


def lesson(refusal: Refusal, sent: Mapping[str, Any], messages: Sequence[Mapping[str, Any]]) -> str | None:
    """What a refusal is about, if the request can do without it."""
    cause, status = refusal.cause.lower(), refusal.status
    if status not in (200, 400, 404, 405, 422, 500, 501):
        return None
    if "api" in sent and status in (404, 405, 501) and "model" not in cause:
        return "tools" if "tools" in sent else None  # a gateway that names the Responses API and lacks it
    if "api" not in sent and ("/responses" in cause or "responses api" in cause):
        if "tools" not in sent or not _TOOLS.search(cause):
            return COMPLETIONS
        return "reasoning_effort" if "reasoning_effort" in sent else REASONING
    if "reasoning_effort" in sent and re.search("reasoning[_. ]effort", cause):
        return "reasoning_effort"
    if "tools" in sent and "reasoning_effort" in cause:
        return REASONING
    if "reasoning_content" in cause and _WANTED.search(cause):
        return UNREASONED
    if _WANTED.search(cause) and "signature" in cause:
        return None
    named = [name for name in ("temperature", "thinking") if name in sent]
    for name in (*named, "stream_options", *sorted(attached.names_in(messages))):
        if re.search(rf"\b{re.escape(name.lower())}\b", cause):
            return name
    if isinstance(shape := sent.get("response_format"), dict):
        if _LIMIT.search(cause) and "support" in cause and _without_limits(shape) != shape:
            return LIMITS
        if shape.get("json_schema") and _TOO_HARD.search(cause):
            return _this_schema(shape)
        if re.search("response.format|text.format|schema|grammar|json.(?:mode|object)", cause):
            return str(shape.get("type"))
    about_tools = "tools" in sent and _TOOLS.search(cause) and not _THIS_REQUEST.search(cause)
    return "tools" if about_tools and _UNSUPPORTED.search(cause) else None


def _this_schema(shape: Mapping[str, Any]) -> str:
    """A server that cannot follow one schema is still held to the others."""
    definition = shape.get("json_schema")
    return f"the schema {definition.get('name') if isinstance(definition, dict) else ''}"


def _without_limits(node: Any) -> Any:
    """The reply is still checked against them here."""
    if isinstance(node, dict):
        limits = [name for name, value in node.items() if _LIMIT.fullmatch(name) and isinstance(value, int | float)]
        return {name: _without_limits(value) for name, value in node.items() if name not in limits}
    return [_without_limits(each) for each in node] if isinstance(node, list) else node
