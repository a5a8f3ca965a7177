"""What is read before and during an interview, by a scripted model and by rules."""

import pytest

from agent.skills.interview.replies import AS_ANSWER
from tests.skills.interview.test_interview import INTRODUCTION, MOTIVE, hold
from tests.skills.talk.test_talk import prompt
from tests.support.endpoint import Answer

START = "模擬面接を3問お願いします"


def answers(assistant, user, outcome):
    state = assistant.state(assistant.thread(user, outcome.thread_id))
    return [each["answer"] for each in state["interview"]]


def test_a_plain_start_is_instant_and_an_answer_takes_one_call(model_assistant, endpoint, user):
    hold(model_assistant, user, START, INTRODUCTION, "スキップ")
    assert len(endpoint.requests) == 1


def test_a_start_is_read_and_its_focus_leads(model_assistant, endpoint, user):
    endpoint.queue({"company": "Acme", "count": "a quick four", "focus": "the robot club", "topics": ["team", "x"]})
    first, second = hold(model_assistant, user, "Mock interview at Acme on teamwork, a quick four", INTRODUCTION)
    assert (first.data["company"], first.data["total"]) == ("Acme", 4)
    assert "the robot club" in prompt(endpoint.requests[-1]) and "チーム" in second.data["question"]


def test_a_company_or_count_that_was_never_said_is_not_used(model_assistant, endpoint, user):
    endpoint.queue({"company": "Globex", "count": "nine questions"})
    [first] = hold(model_assistant, user, "Could we do a mock interview? I am a bit rusty")
    assert (first.data["company"], first.data["total"]) == (None, 5)


def test_deep_follow_ups_stop_after_two(model_assistant, endpoint, user):
    endpoint.queue({"deep": True})
    outcomes = hold(model_assistant, user, "深掘り多めで模擬面接を7問", INTRODUCTION, *[MOTIVE] * 3)
    assert [each.data["follow_up"] for each in outcomes] == [False, False, True, True, False]


def test_a_hint_is_the_models_and_is_not_graded(model_assistant, endpoint, user):
    endpoint.queue({"kind": "hint", "help": "名前から始めましょう。"})
    _, hint = hold(model_assistant, user, START, "I have no clue where to begin with this")
    assert hint.data["text"].startswith("名前から始めましょう。") and hint.data["number"] == 1
    assert answers(model_assistant, user, hint) == [""]


@pytest.mark.parametrize("named", [[], [{"skill": "talk", "words": "御社と貴社の違いは？"}]])
def test_a_side_question_is_answered_and_the_interview_goes_on(model_assistant, endpoint, user, named):
    endpoint.queue({"kind": "other", "for_other_skills": named}, {"kind": "answer", "reply": "話すときは御社です。"})
    _, aside, after = hold(model_assistant, user, START, "ところで、御社と貴社の違いは？", INTRODUCTION)
    assert [part["type"] for part in aside.data["parts"]] == ["talk", "interview.practice"]
    assert aside.data["text"].startswith("話すときは御社です。") and "自己紹介" in aside.data["text"]
    assert answers(model_assistant, user, after) == [INTRODUCTION, ""]


def test_talk_cannot_send_a_side_question_round_again(model_assistant, endpoint, user):
    back = {"nothing_for_me": True, "for_other_skills": [{"skill": "interview.practice", "words": ""}], "reply": ""}
    endpoint.queue({"kind": "other"}, back)
    _, aside = hold(model_assistant, user, START, "How long should this be?")
    assert [part["type"] for part in aside.data["parts"]] == ["talk", "interview.practice"]
    assert len(endpoint.asking_for("help")) == 1


def test_a_switch_leaves_quietly_for_what_was_asked(model_assistant, endpoint, user):
    endpoint.queue({"kind": "switch"}, {"kind": "start_role", "role": "医者", "reply": "どうしましたか。"})
    _, left = hold(model_assistant, user, START, "そうじゃなくて、病院の会話がしたいんです")
    assert (left.intent, left.data["text"], left.data["role"]) == ("talk", "どうしましたか。", "医者")
    assert answers(model_assistant, user, left) == []


def test_a_switch_still_reports_on_what_was_answered(model_assistant, endpoint, user):
    endpoint.queue({"kind": "answer"}, {"kind": "switch"})
    *_, left = hold(model_assistant, user, START, INTRODUCTION, "Enough of that, explain keigo to me instead")
    assert [part["type"] for part in left.data["parts"]] == ["interview.practice", "talk"]
    assert [found["number"] for found in left.data["report"]["content"]] == [1]


@pytest.mark.parametrize("fault", [Answer(status=400), {"kind": None}])
def test_rules_stand_in_for_a_model_that_fails(model_assistant, endpoint, user, fault):
    endpoint.script = lambda request: fault
    _, second, aside = hold(model_assistant, user, START, INTRODUCTION, "今何時ですか？")
    assert second.data["number"] == aside.data["number"] == 2 and "no usable answer" in second.data["notice"]["en"]


def test_with_no_model_what_is_no_answer_is_asked_about(assistant, user):
    odd = ["How many are left?", "いいえ", "答えたくないです", "面接じゃなくて、雑談です", "トヨタとソニーを比較して"]
    _, hint, *asked = hold(assistant, user, START, "Can I have a hint?", *odd)
    assert "専攻" in hint.data["text"] and AS_ANSWER not in hint.data["choices"]
    assert [(each.data["number"], each.data["choices"][0]) for each in asked] == [(1, AS_ANSWER)] * len(odd)
    [sent] = hold(assistant, user, AS_ANSWER, thread=hint.thread_id)
    assert answers(assistant, user, sent) == [odd[-1], ""]


def test_again_after_a_report_means_an_interview(assistant, user):
    *_, again = hold(assistant, user, "模擬面接を1問", INTRODUCTION, "もう一回模擬をお願いします")
    assert again.data["number"] == 1


def test_a_question_answers_the_closing_question(assistant, user):
    *_, report = hold(assistant, user, "模擬面接をお願いします", *["スキップ"] * 4, "研修はありますか？")
    assert report.data["report"]["content"][0]["quote"] == "研修はありますか？"


@pytest.mark.parametrize(
    "text", ["市役所の窓口の練習をしたいです。職員になってください", "Let's practise: you be the waiter"]
)
def test_with_no_model_another_role_play_starts_no_interview(assistant, user, text):
    assert hold(assistant, user, text)[0].intent == "talk"


@pytest.mark.parametrize("text", ["ヒントちょうだい", "不好意思我不想练了", "hmm hang on a sec", "ちょっとタイム"])
def test_too_little_to_tell_is_asked_about_and_not_graded(assistant, user, text):
    _, asked = hold(assistant, user, START, text)
    assert AS_ANSWER in asked.data["choices"] and answers(assistant, user, asked) == [""]
