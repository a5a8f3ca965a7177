"""A forgotten or changed fact reaches no later prompt, as the endpoint itself saw them."""

import json
import threading

import pytest

from agent.context.memory import Fact
from agent.context.memory.proposals import Proposals, accepted
from agent.context.memory.retired import Retired, mark
from agent.context.memory.verdicts import Line, judge
from agent.context.memory.wording import Wording
from tests.context.memory.test_remembering import facts, say, tells
from tests.support.endpoint import Answer, fields_of, said
from tests.support.turns import is_summary, prompt_text, small_talk

TOLD = "I live in Sendai. The landlord lent me a green kettle."
TRACES = ("Sendai", "仙台", "杜の都", "Tohoku")
REPLIES = {
    TOLD: "仙台はいいところですね。",
    "Where do I live?": "杜の都に住んでいますね。",
    "今日は受身形を習いました": "受身形は「られる」で作ります。",
}


def script(request):
    """A model that words the fact in its own way whenever its prompt has it."""
    knows = any(trace in prompt_text(request) for trace in TRACES)
    if is_summary(request):
        return {"summary": "The student has a home in Tohoku." if knows else "They talked of the weather."}
    if "reply" in fields_of(request) and knows and said(request) in REPLIES:
        return {"reply": REPLIES[said(request)]}
    return "not JSON" if "lasting_facts" in fields_of(request) else None


def leaks(endpoint):
    sent = [prompt_text(request) for request in endpoint.requests + endpoint.memory_requests]
    return [line for text in sent for line in text.splitlines() if any(trace in line for trace in TRACES)]


def settled(live):
    assert live.settled.wait(120) and live.outcome.result().status == "done"
    return live.outcome.result()


@pytest.mark.parametrize("how", ["forget", "edit"])
def test_no_later_prompt_carries_it(model_assistant, endpoint, user, how):
    app, first, second = model_assistant, f"{user}-1", f"{user}-2"
    endpoint.script = script
    for text in (TOLD, "今日は受身形を習いました"):
        say(app, user, text, first)
    say(app, user, "Where do I live?", second)
    told = app.thread(user, first)
    app.pin(told, app.messages(told)[1].id)
    exports = [json.loads(app.export(app.thread(user, name))) for name in (first, second)]
    assert "杜の都" in str(exports[1]["messages"])

    (fact,) = app.memory.facts(user)
    if how == "forget":
        app.memory.forget_fact(user, fact.id)
    else:
        app.memory.edit_fact(user, fact.id, "I live in Nara")
    endpoint.reset()
    endpoint.script = script

    say(app, user, "こんばんは", first)
    prompt = prompt_text(endpoint.asking_for("reply")[-1])
    assert "green kettle" in prompt and "られる" in prompt and ("Nara" in prompt) == (how != "forget")
    marks = next(call for call in app.inspection.turn(app.thread(user, first), 3)["model_calls"] if call["reply"])[
        "marks"
    ]
    assert [tuple(marks[each.id]) for each in app.messages(told, 1, 1)] == [
        ("sent", "partly_forgotten"),
        ("dropped", "forgotten"),
    ]
    app.travel.resend(told, 2, 0, app.inspection.turn(told, 2)["model_calls"][0]["messages"])
    for thread, turn in ((told, 1), (told, 2), (app.thread(user, second), 1)):
        assert app.replays.one(thread, turn)["model_calls"]
    say(app, user, "Where do I live?", second)
    settled(app.travel.replay(told, 1))
    settled(app.travel.replay(told, 2, text="今日は使役形を習いました"))
    app.delete(app.thread(user, second))
    for document in (*exports, {"messages": exports[0]["messages"]}):
        say(app, user, "Where do I live?", app.import_thread(user, document)[0].id)
    say(app, user, "どこに住んでいるか覚えていますか", f"{user}-4")

    assert leaks(endpoint) == []
    assert facts(app, user) == {"forget": [], "edit": ["I live in Nara"]}[how]
    assert app.messages(told)[0].content == TOLD

    say(app, user, "I live in Sendai", first)
    say(app, user, "こんにちは", first)
    assert facts(app, user) == ["I live in Sendai"]
    assert {"role": "user", "content": "I live in Sendai"} in endpoint.asking_for("reply")[-1]["messages"]


def test_a_fact_replaced_in_the_chat_is_not_recalled_and_its_own_thread_stays_whole(model_assistant, endpoint, user):
    app = model_assistant
    endpoint.script = script
    say(app, user, TOLD, f"{user}-1")
    say(app, user, "Where do I live?", f"{user}-2")
    say(app, user, "I moved to Nara", f"{user}-1")
    say(app, user, "こんばんは", f"{user}-1")
    assert {"role": "user", "content": TOLD} in endpoint.asking_for("reply")[-1]["messages"]
    endpoint.reset()
    say(app, user, "Where do I live now?", f"{user}-3")
    assert leaks(endpoint) == [] and "Nara" in prompt_text(endpoint.asking_for("reply")[-1])


def test_a_summary_written_with_it_is_written_again(model_assistant, endpoint, user):
    app = model_assistant
    endpoint.script = script
    messages = [{"role": role, "content": text} for text in (TOLD, *small_talk(9)) for role in ("user", "assistant")]
    thread, _ = app.import_thread(user, {"messages": messages})
    say(app, user, "こんにちは", thread.id)
    assert "Tohoku" in app.state(thread)["history_summary"]
    app.memory.forget_fact(user, app.memory.facts(user)[0].id)
    endpoint.reset()
    endpoint.script = script
    for text in small_talk(6, first=10):
        say(app, user, text, thread.id)
    prompts = [prompt_text(request) for request in endpoint.asking_for("reply")]
    assert leaks(endpoint) == [] and "green kettle" in prompts[0] and "They talked of the weather." in prompts[-1]


def test_a_skills_state_loses_what_it_held_then_and_keeps_what_came_later(model_assistant, endpoint, user):
    app = model_assistant
    say(app, user, TOLD)
    context = {"last_emotion": None, "awaiting": None, "pending": {"about": "A flat in Sendai", "id": "sendai-1"}}
    fork = app.travel.fork(app.thread(user, user), 1, {"context": context})
    app.memory.forget_fact(user, app.memory.facts(user)[0].id)
    seen = app.memory.veil(user).value(fork.id, context["pending"] | {"later": "A trip to Sendai"})
    assert seen == {"about": "[…]", "id": "sendai-1", "later": "A trip to Sendai"}


def test_one_sentence_makes_one_fact(model_assistant, endpoint, user):
    app, text = model_assistant, "I like jazz"
    endpoint.queue(tells({"topic": "likes", "quote": text}), tells({"topic": "hobby", "quote": "like jazz"}))
    say(app, user, text)
    thread = app.thread(user, user)
    settled(app.travel.replay(thread, 1))
    app.travel.fork(thread, 1)
    app.import_thread(user, json.loads(app.export(thread)))
    assert facts(app, user) == ["like jazz"]
    app.import_thread(user, [{"role": "user", "content": "I study law at Kobe University"}])
    assert facts(app, user) == ["I study law at Kobe University", "like jazz"]
    for fact in app.memory.facts(user):
        app.memory.forget_fact(user, fact.id)
    assert facts(app, user) == []


def test_a_deleted_thread_leaves_other_threads_records(model_assistant, endpoint, user):
    app, asking = model_assistant, f"{user}-2"
    endpoint.script = script
    say(app, user, TOLD)
    say(app, user, "今日は landlord が blue kettle をくれました", f"{user}-kept")
    endpoint.script = lambda request: Answer(status=400)
    assert app.chat(user, "今日は landlord の kettle でお茶を飲みました", asking).status == "failed"
    endpoint.script = lambda request: None
    thread = app.thread(user, asking)
    settled(app.retry(thread))
    (turn,) = json.loads(app.export(thread))["turns"]
    assert all("green kettle" in str(turn["record"][part]) for part in ("attempts", "given", "model_calls"))
    app.delete(app.thread(user, user))
    export = app.export(thread)
    assert not any(trace in export for trace in ("green", *TRACES)) and export.count("blue kettle") >= 3
    assert app.import_thread(user, json.loads(export))[0].turn_count == 1


def test_a_turn_that_runs_during_the_deletion_loses_its_quotes_too(model_assistant, endpoint, user):
    app, asked, deleted = model_assistant, threading.Event(), threading.Event()
    endpoint.script = script
    say(app, user, TOLD)

    def slow(request):
        if "reply" in fields_of(request) and "green kettle" in prompt_text(request):
            asked.set()
            return Answer({"reply": "いいですね。"}, hold=deleted)
        return None

    endpoint.script = slow
    live = app.send(user, "今日は landlord の kettle でお茶を飲みました", f"{user}-2")
    assert asked.wait(120)
    app.delete(app.thread(user, user))
    deleted.set()
    settled(live)
    assert not any(trace in app.export(app.thread(user, f"{user}-2")) for trace in ("green", *TRACES))


def left(fact, question, reply, translation="", *, replaced=False, told=False):
    """Of one turn, between the telling and the forgetting."""
    gone = Retired(Wording.of(fact), frozenset([mark(question)] * told), 1, 3, "home", "en", replaced=replaced)
    data = {"translation": {"en": translation}}
    lines = [Line("q", 1, "user", question, None, 2, 2, False), Line("a", 1, "assistant", reply, data, 2, 2, False)]
    verdict = judge(lines, [gone], (), lambda _: True)
    return verdict.get("q", question), "a" not in verdict


@pytest.mark.parametrize(
    ("fact", "message", "kept"),
    [
        ("仙台に住んでいます", "仙台は寒いです。明日は試験です。", "[…]明日は試験です。"),
        ("我对花生过敏", "我不能吃花生，明天有考试。", "[…]，明天有考试。"),
        ("猫の名前はたまです", "たまが寝ています", ""),
        ("My locker number is 41", "The essay is due on the 41st day, in room 41", None),
        ("ピーナッツアレルギーがあります", "コーナーでナッツを買った", None),
        ("the spare key is under the flowerpot", "The key point is grammar", None),
        ("I live in Kobe", "I live in Kobe and study law", "[…] and study law"),
    ],
)
def test_only_the_words_of_the_fact_leave_a_users_message(fact, message, kept):
    assert left(fact, message, "はい。", "Yes.")[0] == (message if kept is None else kept)


@pytest.mark.parametrize(
    ("question", "translation", "forgotten", "replaced"),
    [
        ("Good morning", "Is it cold in Sendai?", False, False),
        ("What do you know about me?", "A northern city.", False, False),
        ("What should I do this weekend?", "See the Tanabata festival.", False, True),
        ("Good morning", "", False, True),
        ("Explain the passive form", "It is made with rareru.", True, True),
    ],
)
def test_a_reply_stays_only_if_it_cannot_have_used_the_fact(question, translation, forgotten, replaced):
    stays = [left("I live in Sendai", question, "杜の都です。", translation, replaced=r)[1] for r in (False, True)]
    assert stays == [forgotten, replaced]


@pytest.mark.parametrize(
    ("statement", "kept"),
    [
        ("I work 3 days at a bakery, from Thursday", "I work 3 days at a bakery, from Thursday"),
        ("", "I work 3 days at a bakery, from Monday → from Thursday"),
        ("I work 5 days, from Thursday", "I work 3 days at a bakery, from Monday → from Thursday"),
    ],
)
def test_a_correction_of_a_part_keeps_the_rest(statement, kept):
    known = [Fact("1", "I work 3 days at a bakery, from Monday", "t", "work:a", "m", 1, 1, 0, False)]
    proposal = {"topic": "work", "quote": "from Thursday", "statement": statement, "replaces": 1}
    (found,) = accepted(Proposals(**tells(proposal)), "No, from Thursday", known)
    assert (found.topic, found.text) == ("work:a", kept)
