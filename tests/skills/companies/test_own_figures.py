"""What is stored with no model, and how it is taken back."""

import pytest

from agent.skills.companies.request import Task
from tests.skills.companies import support
from tests.skills.companies.support import COMPARISON, RATING, Refused, conversation, maker


def test_an_offer_and_its_corrections_are_stored_and_undone_one_by_one(assistant, user):
    say = conversation(assistant, user, support.employees(), support.positivedb())
    offer = say("My offer from Honda is 4.5 million yen a year", RATING)
    assert offer["company"]["figures"]["average_salary"]["value"] == 8_500_000
    assert "26.5時間" in say("Actually the overtime is 30 hours", RATING)["text"]
    say("残業は35時間", RATING)
    assert say.own("ホンダ") == {"offered_salary": 4_500_000, "overtime_hours": 35}
    assert len(say.state()["companies_discussed"]) == 1

    assert "30時間" in say("undo", RATING)["text"]
    assert "26.5時間" in say("undo", RATING)["text"]
    assert say.own("ホンダ") == {"offered_salary": 4_500_000}


@pytest.mark.parametrize(
    "text",
    [
        "I heard Toyota's average salary is 3 million yen, is that true?",
        "友達の会社は残業が月80時間らしい",
        "听说丰田每月加班60小时",
        "トヨタの残業は60時間だって",
        "Honestly the overtime is 35 hours",
        "Nurses have 40 hours of overtime",
        "我加班20小时",
        "トヨタの年収は1000万円では",
        "The salary of Teachers is 6 million",
        "昔は初任給18万円でした",
    ],
)
def test_a_figure_with_words_left_over_is_not_stored(assistant, user, text):
    assistant.chat(user, "トヨタの年収は？", user)
    assert "undo" not in assistant.chat(user, text, user).data
    assert assistant.call_tool(user, "company_data_status")["loads"] == []
    assert len(assistant.state(assistant.thread(user, user))["companies_discussed"]) == 1


@pytest.mark.parametrize(("answer", "own"), [("はい", {"overtime_hours": 41}), ("いいえ", {})])
def test_the_user_decides_about_a_figure_that_rules_cannot_explain(assistant, user, answer, own):
    say = conversation(assistant, user)
    asked = say("口コミサイトだとマツダの残業は月41時間だった", RATING)
    assert "41時間" in asked["text"] and answer in asked["choices"] and say.own("マツダ") == {}
    assert ("undo" in say(answer, RATING)) == bool(own)
    assert say.own("マツダ") == own


def test_after_a_comparison_it_asks_whose_figure_it_is(assistant, user):
    say = conversation(assistant, user)
    say("トヨタとホンダを比較して", COMPARISON)
    say(say("残業は20時間", RATING)["choices"][1], RATING)
    assert (say.own("トヨタ"), say.own("ホンダ")) == ({}, {"overtime_hours": 20})


def test_a_word_becomes_a_company_only_when_the_user_says_so(assistant, user):
    say = conversation(assistant, user)
    assert say("ポポラテの初任給は25万円", RATING)["company_name"] is None
    assert say.state()["companies_discussed"] == []
    assert say("はい", RATING)["company"]["figures"]["starting_salary"]["value"] == 250_000


async def test_a_remark_made_again_is_kept_once_and_keeps_its_place(call):
    async def remark(key, *hours):
        figures = [{"company": "トヨタ", "metric": "overtime_hours", "value": value} for value in hours]
        await call("keep_company_figures", key=key, figures=figures, said_at="2026-12-01T10:00:00+09:00")
        return (await call.figures("トヨタ")).get("overtime_hours")

    steps = [("a", 5), ("b", 8), ("a", 6), ("b",), ("a",)]
    assert [await remark(*step) for step in steps] == [5, 8, 8, 6, None]
    assert (await call("company_data_status"))["loads"] == []
    with pytest.raises(Refused, match="no plausible"):
        await remark("c", 900)


def test_no_overtime_is_doubted_and_wins_nothing(assistant, user):
    sony = maker("6758")
    zero = {0: sony.name, 1: sony.corporate_number, 127: "対象正社員", 128: "0", 235: "2026年06月26日"}
    say = conversation(assistant, user, support.positivedb(zero))
    compared = say("ソニーとトヨタとマツダを比較して", COMPARISON)
    doubted, _, mazda = compared["comparison_data"]
    assert (doubted["strengths"], doubted["rating"]["overall"]) == ([], None)
    assert (mazda["strengths"][0]["metric"], mazda["strengths"][0]["basis"]) == ("overtime_hours", "compared")
    assert "自己申告" in compared["text"]
    asked = say("ソニーの残業0時間って本当？", RATING)
    assert asked["follow_up"] and "自己申告" in asked["text"] and "undo" not in asked


@pytest.mark.parametrize(
    ("texts", "edit", "stands"),
    [
        (["トヨタの残業は月80時間らしい", "はい"], "いいえ", False),
        (["トヨタの残業は月80時間"], "トヨタの残業は月80時間？", False),
        (["トヨタの残業は月80時間"], "ホンダの年収は？", True),
    ],
)
def test_an_edit_takes_a_figure_back_or_says_that_it_stands(assistant, user, texts, edit, stands):
    say = conversation(assistant, user)
    for text in texts:
        say(text, RATING)
    assert say.own("トヨタ") == {"overtime_hours": 80}
    reply = say.replay(len(texts), edit)
    assert ("残っています" if stands else "取り消しました") in reply["text"]
    assert bool(say.own("トヨタ")) == ("undo" in reply) == stands


def test_a_figure_stored_anew_leaves_one_write_to_undo(assistant, user):
    say = conversation(assistant, user)
    say("トヨタの残業は月80時間", RATING)
    say.replay(1, "トヨタの残業は月70時間")
    say.replay(1)
    assistant.chat(user, "undo")
    assert say.own("トヨタ") == {}
    assert "残っています" not in say.replay(1, "ホンダの年収は？")["text"]


def test_a_waiting_task_is_void_if_a_figure_has_lost_its_slot(assistant, user):
    say = conversation(assistant, user)
    say("トヨタの残業は月80時間らしい", RATING)
    pending = say.state()["context"]["pending"]
    assert Task.model_validate(pending).figures
    pending["slots"][0]["text"] = "ホンダ"
    with pytest.raises(ValueError, match="No slot"):
        Task.model_validate(pending)
