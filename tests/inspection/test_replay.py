"""Dry replays, and turns saved as tests."""

import json
import os
import sqlite3
import sys
import threading
import time
from contextlib import closing

import pytest

from agent import cli
from agent.cli.replay import _lines, _summary
from agent.errors import BadInput
from agent.evals.format import load
from agent.evals.run import run
from agent.evals.saving import Case, read_expected
from agent.evals.writes import databases
from agent.inspection.finding import TurnFilter
from agent.inspection.replay import OtherModel
from agent.inspection.replay.dry import uncommitted
from agent.inspection.replay.report import WITHHELD
from agent.storage.notebook import Notebook
from agent.tools import ToolResult
from agent.turn.given import note_result, recorded_result
from pages.inspector import replayed as page
from pages.widgets.once import LastAct
from tests.skills.research.scripts import follow
from tests.support.endpoint import Answer, Endpoint
from tests.support.turns import converse, prompt_text

ADD = "来週の水曜17時までにレポート"


def tables(assistant):
    found = {}
    for path in databases(assistant.settings.home):
        with closing(sqlite3.connect(path)) as db:
            for (table,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
                found[path.name, table] = db.execute(f'SELECT * FROM "{table}"').fetchall()
    return found


def say(assistant, user, text, thread=None, intent=None):
    """Returns once what follows the reply has ended."""
    live = assistant.send(user, text, thread, staged=lambda run: setattr(run, "intent", intent))
    assert live.outcome.result().status == "done"
    live.settled.wait()
    assistant.memory.index(user, True)
    return assistant.thread(user, live.thread_id)


def titles(assistant, user):
    return [each["title"] for each in assistant.call_tool(user, "list_deadlines")["deadlines"]]


def test_every_skill_sends_the_same_prompts_after_everything_has_changed_and_writes_nothing(
    model_assistant, endpoint, user
):
    assistant = model_assistant
    endpoint.script = lambda request: {"lasting_facts": None} if "lasting_facts" in str(request) else None
    say(assistant, user, "I live in Sendai.")
    assistant.notebook.save_word(user, "面接", "めんせつ", "interview")
    thread = say(assistant, user, ADD)
    assistant.pin(thread, assistant.messages(thread)[0].id)
    for skill in assistant.skills:
        say(assistant, user, skill.starter.en if skill.starter else "Put that back as it was", thread.id, skill.intent)
    thread = say(assistant, user, "Quiz me on my notebook", thread.id)

    say(assistant, user, "I live in Osaka.")
    say(assistant, user, "明日までに作文")
    assistant.notebook.save_word(user, "内定", "ないてい", "job offer")
    assistant.pin(thread, assistant.messages(thread)[0].id, False)
    assistant.save_preferences(user, level="N1", timezone="America/Lima", translation="zh")
    before, prompts = tables(assistant), []
    for number in range(1, thread.turn_count + 1):
        first = assistant.inspection.turn(thread, number)["model_calls"]
        endpoint.requests.clear()
        replayed = assistant.replays.one(thread, number)
        assert not any(prompt["diff"] for prompt in replayed["changes"]["prompts"]), str(replayed["changes"]["prompts"])
        sent = [call["messages"] for call in first if call["purpose"] not in ("memory", "summary")]
        assert [request["messages"] for request in endpoint.requests] == sent
        assert (replayed["changed"], replayed["unrecorded"], replayed["not_run"]) == ([], [], [])
        prompts += map(prompt_text, endpoint.requests)
    assert tables(assistant) == before and len({path for path, _ in before}) == 3
    assert "Sendai" in "".join(prompts) and "Osaka" not in "".join(prompts)


def test_a_forgotten_fact_reaches_neither_a_replay_nor_a_test(model_assistant, endpoint, user):
    assistant = model_assistant
    endpoint.script = lambda request: {"lasting_facts": None} if "lasting_facts" in str(request) else None
    thread = say(assistant, user, "What should I eat tonight?", say(assistant, user, "I live in Sendai.").id)
    assert "Sendai" in Case(assistant, thread, 2).text()
    assistant.memory.forget_fact(user, assistant.memory.facts(user)[0].id)
    endpoint.requests.clear()
    replayed = assistant.replays.one(thread, 2)
    assert endpoint.requests and "Sendai" not in json.dumps(endpoint.requests) + Case(assistant, thread, 2).text()
    assert replayed["withheld"] and replayed["notes"] == [WITHHELD.en]
    say(assistant, user, "And tomorrow?", thread.id)
    later = assistant.replays.one(assistant.thread(user, thread.id), 3, text="And on Sunday?")
    assert "prompt" in later["changed"] and not later["withheld"]


def test_an_edited_fact_from_another_thread_is_said_to_be_withheld(model_assistant, endpoint, user):
    assistant = model_assistant
    endpoint.script = lambda request: {"lasting_facts": None} if "lasting_facts" in str(request) else None
    unaware = say(assistant, user, "こんにちは")
    say(assistant, user, "I live in Sendai.")
    thread = say(assistant, user, "What should I eat tonight?")
    assistant.memory.edit_fact(user, assistant.memory.facts(user)[0].id, "I live in Osaka.")
    assert assistant.replays.one(thread, 1)["notes"] == [WITHHELD.en]
    assert not assistant.replays.one(unaware, 1, text="こんばんは")["withheld"]


def test_a_retried_loop_replays_from_all_its_attempts_and_prompts_pair_by_job(
    model_assistant, endpoint, user, monkeypatch
):
    monkeypatch.setattr("agent.turn.Turn.used_other_server", True)  # or rules would answer, and nothing would fail
    assistant, search = model_assistant, [("search_notes", {"query": "ビザ"})]
    assistant.call_tool(user, "save_search_result", title="ビザ", summary="ビザの更新は三か月前からできます。")
    follow(endpoint, search, Answer("Down.", status=400))
    live = assistant.send(
        user, "ビザの更新について調べて", staged=lambda run: setattr(run, "intent", "knowledge.research")
    )
    assert live.outcome.result().status == "failed"
    follow(endpoint, search, "三か月前からです[1]。")
    thread = assistant.thread(user, live.thread_id)
    assert assistant.retry(thread).outcome.result().status == "done"
    turn = assistant.inspection.turn(thread, 1)
    assert len(turn["attempts"][0]["tool_calls"]) > len(turn["tool_calls"])

    assistant.call_tool(user, "save_search_result", title="ビザの更新", summary="あとで書いたノート。")
    replayed = assistant.replays.one(thread, 1)
    assert {call["source"] for call in replayed["tool_calls"]} == {"recorded"}
    assert (replayed["changed"], replayed["notes"]) == ([], [])

    follow(endpoint, search, [("search_notes", {"query": "更新"})], "三か月前からです[1]。")
    longer = assistant.replays.one(thread, 1)
    jobs = [(prompt["job"]["old"], prompt["job"]["new"]) for prompt in longer["changes"]["prompts"]]
    first = [prompt["job"]["old"] for prompt in replayed["changes"]["prompts"]]
    assert len(set(first)) == 3 and jobs == [*zip(first, first, strict=True), (None, "choosing_tool")]
    assert "  prompt (— → choosing a tool · knowledge.research):" in _lines(longer)


def test_a_model_that_fails_is_no_pass_though_rules_answer(model_assistant, endpoint, user, monkeypatch):
    assistant = model_assistant
    endpoint.script = lambda request: Answer("No such model.", status=400)
    say(assistant, user, "ビザの更新について調べて")
    batch = assistant.replays.many(user)
    [replayed] = batch
    assert (replayed["status"], replayed["changed"], len(replayed["model_errors"])) == ("done", [], 1)
    assert "No such model." in replayed["notes"][0] and "the model failed" in next(_lines(replayed))
    totals = batch.report()["totals"]
    assert (totals["same"], totals["model_failed"]) == (0, 1) and "The model failed in: 1" in _summary(totals)
    monkeypatch.setattr(page, "t", lambda phrase: phrase.en)
    monkeypatch.setattr(page, "tr", lambda ja, en, zh: en)
    assert "Model failed" in page.chips(replayed)
    assert "No such model." in page.details(replayed) and "· knowledge.research" in page.details(replayed)
    [without] = assistant.replays.many(user, model=OtherModel("none"))
    assert without["model_errors"] == []


@pytest.mark.parametrize(("flush", "code"), [(True, 141), (False, 0)])
def test_a_command_ends_quietly_on_a_closed_pipe(monkeypatch, capsys, flush, code):
    monkeypatch.setattr("agent.cli.replay._replay", lambda _: print("a line", flush=flush))
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w", encoding="utf-8") as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        assert cli.main(["replay"]) == code
    assert capsys.readouterr().err == ""


def test_a_call_with_no_recording_runs_only_if_it_reads(assistant, user):
    thread = converse(assistant, user, ["こんにちは"])
    replayed = assistant.replays.one(thread, 1, text=ADD)
    assert [call["tool"] for call in replayed["not_run"]] == ["change_deadlines"] and not titles(assistant, user)
    assert "live" in [call["source"] for call in replayed["tool_calls"]] and "tools" in replayed["unrecorded"]
    assert replayed["changes"]["route"] == {"old": ["talk"], "new": ["kadai.reminder"]}


def test_a_write_is_still_known_after_its_tool_gains_a_parameter(assistant, user):
    thread, turns = say(assistant, user, ADD), assistant.engine.services.turns
    record = turns.record(thread, 1)
    [edit] = next(call for call in record["tool_calls"] if call["tool"] == "change_deadlines")["arguments"]["edits"]
    del edit["course"]
    turns.save_record(thread, 1, record)
    assert assistant.replays.one(thread, 1)["changed"] == []
    edit["title"] = "作文"
    turns.save_record(thread, 1, record)
    assert assistant.replays.one(thread, 1)["not_run"]


def test_a_store_that_a_skill_writes_itself_keeps_nothing(assistant, user):
    assert Notebook(uncommitted(assistant.db)).save_word(user, "面接")
    assert assistant.notebook.notes(user) == []
    assistant.notebook.save_word(user, "内定")
    assert len(assistant.notebook.notes(user)) == 1


def test_a_set_on_another_model_shows_what_changed_and_no_key_goes_elsewhere(model_assistant, endpoint, user):
    assistant = model_assistant
    converse(assistant, user, ["こんにちは", "こんばんは", "おはよう"])
    with closing(Endpoint()) as other:
        other.script = lambda request: {"reply": "やあ。"}
        model = OtherModel("larger", other.url, 1, 2)
        assert assistant.replays._endpoint(model, None).api_key == "no-key"
        batch = assistant.replays.many(user, TurnFilter(intent="talk"), 2, model)
        assert [turn["changed"] for turn in batch] == [["reply"]] * 2
        assert {request["model"] for request in other.requests} == {"larger"}
    totals = batch.report()["totals"]
    assert (totals["matching"], totals["replayed"], totals["changed"]["reply"]) == (3, 2, 2)
    assert totals["cost"]["old"] is None and totals["cost"]["new"] > 0
    assert assistant.models.current().name == "scripted"
    with pytest.raises(BadInput, match="1 to 200"):
        assistant.replays.many(user, limit=201)


def test_an_import_replays_from_its_record_or_says_that_it_has_none(model_assistant, endpoint, user):
    assistant = model_assistant
    copy, _ = assistant.import_thread(user, assistant.export(say(assistant, user, "こんにちは")).encode())
    assert assistant.replays.one(copy, 1)["changed"] == []
    plain, _ = assistant.import_thread(user, {"messages": [{"role": "user", "content": "やあ"}]})
    assert assistant.replays.one(plain, 1)["unrecorded"] == ["turn", "settings", "memory", "tools"]


def test_another_intent_offers_to_undo_the_first_write(assistant, user):
    thread = converse(assistant, user, [ADD])
    again, other = (assistant.travel.replay(thread, 1, intent=each).outcome.result() for each in (None, "talk"))
    assert assistant.travel.left_behind(assistant.thread(user, again.thread_id), 1) == []
    [write] = assistant.travel.left_behind(branch := assistant.thread(user, other.thread_id), 1)
    assistant.undo(branch, write.id).outcome.result()
    assert not titles(assistant, user) and assistant.travel.left_behind(branch, 1) == []


def test_saved_turns_pass_as_things_stood(assistant, user, tmp_path):
    assistant.save_preferences(user, timezone="America/Lima")
    assistant.call_tool(user, "add_deadline", title="作文", date="2099-01-20")
    said = ["締め切り一覧", "作文を2099年1月22日に変更して", "元に戻して", "ソニーのESを出した", "元気が出る曲を教えて"]
    said += ["自己PRを添削してください。\n私の強みは続ける力です。毎週確認する仕組みを作りました。", "下書きを見せて"]
    thread = converse(assistant, user, said)
    converse(assistant, user, ["作文を削除して", ADD])
    cases = [Case(assistant, thread, number) for number in range(1, len(said) + 1)]
    assert cases[1].expected["writes"] == {
        "deadlines": {"changed": [{"title": "作文", "date": "2099-01-22", "status": "open"}]}
    }
    texts = [*(case.text() for case in cases), Case(assistant, thread, 1, "music.recommend").text()]
    assert "レポート" not in "".join(texts) and user not in "".join(texts)

    # A case brings its rows with their ids, so the user's own must go first.
    with closing(sqlite3.connect(assistant.settings.home / "tools.db")) as db, db:
        journalled = ("deadlines", "deadline_changes", "applications", "application_changes")
        for table in (*journalled, "drafts", "draft_versions"):
            db.execute(f"DELETE FROM {table} WHERE user_id = ?", [user])
    for at, text in enumerate(texts):
        (tmp_path / f"{at}.yaml").write_text(text, "utf-8")
    results = list(run(assistant, load(sorted(tmp_path.glob("*.yaml")))))
    wrong = ["the intent should be music.recommend; it is kadai.reminder"]
    assert [result.failures for result in results] == [[]] * len(said) + [wrong]


@pytest.mark.parametrize("text", ["- talk", "intent: [", "2020-01-01: a", "a: &x [1]\nb: *x"])
def test_expectations_that_cannot_be_read_are_refused(text):
    with pytest.raises(BadInput, match="expectations"):
        read_expected(text)


@pytest.mark.parametrize("data", [None, "晴れ", {"晴れ": 1.5}])
@pytest.mark.parametrize(("text", "ok"), [("晴れ", True), ('"晴れ"', True), ('{"晴れ":1.5}', True), ("雨", False)])
def test_a_tool_result_comes_out_of_the_record_as_it_went_in(data, text, ok):
    result = ToolResult("s", "t", True, data, text) if ok else ToolResult("s", "t", False, None, text, "missing")
    note_result(call := {"result": None, "error": None}, result)
    assert recorded_result(json.loads(json.dumps(call))) == result


def test_two_clicks_act_once():
    last, acts = LastAct(), []
    clicks = [
        threading.Thread(target=last.once, args=(what, lambda: (time.sleep(0.02), acts.append(1)))) for what in "aa"
    ]
    for click in clicks:
        click.start()
    for click in clicks:
        click.join()
    assert last.once("b", lambda: "another") == "another" and acts == [1]
