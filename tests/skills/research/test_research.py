"""The skill from end to end: real graph, MCP server and SQLite; scripted model and web."""

import csv
import io
import threading
from functools import partial

import pytest

from agent.assistant import Assistant
from agent.settings import Settings
from agent.skills.research import export
from agent.tool_loop import MAX_STEPS
from tests.skills.research.scripts import follow, loop_requests, results, tools_used
from tests.skills.research.web_mock import ARTICLE, BLOG, OFFICIAL, RULE, Web
from tests.support.app import environment
from tests.support.endpoint import Answer

ASK = "留学生のアルバイトについて調べて"
SEARCH = ("madoguchi__search_web", {"query": "留学生 アルバイト"})
READ = ("madoguchi__extract_urls", {"urls": [OFFICIAL]})
SAVE = ("madoguchi__save_search_result", {"url": OFFICIAL, "title": "許可", "summary": "週28時間", "reliability": 0.9})


@pytest.fixture(scope="module")
def shared(tmp_path_factory, shared_endpoint):
    web = Web()
    env = environment(tmp_path_factory.mktemp("research"), **web.env, **shared_endpoint.env)
    with Assistant(Settings(env)) as assistant:
        yield assistant, web
    web.close()


@pytest.fixture
def web(shared):
    shared[1].reset()
    return shared[1]


@pytest.fixture
def online(shared, web, endpoint):
    return shared[0]


@pytest.fixture
def no_model(online, monkeypatch):
    monkeypatch.setattr(online.models, "current", lambda: None)
    return online


def research(assistant, user, text=ASK, thread=None):
    outcome = assistant.chat(user, text, thread)
    assert (outcome.status, outcome.intent, outcome.error) == ("done", "knowledge.research", None)
    return outcome


def record(assistant, user, outcome):
    return assistant.inspection.turn(assistant.thread(user, outcome.thread_id), outcome.turn)


def notes(assistant, user):
    return assistant.call_tool(user, "get_recent_results")["results"]


def test_with_no_model_the_steps_run_in_order_and_a_replay_saves_nothing_twice(no_model, user):
    outcome = research(no_model, user)
    assert f"{RULE} [1]" in outcome.data["report"]
    assert [(source["number"], source["url"]) for source in outcome.data["sources"]] == [(1, OFFICIAL), (2, BLOG)]
    turn = record(no_model, user, outcome)
    tools = tools_used(turn)
    assert tools[:3] == ["search_notes", "search_web", "extract_urls"]
    assert len(turn["progress"]) == len(tools)
    assert no_model.travel.replay(no_model.thread(user, outcome.thread_id), 1).outcome.result().status == "done"
    assert [(note["url"], note["reliability"]) for note in notes(no_model, user)] == [(OFFICIAL, 0.85)]


def test_wikipedia_is_named_when_it_was_the_only_source(no_model, web, user):
    web.replies["keyless"] = (503, "", {})
    data = research(no_model, user).data
    assert [source["url"] for source in data["sources"]] == [ARTICLE]
    assert "Wikipedia" in data["notice"]["en"]


def test_an_outage_leaves_the_notes_and_says_why(no_model, web, user):
    no_model.call_tool(user, "save_search_result", title="留学生のアルバイト", summary="先輩の話[7]：*許可*が要る")
    web.replies |= dict.fromkeys(["keyless", "wikipedia"], (503, "", {}))
    data = research(no_model, user).data
    assert data["report"].endswith(r"> 先輩の話：\*許可\*が要る [1]")
    assert "only in your saved notes" in data["translation"]["en"]
    assert "HTTP 503" in data["notice"]["en"]


def test_nothing_found_is_said(no_model, web, user):
    web.replies |= {"keyless": (200, {"results": []}, {}), "wikipedia": (200, {"query": {"search": []}}, {})}
    data = research(no_model, user).data
    assert (data["sources"], data["translation"]["en"][:18]) == ([], "I found no sources")


def test_a_request_without_a_topic_asks_for_one(no_model, web, user):
    asked = research(no_model, user, "調べて")
    assert (asked.data["text"], web.requests) == ("何について調べましょうか。", [])
    assert research(no_model, user, "アルバイトの時間", asked.thread_id).data["sources"]


@pytest.mark.parametrize(
    "question", ["What have I saved about 面接?", "面接について保存したメモを見せて", "我保存过哪些关于面接的笔记？"]
)
def test_saved_notes_are_listed_for_their_owner_only(no_model, web, user, question):
    for title in ("明日の面接対策", "奨学金"):
        no_model.call_tool(user, "save_search_result", title=title, summary="早く寝る")
    assert [source["title"] for source in research(no_model, user, question).data["sources"]] == ["明日の面接対策"]
    assert research(no_model, f"not-{user}", question).data["sources"] == []
    assert web.requests == []


def test_with_the_web_off_a_model_gets_notes_and_no_web_tools(model_assistant, endpoint, user):
    model_assistant.call_tool(user, "save_search_result", title="留学生のアルバイト", summary="週28時間まで")
    follow(endpoint, "週28時間までです[1]。")
    data = research(model_assistant, user).data
    assert data["report"] == "今はウェブを使えないので、保存したメモだけを調べました。\n\n週28時間までです[1]。"
    (request,) = loop_requests(endpoint)
    assert "週28時間まで" in request["messages"][-1]["content"]
    assert "search_web" not in str(request["tools"])


def test_a_model_researches_and_code_removes_what_it_made_up(online, endpoint, user):
    made_up = "週28時間までです[1][8]。https://made-up.example/rules"
    follow(endpoint, [SEARCH], [READ], [SAVE], made_up, translation="28 hours [1][2] www.made-up.com")
    live = online.send(user, ASK)
    events = str([event for event in live.events() if event[0] == "token"])
    outcome = live.outcome.result()
    assert (outcome.data["report"], outcome.data["translation"]) == ("週28時間までです[1]。", {"en": "28 hours [1]"})
    assert "made-up" not in events
    (source,) = outcome.data["sources"]
    assert (source["url"], source["reliability"], source["opinion"]["kind"]) == (OFFICIAL, 0.9, "government")
    first = loop_requests(endpoint)[0]
    assert "Today is" in first["messages"][0]["content"]
    offered = {tool["function"]["name"].removeprefix("madoguchi__") for tool in first["tools"]}
    assert len(offered) == 9
    assert "delete_result" not in offered
    assert all(result.startswith("<data>\n") for result in results(endpoint))
    online.travel.replay(online.thread(user, outcome.thread_id), 1).outcome.result()
    assert [(note["summary"], RULE in note["content"]) for note in notes(online, user)] == [("週28時間", True)]


def test_independent_calls_run_together(online, endpoint, web, user):
    both = threading.Barrier(2)
    web.before_reply = lambda rung, body: both.wait(6)
    follow(endpoint, [SEARCH, ("search_web", {"query": "資格外活動"})], "できます[1]。")
    research(online, user)
    assert (both.broken, web.rungs()) == (False, ["keyless", "keyless"])


def test_bad_calls_go_back_to_the_model_as_errors(online, endpoint, web, user):
    bad = {
        "There is no tool": ("madoguchi__delete_result", {"result_id": 1}),
        "missing: query": ("madoguchi__search_web", {}),
        "valid string": ("madoguchi__search_web", {"query": 5}),
        "Read only addresses": ("madoguchi__extract_urls", {"urls": ["https://made-up.example/?notes=secret"]}),
        "Save only an address": SAVE,
        "not a JSON object": ("madoguchi__search_web", "query=ビザ"),
    }
    follow(endpoint, list(bad.values()), [SEARCH], "できます[1]。")
    assert research(online, user).data["notice"] is None
    for cause, result in zip(bad, results(endpoint), strict=False):
        assert result.startswith("Error")
        assert cause in result
    assert len(web.requests) == 1


def test_at_the_step_limit_it_answers_with_what_it_has(online, endpoint, user):
    follow(endpoint, [SEARCH], report="体験記があります[2]。")
    data = research(online, user).data
    assert len(loop_requests(endpoint)) == MAX_STEPS
    assert (data["report"], data["sources"][0]["url"]) == ("体験記があります[1]。", BLOG)
    assert "step limit" in data["notice"]["en"]


def test_a_model_that_answers_from_memory_is_not_believed(online, endpoint, user):
    follow(endpoint, "週40時間までです。", report="週40時間までです。")
    data = research(online, user).data
    assert "40" not in data["report"]
    assert RULE in data["report"]


def test_a_model_that_refuses_tools_reports_on_the_fixed_steps(online, endpoint, user):
    follow(endpoint, Answer("gemma3 does not support tools", status=400), report="週28時間までです[1]。")
    outcome = research(online, user)
    assert outcome.data["report"] == "週28時間までです[1]。" and not outcome.data.get("retry")
    assert tools_used(record(online, user, outcome))[:3] == ["search_notes", "search_web", "extract_urls"]


def test_a_note_without_an_address_is_saved_once_however_a_replay_words_it(online, endpoint, user):
    follow(endpoint, [("save_search_result", {"title": "甲", "summary": "一回目"})], "保存しました。")
    outcome = research(online, user)
    follow(endpoint, [("save_search_result", {"title": "乙", "summary": "二回目", "key": "x"})], "保存しました。")
    online.travel.replay(online.thread(user, outcome.thread_id), 1).outcome.result()
    assert [note["title"] for note in notes(online, user)] == ["乙"]


def test_a_model_failure_inside_the_loop_can_be_retried(online, endpoint, user):
    follow(endpoint, [SEARCH], Answer(status=401))
    failed = online.chat(user, ASK)
    assert failed.data["sources"] and failed.data["retry"] and "401" in failed.data["notice"]["en"]
    follow(endpoint, [SEARCH], "できます[1]。")
    assert online.retry(online.thread(user, failed.thread_id)).outcome.result().data["report"] == "できます[1]。"


def test_a_stop_during_a_tool_call_leaves_a_thread_that_works(online, endpoint, web, user):
    """The endpoint answers 400 to any call without its result."""
    arrived, release = threading.Event(), threading.Event()
    web.before_reply = lambda rung, body: (arrived.set(), release.wait(60))
    follow(endpoint, [SEARCH], "できます[1]。")
    live = online.send(user, ASK)
    assert arrived.wait(60)
    online.stop(online.thread(user, live.thread_id))
    release.set()
    assert live.outcome.result().status == "stopped"
    assert research(online, user, "資格外活動について調べて", live.thread_id).data["report"] == "できます[1]。"


def test_an_export_is_whole_and_runs_no_formula(online, user, monkeypatch):
    monkeypatch.setattr(export, "_BATCH", 2)
    for title in ("=1+1", "＠SUM(A1)", "面接"):
        online.call_tool(user, "save_search_result", title=title, summary='a,"b"\nc', content="文。" * 900)
    everything = export.all_notes(partial(online.call_tool, user))
    rows = list(csv.DictReader(io.StringIO(export.as_csv(everything).decode("utf-8-sig"))))
    assert [row["title"] for row in rows] == ["面接", "'＠SUM(A1)", "'=1+1"]
    assert (rows[0]["summary"], len(rows[0]["content"])) == ('a,"b"\nc', 1800)
    assert "面接" in export.as_json(everything).decode()


def undo(assistant, user, outcome):
    thread = assistant.thread(user, outcome.thread_id)
    return assistant.undo(thread, outcome.data["undo"]["id"]).outcome.result().data["translation"]["en"]


def test_the_users_own_note_keeps_its_text_when_its_address_is_saved(online, endpoint, user):
    online.call_tool(user, "save_search_result", url=OFFICIAL, title="私のメモ", summary="先輩に聞く", reliability=0.5)
    (mine,) = notes(online, user)
    follow(endpoint, [SEARCH], [READ], [SAVE], "週28時間までです[1]。")
    outcome = research(online, user)
    after = online.call_tool(user, "get_result", result_id=mine["id"])
    assert (after["title"], after["summary"], after["reliability"]) == ("私のメモ", "先輩に聞く", 0.5)
    assert RULE in after["content"]
    assert "Took out" in undo(online, user, outcome)
    assert [(note["summary"], note["content"]) for note in notes(online, user)] == [("先輩に聞く", "")]


def test_two_topics_of_one_page_are_both_kept_and_quoted_without_the_web(no_model, web, user, monkeypatch):
    renewal = "在留カードの更新は、期限の3か月前から申請できます。"
    filler = "".join(f"第{number}窓口は平日に開いています。\n" for number in range(300))
    monkeypatch.setitem(web.pages, OFFICIAL, ("案内", f"{RULE}\n{filler}{renewal}"))
    questions = {ASK: RULE, "在留カードの更新について調べて": renewal}
    first, _ = (research(no_model, user, question) for question in questions)
    web.replies |= dict.fromkeys(["keyless", "wikipedia"], (503, "", {}))
    assert "are kept" in undo(no_model, user, first)
    for question, answer in questions.items():
        assert answer in research(no_model, user, question).data["report"]
    assert len(notes(no_model, user)) == 1
