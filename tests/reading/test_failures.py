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


def test_an_unusable_reply_is_withdrawn_and_the_rules_answer(model_assistant, endpoint, user):
    text = "私は京都に住んでいます。お寺がきれいでした。電車は高いでした。"
    endpoint.queue({"reply": "I am glad to hear that you enjoyed the temples.", "overruled": [1]})
    live = model_assistant.send(user, text)
    kinds = [kind for kind, _ in live.events() if kind in ("token", "reset")]
    data = live.outcome.result().data
    assert kinds[0] == kinds[-1] == "token" and "reset" in kinds and live.text == data["text"]
    assert data["practice"] and "高かった" in data["corrections"][0]["corrected"]
    assert data["retry"] and "wrong language" in data["notice"]["en"]
    live.settled.wait()
    (call,) = model_assistant.inspection.turn(model_assistant.thread(user, live.thread_id), 1)["model_calls"]
    assert (call["dropped"][0]["field"], call["dropped"][0]["fault"]) == ("reply", "language")
    assert "京都" in model_assistant.memory.facts(user)[0].text


def test_a_field_that_fails_goes_alone(model_assistant, endpoint, user):
    endpoint.queue({"reply": "どんな味でしたか？", "suggestion": "Do you like Ramen?"})
    data = model_assistant.chat(user, "きのうラーメンを食べました").data
    assert (data["text"], data["suggestion"], data["notice"]) == ("どんな味でしたか？", "", None)
    assert data["checked_by"] == "rules"


def test_a_loop_is_cut_short(model_assistant, endpoint, user):
    endpoint.queue({"reply": "そうですね、" * 3000})
    outcome = model_assistant.chat(user, "きのうラーメンを食べました")
    (call,) = model_assistant.inspection.turn(model_assistant.thread(user, outcome.thread_id), 1)["model_calls"]
    assert "loop" in outcome.data["notice"]["en"] and len(call["reply"]) < 1000


@pytest.mark.parametrize(
    ("words", "intent"), [("ラーメン", "talk"), ("話してくれてありがとう。今は安全ですか。", "care")]
)
def test_distress_that_only_the_model_sees_needs_sound_words(model_assistant, endpoint, user, words, intent):
    endpoint.queue({"for_other_skills": [{"skill": "care", "words": "ラーメン"}], "reply": ""}, {"words": words})
    assert model_assistant.chat(user, "きのうラーメンを食べました").intent == intent


def test_a_write_from_an_answer_with_a_bad_field_is_asked_about(model_assistant, endpoint, user):
    step = {"action": "add", "name": "essay", "date": "15 March 2099"}
    endpoint.queue({"steps": [step], "answer": "I added the essay for you."})
    data = model_assistant.chat(user, "I think the essay is due 15 March 2099").data
    assert data["choices"] and not model_assistant.call_tool(user, "list_deadlines")["deadlines"]


@pytest.mark.parametrize("parts", [("care", "knowledge.research", "music.recommend"), ("care",) * 12])
def test_requests_that_were_never_made_send_the_message_nowhere(model_assistant, endpoint, user, parts):
    endpoint.queue({"for_other_skills": [{"skill": s, "words": "kanji"} for s in parts], "nothing_for_me": True})
    outcome = model_assistant.chat(user, "I studied kanji with a friend today")
    assert outcome.intent == "talk" and "does not hold" in outcome.data["notice"]["en"]


def test_a_prompt_that_does_not_fit_leaves_the_rules(model_assistant, endpoint, user, monkeypatch):
    monkeypatch.setattr("agent.services.budget_for", lambda tokens: 100)
    data = model_assistant.chat(user, "落ち着く曲を教えて").data
    assert data["song"] and "too long" in data["notice"]["en"] and not endpoint.requests


def test_an_answer_in_doubt_hands_nothing_on(model_assistant, endpoint, user):
    endpoint.queue({"nothing_for_me": True, "description": "A gentle and calming song."})
    outcome = model_assistant.chat(user, "落ち着く曲を教えて")
    assert outcome.data["song"] and "wrong language" in outcome.data["notice"]["en"]
