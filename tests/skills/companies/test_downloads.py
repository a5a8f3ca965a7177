import logging
import threading

import pytest

from mcp_server.companies import store
from tests.skills.companies import support
from tests.skills.companies.support import Refused

KEY = "secret-edinet-key"


async def test_the_ministrys_download_is_there_for_every_user(call, services):
    services.answer = lambda path, query: (200, support.positivedb())
    job = await call.finish(await call("download_company_data", "ann"), "ann")
    assert job["report"]["taken"] == 6
    assert await call.figures("トヨタ", "bob") == {"overtime_hours": 30.5}


@pytest.mark.parametrize(("answer", "cause"), [((403, b""), "HTTP 403"), ((200, b"<html>"), "a page instead")])
async def test_a_refusal_says_how_to_get_the_file(call, services, answer, cause):
    services.answer = lambda path, query: answer
    error = (await call.finish(await call("download_company_data")))["error"]
    assert cause in error
    assert "import that file" in error


async def test_a_cancelled_download_stores_nothing_and_a_second_click_joins_the_first(call, services):
    release = threading.Event()
    services.answer = lambda path, query: release.wait(30) and (200, support.positivedb())
    job = await call("download_company_data")
    assert (await call("download_company_data"))["id"] == job["id"]
    await call("cancel_company_job", id=job["id"])
    release.set()
    assert (await call.finish(job))["status"] == "cancelled"
    assert await call.figures("トヨタ") == {}


async def test_nothing_is_fetched_with_the_web_off(call, services, monkeypatch):
    monkeypatch.setenv("MADOGUCHI_WEB", "off")
    await call("set_jfinance", on=True)
    for tool, arguments in (("download_company_data", {}), ("fetch_company_pay", {"name": "トヨタ"})):
        with pytest.raises(Refused, match="MADOGUCHI_WEB is off"):
            await call(tool, **arguments)
    assert services.requests == []


async def test_edinet_finds_the_annual_report_outlasts_a_limit_and_logs_no_key(call, services, monkeypatch, caplog):
    monkeypatch.setenv("EDINET_API_KEY", KEY)
    caplog.set_level(logging.INFO)
    row = {"edinetCode": "E02144", "docTypeCode": "120", "csvFlag": "1", "withdrawalStatus": "0"}
    rows = [row | {"docID": "GONE", "withdrawalStatus": "2"}, row | {"docID": "HALF", "docTypeCode": "160"}]

    def answer(path, query):
        if len(services.requests) == 1:
            return 200, {"statusCode": "429", "message": "Too Many Requests"}
        if path == "/documents/S1" and query == {"type": "5", "Subscription-Key": KEY}:
            return 200, support.filing("E02144", 9_100_000)
        filed = [*rows, row | {"docID": "S1"}] if query["date"][5:7] == "06" and int(query["date"][8:]) < 28 else []
        return 200, {"metadata": {"status": "200"}, "results": filed}

    services.answer = answer
    for changed in (1, 0):
        job = await call.finish(await call("download_company_data", source="edinet", companies=["トヨタ"]))
        assert job["report"]["changed"] == changed
    assert [path for path in services.requests if path.startswith("/documents/")] == ["/documents/S1"]
    assert (await call.figures("トヨタ"))["average_salary"] == 9_100_000
    assert KEY not in caplog.text


async def test_edinet_needs_a_key_and_says_when_it_is_refused(call, services, monkeypatch):
    with pytest.raises(Refused, match="EDINET_API_KEY"):
        await call("download_company_data", source="edinet")
    monkeypatch.setenv("EDINET_API_KEY", KEY)
    services.answer = lambda path, query: (200, {"StatusCode": 401, "message": f"invalid key {KEY}"})
    job = await call.finish(await call("download_company_data", source="edinet"))
    assert job["error"] == "EDINET refused the key. Check EDINET_API_KEY."


@pytest.mark.parametrize(
    ("sent", "day"),
    [(1774915200, "2026-03-31"), (1774882800.0, "2026-03-31"), ({"raw": 1774915200}, "2026-03-31"), (None, "2025")],
)
async def test_jfinance_ends_a_period_at_midnight_in_japan_or_utc(call, services, sent, day):
    row = {"fiscalYear": 2025, "periodEnd": sent, "averageAnnualSalary": 9100000}
    services.answer = lambda path, query: (200, {"result": {"rows": [row]}})
    await call("set_jfinance", "ann", on=True)
    await call("fetch_company_pay", "ann", name="トヨタ")
    assert [record.as_of for record in store.records_with_ids("ann", ["E02144"])] == [day]


async def test_jfinance_is_asked_only_by_a_user_who_switched_it_on(call, services):
    row = {"periodEnd": 1774915200, "averageAnnualSalary": 9100000, "averageAgeYears": 40, "averageAgeMonths": 6}
    services.answer = lambda path, query: (200, {"result": {"rows": [row]}}) if "7203.T" in path else (429, b"")
    await call("set_jfinance", "ann", on=True)
    with pytest.raises(Refused, match="jfinance is off"):
        await call("fetch_company_pay", "bob", name="トヨタ")
    for _ in range(2):
        await call("fetch_company_pay", "ann", name="トヨタ")
    assert services.requests == ["/ticker/7203.T/employees"]
    assert await call.figures("トヨタ", "ann") == {"average_salary": 9_100_000, "average_age": 40.5}
    assert await call.figures("トヨタ", "bob") == {}
    with pytest.raises(Refused, match="limiting requests"):
        await call("fetch_company_pay", "ann", name="ホンダ")
