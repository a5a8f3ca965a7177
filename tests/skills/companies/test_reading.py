"""The model reads and answers; code checks."""

import json

import pytest

from tests.skills.companies import support
from tests.skills.companies.support import COMPARISON, RATING, conversation
from tests.support.endpoint import Answer


@pytest.fixture
def say(model_assistant, endpoint, user):
    say = conversation(model_assistant, user, support.employees(), support.positivedb())
    endpoint.queue({"answer": "年収900万円で、社員食堂も評判です。", "translation": "It pays 9 million yen."})
    say.first = say("トヨタの年収は？", RATING)
    assert len(endpoint.asking_for("answer")) == 1
    endpoint.reset()
    return say


def storing(words, metric="overtime_hours", company=""):
    return {"action": "store", "figures": [{"company": company, "metric": metric, "words": words}], "answer": ""}


def test_the_impression_stands_apart_with_its_sourced_number(say):
    assert say.first["impression"] == {
        "text": "年収900万円で、社員食堂も評判です。",
        "translation": {"en": "It pays 9 million yen."},
        "verified": False,
    }
    assert "食堂" not in say.first["text"]


def test_a_follow_up_is_answered_in_one_call_that_sees_the_figures(say, endpoint):
    endpoint.queue(
        {"action": "answer", "companies": ["トヨタ自動車"], "answer": "いいえ、300万円ではなく900万円です。"}
    )
    reply = say("I heard Toyota's average salary is 3 million yen, is that true?", RATING)
    assert reply["text"] == "いいえ、300万円ではなく900万円です。"
    assert reply["follow_up"] and "unverified" in reply["notice"]["en"] and say.own("トヨタ") == {}
    (call,) = endpoint.asking_for("answer")
    prompt = json.dumps(call["messages"], ensure_ascii=False)
    assert all(fact in prompt for fact in ("¥9,000,000 (EDINET", "We lack: Starting pay", "社員食堂"))


def test_a_plain_follow_up_needs_no_model(say, endpoint):
    assert "30.5時間" in say("残業は？", RATING)["text"]
    assert endpoint.asking_for("answer") == []


@pytest.mark.parametrize(("second", "shown"), [("残業は月30.5時間です。", True), ("残業は月13時間です。", False)])
def test_a_number_without_a_source_is_asked_about_once_and_then_dropped(say, endpoint, second, shown):
    endpoint.queue(*({"action": "answer", "answer": text} for text in ("残業は月12時間です。", second)))
    reply = say("残業の実態はきついのかな？", RATING)
    assert (reply["text"] == second) == shown and "30.5時間" in reply["text"]
    assert ("left out" in reply["notice"]["en"]) != shown
    assert "12時間" in endpoint.asking_for("answer")[1]["messages"][-1]["content"]


def test_advice_on_a_comparison_is_checked_too(say, endpoint):
    endpoint.queue({"answer": "残業は約七十時間です。"}, {"answer": "収入ならトヨタです。"})
    assert say("トヨタとホンダを比較して", COMPARISON)["advice"]["text"] == "収入ならトヨタです。"


def test_a_quoted_correction_goes_to_the_company_under_discussion(say, endpoint):
    endpoint.queue(storing("41時間"))
    assert say("口コミサイトだと残業は月41時間だった。こっちを使って", RATING)["undo"]
    assert say.own("トヨタ") == {"overtime_hours": 41}
    say("undo", RATING)
    assert say.own("トヨタ") == {}


@pytest.mark.parametrize(
    "misreading",
    [storing("14時間"), storing("41時間", "average_salary"), storing("41時間", company="Quuxly"), {"action": "store"}],
)
def test_a_misreading_ends_in_a_question(say, endpoint, misreading):
    endpoint.queue(misreading, misreading)
    assert say("口コミサイトだと残業は月41時間だった", RATING)["choices"] == ["はい", "いいえ"]
    assert say.own("トヨタ") == {}


@pytest.mark.parametrize("answer", [{}, Answer(status=400), storing("3 million yen", "average_salary")])
def test_a_question_is_not_stored_whatever_the_model_says(say, endpoint, answer):
    endpoint.script = lambda request: answer
    assert "undo" not in say("I heard Toyota's average salary is 3 million yen, is that true?", RATING)
    assert say.own("トヨタ") == {}


def test_a_company_that_the_rules_missed_is_answered_from_its_figures(say, endpoint):
    endpoint.queue(
        {"action": "answer", "companies": ["本田技研工業"], "answer": "分かりません。"}, {"answer": "850万円です。"}
    )
    reply = say("シビックを作っている会社の給料も気になるけど、どう？", RATING)
    assert reply["text"].startswith("850万円です。") and reply["company_name"] == "本田技研工業株式会社"
    assert not reply["follow_up"]


def test_the_model_hands_on_what_only_mentions_a_company(say, endpoint):
    endpoint.queue({"nothing_for_me": True, "action": "rate"})
    say("マツダの残業は大変ですか、という文は正しいですか")
    assert len(say.state()["companies_discussed"]) == 1


def test_advice_leads_a_comparison_that_says_what_matters(say, endpoint):
    read = {"action": "compare", "companies": ["トヨタ", "ホンダ"], "answer": "ホンダが合いそうです。"}
    for text, picks in (
        ("トヨタとホンダを比べて。残業の少なさが大事", None),
        ("トヨタとホンダを比べて。自由な社風が好き", True),
    ):
        endpoint.queue(read | {"picks": picks})
        reply = say(text, COMPARISON)
        assert reply["text"].startswith(read["answer"]) and len(reply["comparison_data"]) == 2


def test_a_regenerated_reply_stores_once_however_the_message_is_split(say, endpoint, model_assistant, user):
    text = "口コミサイトだと残業は月41時間だった。こっちを使って。あと締め切りを見せて"
    endpoint.queue(storing("41時間"))
    say(text, RATING)
    others = [{"skill": "kadai.reminder", "words": "締め切りを見せて"}]
    endpoint.queue(storing("41時間") | {"for_other_skills": others})
    assert len(say.replay(2)["parts"]) == 2
    model_assistant.chat(user, "undo")
    assert say.own("トヨタ") == {}
