"""A stuck server is replaced and a slow one is not; what a server sends is bounded."""

import asyncio
import json
import sys
from pathlib import Path

import psutil
import pytest

from agent.errors import ToolError
from agent.tools import held, oversized, own, problems, results, stuck
from agent.tools.blame import one_caller
from tests.tools.test_sessions import until


def call(toolbox, user, name, timeout=600, **arguments):
    return asyncio.create_task(toolbox.call(name, arguments, user_id=user, timezone=None, timeout=timeout))


def runs(log):
    return len(log.read_text().split()) if log.exists() else 0


@pytest.fixture
async def ours(toolbox_with, monkeypatch):
    monkeypatch.setattr(own, "COMMAND", (sys.executable, str(Path(__file__).with_name("stuck_server.py"))))
    for module, name in [(held, "TICK"), (held, "PING_IN_CALL"), (stuck, "LEAST_SILENCE"), (stuck, "SPINNING")]:
        monkeypatch.setattr(module, name, 0.1 if module is held else 0.4)
    return await toolbox_with({}, own=True)


async def test_a_call_that_holds_the_gil_fails_and_the_others_go_on(ours, tmp_path):
    first = (await call(ours, "a", "pid")).data
    keyed, bare, culprit = (tmp_path / name for name in ("keyed", "bare", "culprit"))
    with one_caller():  # as a turn's hint, which gives up, and then its skill
        hint = call(ours, "a", "stick", how="pattern", log=str(culprit))
        await until(lambda: runs(culprit))
        hint.cancel()
        spinning = call(ours, "a", "stick", how="pattern", log=str(culprit))
    keyed.write_text("0\n")
    bare.write_text("0\n")
    queued = [call(ours, "b", "write", log=str(keyed), key="k"), call(ours, "c", "write", log=str(bare))]
    answers = {each.data for each in await asyncio.gather(call(ours, "d", "pid"), *queued)}
    assert len(answers) == 1 and not answers & {first, None} and not psutil.pid_exists(first)
    with pytest.raises(ToolError, match="got stuck") as raised:
        (await spinning).checked()
    assert "再起動しました" in raised.value.phrase.ja
    assert (runs(culprit), runs(keyed), runs(bare)) == (1, 2, 2)


async def test_an_older_call_is_not_blamed_and_a_write_with_no_key_is_not_repeated(ours, tmp_path, monkeypatch):
    web, bare, culprit = (tmp_path / name for name in ("web", "bare", "culprit"))
    waiting, writing = call(ours, "a", "web", log=str(web)), call(ours, "b", "write", log=str(bare))
    await until(lambda: runs(web) and runs(bare))
    monkeypatch.setattr(stuck, "BLOCKED", 2)
    blocking = call(ours, "c", "stick", how="sleep", log=str(culprit))
    assert "may or may not have taken effect" in (await writing).text and runs(bare) == 1
    assert "got stuck" in (await blocking).text and (await waiting).ok


async def test_a_health_check_that_gives_up_does_not_end_a_slow_server(ours, monkeypatch):
    monkeypatch.setattr(problems, "TOOL", "pid")
    monkeypatch.setattr(problems, "_PATIENCE", 0.1)
    server = psutil.Process((await call(ours, "a", "pid")).data)
    server.suspend()
    assert await problems.server_problems(ours) == []
    await asyncio.sleep(3 * stuck.LEAST_SILENCE)
    server.resume()
    assert (await call(ours, "a", "pid")).data == server.pid


async def test_a_users_long_texts_take_turns_and_nothing_else_waits_for_them(ours, tmp_path):
    log, long = tmp_path / "log", "x" * 5000
    first = call(ours, "a", "web", log=str(log), key=long)
    await until(lambda: runs(log))
    second = call(ours, "a", "web", log=str(log), key=long)
    assert (await call(ours, "a", "web", log=str(log))).ok and (await call(ours, "b", "web", log=str(log), key=long)).ok
    assert runs(log) == 3 and not second.done()
    await ours.close()
    await asyncio.gather(first, second)


async def test_waiting_calls_hold_up_nobody_and_a_thread_that_spins_on_is_ended(ours, tmp_path):
    first = (await call(ours, "b", "pid")).data
    logs = [tmp_path / str(number) for number in range(60)]
    late = [call(ours, f"u{at // 10}", "web", timeout=3, log=str(log)) for at, log in enumerate(logs)]
    await until(lambda: sum(map(runs, logs)) == 48)
    assert all("no answer within" in each.text for each in await asyncio.gather(*late))
    assert (await call(ours, "b", "pid")).data == first
    assert not (await call(ours, "c", "stick", timeout=0.2, how="thread", log=str(tmp_path / "log"))).ok
    await until(lambda: not psutil.pid_exists(first))
    await ours.close()


async def test_a_huge_result_is_cut_or_refused_and_the_server_goes_on(toolbox_with, probe, listen, monkeypatch):
    monkeypatch.setattr(results, "LONGEST", 1000)
    for module in ("program", "client"):
        monkeypatch.setattr(f"agent.tools.{module}.most_bytes", lambda own: 100_000)
    await listen(*probe["args"], "streamable-http")
    toolbox = await toolbox_with({"p": probe, "h": {"url": f"{listen.url}/mcp"}})
    for server in "ph":
        forecast = next(tool.name for tool in toolbox.tools() if tool.server == server and "city" in str(tool.schema))
        long = await call(toolbox, "a", forecast, city="x" * 5000)
        assert long.ok and len(long.text) < 1100
        with pytest.raises(ToolError, match="too long"):
            long.checked()
        assert "over 0.1 MB" in (await call(toolbox, "a", forecast, city="x" * 300_000)).text
        assert (await call(toolbox, "a", f"{server}__pid")).ok


@pytest.mark.parametrize("order", [("jsonrpc", "id", "result"), ("result", "jsonrpc", "id")])
def test_a_long_line_fails_its_own_request_wherever_the_id_stands(order):
    message = {"jsonrpc": "2.0", "id": 7, "result": {"rows": [{"id": 1}] * 500}}
    sent = json.dumps({name: message[name] for name in order}) + '\nlog\n{"jsonrpc":"2.0","id":8,"result":{}}\n'
    lines = oversized.Lines(1000)
    refused, answered = (
        each.root for at in range(0, len(sent), 97) for each in lines.feed(sent[at : at + 97].encode())
    )
    assert (refused.id, refused.error.code, answered.id) == (7, oversized.TOO_LARGE, 8)
