import threading

import pytest
from fastmcp.exceptions import ToolError

from mcp_server.research import services
from tests.skills.research.web_mock import ARTICLE, BLOG, KEY_LIMIT, KEYLESS_LIMIT, OFFICIAL, RULE


@pytest.fixture
def key(call, monkeypatch):
    monkeypatch.setenv("TAVILY_API_KEY", "tvly-good")


async def test_a_key_is_used_first(call, web, key):
    found = await call("search_web", query="アルバイト")
    assert (found["provider"], web.rungs()) == ("tavily", ["key"])
    assert [page["url"] for page in found["results"]] == [OFFICIAL, BLOG]


async def test_without_a_key_tavily_is_asked_keyless(call, web):
    assert (await call("search_web", query="アルバイト"))["provider"] == "tavily-keyless"
    assert "Authorization" not in web.requests[0]["headers"]


@pytest.mark.parametrize("status", [400, 401, 403, 429, 432, 433, 500])
async def test_a_refused_key_falls_to_keyless_and_is_not_shown(call, web, key, status):
    web.replies["key"] = (status, {"detail": {"error": "No: tvly-good"}}, {})
    found = await call("search_web", query="アルバイト")
    assert found["provider"] == "tavily-keyless"
    assert len(found["problems"]) == 1
    assert "tvly-good" not in str(found)


@pytest.mark.parametrize(
    "reply",
    [
        (429, KEYLESS_LIMIT, {}),
        (200, KEYLESS_LIMIT, {}),
        (502, "<html>Bad gateway", {}),
        (200, "not JSON", {}),
        (200, [], {}),
        (200, {"query": "x"}, {}),
        (200, {"results": [None, {"url": 3}, {"url": "javascript:alert(1)"}]}, {}),
    ],
)
async def test_wikipedia_is_the_last_rung(call, web, reply):
    web.replies["keyless"] = reply
    found = await call("search_web", query="資格外活動")
    assert found["results"] == [
        {"url": ARTICLE, "title": "資格外活動", "content": "資格外活動 & 許可", "published": "2024-05-01"}
    ]
    assert web.requests[-1]["headers"]["User-Agent"].startswith("Madoguchi/")


async def test_a_limited_service_is_left_alone_for_the_time_it_names(call, web, key):
    web.replies |= {"key": KEY_LIMIT, "keyless": (429, KEYLESS_LIMIT, {})}
    await call("search_web", query="visa")
    await call("search_web", query="签证")
    assert web.rungs() == ["key", "keyless", "wikipedia", "wikipedia"]
    assert [request["path"][:4] for request in web.requests[2:]] == ["/en/", "/zh/"]


async def test_a_stalled_service_is_passed_over(call, web, monkeypatch):
    release = threading.Event()
    web.before_reply = lambda rung, body: rung == "keyless" and release.wait(30)
    monkeypatch.setattr(services, "TIMEOUT_SECONDS", 1.5)
    found = await call("search_web", query="資格外活動")
    release.set()
    assert found["provider"] == "wikipedia"
    assert "did not answer" in found["problems"][0]


async def test_no_match_is_an_empty_list_after_looser_queries(call, web, key):
    web.replies |= {"key": (200, {"results": []}, {}), "wikipedia": (200, {"query": {"search": []}}, {})}
    assert (await call("search_web", query="在留カードの更新"))["results"] == []
    assert "keyless" not in web.rungs()
    assert web.requests[-1]["body"]["srsearch"] == "在留 OR カード OR 更新"


async def test_when_all_fail_each_cause_is_named(call, web):
    web.replies |= {"keyless": (503, "", {}), "wikipedia": (200, {"error": {"code": "maxlag"}}, {})}
    with pytest.raises(ToolError, match=r"HTTP 503.*maxlag"):
        await call("search_web", query="ビザ")


async def test_web_off_calls_nothing(call, web, monkeypatch):
    monkeypatch.setenv("MADOGUCHI_WEB", "off")
    for tool, arguments in [("search_web", {"query": "ビザ"}), ("extract_urls", {"urls": [OFFICIAL]})]:
        with pytest.raises(ToolError, match="MADOGUCHI_WEB=off"):
            await call(tool, **arguments)
    assert web.requests == []


async def test_extract_reports_each_address_and_quotes_what_matters(call, web):
    urls = [OFFICIAL, ARTICLE, "https://example.com/gone", "not an address"]
    read = await call("extract_urls", urls=urls, query="留学生のアルバイト")
    assert [page["url"] for page in read["results"]] == [OFFICIAL, ARTICLE]
    assert read["results"][0]["excerpt"] == RULE
    assert {failure["url"] for failure in read["failed_results"]} == set(urls[2:])


async def test_an_address_is_never_fetched_by_us(call, web):
    web.replies["keyless"] = (500, "", {})
    with pytest.raises(ToolError, match="HTTP 500"):
        await call("extract_urls", urls=[web.env["MADOGUCHI_TAVILY_URL"] + "/private"])
    assert [request["path"] for request in web.requests] == ["/extract"]
