"""“This should have been…”"""

import json
from pathlib import Path

import pytest

from agent.errors import BadInput, NotFound
from agent.router import Route
from agent.router.taught import lesson_id
from agent.storage.lessons import Lesson
from tests.support.turns import converse

SAID, PARAPHRASE, MUSIC = "カラオケの練習はとても楽しいです", "カラオケの練習はとても楽しいですね！", "music.recommend"


def lesson(text, was="talk", awaited=None):
    return Lesson(lesson_id(text), text, MUSIC, was, awaited, 0)


def route_of(assistant, user, text, thread_id=None):
    outcome = assistant.chat(user, text, thread_id)
    return assistant.inspection.turn(assistant.thread(user, outcome.thread_id), outcome.turn)["route"]


def test_wording_alone_takes_paraphrases_and_leaves_look_alikes(router):
    file = Path(__file__).parents[2] / "benchmarks" / "data" / "lessons.jsonl"
    rows = [json.loads(line) for line in file.read_text("utf-8").splitlines()]

    def taken(kind):
        found = [bool(router.matcher.closest(text, [lesson(row["text"])])) for row in rows for text in row[kind]]
        return sum(found) / len(found)

    assert taken("close") > 0.9 and taken("other") < 0.05


@pytest.mark.parametrize(
    ("taught", "text", "awaited", "applies"),
    [
        (lesson("😴"), "😴", None, True),
        (lesson("😴"), "🎉", None, False),
        (lesson("はい", awaited="talk"), "はい", "talk", True),
        (lesson("はい", awaited="talk"), "はい。", "kadai.reminder", False),
        (lesson("スピッツ"), "スピッツ", "company.rating", False),
        (lesson("スピッツ", was="company.rating"), "スピッツ", "company.rating", True),
        (lesson(SAID), f"私は{SAID}", "interview.practice", False),
    ],
)
def test_a_lesson_takes_no_answer_from_another_question(router, taught, text, awaited, applies):
    local = Route(awaited or "talk", "", {}, "context" if awaited else "classifier")
    assert bool(router.matcher.route(text, [taught], awaited, local)) == applies


def test_a_lesson_is_one_users_and_can_be_taken_back(assistant, user):
    thread = converse(assistant, user, [SAID])
    with pytest.raises(BadInput, match=MUSIC):
        assistant.lessons.teach(thread, 1, "music")
    assistant.lessons.teach(thread, 1, "knowledge.research")
    taught = assistant.lessons.teach(thread, 1, MUSIC)
    assert assistant.lessons.of(user) == [taught] and taught.was == "talk"
    for text in (SAID, f"やっぱり{PARAPHRASE}"):
        route = route_of(assistant, user, text)
        assert (route["intent"], route["decided_by"]) == (MUSIC, "lesson") and "Taught" in route["reason"]
    assert route_of(assistant, f"{user}-2", SAID)["intent"] == "talk"
    with pytest.raises(NotFound):
        assistant.lessons.take_back(f"{user}-2", taught.id)
    assistant.lessons.take_back(user, taught.id)
    assert route_of(assistant, user, SAID)["intent"] == "talk"


def test_distress_comes_before_a_lesson(assistant, user):
    distress = converse(assistant, user, ["I want to kill myself"])
    for thread in (distress, converse(assistant, user, ["I am so tired"])):
        assistant.lessons.teach(thread, 1, MUSIC)
    assert route_of(assistant, user, "I want to kill myself")["intent"] == "care"
    assert route_of(assistant, user, "I am so tired", distress.id)["intent"] == "care"


def test_a_model_cannot_hand_a_taught_message_on_except_for_distress(model_assistant, endpoint, user):
    model_assistant.lessons.teach(converse(model_assistant, user, [SAID]), 1, MUSIC)
    for named, answers in (("talk", MUSIC), ("care", "care")):
        endpoint.queue({"for_other_skills": [{"skill": named, "words": SAID}], "nothing_for_me": True})
        assert route_of(model_assistant, user, SAID)["intent"] == answers
