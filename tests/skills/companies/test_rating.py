import pytest

from agent.skills.companies.tools import Figure, Profile
from agent.skills.companies.weights import weighted
from agent.skills.companies.wording import cautions
from mcp_server.companies.statements import stated
from tests.skills.companies import support
from tests.skills.companies.support import Refused, table


@pytest.fixture
async def loaded(call):
    await call.load(support.employees())
    await call.load(support.positivedb())
    return call


def scores(company):
    return {name: dimension["score"] for name, dimension in company["rating"]["dimensions"].items()}


async def test_scores_are_ranks_in_the_industry_and_no_figure_gives_no_score(loaded):
    toyota, nissan = [await loaded("rate_company", name=name) for name in ("トヨタ", "日産")]
    assert scores(toyota) == {"pay": 5, "workplace": 1, "stability": 1.7, "prospects": None}
    assert scores(nissan)["pay"] == 3.4
    assert (toyota["rating"]["overall"], toyota["rating"]["rests_on"]) == (2.6, 3)
    salary = toyota["figures"]["average_salary"]
    assert (salary["value"], salary["date"], salary["source_id"]) == (9_000_000, "2026-03-31", "edinet")
    assert (salary["rank"]["position"], salary["rank"]["of"], salary["rank"]["industry"]) == (1, 6, "輸送用機器")
    assert (await loaded("rate_company", name="Google"))["rating"]["overall"] is None
    assert weighted(toyota["rating"], {"pay": 3, "workplace": 1, "stability": 0, "prospects": 5}) == (4, 2)


async def test_a_small_industry_is_ranked_among_all_and_a_holding_company_is_marked(loaded):
    await loaded.load(support.prime("7203", 9_000_000, 5000))
    sony, toyota = [await loaded("rate_company", name=name) for name in ("ソニー", "トヨタ")]
    assert (sony["holding"], toyota["holding"]) == (True, False)
    assert sony["figures"]["average_salary"]["rank"]["industry"] == ""
    assert [toyota["figures"][metric]["value"] for metric in ("average_age", "women_managers")] == [40.6, 12.5]


async def test_growth_needs_a_steady_history(call):
    await call.load(support.history("7203", [5_000_000, 5_500_000, 6_050_000, 6_655_000]))
    await call.load(support.history("7267", [5_000_000, 5_100_000, 9_000_000, 9_100_000], [9000, 9000, 50, 50]))
    await call.load(support.history("7201", [5_000_000, 5_100_000, 5_200_000, 49_000_000]))
    assert (await call.figures("トヨタ"))["salary_growth"] == 10
    assert "salary_growth" not in await call.figures("ホンダ")
    assert (await call.figures("日産"))["average_salary"] == 5_200_000


async def test_strengths_and_weaknesses_follow_the_figures(loaded):
    toyota, yorozu = (await loaded("compare_companies", names=["トヨタ", "ヨロズ"]))["verdicts"]
    assert [point["metric"] for point in toyota["strengths"]] == ["average_salary"]
    assert [point["metric"] for point in toyota["weaknesses"]] == ["overtime_hours", "average_tenure"]
    assert yorozu["strengths"] == toyota["weaknesses"]
    with pytest.raises(Refused, match="三菱商事"):
        await loaded("compare_companies", names=["トヨタ", "三菱"])


async def test_search_filters_by_industry_pay_and_overtime(loaded):
    async def tickers(**filters):
        return [company["ticker"] for company in (await loaded("search_companies", **filters))["companies"]]

    assert await tickers(min_salary_yen=8_000_000) == ["7203", "7267", "7201"]
    assert await tickers(min_salary_yen=8_000_000, max_overtime_hours=27, industry="輸送用機器") == ["7267", "7201"]
    assert await tickers(min_salary_yen=1, industry="銀行業") == []
    assert await tickers(name="ユニクロ") == ["9983"]


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        ("初任給25万円、残業は月20時間", [("starting_salary", 250_000), ("overtime_hours", 20)]),
        ("初任給は2026年で25万5千円で年間休日125日", [("starting_salary", 255_000), ("annual_holidays", 125)]),
        ("年収1,200万、有給は8割", [("average_salary", 12_000_000), ("paid_leave_rate", 80)]),
        ("起薪26万日元,每月加班10小时", [("starting_salary", 260_000), ("overtime_hours", 10)]),
        ("pays 300k yen a month and has 15 hours of overtime", [("starting_salary", 300_000), ("overtime_hours", 15)]),
        ("年収は1000万円?", []),
        ("年収500万円以上がいい", []),
        ("残業代は2000円", []),
        ("月薪2万元", [("starting_salary", "currency")]),
        ("年収300~400万", [("average_salary", "range")]),
        ("残業は1日2時間", [("overtime_hours", "period")]),
        ("年収60億円", [("average_salary", "implausible")]),
    ],
)
def test_stated_figures(text, figures):
    assert [(said.metric, said.problem or said.value) for said in stated(text)] == figures


async def test_own_figures_stand_before_official_ones_and_a_replay_does_not_undo_a_correction(loaded):
    for hours, day in ((5, 1), (8, 2), (5, 1)):
        text, said_at = f"トヨタの残業は{hours}時間", f"2026-12-0{day}T10:00:00+09:00"
        await loaded("note_company_figures", text=text, companies={"トヨタ": "トヨタ"}, said_at=said_at)
    company = await loaded("rate_company", name="トヨタ")
    both = [company["figures"]["overtime_hours"], *company["other_figures"]]
    assert [(figure["value"], figure["own"]) for figure in both] == [(8, True), (30.5, False)]
    await loaded("forget_company_figures", name="トヨタ")
    assert (await loaded.figures("トヨタ"))["overtime_hours"] == 30.5


async def test_one_user_never_sees_anothers_figures(call):
    job = await call.load(support.employees(), "ann")
    await call.load(table([["会社名", "業種", "年収"], ["ひみつ工房", "内緒業", "500万"]]), "ann")
    await call("note_company_figures", "ann", text="残業は3時間", companies={"": "ソニー"})
    assert await call.figures("トヨタ", "ann")

    assert [await call.figures(name, "bob") for name in ("トヨタ", "ソニー", "ひみつ工房")] == [{}, {}, {}]
    assert (await call("resolve_company", "bob", name="ひみつ工"))["candidates"] == []
    assert (await call("find_companies", "bob", text="ひみつ工房の話"))["mentions"] == []
    assert (await call("search_companies", "bob", min_salary_yen=1))["companies"] == []
    status = await call("company_data_status", "bob", with_industries=True)
    assert (status["loads"], status["jobs"], "内緒業" in status["industries"]) == ([], [], False)
    await call("note_company_figures", "bob", text="年収700万", companies={"": "ホンダ"})
    assert (await call("rate_company", "bob", name="ホンダ"))["figures"]["average_salary"]["rank"] is None
    for tool in ("company_job", "cancel_company_job"):
        with pytest.raises(Refused, match="no such import"):
            await call(tool, "bob", id=job["id"])
    assert await call("forget_company_figures", "bob", source="edinet_employees") == {"records": 0}


async def test_only_the_operator_shares_and_only_official_files(call):
    with pytest.raises(Refused, match="Only the operator"):
        await call.load(support.employees(), "ann", shared=True)
    assert "Only official files" in (await call.load(table([["会社名", "年収"], ["A社", 500]]), shared=True))["error"]
    await call.load(support.employees(), shared=True)
    await call("forget_company_figures", "bob", source="edinet_employees")
    assert (await call.figures("トヨタ", "bob"))["average_salary"] == 9_000_000


async def test_a_holding_company_has_few_staff_only_if_its_count_says_so(call):
    company = Profile.model_validate(await call("rate_company", name="トヨタ") | {"holding": True})
    assert "少数" not in cautions([company])[0].ja
    for staff, few in ((120, True), (8000, False)):
        company.figures["employees"] = Figure(
            metric="employees", value=staff, unit="", source="", source_id="", date=""
        )
        assert ("少数" in cautions([company])[0].ja) == few
