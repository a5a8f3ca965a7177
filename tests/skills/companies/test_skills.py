import pytest

from tests.skills.companies import support
from tests.skills.companies.support import COMPARISON, RATING, conversation


def test_ratings_a_follow_up_and_a_comparison_of_those_discussed(assistant, user):
    say = conversation(assistant, user, support.employees(), support.positivedb())
    toyota = say("来週トヨタの説明会があります", RATING)
    assert (toyota["company_name"], toyota["company_rating"]["pay"]) == ("トヨタ自動車株式会社", 5)
    assert "¥9,000,000（EDINET 有価証券報告書、2026-03-31）" in toyota["text"]
    assert "全社員の平均" in toyota["text"]
    assert "30.5 hours a month" in say("残業は？", RATING)["translation"]["en"]
    say("本田的工资怎么样", RATING)
    both = say("どっちがいい？", COMPARISON)
    assert both["companies_to_compare"] == ["トヨタ自動車株式会社", "本田技研工業株式会社"]
    assert both["comparison_data"][0]["suits"]["en"] == "those who put income first"
    assert len(say("日産も加えて比較して", COMPARISON)["comparison_data"]) == 3
    assert [item["name"][:2] for item in say.state()["companies_discussed"]] == ["トヨ", "本田", "日産"]


@pytest.mark.parametrize("answer", ["三菱電機株式会社", "電機のほう", "3", "Mitsubishi Electric"])
def test_the_answer_to_an_ambiguous_name_resumes_the_comparison(assistant, user, answer):
    say = conversation(assistant, user)
    assert "三菱電機株式会社" in say("三菱とソニーを比較して", COMPARISON)["choices"]
    compared = say(answer, COMPARISON)
    assert compared["companies_to_compare"] == ["三菱電機株式会社", "ソニーグループ株式会社"]


def test_none_of_the_candidates_means_the_name_as_written(assistant, user):
    say = conversation(assistant, user)
    none = say("Zoomの年収は？", RATING)["choices"][-1]
    assert say(none, RATING)["company_name"] == "Zoom"


def test_it_asks_for_a_second_company_and_takes_any_employer(assistant, user):
    say = conversation(assistant, user)
    assert say("Is Quuxly a good place to work?", RATING)["company_rating"]["overall"] is None
    assert say("compare the companies", COMPARISON)["comparison_data"] == []
    assert say("Google", COMPARISON)["companies_to_compare"] == ["Quuxly", "Google"]


def test_stated_figures_are_labelled_and_used_in_comparisons(assistant, user):
    say = conversation(assistant, user, support.positivedb())
    assert "自分で入力した数字" in say("A社は初任給25万円、残業は月20時間", RATING)["text"]
    own, _ = conversation(assistant, user)("A社とトヨタを比較して", COMPARISON)["comparison_data"]
    assert {metric: (f["value"], f["own"]) for metric, f in own["figures"].items()} == {
        "starting_salary": (250_000, True),
        "overtime_hours": (20, True),
    }
    assert own["strengths"][0]["metric"] == "overtime_hours"


@pytest.mark.parametrize(
    "text",
    [
        "昨日ニトリで枕を買いました",
        "ソニーのES締切は1/10",
        "ソニーの面接の練習をしたい",
        "ラーメンとうどん、どっちがいい？",
        "I am sad because I failed my interview at Toyota",
        "トヨタは有名の会社です",
        "インターンシップについて調べて",
    ],
)
def test_other_talk_is_left_to_other_skills(assistant, user, text):
    say = conversation(assistant, user)
    say(text)
    assert say.state()["companies_discussed"] == []


@pytest.mark.parametrize(
    ("first", "second", "meant"),
    [
        ("Tell me about Mitsui", "the real estate one", "三井不動産株式会社"),
        ("野村的待遇如何", "证券那个", "野村證券株式会社"),
        ("Is Nomura a good place to work?", "securities", "野村證券株式会社"),
        ("日立造船の年収は？", "違う", "日立造船"),
        ("ホンダの年収は？", "キーエンス激務って本当？", "株式会社キーエンス"),
        ("ホンダの年収は？", "いや、日産のこと", "日産自動車株式会社"),
        ("ホンダの年収は？", "トヨタホームはどう？", "トヨタホーム"),
    ],
)
def test_the_second_message_settles_which_company(assistant, user, first, second, meant):
    say = conversation(assistant, user)
    say(first, RATING)
    assert say(second, RATING)["company_name"] == meant


def test_companies_join_and_leave_a_comparison(assistant, user):
    say = conversation(assistant, user, support.employees())
    say("ソニーの年収は？", RATING)
    say("トヨタとホンダを比較して", COMPARISON)
    assert len(say("日産とマツダも入れて", COMPARISON)["comparison_data"]) == 4
    say("ホンダは外して", COMPARISON)
    left = say("残業は？", COMPARISON)
    assert [name[:2] for name in left["companies_to_compare"]] == ["トヨ", "日産", "マツ"]
    assert "残業 データなし" in left["text"]


def test_a_figure_may_stand_far_from_its_label(assistant, user):
    said = conversation(assistant, user)("The starting salary at Quuxly Robotics is 300k", RATING)
    assert said["company"]["figures"]["starting_salary"]["value"] == 300_000


def test_a_new_question_is_not_the_answer_to_compare_it_with_which(assistant, user):
    say = conversation(assistant, user)
    assert say("トヨタを他社と比較して", COMPARISON)["comparison_data"] == []
    assert say("ソニーの平均年収はいくら？", RATING)["company_name"] == "ソニーグループ株式会社"
