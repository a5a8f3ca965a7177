from tests.skills.companies import support


async def test_company_figures_work_on_postgres(postgres, tmp_path, monkeypatch):
    monkeypatch.setenv("MADOGUCHI_HOME", str(tmp_path))
    monkeypatch.setenv("MADOGUCHI_DATABASE_URL", postgres.new_database())
    files = [support.employees(), support.positivedb({0: "株式会社みどり化学工業", 1: "9010001000001", 128: 3})]
    async with support.company_tools() as call:
        assert [(await call.load(file))["report"]["changed"] for file in files * 2] == [6, 7, 0, 0]
        await call("note_company_figures", text="A社は残業5時間", companies={"A社": "A社"})
        assert (await call("set_jfinance", on=True))["jfinance"]
        assert (await call("rate_company", name="トヨタ"))["rating"]["dimensions"]["pay"]["score"] == 5
        assert len((await call("resolve_company", name="みどり化学"))["candidates"]) == 1
        found = await call("search_companies", max_overtime_hours=11)
        assert [company["short_name"] for company in found["companies"]] == ["ヨロズ", "みどり化学工業", "A社"]
        assert await call.figures("トヨタ", "bob") == {}
        assert await call("forget_company_figures") == {"records": 1}
