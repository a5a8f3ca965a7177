"""A model that fails leaves the no-model result, its cause and Retry."""

import pytest

from agent.errors import Conflict
from tests.support.endpoint import Answer

REFUSED = Answer(status=401)


@pytest.mark.parametrize(
    ("text", "field"),
    [
        ("トヨタはどんな会社？働きやすいかな", "company_name"),
        ("トヨタとソニーを比較して", "comparison_data"),
        ("落ち着く曲を教えて", "song"),
        ("IT企業の面接の練習を、厳しめでお願いしたいです", "question"),
        ("在留カードの更新方法を調べて", "report"),
    ],
)
def test_the_reply_is_the_one_without_a_model(assistant, model_assistant, endpoint, user, text, field):
    endpoint.script = lambda request: REFUSED
    plain, failed = assistant.chat(user, text), model_assistant.chat(user, text)
    assert (failed.status, failed.intent) == ("done", plain.intent) and "retry" not in plain.data
    assert failed.data[field] and (field == "song" or failed.data["text"] == plain.data["text"])
    assert failed.data["retry"] and all("401" in words for words in failed.data["notice"].values())
    assert len(endpoint.requests) == 1


def test_retry_asks_the_model_again_and_writes_once(model_assistant, endpoint, user):
    text = "Essay one due 15 March 2099"  # "one" could point at a deadline, so the model is asked
    endpoint.queue(REFUSED)
    first = model_assistant.chat(user, text)
    written = model_assistant.call_tool(user, "list_deadlines")["deadlines"]
    assert first.data["retry"] and written
    endpoint.queue({"steps": [{"action": "add", "name": "Essay", "date": "15 March 2099"}]})
    again = model_assistant.retry(model_assistant.thread(user, first.thread_id)).outcome.result()
    assert (again.turn, len(endpoint.requests)) == (1, 2) and "retry" not in again.data
    assert model_assistant.call_tool(user, "list_deadlines")["deadlines"] == written
    with pytest.raises(Conflict):
        model_assistant.retry(model_assistant.thread(user, again.thread_id))


def test_talk_keeps_its_error(model_assistant, endpoint, user):
    endpoint.script = lambda request: REFUSED
    outcome = model_assistant.chat(user, "週末に友達と映画を見ました")
    assert outcome.status == "failed" and "401" in str(outcome.error) and len(endpoint.requests) == 1
