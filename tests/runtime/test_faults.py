"""The real app, killed or out of disk. `KILLS=50 make test ARGS="-k killed"` is the full trial."""

import os
import random
import threading
import time
from contextlib import suppress

import httpx
import psutil
import pytest

from tests.support.app import eventually
from tests.support.warm import COLD

KILLS = int(os.environ.get("KILLS", 3))


def message(number):
    """Every other one adds a deadline of its own."""
    return f"来月10日までに第{number}回のレポート" if number % 2 else f"今日は楽しかったです（その{number}）。"


@pytest.mark.timeout(120 + 40 * KILLS)
def test_killed_at_seeded_moments_no_turn_is_lost_and_no_deadline_doubled(start_app, endpoint):
    app, moments = start_app(**endpoint.env), random.Random(7)
    acknowledged, resumed = {}, 0

    def talk(first):
        with suppress(httpx.TransportError):
            for number in range(first, first + 1000):
                acknowledged[number] = app.chat(message(number), "trial")["data"]["text"]

    count = 0
    for _ in range(KILLS):
        speaker = threading.Thread(target=talk, args=[count + 1])
        speaker.start()
        eventually(lambda first=count + 1: first in acknowledged)
        time.sleep(moments.uniform(0, 0.25))
        app.stop(kill=True)
        speaker.join()
        app.start()
        last = app.api.get("/threads/trial").json()["last_turn"]
        count = last["turn"]
        if last["status"] != "done":
            assert last["status"] == "interrupted"
            assert app.api.post("/threads/trial/retry").json()["status"] == "done"
            resumed += 1

    thread = app.api.get("/threads/trial").json()
    asked, answered = ([each["content"] for each in thread["messages"][start::2]] for start in (0, 1))
    assert asked == [message(number) for number in range(1, count + 1)] and len(answered) == count
    assert all(answered[number - 1] == text for number, text in acknowledged.items())
    window = thread["state"]["messages"]
    assert [each["id"] for each in window] == [each["id"] for each in thread["messages"][-len(window) :]]
    titles = [item["title"] for item in stored_deadlines(app)]
    assert len(titles) == len(set(titles)) == (count + 1) // 2
    print(f"{KILLS} kills, {count} turns, {resumed} resumed")


def stored_deadlines(app):
    from agent.assistant import Assistant
    from agent.settings import Settings

    with Assistant(Settings(app.env)) as assistant:
        return assistant.call_tool("local", "list_deadlines")["deadlines"]


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="needs limits on another process's files")
def test_a_disk_that_takes_no_more_gives_a_clear_error_and_recovers(start_app):
    app = start_app(**COLD)
    app.chat("こんにちは", "full")
    process, unlimited = psutil.Process(app.process.pid), psutil.RLIM_INFINITY
    process.rlimit(psutil.RLIMIT_FSIZE, (4096, unlimited))
    refused = app.api.post("/chat", json={"user_input": "元気です", "session_id": "full"})
    assert refused.status_code == 503 and "space" in refused.json()["detail"]

    process.rlimit(psutil.RLIMIT_FSIZE, (unlimited, unlimited))
    app.chat("元気です", "full")
    assert [each["role"] for each in app.api.get("/threads/full").json()["messages"]] == ["user", "assistant"] * 2
