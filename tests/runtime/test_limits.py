"""A turn ends: at its limits, on Stop in a flood, and when the app is told to quit."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import psutil
import pytest

from agent.assistant import Assistant
from agent.runtime import turn_limit
from agent.settings import Settings
from tests.models.wire.server import Flood, Server, chunk
from tests.support.app import environment, eventually
from tests.support.endpoint import Answer
from tests.test_children import ended

HELLO = "こんにちは"


@pytest.fixture(scope="module")
def flooded(tmp_path_factory):
    server = Server()
    model = {"MADOGUCHI_MODEL": "m", "OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": "test-key-0123456789"}
    env = environment(tmp_path_factory.mktemp("flooded"), MADOGUCHI_TURN_OUTPUT=20_000, **model)
    with Assistant(Settings(env)) as assistant:
        yield assistant, server
    server.close()


def test_a_turn_ends_at_its_limit_of_output(flooded, user):
    assistant, server = flooded
    server.answer = lambda *_: Flood(chunk(reasoning_content="Hmm, wait. " * 9))
    outcome = assistant.chat(user, HELLO)
    assert (outcome.status, outcome.error.code) == ("failed", "turn_limit")
    assert all("20,000" in said for said in outcome.error.phrase.to_json().values())


def test_stop_ends_a_turn_in_a_flood(flooded, user):
    assistant, server = flooded
    server.requests, server.answer = [], lambda *_: Flood(chunk())
    live = assistant.send(user, HELLO)
    eventually(lambda: server.requests)
    assistant.stop(assistant.thread(user, live.thread_id))
    assert live.outcome.result().status == "stopped"


def test_a_turn_that_runs_out_of_time_keeps_its_write_and_a_retry_writes_nothing_twice(assistant, user, monkeypatch):
    assistant.call_tool(user, "list_deadlines")
    call = assistant.toolbox.call

    async def then_hang(name, *arguments, **options):
        result = await call(name, *arguments, **options)
        if name == "change_deadlines":
            limits[0].reschedule(0)
            await asyncio.Event().wait()
        return result

    limits, timeout = [], asyncio.timeout
    with monkeypatch.context() as patch:
        patch.setattr(assistant.toolbox, "call", then_hang)
        patch.setattr(turn_limit, "asyncio", SimpleNamespace(timeout=lambda s: limits.append(timeout(s)) or limits[0]))
        outcome = assistant.chat(user, "来月10日までに統計のレポート")
    assert (outcome.status, outcome.error.code) == ("failed", "turn_limit") and "600 seconds" in str(outcome.error)
    assert len(assistant.call_tool(user, "list_deadlines")["deadlines"]) == 1
    assert assistant.retry(assistant.thread(user, outcome.thread_id)).outcome.result().status == "done"
    assert len(assistant.call_tool(user, "list_deadlines")["deadlines"]) == 1


def test_sigterm_ends_the_app_and_its_children_in_mid_turn(start_app, endpoint):
    app, hold = start_app(**endpoint.env), threading.Event()
    endpoint.queue(Answer({"reply": "とても長い返事です。"}, hold=hold))
    with ThreadPoolExecutor() as pool:
        asking = pool.submit(app.api.post, "/chat", json={"user_input": HELLO})
        eventually(lambda: endpoint.requests)
        family = psutil.Process(app.process.pid).children(recursive=True)
        try:
            app.process.terminate()
            app.process.wait(60)
        finally:
            hold.set()
        assert asking.result().json()["status"] == "stopped"
    eventually(lambda: all(map(ended, family)))
    assert "Traceback" not in app.log
