import asyncio

import pytest
from fastmcp.exceptions import ToolError
from hypothesis import given, settings
from hypothesis import strategies as st

from mcp_server.research import query as sql
from mcp_server.research import text
from tests.storage.conftest import postgres  # noqa: F401

FOREVER = "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n) "


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    return request.getfixturevalue("postgres").new_database() if request.param == "postgres" else ""


async def titles(call, query, match="all", user=None):
    return [note["title"] for note in (await call("search_notes", user, query=query, match=match))["results"]]


async def test_a_known_address_is_updated_and_keeps_what_was_left_out(call):
    first = await call(
        "save_search_result", url="https://example.com/面接/", title="旧", summary="a", content="本文", reliability=0.7
    )
    again = "https://EXAMPLE.com/%E9%9D%A2%E6%8E%A5?utm_source=x#top"
    second = await call("save_search_result", url=again, title="新", summary="b")
    third = await call("save_search_result", url=again, title="無視", summary="c", overwrite=False)
    assert [saved["status"] for saved in (first, second, third)] == ["created", "updated", "kept"]
    note = await call("get_result", result_id=first["id"])
    assert (note["title"], note["summary"], note["content"], note["reliability"]) == ("新", "b", "本文", 0.7)
    assert await titles(call, "本文") == ["新"]


async def test_saves_at_once_with_one_key_leave_one_note(call):
    await asyncio.gather(*(call("save_search_result", title="t", summary=f"{n}", key="turn") for n in range(6)))
    assert (await call("get_recent_results"))["total"] == 1


async def test_bad_notes_are_refused(call):
    for fields in [{"reliability": 1.5}, {"url": "javascript:x"}, {"url": "https://a:b@example.com"}, {"title": " "}]:
        with pytest.raises(ToolError):
            await call("save_search_result", **{"title": "t", "summary": "s", **fields})
    assert (await call("get_recent_results"))["total"] == 0


async def test_search_finds_short_words_in_any_width_and_takes_wildcards_literally(call):
    for title in ["明日の面接対策", "ﾋﾞｻﾞ更新 100%", "He said so", "AI jobs", "留学签证的材料"]:
        await call("save_search_result", title=title, summary="メモ\x00")
    assert await titles(call, "面接") == await titles(call, "面接のこと", "related") == ["明日の面接対策"]
    assert await titles(call, "びざ　更新") == await titles(call, "%") == ["ﾋﾞｻﾞ更新 100%"]
    assert await titles(call, "_") == await titles(call, "奨学金の更新", "related") == []
    assert await titles(call, "what is AI", "related") == ["AI jobs"]
    assert await titles(call, "留学签证是什么", "related") == ["留学签证的材料"]


async def test_no_tool_shows_or_changes_another_users_notes(call):
    hers = await call("save_search_result", "mei", url="https://example.com", title="秘密", summary="s")
    await call("save_search_result", url="https://example.com", title="mine", summary="s")
    assert await titles(call, "秘密") == []
    assert [note["title"] for note in (await call("get_recent_results", "local"))["results"]] == ["mine"]
    assert (await call("execute_select_query", query="SELECT title FROM main.search_results"))["rows"] == [["mine"]]
    with pytest.raises(ToolError, match="no note"):
        await call("get_result", result_id=hers["id"])
    with pytest.raises(ToolError, match="user_id"):
        await call("get_recent_results", user_id="mei")
    assert not (await call("delete_result", result_id=hers["id"]))["deleted"]
    assert await titles(call, "", user="mei") == ["秘密"]
    assert (await call("delete_result", "mei", result_id=hers["id"]))["deleted"]


async def test_select_allows_with_and_words_that_only_look_like_writes(call):
    await call("save_search_result", title="DROP TABLE; 面接", summary="s", reliability=0.9)
    query = "/* delete */ WITH good AS (SELECT * FROM search_results WHERE title LIKE 'DROP%;%') SELECT * FROM good;"
    result = await call("execute_select_query", query=query)
    assert result["columns"] == [column["name"] for column in (await call("get_schema"))["columns"]]
    assert result["rows"][0][2] == "DROP TABLE; 面接"
    assert sql.select("SELECT value, x'ff', 1e999 FROM json_each('[7]')", []).rows == [[7, "ff", "inf"]]


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM search_results",
        "WITH x AS (SELECT 1) UPDATE search_results SET title = 'a' RETURNING id",
        "INSERT INTO search_results (id) SELECT 1",
        "DROP TABLE search_results",
        "CREATE TEMP TABLE t AS SELECT 1",
        "ATTACH ':memory:' AS other",
        "PRAGMA hard_heap_limit=0",
        "SELECT * FROM pragma_database_list",
        "SELECT 1; SELECT 2",
        "SELECT load_extension('x')",
        "VACUUM",
        "BEGIN",
        "-- nothing",
    ],
)
def test_select_refuses_everything_else(query):
    with pytest.raises(ToolError, match="Refused"):
        sql.select(query, [])


def test_select_caps_rows_memory_and_time(monkeypatch):
    capped = sql.select(FOREVER + "SELECT x FROM n", [])
    assert (len(capped.rows), capped.truncated) == (sql.MAX_ROWS, True)
    monkeypatch.setattr(sql, "MAX_SECONDS", 20)
    for greedy in ["SELECT zeroblob(900000000)", FOREVER + "SELECT zeroblob(1000000) || x FROM n ORDER BY 1"]:
        with pytest.raises(ToolError, match="memory"):
            sql.select(greedy, [])
    monkeypatch.setattr(sql, "MAX_SECONDS", 0.1)
    with pytest.raises(ToolError, match="time limit"):
        sql.select(FOREVER + "SELECT count(*) FROM n", [])


def test_one_slow_function_call_is_killed(monkeypatch):
    monkeypatch.setattr(sql, "MAX_SECONDS", 0.1)
    monkeypatch.setattr(sql, "_GRACE_SECONDS", 0.3)
    with pytest.raises(ToolError, match="time limit"):
        sql.select("SELECT instr(printf('%.*c', 4000000, 'a'), printf('%.*c', 2000000, 'a') || 'b')", [])


async def test_reliability_follows_the_stated_signals(call):
    async def score(**signals):
        opinion = await call("evaluate_reliability", **signals)
        assert all(reason["reason"] for reason in opinion["reasons"])
        return opinion["reliability"]

    official = await score(url="https://www.example.go.jp/a")
    assert official > await score(url="https://go.jp.example.com", kind="government") > await score(kind="blog")
    assert await score(url="https://www.example.go.jp", published="２００１年4月") < official
    assert await score(agreeing_sources=2) > await score() > await score(disagreeing_sources=1)
    with pytest.raises(ToolError, match="2025-04-01"):
        await score(published="last spring")


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("面接対策のは。 a.B\n！ー[]()"), st.text(max_size=12), st.integers(5, 40))
def test_a_passage_fits_and_adds_no_words(page, query, size):
    quoted = text.passage(page, query, size)
    assert len(quoted) <= size
    assert all(word in page for word in quoted.replace("…", " ").split())


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("a.:/[]@%#?=&é面 "))
def test_any_accepted_address_has_a_key(rest):
    url = f"https://{rest}"
    assert not text.is_web_address(url) or text.address_key(url) == text.address_key(f"http://{rest}")


@pytest.mark.parametrize("filler", ["今日は晴れていて暖かい一日でした。", "買い物\n", "あれこれ、", "and so on "])
@pytest.mark.parametrize("field", ["summary", "content"])
async def test_a_long_note_is_quoted_where_it_matches(call, filler, field):
    long = f"{filler * 100}奨学金の面接は3号館 {filler * 100}"
    await call("save_search_result", **{"title": "日記", "summary": "いろいろ", field: long})
    (note,) = (await call("search_notes", query="奨学金の面接"))["results"]
    assert "奨学金の面接は3号館" in note["excerpt"] and len(note["excerpt"]) <= 300
