"""Talk and a two-step tool loop against a mock of each preset, on the shared Assistant."""

from dataclasses import replace

import pytest

from agent.models import providers
from agent.models.choice import Choice
from agent.models.providers import PROVIDERS
from tests.models.wire import mocks
from tests.models.wire.server import error, stream

NOTES = "保存したメモを見せて"


@pytest.fixture
def at(model_assistant, server, monkeypatch, request):
    """`at(mock, model, preset)`: the Assistant, with the mock as its model and in that preset's place."""

    def at(mock, model="", preset=None):
        url = f"{server.url}/{abs(hash(request.node.name))}"  # what was learned of one address is kept
        if preset:
            monkeypatch.setitem(providers.PROVIDERS, preset, replace(PROVIDERS[preset], base_url=url))
        chosen = model_assistant.models._endpoint(Choice(base_url=url, model=model, api_key="key-0123456789"))
        monkeypatch.setattr(model_assistant.models, "current", lambda: chosen)
        server.answer = mock
        return model_assistant

    return at


def calls_of(assistant, user, outcome):
    calls = assistant.inspection.turn(assistant.thread(user, outcome.thread_id), outcome.turn)["model_calls"]
    return [call for call in calls if call["purpose"] not in ("memory", "summary")]


def talk(assistant, user):
    live = assistant.send(user, "こんにちは")
    shown = "".join(event["text"] for kind, event in live.events() if kind == "token")
    return live.outcome.result(), shown


def talk_and_loop(assistant, user):
    """The model calls of both turns."""
    talked, shown = talk(assistant, user)
    assert (talked.error, talked.data["text"], shown) == (None, mocks.REPLY, mocks.REPLY)
    looped = assistant.chat(user, NOTES, talked.thread_id)
    calls = calls_of(assistant, user, talked) + calls_of(assistant, user, looped)
    assert looped.data.get("report") == mocks.LAST_WORDS, [call["error"] for call in calls]
    last_step = [call for call in calls if "tools" in call["parameters"]][-1]
    assert "42" in last_step["messages"][-1]["content"]
    return calls


@pytest.mark.parametrize("preset", PROVIDERS)
def test_each_preset_talks_and_uses_tools(at, user, preset):
    calls = talk_and_loop(at(getattr(mocks, preset), PROVIDERS[preset].model or "qwen3", preset), user)
    assert len([call for call in calls if call["error"]]) == (preset == "anthropic")  # its models differ on temperature
    if preset in ("openrouter", "ollama", "lmstudio"):
        assert {call["reasoning"] for call in calls} == {mocks.THOUGHT}


def test_a_model_that_must_reason_gets_the_responses_api_for_tools(at, user, server):
    assistant = at(mocks.openai, "gpt-6-astra", "openai")
    calls = talk_and_loop(assistant, user)
    assert not any(call["error"] for call in calls)
    steps = [call for call in calls if call["parameters"].get("api") == "responses"]
    assert [(call["reasoning"], call["usage"]["total_tokens"]) for call in steps] == [(mocks.THOUGHT, 12)] * 3
    assert not any(request.get("store") for request in server.requests)

    thread = assistant.threads(user)[0]
    index = assistant.inspection.turn(thread, 2)["model_calls"].index(steps[-1])
    assert assistant.travel.resend(thread, 2, index, steps[-1]["messages"])["reply"] == mocks.LAST_WORDS


@pytest.mark.parametrize(
    ("mock", "model", "refusals"),
    [
        (mocks.openai, "unheard-of-luna", 2),
        (mocks.openai, "unheard-of-astra", 3),
        (mocks.responses_only, "pro", 2),
        (mocks.deepseek, "behind-a-gateway", 2),
        (mocks.picky, "picky", 2),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unknown_models_needs_are_learned_from_its_refusals_once(at, user, mock, model, refusals):
    assistant = at(mock, model)
    assert len([call for call in talk_and_loop(assistant, user) if call["error"]]) == refusals
    assert not any(call["error"] for call in calls_of(assistant, user, talk(assistant, user)[0]))


def test_a_model_without_tools_still_answers_about_notes(at, user):
    outcome = at(mocks.ollama, "gemma3", "ollama").chat(user, NOTES)
    assert outcome.status == "done" and not outcome.data.get("retry")


def test_a_refusal_that_nothing_mends_ends(at, user):
    outcome, _ = talk(at(lambda *_: error("temperature, schema and stream_options: all wrong"), "m"), user)
    assert outcome.status == "failed" and "all wrong" in str(outcome.error)


@pytest.mark.parametrize(
    ("first", "reason"),
    [
        (stream(" \n ", finish="length"), "empty"),
        (stream("Hi!"), "no JSON"),
        (stream('{"reply": " "}'), "`reply` is empty"),
        ('data: {"choices": [\n\n' + stream("}"), "could not be read"),
        (stream("{'reply': 1}"), "not valid JSON"),
    ],
)
def test_a_blank_or_malformed_reply_is_asked_for_once_more(at, user, server, first, reason):
    assistant = at(lambda path, request: server.queue.pop(0) if server.queue else mocks.plain(request), "m")
    server.queue = [first]
    outcome, _ = talk(assistant, user)
    faulty, again = calls_of(assistant, user, outcome)
    assert outcome.data["text"] == mocks.REPLY
    assert reason in faulty["malformed"] and faulty["malformed"] in again["messages"][-1]["content"]
    assert [message["role"] for message in again["messages"]] == ["system", "user", "assistant", "user"]


def test_a_turn_has_one_second_ask(at, user):
    assistant = at(lambda *_: stream(""), "m")
    for message in ("こんにちは", NOTES):
        calls = calls_of(assistant, user, assistant.chat(user, message))
        assert len(calls) >= 2 and len([call for call in calls if call.get("malformed")]) == 1
