"""Facts from end to end, with a scripted model and with none."""

import threading

import pytest

from agent.context.memory.memory import RECALLED_FACTS
from tests.support.endpoint import Answer

WISH = {"topic": "wish", "quote": "解释请用中文", "statement": "解释请用中文"}


def tells(*facts):
    return {"tells_something": "yes" if facts else "no", "lasting_facts": list(facts)}


def say(app, user, text, thread=None):
    live = app.send(user, text, thread or user)
    assert live.settled.wait(120) and live.outcome.result().status == "done"
    return live.outcome.result()


def facts(app, user):
    return sorted(fact.text for fact in app.memory.facts(user))


def test_the_model_reads_after_the_reply_and_its_facts_take_the_rules_place(model_assistant, endpoint, user):
    app, hold = model_assistant, threading.Event()
    endpoint.queue(Answer(tells(WISH), hold=hold))
    live = app.send(user, "I live in hope. 解释请用中文", user)
    assert live.outcome.result().status == "done" and live.remembering and not live.settled.is_set()
    thread = app.thread(user, user)
    fork = app.travel.fork(thread, 1)
    hold.set()
    assert live.settled.wait(120) and not live.remembering
    assert facts(app, user) == [fact.text for fact in app.memory.told_in(user, fork.id, 1)] == ["解释请用中文"]
    assert app.inspection.turn(thread, 1)["model_calls"][-1]["purpose"] == "memory"


@pytest.mark.parametrize("answer", [None, "not JSON", Answer(status=401), tells({"topic": "home", "quote": "Paris"})])
def test_junk_or_a_failure_leaves_the_rules_facts(model_assistant, endpoint, user, answer):
    endpoint.script = lambda request: answer if request in endpoint.asking_for("lasting_facts") else None
    say(model_assistant, user, "I live in Kobe")
    assert facts(model_assistant, user) == ["I live in Kobe"] and len(endpoint.asking_for("lasting_facts")) == 1


def test_a_wish_reaches_the_prompt_among_many_facts_and_undo_restores_the_one_before(model_assistant, endpoint, user):
    app = model_assistant
    endpoint.queue(tells(WISH), tells({"topic": "wish", "quote": "explain in English", "replaces": 1}))
    say(app, user, "解释请用中文")
    say(app, user, "From now on explain in English")
    assert "1. (wish) 解释请用中文" in endpoint.asking_for("lasting_facts")[-1]["messages"][-1]["content"]
    say(app, user, " ".join(f"I like band{number}." for number in range(RECALLED_FACTS + 2)))
    say(app, user, "こんにちは", f"{user}-2")
    system = endpoint.requests[-1]["messages"][0]["content"]
    assert "explain in English" in system and "解释请用中文" not in system and "2 more are not shown" in system

    (fact,) = app.memory.told_in(user, user, 2)
    app.memory.take_back("someone else", fact.id)
    assert "explain in English" in facts(app, user)
    app.memory.take_back(user, fact.id)
    assert "解释请用中文" in facts(app, user) and "explain in English" not in facts(app, user)
    assert not any("English" in hit.text for hit in app.memory.search(user, "explain in English"))


def test_a_role_play_line_is_no_fact_and_is_recalled_as_acted(model_assistant, endpoint, user):
    endpoint.queue({"kind": "start_role", "role": "landlord", "reply": "こんにちは。"})
    say(model_assistant, user, "こんにちは。大家さんの役をやってください")
    say(model_assistant, user, "I live in Paris with a parrot")
    assert facts(model_assistant, user) == endpoint.asking_for("lasting_facts") == []
    say(model_assistant, user, "Do I live in Paris with my parrot?", f"{user}-2")
    assert "(acted in a role) I live in Paris" in endpoint.asking_for("reply")[-1]["messages"][-1]["content"]


def test_an_answer_in_a_mock_interview_is_no_fact(assistant, user):
    say(assistant, user, "模擬面接をしてください")
    assert say(assistant, user, "山田と申します。経済学を専攻しています。").intent.startswith("interview")
    assert facts(assistant, user) == []


def test_nothing_is_kept_from_a_turn_of_distress(model_assistant, endpoint, user):
    assert say(model_assistant, user, "I live in Kobe. I want to kill myself.").intent == "care"
    assert facts(model_assistant, user) == endpoint.asking_for("lasting_facts") == []
