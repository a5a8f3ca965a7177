"""Nothing of a turn that failed is lost: not the attempt, not its cause, and not the message."""

import json

import pytest
from fastapi.testclient import TestClient

from agent.api import create_api
from agent.context.assemble import Sources, assemble
from agent.context.window import Said
from agent.errors import BadInput, Conflict
from agent.inspection.finding import TurnFilter
from agent.turn import Turn
from tests.support.endpoint import Answer
from tests.support.turns import converse, prompt_text, small_talk, transcript

LOST = "きのう初めて琵琶湖に行って楽しかったです。"


def fail(assistant, endpoint, user, thread_id=None, text=LOST, answer=None):
    endpoint.queue(answer or Answer(status=400))
    outcome = assistant.chat(user, text, thread_id)
    assert outcome.status == "failed"
    return assistant.thread(user, outcome.thread_id)


def test_retry_keeps_each_attempt(model_assistant, endpoint, user):
    assistant = model_assistant
    thread = fail(assistant, endpoint, user, answer=Answer("{", finish_reason="length"))
    first = json.loads(assistant.export(thread))["turns"][0]["record"]
    endpoint.queue(Answer(status=401))
    assert [assistant.retry(thread).outcome.result().status for _ in range(2)] == ["failed", "done"]
    turn = assistant.inspection.turn(thread, 1)
    assert [attempt["status"] for attempt in turn["attempts"]] == ["failed", "failed"] and not turn["error"]
    assert all(turn["attempts"][0][part] == first[part] for part in ("model_calls", "tool_calls", "error", "nodes"))
    (found,) = assistant.turns.find(user, TurnFilter(retried=True)).turns
    spent = [each["model_calls"][0]["usage"]["input_tokens"] for each in (first, turn)]
    assert (found.status, found.retries) == ("done", 2) and found.input_tokens >= sum(spent)

    exported = json.loads(assistant.export(thread))
    assert assistant.inspection.turn(assistant.import_thread(user, exported)[0], 1)["attempts"] == turn["attempts"]
    del exported["turns"][0]["record"]["attempts"][0]["model_calls"]
    with pytest.raises(BadInput, match="attempts"):
        assistant.import_thread(user, exported)


def test_a_bug_shows_its_traceback_to_the_owner_alone(model_assistant, endpoint, user, monkeypatch):
    secrets = [endpoint.env["OPENAI_API_KEY"], "hunter2-hunter2", "abcdef123456"]

    async def broken(*_, **__):
        raise KeyError("shelf {} postgres://me:{}@db/x?api_key={}".format(*secrets))

    monkeypatch.setattr(Turn, "read", broken)
    outcomes = {who: model_assistant.chat(who, LOST) for who in ("local", user)}
    monkeypatch.undo()
    client, owned = TestClient(create_api(lambda: model_assistant), base_url="http://127.0.0.1"), outcomes["local"]
    thread = model_assistant.thread("local", owned.thread_id)
    elsewhere = [str(owned.error), model_assistant.export(thread), client.get(f"/threads/{thread.id}").text]
    elsewhere.append(client.get(f"/threads/{outcomes[user].thread_id}/turns/1", params={"user_id": user}).text)
    assert all("KeyError" in text and "shelf [" not in text and "Traceback" not in text for text in elsewhere)

    assert model_assistant.retry(thread).outcome.result().status == "done"
    (shown,) = client.get(f"/threads/{thread.id}/turns/1").json()["tracebacks"]
    assert (shown["attempt"], shown["node"]) == (1, "talk") and "in broken" in shown["traceback"]
    assert shown["message"].startswith("KeyError: 'shelf [secret]") and not any(each in str(shown) for each in secrets)
    model_assistant.delete(thread)


def test_a_message_that_failed_stays_in_the_conversation_and_can_be_retried(model_assistant, endpoint, user):
    assistant = model_assistant
    thread = fail(assistant, endpoint, user, converse(assistant, user, small_talk(1)).id)
    for number in (3, 4):
        thread = converse(assistant, user, small_talk(1, number), thread.id)
        turn = assistant.inspection.turn(thread, number)
        call = turn["model_calls"][0]
        roles = [message["role"] for message in call["messages"][1:]]
        assert prompt_text(call).count(LOST) == 1 and roles == ["user", "assistant"] * (number - 1) + ["user"]
        assert {fate.mark for fate in assistant.inspection.fates(thread, turn, call)} == {"sent"}

    before = transcript(assistant, thread)
    outcome = assistant.retry(thread, 2).outcome.result()
    branch = assistant.thread(user, outcome.thread_id)
    assert outcome.status == "done" and transcript(assistant, branch)[:-1] == before[:3]
    assert transcript(assistant, thread) == before
    assert [attempt["status"] for attempt in assistant.inspection.turn(branch, 2)["attempts"]] == ["failed"]
    with pytest.raises(Conflict):
        assistant.retry(thread, 1)


def test_a_message_that_a_filter_refused_does_not_spoil_the_next(model_assistant, endpoint, user):
    thread = fail(model_assistant, endpoint, user, answer=Answer("", finish_reason="content_filter"))
    converse(model_assistant, user, small_talk(1), thread.id)
    assert LOST not in prompt_text(endpoint.requests[-1])


def test_a_message_that_failed_for_its_length_takes_no_other_out_of_the_prompt():
    window = [Said("a", "user", "hi", 1), Said("b", "assistant", "hello", 1), Said("c", "user", "長" * 5000, 2)]
    marks = assemble(Sources("Talk.", Said("d", "user", "well?", 3), window), 1000).marks
    assert [marks[name][0] for name in "abc"] == ["sent", "sent", "dropped"]
