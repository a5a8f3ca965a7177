import pytest

from agent.skills.companies.weights import weighted
from tests.skills.companies import support
from tests.skills.companies.support import COMPARISON, RATING, Refused, conversation, maker, table

SEARCH = "company.search"
LITTLE = {"metric": "overtime_hours", "side": "max", "value": 20, "strict": True}


def tickers(data):
    return [company["ticker"] for company in data["companies"]]


def doubtful():
    """Suzuki reports 0 hours, and Mazda only its clerical staff's."""
    newer = {222: "2026年4月時点", 235: "2026年07月01日"}
    rows = {"7269": {127: "対象正社員", 128: 0}, "7261": {131: "一般職", 132: 1}}
    return support.positivedb(*({0: maker(t).name, 1: maker(t).corporate_number} | newer | rows[t] for t in rows))


async def test_a_doubtful_figure_matches_nothing_and_is_no_strength(call):
    await call.load(support.employees())
    await call.load(doubtful())
    found = await call("screen_companies", criteria={"bounds": [LITTLE], "industries": ["輸送用機"]})
    assert (tickers(found), found["doubtful"]) == (["7294"], 2)
    assert found["left_out"] == found["lacking"]["overtime_hours"] > 50
    assert tickers(await call("search_companies", max_overtime_hours=20)) == ["7294"]
    compared = await call("compare_companies", names=["マツダ", "トヨタ"])
    assert compared["companies"][0]["figures"]["overtime_hours"]["one_group"]
    assert "overtime_hours" not in str(compared["verdicts"][0])
    assert (await call("screen_companies", "bob", criteria={"bounds": [LITTLE]}))["total"] == 0
    with pytest.raises(Refused, match="metric"):
        await call("screen_companies", criteria={"sort": "fun"})


async def test_one_own_figure_is_removed_with_its_earlier_values_and_comes_back(call):
    await call.load(table([["会社名", "年収", "残業"], ["トヨタ", "800万", 9]]))
    await call("note_company_figures", text="残業は3時間", companies={"": "トヨタ"})
    assert tickers(await call("screen_companies", criteria={"bounds": [LITTLE | {"value": 5}]})) == ["7203"]
    removal = {"key": "k", "name": "トヨタ", "metrics": ["overtime_hours"]}
    assert (await call("remove_own_company_figures", "bob", **removal))["figures"] == []
    for _ in range(2):
        assert (await call("remove_own_company_figures", **removal))["figures"][0]["figure"]["value"] == 3
    assert await call.figures("トヨタ") == {"average_salary": 8_000_000}
    assert (await call("screen_companies", criteria={"bounds": [LITTLE]}))["total"] == 0
    await call("restore_own_company_figures", key="k")
    assert [own["figure"]["value"] for own in (await call("list_own_company_figures"))["figures"]] == [8_000_000, 3]
    await call("remove_own_company_figures", **removal)
    await call("forget_company_figures")
    assert (await call("restore_own_company_figures", key="k"))["figures"] == []


def test_equal_weights_give_the_overall_score():
    scores = {"pay": 3.4, "workplace": 3.5, "stability": None, "prospects": None}
    rating = {"overall": 3.5, "rests_on": 2, "dimensions": {k: {"score": v, "based_on": []} for k, v in scores.items()}}
    assert weighted(rating, dict.fromkeys(scores, 3)) == (3.5, 2)


def test_a_search_is_narrowed_extended_compared_and_rated(assistant, user):
    say = conversation(assistant, user)
    assert "Add or remove data" in say("哪些公司加班少", SEARCH)["translation"]["en"]
    say = conversation(assistant, user, support.employees(), support.positivedb())
    found = say("top 2 carmakers with pay over 7M yen that sponsor visas", SEARCH)
    assert (tickers(found), found["total"], found["not_applied"]) == (["7203", "7267"], 4, ["sponsor visas"])
    assert found["companies"][0]["figures"]["average_salary"]["source_id"] == "edinet"
    assert f"lack of a figure: {found['left_out']}" in found["translation"]["en"]
    assert [company["position"] for company in say("もっと見せて", SEARCH)["companies"]] == [3, 4]
    assert tickers(say("sort by overtime", SEARCH)) == ["7269", "7201", "7267", "7203"]
    assert say("rate the second", RATING)["company"]["ticker"] == "7201"
    assert [row["ticker"] for row in say("比较前三家", COMPARISON)["comparison_data"]] == ["7269", "7201", "7267"]
    assert tickers(say("only in Aichi", SEARCH)) == ["7203"]
    none = say("残業が少ない", SEARCH)
    assert (none["companies"], "「残業が少ない」の解釈" in none["text"]) == ([], True)
    assert tickers(say(next(c for c in none["choices"] if "残業" in c), SEARCH)) == ["7203"]


def test_a_figure_is_removed_in_the_chat_only_when_that_is_plain(assistant, user):
    say = conversation(assistant, user)
    say("トヨタの残業は月15時間、初任給は26万円", RATING)
    say("トヨタの残業を18時間に変更して", RATING)
    both = {"starting_salary": 260_000, "overtime_hours": 18}
    say("Should I delete the overtime figure for Toyota?", RATING)
    asked = say("Delete my Toyota figures", RATING)
    assert say.own("トヨタ") == both
    assert say(asked["choices"][0], RATING)["undo"] and say.own("トヨタ") == {"overtime_hours": 18}
    say("undo", RATING)
    assert say.own("トヨタ") == both


def test_the_model_reads_a_search_and_junk_falls_to_the_rules(model_assistant, endpoint, user):
    say = conversation(model_assistant, user, support.employees(), support.positivedb())
    limits = [{"metric": "overtime_hours", "side": "max", "words": "home for dinner"}]
    endpoint.queue({"action": "new", "limits": limits, "sort": "none", "not_searchable": ["visas"], "count": 0})
    found = say("find companies with good pay where I am home for dinner, and visas", SEARCH)
    assert (tickers(found), found["not_applied"]) == (["7294", "7261", "7269"], ["visas"])
    endpoint.queue(*[{"limits": [{"metric": "average_salary", "side": "min", "words": "9 million"}]}] * 2)
    assert tickers(say("hmm honestly I'd need pay over 7M too", SEARCH)) == ["7269"]


def test_which_of_those_stays_among_the_listed(assistant, user):
    say = conversation(assistant, user, support.employees(), support.positivedb())
    say("top 2 carmakers with pay over 7M yen", SEARCH)
    found = say("which of those has the lowest overtime", SEARCH)
    assert tickers(found) == ["7267", "7203"] and "残業の少ない順" in found["text"]
    assert tickers(say("この中で年収が一番高いのは", SEARCH)) == ["7203", "7267"]
    assert len(tickers(say("sort by overtime", SEARCH))) == 4
    assert "残業が最も少ないのは" in say("top 1", SEARCH)["text"]
    assert "1社が該当します：" in say("only in Aichi", SEARCH)["text"]
