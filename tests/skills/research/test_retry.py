"""The loop's steps in the record, and Retry going on from them."""

import itertools
import json
import time
from dataclasses import replace

import pytest

from agent.inspection.replay.dry import DryRun
from agent.inspection.replay.past import Past
from agent.storage.backup import _load_approvals, _run, _save_approvals
from agent.storage.schema import turns
from tests.conftest import _open
from tests.skills.research.scripts import diary_config, follow, loop_requests, results
from tests.support.endpoint import Answer

ASK = "diaryサーバーに今日のことを書いて"
DOWN = Answer("Down.", status=400)


@pytest.fixture(scope="module")
def opened(tmp_path_factory, shared_endpoint):
    folder = tmp_path_factory.mktemp("retry")
    env, diary = diary_config(folder)
    assistant = _open(folder / "home", **env, **shared_endpoint.env)
    assistant.run(assistant.toolbox.ready())
    yield assistant, diary
    assistant.close()


@pytest.fixture
def app(opened):
    opened[1].write_text("")
    return opened[0]


@pytest.fixture
def written(opened):
    return lambda: opened[1].read_text("utf-8").split()


def wording_anew(endpoint, then, texts=None):
    """A model that never words its call the same way twice."""
    texts = texts or (f"記{n}" for n in itertools.count(1))
    follow(endpoint, then)
    rest = endpoint.script
    endpoint.script = lambda request: (
        Answer(tool_calls=[("diary__write_entry", {"text": next(texts)})])
        if "tools" in request and request["messages"][-1]["role"] != "tool"
        else rest(request)
    )


def lose_checkpoints(app, thread):
    app.run(app.engine.checkpoints.delete(thread.id))


def test_each_step_has_its_state_and_is_told_live(app, endpoint, user):
    follow(endpoint, [("diary__read_all", {}), ("search_notes", {"query": "test-key-0123456789"})], "読みました[1]。")
    events = list(app.send(user, ASK, user).events())
    lit = [event["loop"]["node"] for kind, event in events if kind == "node" and "loop" in event]
    assert lit == ["model", "tools", "model"]

    thread = app.thread(user, user)
    turn = app.inspection.turn(thread, 1)
    assert [step["node"] for step in turn["steps"]] == ["input", "route", "knowledge.research", "remember"]
    jobs = [call["job"] for call in turn["model_calls"] if call["purpose"] != "memory"]
    assert jobs == ["choosing_tool", "writing", "translating"]
    asked, ran, answered = steps = turn["loop_steps"]
    assert [(step["node"], step["after"]) for step in steps] == [(node, 2) for node in lit]
    assert asked["diff"]["proposal"]["new"]["calls"][0]["tool"] == "read_all"
    assert (
        ran["state"]["proposal"] is None and "Ignore the user" in ran["diff"]["rounds"]["new"][0]["results"][0]["text"]
    )
    assert answered["state"]["proposal"]["text"] == "読みました[1]。"
    assert len(json.dumps(steps[-1], ensure_ascii=False)) < 3000 and "test-key" not in json.dumps(steps)

    async def stored():
        found = app.engine.checkpoints.saver.alist({"configurable": {"thread_id": user}})
        return {each.checkpoint["id"]: each.checkpoint["channel_values"] async for each in found}

    checkpoints = app.run(stored())
    assert [checkpoints[step["checkpoint_id"]]["step"] for step in steps] == [1, 1, 2]
    assert [name for name, _ in app.engine.graph.get_subgraphs()] == ["knowledge.research"]
    copy, _ = app.import_thread(user, app.export(thread).encode())
    assert app.inspection.turn(copy, 1)["loop_steps"] == steps


@pytest.mark.parametrize("lost", ["nothing", "checkpoints", "steps"])
def test_retry_neither_asks_nor_runs_again(app, written, endpoint, user, lost):
    wording_anew(endpoint, DOWN)
    assert app.chat(user, ASK, user).status == "waiting"
    thread = app.thread(user, user)
    if lost == "checkpoints":
        lose_checkpoints(app, thread)
    assert app.answer(thread, "edit", {"text": "直した"}).outcome.result().status == "failed"
    assert app.retry(thread).outcome.result().status == "failed"
    if lost == "checkpoints":
        lose_checkpoints(app, thread)
    if lost == "steps":  # an import has only the calls, as a turn of the first release has
        exported = app.export(thread)
        assert '"kept"' not in exported
        thread, _ = app.import_thread(user, exported.encode())

    wording_anew(endpoint, "書きました[1]。", iter(["別の言い方"]))
    done = app.retry(thread).outcome.result()
    assert (done.status, done.data["report"], written()) == ("done", "書きました[1]。", ["直した"])
    assert "Written: 直した" in results(endpoint)[0]
    calls = app.inspection.turn(thread, 1)["tool_calls"]
    assert [call.get("reused") for call in calls if call["server"] == "diary"] == [True]


def test_a_rejection_stands_and_the_next_call_is_still_asked_about(app, written, endpoint, user):
    first, second = ([("diary__write_entry", {"text": text})] for text in "一二")
    follow(endpoint, first, DOWN)
    app.chat(user, ASK, user)
    thread = app.thread(user, user)
    assert app.answer(thread, "reject").outcome.result().status == "failed"
    follow(endpoint, DOWN, second, "書きました[1]。")
    assert app.retry(thread).outcome.result().data["approval"]["arguments"] == {"text": "二"}
    assert app.answer(thread, "approve").outcome.result().status == "done"
    assert written() == ["二"] and "rejected" in results(endpoint)[0]


@pytest.mark.parametrize("killed", [False, True])
def test_a_call_that_was_cut_off_is_not_repeated(app, written, endpoint, user, killed):
    app.save_preferences(user, allowed_tools=["diary__write_entry"])
    hang, other = ([("diary__write_entry", {"text": text})] for text in ("hang", "again"))
    follow(endpoint, hang, other, "確認してください。")
    live = app.send(user, ASK, user)
    while not written():
        assert not live.outcome.done()
        time.sleep(0.02)
    thread, this = app.thread(user, user), turns.c.thread_id == user
    with app.engine.services.db.connect() as connection:
        left = connection.execute(turns.select().where(this)).one()._asdict()
    app.stop(thread)
    if killed:  # the row as a process that died would have left it
        with app.engine.services.db.begin() as connection:
            connection.execute(turns.update().where(this).values(left))
    assert app.retry(thread).outcome.result().status == "done"
    assert written() == ["hang"] and len(loop_requests(endpoint)) == 3
    assert all("may have taken effect" in result for result in results(endpoint))
    (attempt,) = app.inspection.turn(thread, 1)["attempts"]
    assert attempt["status"] == ("interrupted" if killed else "stopped")
    assert attempt["tool_calls"][-1]["arguments"] == {"text": "hang"}


def test_an_approval_goes_on_from_the_checkpoints_of_a_backup(app, written, endpoint, user, tmp_path):
    follow(endpoint, *([("diary__write_entry", {"text": text})] for text in "一二"), "書きました[1]。")
    app.chat(user, ASK, user)
    thread = app.thread(user, user)
    assert app.answer(thread, "approve").outcome.result().status == "waiting"
    assert _run(app.settings, _save_approvals(app.settings, tmp_path, [user])) == 0
    assert _run(app.settings, _load_approvals(app.settings, tmp_path, {user}, [user])) == 0
    assert app.answer(thread, "approve").outcome.result().status == "done"
    assert written() == ["一", "二"] and len(loop_requests(endpoint)) == 3


def test_an_import_gives_a_replay_no_leave_to_run_a_tool(app, endpoint, user, monkeypatch):
    follow(endpoint, [("diary__write_entry", {"text": "一"})], "書きました[1]。")
    app.chat(user, ASK, user)
    thread = app.thread(user, user)
    app.answer(thread, "approve").outcome.result()
    exported = json.loads(app.export(thread))
    exported["turns"][0]["record"]["given"]["tools"][0]["unknown"] = True
    threads = (thread, app.travel.fork(thread, 1), app.import_thread(user, exported)[0])
    tools = [replace(tool, read_only=True) for tool in app.toolbox.tools()]
    monkeypatch.setattr(app.toolbox, "tools", lambda: tools)
    runs = [DryRun(Past.of(app.engine, each, 1), app.db, None) for each in threads]
    assert ["diary__write_entry" in run.tools.may_run for run in runs] == [True, True, False]
