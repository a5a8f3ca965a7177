"""A stream without end is ended, and a long or slow one is not."""

import asyncio
import json

import pytest

from agent.errors import ModelError
from agent.models import network, probe
from agent.models.chat import ChatClient
from agent.models.endpoint import Endpoint
from agent.models.wire import client, fragments, reading
from agent.settings import Settings
from tests.models.wire.server import Flood, chunk, event, fragment, stream

RESPONSES = {"api": "responses"}
FLOODS = {
    "a phrase": chunk(content="はい、そうですね。"),
    "think blocks": chunk(content="<think>a</think>"),
    "empty deltas": chunk(),
    "empty text": chunk(content=""),
    "usage": event({"choices": [], "usage": {"prompt_tokens": 1}}),
    "reasoning": chunk(reasoning_content="Hmm, wait. "),
    "thinking parts": chunk(content=[{"type": "thinking", "thinking": "Hmm, wait. "}]),
    "a refusal": chunk(refusal="No, no, no. "),
    "empty items": chunk(extra=[{}, {}]),
    "arguments": chunk(**fragment("f", '{"a": {}', index=0)),
    "calls": chunk(**fragment("f", '{"a": 1}')),
    "comments": ": ping\n\n",
    "blank lines": "\n",
    "one line": "data: {",
    "a body": '{"a": 1},\n',
}


@pytest.fixture(autouse=True)
def low_limits(monkeypatch):
    for name in ("MOST_TEXT", "MOST_OUTPUT", "MOST_IDLE_LINES", "MOST_IDLE_BYTES"):
        monkeypatch.setattr(reading, name, getattr(reading, name) // 40)


@pytest.mark.parametrize("kind", FLOODS)
async def test_it_is_ended(complete, kind):
    with pytest.raises(ModelError, match="without end"):
        await complete(Flood(FLOODS[kind]))


@pytest.mark.parametrize("kind", ["output_text", "reasoning_summary_text", "function_call_arguments", "unknown"])
async def test_it_is_ended_on_the_responses_api(complete, kind):
    with pytest.raises(ModelError, match="without end"):
        await complete(Flood(event({"type": f"response.{kind}.delta", "delta": "and so on, "})), **RESPONSES)


async def test_slow_empty_deltas_are_ended_too(complete, monkeypatch):
    monkeypatch.setattr(reading, "IDLE_SECONDS", 0.1)
    monkeypatch.setattr(reading, "MOST_IDLE_LINES", 10**9)
    monkeypatch.setattr(reading, "MOST_IDLE_BYTES", 10**9)
    with pytest.raises(ModelError, match="without end"):
        await complete(Flood(chunk(), pause=0.001))


async def test_what_came_before_endless_spaces_is_judged_as_it_stands(complete):
    spaces = chunk(content=" \n " * 4)
    assert (await complete(Flood(spaces, chunk(content='{"a": 1}')))).text == '{"a": 1}'
    assert (await complete(Flood(spaces))).text == ""
    with pytest.raises(ModelError, match="cut off"):
        await complete(Flood(spaces, chunk(content='{"a": "b')))


async def test_an_endless_error_is_still_an_error(complete):
    with pytest.raises(ModelError, match="401"):
        await complete(Flood("no ", status=401))


def test_the_connection_test_ends(server, monkeypatch):
    monkeypatch.setattr(network, "_MOST_BYTES", 100_000)
    server.queue = [Flood(chunk())]
    with pytest.raises(ModelError):
        probe.follows_schema(Endpoint("m", server.url, "key"))


async def test_long_reasoning_and_a_long_reply_arrive_whole(complete):
    words = [f"{number} " for number in range(1000)]
    thoughts = [delta for word in words * 2 for delta in ({"reasoning_content": word}, {})]
    assert (await complete(stream(*thoughts, *words))).text == "".join(words).strip()
    assert "".join(complete.shown) == "".join(words) and complete.shown[:100] == words[:100]
    thinking = event({"type": "response.reasoning_text.delta", "delta": "hm "}) * 3000
    ending = event({"type": "response.output_text.delta", "delta": "Yes"}) + event({"type": "response.completed"})
    assert (await complete(thinking + ending, **RESPONSES)).text == "Yes"


async def test_labels_that_come_with_each_piece_of_reasoning_are_not_counted(complete):
    labels = {"type": "reasoning.text", "format": "anthropic-claude-v1", "index": 0}
    thoughts = [{"reasoning": "hm ", "reasoning_details": [{"text": "hm ", **labels}]}] * 1000
    assert (await complete(stream(*thoughts, "Yes"))).text == "Yes"


async def test_bytes_that_are_waiting_let_other_work_run():
    async def at_once():
        yield b"x" * 400_000

    loop, since_others_ran = asyncio.get_running_loop(), []
    async for part in client._paced(at_once()):
        since_others_ran.append(len(part))
        assert sum(since_others_ran) <= 64_000
        loop.call_soon(since_others_ran.clear)


def test_arguments_are_parsed_once_however_many_braces_they_hold(monkeypatch):
    parsed, loads, calls = [], json.loads, fragments.Fragments(["f"])
    monkeypatch.setattr(json, "loads", lambda text, **options: parsed.append(text) or loads(text, **options))
    for piece in ['{"code": "\\', '"', *["{}"] * 500, '\\\\"}', '{"code": "next"}']:
        calls.add({"index": 0, "function": {"name": "f", "arguments": piece}})
    assert len(parsed) == 1
    assert [call.arguments["code"] for call in calls.calls] == ['"' + "{}" * 500 + "\\", "next"]


async def test_a_call_that_no_turn_waits_for_has_a_time_limit_too(server):
    chat = ChatClient(Settings({"MADOGUCHI_TURN_TIMEOUT": "0.1"}))
    server.queue = [Flood(chunk(reasoning_content="Hmm. "), pause=0.05)]
    with pytest.raises(ModelError, match=r"without end|timed out"):
        await chat.complete(Endpoint("m", server.url, "key"), [{"role": "user", "content": "?"}], {}, {})
    await chat.close()
