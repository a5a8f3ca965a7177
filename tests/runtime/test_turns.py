"""A turn's life: streaming, failure, retry, stop, and one at a time."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from agent.errors import BadInput, Conflict
from tests.support.app import eventually, free_port
from tests.support.endpoint import Answer, fields_of
from tests.support.turns import converse, prompt_text, small_talk, transcript

HELLO = "こんにちは"
LONG = {"reply": "とても長い返事です。" * 30}


def test_a_talk_turn_is_one_streamed_call(model_assistant, endpoint, user):
    endpoint.queue({"reply": "こんにちは。今日は何をしましたか。", "reply_translation": "Hello."})
    live = model_assistant.send(user, HELLO)
    events = list(live.events())
    data = live.outcome.result().data

    tokens = [event["text"] for kind, event in events if kind == "token"]
    assert len(tokens) > 1 and "".join(tokens) == data["text"] == "こんにちは。今日は何をしましたか。"
    assert [event["node"] for kind, event in events if kind == "state"] == ["input", "route", "talk", "remember"]
    assert data["translation"] == {"en": "Hello."}
    assert len(endpoint.requests) == 1


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Answer("Incorrect API key provided: test-key-0123456789", status=401), "API key"),
        (Answer(status=429), "rate limit"),
        (Answer("key test-key-0123456789 broke us", status=500), "500"),
        (Answer(LONG, finish_reason="length"), "cut off"),
        (Answer(LONG, hang_up=True), "cut off"),
        (Answer("no JSON here"), "malformed"),
        (Answer('{"other": 1}'), "malformed"),
    ],
    ids=["key", "limit", "server", "length", "hang-up", "prose", "shape"],
)
def test_a_failure_keeps_the_message_and_retry_answers_it(model_assistant, endpoint, user, answer, cause):
    thread = converse(model_assistant, user, [HELLO])
    endpoint.queue(*[answer] * (2 if cause == "malformed" else 1))
    failed = model_assistant.chat(user, "元気です", thread.id)
    thread = model_assistant.thread(user, thread.id)
    assert failed.status == "failed" and cause in str(failed.error)
    assert transcript(model_assistant, thread)[2:] == [("user", "元気です")]
    assert cause in model_assistant.state(thread)["error"]["message"]["en"]
    assert "test-key" not in model_assistant.export(thread) + str(model_assistant.state(thread))

    assert model_assistant.retry(thread).outcome.result().status == "done"
    state = model_assistant.state(thread)
    assert [(m["role"], m["content"]) for m in state["messages"]] == transcript(model_assistant, thread)
    assert len(state["messages"]) == 4 and state["error"] is None
    with pytest.raises(Conflict, match="nothing to retry"):
        model_assistant.retry(thread)


def test_a_model_that_stalls_in_mid_reply_times_out_and_recovers(open_assistant, endpoint):
    assistant, stall = open_assistant(**endpoint.env, MADOGUCHI_MODEL_TIMEOUT=3), threading.Event()
    endpoint.queue(Answer(LONG, hold=stall))
    failed = assistant.chat("local", HELLO)
    stall.set()
    assert "timed out" in str(failed.error)
    assert assistant.retry(assistant.thread("local", failed.thread_id)).outcome.result().status == "done"


def test_a_model_that_is_not_there(open_assistant, endpoint):
    assistant = open_assistant(**endpoint.env | {"OPENAI_BASE_URL": f"http://127.0.0.1:{free_port()}/v1"})
    assert "could not be reached" in str(assistant.chat("local", HELLO).error)


def test_a_provider_without_schemas_gets_json_mode(open_assistant, endpoint):
    refusal = Answer("response_format json_schema is not supported", status=400)
    endpoint.script = lambda request: refusal if fields_of(request) else '```json\n{"reply": "どうも"}\n```'
    assistant = open_assistant(**endpoint.env)
    thread = converse(assistant, "local", [HELLO, HELLO])
    assert transcript(assistant, thread)[-1] == ("assistant", "どうも")
    assert [r["response_format"]["type"] for r in endpoint.requests] == ["json_schema", "json_object", "json_object"]


def test_an_error_that_only_mentions_the_schema_does_not_switch_it_off(model_assistant, endpoint, user):
    endpoint.script = lambda _: Answer("Too many tokens in messages and response_format schemas", status=400)
    assert model_assistant.chat(user, HELLO).status == "failed"
    endpoint.reset()
    converse(model_assistant, user, [HELLO])
    assert [request["response_format"]["type"] for request in endpoint.requests] == ["json_schema"]


def test_japanese_is_translated_into_the_browsers_language(model_assistant, user):
    model_assistant.save_preferences(user, browser="zh")
    assert list(model_assistant.chat(user, HELLO).data["translation"]) == ["zh"]


def test_stop_ends_the_turn_and_the_thread_goes_on(model_assistant, endpoint, user):
    hold = threading.Event()
    endpoint.queue(Answer(LONG, hold=hold))
    live = model_assistant.send(user, HELLO)
    eventually(lambda: live.text)
    thread = model_assistant.thread(user, live.thread_id)
    with pytest.raises(Conflict, match="still answering"):
        model_assistant.send(user, "もしもし", thread.id)
    assert model_assistant.stop(thread)
    hold.set()
    assert live.outcome.result().status == "stopped"

    thread = converse(model_assistant, user, ["元気です"], thread.id)
    assert [role for role, _ in transcript(model_assistant, thread)] == ["user", "user", "assistant"]
    assert [message["turn"] for message in model_assistant.state(thread)["messages"]] == [1, 2, 2]


def test_messages_at_once_are_answered_or_refused_and_none_vanishes(model_assistant, user):
    def send(text):
        try:
            return model_assistant.chat(user, text, user).status
        except Conflict:
            return "refused"

    texts = small_talk(6)
    with ThreadPoolExecutor(6) as pool:
        outcomes = dict(zip(texts, pool.map(send, texts), strict=True))
    thread = model_assistant.thread(user, user)
    answered = sorted(text for text, status in outcomes.items() if status == "done")
    assert answered and set(outcomes.values()) <= {"done", "refused"}
    assert sorted(text for role, text in transcript(model_assistant, thread) if role == "user") == answered
    assert len(model_assistant.state(thread)["messages"]) == 2 * len(answered)


def test_deleting_a_thread_in_mid_turn_leaves_nothing(model_assistant, endpoint, user):
    hold = threading.Event()
    endpoint.queue(Answer(LONG, hold=hold))
    live = model_assistant.send(user, HELLO)
    eventually(lambda: live.text)
    model_assistant.delete(model_assistant.thread(user, live.thread_id))
    hold.set()
    assert live.outcome.result().status == "stopped" and model_assistant.threads(user) == []
    assert model_assistant.run(model_assistant.engine.checkpointed_state(live.thread_id)) is None


@pytest.mark.parametrize("text", ["", " \n　", "\0", "あ" * 20_001], ids=["empty", "blank", "nul", "long"])
def test_a_bad_message_stores_nothing(assistant, user, text):
    with pytest.raises(BadInput):
        assistant.send(user, text)
    assert assistant.threads(user) == []


def test_a_pasted_key_reaches_neither_model_nor_storage(model_assistant, endpoint, user):
    thread = converse(model_assistant, user, ["こんにちは。キーは test-key-0123456789 です。"])
    assert "test-key" not in prompt_text(endpoint.requests[-1]) + model_assistant.export(thread) + thread.title


def test_threads_are_found_by_short_japanese_words(assistant, user):
    wanted = converse(assistant, user, [HELLO, "明日の面接対策が不安です 100%"])
    other = converse(assistant, user, ["Good Morning"])
    found = {query: [t.id for t in assistant.threads(user, query)] for query in ("面接", "%", "morning", "_", "")}
    assert found == {"面接": [wanted.id], "%": [wanted.id], "morning": [other.id], "_": [], "": [other.id, wanted.id]}


def test_erasing_a_user_ends_their_turn_and_the_work_after_a_reply(model_assistant, endpoint, user):
    app, hold = model_assistant, threading.Event()
    endpoint.script = lambda request: hold.wait(120) and None if "lasting_facts" in str(request) else None
    reading = app.send(user, "I live in Kobe")
    eventually(lambda: "Kobe" in str(endpoint.memory_requests))
    endpoint.queue(Answer({"reply": "こんにちは。今日はどうでしたか。"}, hold=hold))
    answering = app.send(user, "こんにちは")
    eventually(lambda: len(endpoint.asking_for("reply")) == 2)
    app.account.erase(user)
    assert reading.settled.wait(60) and answering.outcome.result().status == "stopped"
    hold.set()
    assert app.threads(user) == app.memory.facts(user) == []
