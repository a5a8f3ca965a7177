"""A mock of each preset. Its refusals and its stream follow the provider's pages and other projects' reports.

The model behind them all talks, or calls the two tools in STEPS and then says LAST_WORDS.
"""

import json

from tests.models.wire.server import DONE, Raw, chunk, error, event, fragment, stream

REPLY, LAST_WORDS, THOUGHT = "こんにちは。今日は何をしましたか。", "メモはまだありません。", "Let me see."
STEPS = [("madoguchi__get_schema", "{}"), ("madoguchi__execute_select_query", '{"query": "SELECT 41 + 1"}')]
_FIELDS = {"reply": REPLY, "reply_translation": "Hello. What did you do today?", "translation": "No notes yet."}
_FIELDS |= {"intent": "knowledge.research", "reason": "Notes.", "kind": "notes", "topic": ""}


def move(request, step):
    """The text and the call that come next."""
    if "tools" not in request:
        fields = _FIELDS | {"kind": "chat"} if '\\"reply_translation\\"' in json.dumps(request) else _FIELDS
        return json.dumps(fields, ensure_ascii=False), None
    return ("", STEPS[step]) if step < len(STEPS) else (LAST_WORDS, None)


def steps_in(request):
    return [message for message in request["messages"] if message.get("tool_calls")]


def plain(request, *before, **on_call):
    text, call = move(request, step := len(steps_in(request)))
    if not call:
        return stream(*before, text[:20], text[20:])
    first = fragment(call[0], "", index=0, id=f"call_{step}", type="function", **on_call)
    rest = [fragment(None, piece, index=0) for piece in (call[1][:1], call[1][1:])]
    return stream(*before, first, *rest, finish="tool_calls")


def format_of(request):
    return request.get("response_format", {}).get("type")


def unknown_in(request, allowed=()):
    known = {"model", "messages", "stream", "stream_options", "temperature", "response_format", "tools", *allowed}
    return sorted(set(request) - known)


def openai(path, request):
    """Luna can stop reasoning. Astra cannot, so its tools need the Responses API."""
    if path.endswith("/responses"):
        return _responses(request)
    effort, name = request.get("reasoning_effort"), request["model"]
    if unknown := unknown_in(request, ["reasoning_effort"]):
        return error(f"Unknown parameter: '{unknown[0]}'.")
    if effort == "none" and "astra" in name:
        return error("Unsupported value: 'reasoning_effort' does not support 'none' with this model.")
    if effort != "none" and "temperature" in request:
        return error("Unsupported value: 'temperature' supports only the default (1) with this model.")
    if effort != "none" and "tools" in request:
        return error(
            f"Function tools with reasoning_effort are not supported for {name} in /v1/chat/completions. "
            "To use function tools, use /v1/responses or set reasoning_effort to 'none'."
        )
    return plain(request)


def _responses(request):
    if unknown := sorted(set(request) - {"model", "input", "stream", "store", "include", "tools", "text"}):
        return error(f"Unsupported parameter: '{unknown[0]}' is not supported with this model.")
    if any("name" not in tool for tool in request.get("tools", ())):
        return error("Missing required parameter: 'tools[0].name'.")
    items = request["input"]
    calls = [place for place, item in enumerate(items) if item.get("type") == "function_call"]
    for step, place in enumerate(calls):
        if items[place - 1].get("encrypted_content") != f"sealed-{step}":
            return error(
                f"Item 'fc_{step}' of type 'function_call' was provided without its required 'reasoning' item."
            )
        if (items[place + 1].get("type"), items[place + 1].get("call_id")) != ("function_call_output", f"call_{step}"):
            return error(f"No tool output found for function call call_{step}.")
    text, call = move(request, step := len(calls))
    sealed = f"sealed-{step}" if "reasoning.encrypted_content" in request["include"] else None
    summary = [{"type": "summary_text", "text": THOUGHT}]
    output = [{"type": "reasoning", "id": f"rs_{step}", "summary": summary, "encrypted_content": sealed}]
    if call:
        ids = {"id": f"fc_{step}", "call_id": f"call_{step}"}
        output.append({"type": "function_call", **ids, "name": call[0], "arguments": call[1]})
    else:
        output.append({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]})
    usage = {"input_tokens": 9, "output_tokens": 3}
    events = [
        {"type": "response.created", "response": {"status": "in_progress", "output": [], "error": None}},
        {"type": "response.output_item.done", "item": output[0]},
        {"type": f"response.{'function_call_arguments' if call else 'output_text'}.delta", "delta": text or call[1]},
        {"type": "response.output_item.done", "item": output[1]},
        {"type": "response.completed", "response": {"status": "completed", "output": output, "usage": usage}},
    ]
    return "".join(f"event: {each['type']}\n{event(each)}" for each in events)


def responses_only(path, request):
    """As OpenAI's "pro" models."""
    refusal = error("This model is only supported in v1/responses and not in v1/chat/completions.", 404)
    return _responses(request) if path.endswith("/responses") else refusal


def anthropic(path, request):
    if "temperature" in request:
        return error("`temperature` is deprecated for this model.")
    if format_of(request) == "json_object":
        return error("response_format.type: Input should be 'json_schema'")
    for limit in ("maximum", "minimum", "maxItems", "maxLength"):
        if f'"{limit}"' in json.dumps(request.get("response_format")):
            return error(f"output_config.format.schema: For this type, property '{limit}' is not supported")
    return event({"type": "ping"}) + plain(request)


def gemini(path, request):
    """A call comes whole, with no index, and the stream ends with "stop". An error is a list."""
    refusal = "".join(f'Invalid JSON payload received. Unknown name "{name}".' for name in unknown_in(request))
    for step, message in enumerate(steps_in(request)):
        if message["tool_calls"][0].get("extra_content") != {"google": {"thought_signature": f"sig-{step}"}}:
            refusal = "Function call is missing a thought_signature in functionCall parts."
    if refusal:
        return Raw([{"error": {"code": 400, "message": refusal, "status": "INVALID_ARGUMENT"}}], 400)
    text, call = move(request, step := len(steps_in(request)))
    signed = {"google": {"thought_signature": f"sig-{step}"}}
    return chunk("stop", **(fragment(*call, id="", extra_content=signed) if call else {"content": text})) + DONE


def deepseek(path, request):
    thinks = request.get("thinking") != {"type": "disabled"}
    if format_of(request) == "json_schema":
        return error("This response_format type is unavailable now")
    if format_of(request) and "json" not in json.dumps(request["messages"]).lower():
        return error("Prompt must contain the word 'json' in some form to use 'response_format' of type 'json_object'.")
    own = [message for message in request["messages"] if message["role"] == "assistant"]
    lost = any(
        m.get("reasoning_content") is None or ("tool_calls" in m and m["reasoning_content"] != THOUGHT) for m in own
    )
    if thinks and "tools" in request and lost:
        return error("The `reasoning_content` in the thinking mode must be passed back to the API.")
    thoughts = [{"content": None, "reasoning_content": piece} for piece in (THOUGHT[:4], THOUGHT[4:]) if thinks]
    return ": keep-alive\n\n" + plain(request, *thoughts)


def openrouter(path, request):
    block = {"type": "reasoning.text", "index": 0, "format": "anthropic-claude-v1"}
    whole = [{**block, "text": THOUGHT, "signature": "signed"}]
    if any(message.get("reasoning_details") != whole for message in steps_in(request)):
        raw = json.dumps({"error": {"message": "Invalid `signature` in `thinking` block"}})
        return error("Provider returned error", code=400, metadata={"raw": raw})
    thoughts = [{"reasoning": p, "reasoning_details": [{**block, "text": p}]} for p in (THOUGHT[:4], THOUGHT[4:])]
    return ": OPENROUTER PROCESSING\n\n" + plain(
        request, *thoughts, {"reasoning_details": [{**block, "signature": "signed"}]}
    )


def ollama(path, request):
    if "tools" in request and request["model"] == "gemma3":
        return error("gemma3:latest does not support tools")
    text, call = move(request, step := len(steps_in(request)))
    last = {"content": "", **fragment(*call, index=0, id=f"call_{step}")} if call else text
    return stream({"content": "", "reasoning": THOUGHT}, last, finish="tool_calls" if call else "stop")


def lmstudio(path, request):
    """Unless it is told to part them, reasoning comes in the text."""
    if format_of(request) == "json_object":
        return Raw({"error": "'response_format.type' must be 'json_schema' or 'text'"}, 400)
    return plain(request, "<think>", THOUGHT, "</think>\n\n")


def picky(path, request):
    """A server that takes back none of its own fields, and counts no tokens."""
    if "stream_options" in request:
        return Raw({"detail": [{"loc": ["body", "stream_options"], "msg": "Extra inputs are not permitted"}]}, 422)
    if any("reasoning" in message for message in request["messages"]):
        return error("'messages.2': property 'reasoning' is unsupported")
    return plain(request, {"reasoning": THOUGHT})
