"""Held sessions against real server processes."""

import asyncio
import json
import logging
import os
import shutil
import signal
import subprocess
import sys

import httpx
import psutil
import pytest

from agent.errors import BadInput, Conflict, NotFound
from agent.settings import ROOT
from agent.tools import stuck
from agent.tools.names import qualified

SONG = {"artist": "米津玄師", "song": "Lemon"}


def call(toolbox, name, timeout=None, **arguments):
    return toolbox.call(name, arguments, user_id="mei", timezone="Asia/Shanghai", timeout=timeout)


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.02)


def children():
    """Not their own children: the Postgres that other tests share is one of them, and forks at any time."""
    return {child.pid for child in psutil.Process().children()}


def servers_since(before):
    """Without the `sh` that waits beside each."""
    return {pid for pid in children() - before if "madoguchi-warden" not in psutil.Process(pid).cmdline()}


async def test_one_process_serves_five_calls_and_a_kill_is_survived(toolbox_with, probe, tmp_path):
    toolbox = await toolbox_with({"p": probe})
    (first,) = {(await call(toolbox, "p__pid")).data for _ in range(5)}
    os.kill(first, signal.SIGKILL)
    await until(lambda: not psutil.pid_exists(first))
    # Even a write goes through: the death is noticed before it is sent.
    assert (await call(toolbox, "p__write", log=str(tmp_path / "log"))).data == "written"
    assert int((tmp_path / "log").read_text()) == (await call(toolbox, "p__pid")).data != first


@pytest.mark.parametrize(("tool", "ok", "runs"), [("write", False, 1), ("read", True, 2)])
async def test_after_a_kill_in_mid_call_only_a_safe_tool_is_repeated(toolbox_with, probe, tmp_path, tool, ok, runs):
    toolbox, log = await toolbox_with({"p": probe}), tmp_path / "log"
    running = asyncio.create_task(call(toolbox, f"p__{tool}", log=str(log), wait=600))
    await until(lambda: log.exists() and log.read_text())
    os.kill(int(log.read_text()), signal.SIGKILL)
    result = await running
    assert (result.ok, len(log.read_text().split())) == (ok, runs)
    assert ok or "stopped during the call" in result.text
    assert (await call(toolbox, "p__pid")).ok


@pytest.mark.parametrize(("transport", "path"), [("streamable-http", "/mcp"), ("sse", "/sse")])
async def test_a_remote_server_is_killed_in_mid_call_and_while_idle(
    toolbox_with, probe, listen, tmp_path, transport, path
):
    server, log = await listen(*probe["args"], transport), tmp_path / "log"
    toolbox = await toolbox_with({"p": {"url": listen.url + path}})
    running = asyncio.create_task(call(toolbox, "p__write", log=str(log), wait=600))
    await until(log.exists)
    server.kill()
    assert "stopped during the call" in (await running).text
    down = await call(toolbox, "p__pid")
    assert not down.ok and "Could not connect" in down.text
    assert toolbox.health()["p"]["status"] == "failed"

    server = await listen(*probe["args"], transport)
    assert (await call(toolbox, "p__pid")).data == server.pid
    server.kill()
    server.wait()
    server = await listen(*probe["args"], transport)
    assert (await call(toolbox, "p__write", log=str(log))).ok
    assert log.read_text().split()[1:] == [str(server.pid)]


async def test_a_slow_call_keeps_the_server_and_a_frozen_server_is_replaced(toolbox_with, probe, tmp_path, monkeypatch):
    toolbox = await toolbox_with({"p": probe})
    first = (await call(toolbox, "p__pid")).data
    slow = await call(toolbox, "p__write", timeout=0.3, log=str(tmp_path / "log"), wait=600)
    assert not slow.ok and "no answer within 0.3 seconds. write may have taken effect" in slow.text
    stopped = asyncio.create_task(call(toolbox, "p__write", log=str(tmp_path / "other"), wait=600))
    await until((tmp_path / "other").exists)
    stopped.cancel()
    assert (await call(toolbox, "p__pid")).data == first

    monkeypatch.setattr(stuck, "LEAST_SILENCE", 0.2)
    os.kill(first, signal.SIGSTOP)
    assert not (await call(toolbox, "p__pid", timeout=0.2)).ok
    assert (await call(toolbox, "p__pid")).data not in (first, None)
    assert not psutil.pid_exists(first)


async def test_dead_servers_are_shown_with_their_cause_and_the_rest_work(toolbox_with, probe, listen, caplog):
    crash = "import os, sys; sys.exit('Error: bad key ' + os.environ['API_KEY'])"
    toolbox = await toolbox_with(
        {
            "missing": {"command": "no-such-mcp-program"},
            "crashes": {"command": sys.executable, "args": ["-c", crash], "env": {"API_KEY": "hunter2-hunter2"}},
            "lost": {**probe, "cwd": "no-such-folder"},
            "down": {"url": f"{listen.url}/mcp?api_key=hunter2-in-url"},
            "unset": {**probe, "env": {"KEY": "${NOT_SET}"}},
            "broken": {"args": []},
            "off": {**probe, "disabled": True},
            "p": probe,
        }
    )
    health = toolbox.health()
    causes = {
        "missing": "no-such-mcp-program was not found",
        "crashes": "bad key ***",
        "lost": "no-such-folder does not exist",
        "down": "Could not connect",
        "unset": "No value for NOT_SET",
        "broken": '"command" or a "url"',
    }
    for name, cause in causes.items():
        assert health[name]["status"] == "failed" and cause in health[name]["error"]
    assert health["off"]["status"] == "disabled"
    assert (await call(toolbox, "p__pid")).ok
    assert {tool.server for tool in toolbox.tools()} == {"p"}
    assert "was not found" in (await call(toolbox, "missing__anything")).text
    assert "switched off" in (await call(toolbox, "off__pid")).text
    assert "hunter2" not in json.dumps(health) + caplog.text
    assert {"hunter2-hunter2", "hunter2-in-url"} <= set(toolbox.secrets())


async def test_ten_reconnects_and_a_quit_leave_nothing_behind(toolbox_with, probe, caplog, monkeypatch):
    before, tasks = children(), asyncio.all_tasks()
    toolbox = await toolbox_with({"p": probe})
    served = set()
    for _ in range(10):
        await toolbox.reconnect("p")
        served.add((await call(toolbox, "p__pid")).data)
    assert len(served) == 10 and len(servers_since(before)) == 1

    # Idle means that the loop sleeps: a spinning task would turn it thousands of times.
    loop, turns = asyncio.get_running_loop(), []
    with monkeypatch.context() as patch:
        patch.setattr(loop, "_run_once", lambda once=loop._run_once: (turns.append(1), once()))
        await asyncio.sleep(0.5)
    assert len(turns) < 100

    await toolbox.close()
    assert children() <= before and asyncio.all_tasks() <= tasks
    assert [record for record in caplog.records if record.levelno >= logging.WARNING] == []
    assert not (await call(toolbox, "p__pid")).ok and children() <= before


async def test_quitting_while_servers_start_leaves_nothing_behind(toolbox_with, probe):
    before = children()
    toolbox = await toolbox_with({"p": probe}, own=True, wait=False)
    waiting = asyncio.create_task(call(toolbox, "search_spotify_track", **SONG))
    await until(lambda: len(servers_since(before)) == 2)
    await toolbox.close()
    assert children() <= before and not (await waiting).ok


async def test_another_servers_tools(toolbox_with, probe):
    entry = {**probe, "env": {"GIVEN": "yes"}, "alwaysAllow": ["pid"], "disabledTools": ["read"]}
    keys = {"OPENAI_API_KEY": "sk-model", "TAVILY_API_KEY": "tvly-ours", "HTTPS_PROXY": "http://127.0.0.1:1"}
    toolbox = await toolbox_with({"私の server": entry}, **keys)
    tools = {tool.tool: tool for tool in toolbox.tools()}
    assert "read" not in tools and not (await call(toolbox, qualified("私の server", "read"), log="x")).ok
    assert [name for name, tool in tools.items() if tool.always_allow] == ["pid"]
    assert tools["pid"].read_only and not tools["write"].read_only and not tools["pid"].own

    seen = (await call(toolbox, tools["seen"].name)).data
    assert seen["meta"] == {} and seen["env"]["GIVEN"] == "yes"
    assert keys.keys() & seen["env"].keys() == {"HTTPS_PROXY"}
    assert "晴れ" in (await call(toolbox, tools["天気.予報"].name, city="京都")).text
    failed = await call(toolbox, tools["fail"].name)
    assert not failed.ok and "the ledger is locked" in failed.text
    await call(toolbox, tools["grow"].name)
    await until(lambda: "sprout" in [tool.tool for tool in toolbox.tools()])


async def test_servers_are_changed_without_a_restart_or_a_write_to_the_file(toolbox_with, probe, tmp_path):
    written = '// mine\n{"servers": {"a": ' + json.dumps(probe) + ",}}"
    toolbox = await toolbox_with(written)
    first = (await call(toolbox, "a__pid")).data
    assert await toolbox.add(json.dumps({"b": probe})) == ["b"]
    assert (await call(toolbox, "b__pid")).ok and (await call(toolbox, "a__pid")).data == first
    for error, change in [
        (Conflict, toolbox.add({"mcpServers": {"a": probe}})),
        (Conflict, toolbox.add({"mcpServers": {"madoguchi": probe}})),
        (BadInput, toolbox.add({"mcpServers": {"c": probe, "d": {"url": "ftp://x"}}})),
        (BadInput, toolbox.add("{}")),
        (BadInput, toolbox.set_enabled("madoguchi", False)),
        (NotFound, toolbox.remove("a")),
    ]:
        with pytest.raises(error):
            await change
    await toolbox.set_enabled("a", False)
    assert not psutil.pid_exists(first) and {tool.server for tool in toolbox.tools()} == {"b"}
    assert (tmp_path / "mcp_config.json").read_text() == written
    assert (tmp_path / "home" / "mcp_changes.json").stat().st_mode & 0o077 == 0

    (tmp_path / "mcp_config.json").write_text("{ oops")
    await toolbox.reload()
    assert "syntax error" in toolbox.listing.unreadable[0] and (await call(toolbox, "b__pid")).ok
    await toolbox.close()

    restarted = await toolbox_with(written)
    assert [restarted.health()[name]["status"] for name in "ab"] == ["disabled", "ready"]
    await restarted.remove("b")
    assert list(restarted.health()) == ["madoguchi", "a"]


@pytest.mark.skipif(
    not shutil.which("mcp-server-filesystem"),
    reason="mcp-server-filesystem is not on PATH: npm install -g @modelcontextprotocol/server-filesystem",
)
async def test_ours_and_the_official_filesystem_server_work_at_once(toolbox_with, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    toolbox = await toolbox_with({"files": {"command": "mcp-server-filesystem", "args": [str(scratch)]}}, own=True)
    note = str(scratch / "メモ.txt")
    track, wrote = await asyncio.gather(
        call(toolbox, "search_spotify_track", **SONG), call(toolbox, "files__write_file", path=note, content="面接")
    )
    assert track.data["song"] == "Lemon" and wrote.ok
    assert (await call(toolbox, "files__read_text_file", path=note)).text == "面接"
    assert not (await call(toolbox, "files__read_text_file", path=str(scratch / "none.txt"))).ok


async def test_our_server_runs_from_any_folder_and_gets_no_key_of_the_apps(toolbox_with, tmp_path, monkeypatch):
    (tmp_path / "mcp_server.py").write_text("raise SystemExit('the wrong one')")
    monkeypatch.chdir(tmp_path)
    before = children()
    keys = {"OPENAI_API_KEY": "sk-model", "MADOGUCHI_API_TOKEN": "rest-token", "TAVILY_API_KEY": "tvly-ours"}
    toolbox = await toolbox_with({}, own=True, wait=False, **keys)
    result = await call(toolbox, "madoguchi__search_spotify_track", **SONG)
    assert result.data["reason"] == "web_off" and "米津玄師" in result.text
    (child,) = servers_since(before)
    env = psutil.Process(child).environ()
    assert keys.keys() & env.keys() == {"TAVILY_API_KEY"} and env["MADOGUCHI_MULTI_USER"] == "on"
    wrong = await call(toolbox, "search_spotify_track", artist=["private"])
    assert "song: Missing required argument" in wrong.text and "private" not in wrong.text
    assert "no tool named nothing" in (await call(toolbox, "nothing")).text


async def test_only_our_server_is_told_the_user(toolbox_with, probe, listen):
    await listen(*probe["args"], "streamable-http")
    toolbox = await toolbox_with({"madoguchi": {"url": f"{listen.url}/mcp"}}, own=True)
    meta = (await call(toolbox, "seen")).data["meta"]
    assert meta == {"madoguchi/user_id": "mei", "madoguchi/timezone": "Asia/Shanghai"}


async def test_our_server_over_http_needs_its_token(toolbox_with, listen):
    await listen("-m", "mcp_server", "--http", "--port", MADOGUCHI_MCP_TOKEN="the-right-token")
    url = f"{listen.url}/mcp"
    async with httpx.AsyncClient(trust_env=False) as client:
        assert (await client.post(url, json={})).status_code == 401
    wrong = await toolbox_with({}, MADOGUCHI_MCP_URL=url, MADOGUCHI_MCP_TOKEN="the-wrong-token")
    assert "refused the token (HTTP 401)" in wrong.health()["madoguchi"]["error"]
    right = await toolbox_with({}, MADOGUCHI_MCP_URL=url, MADOGUCHI_MCP_TOKEN="the-right-token")
    assert (await call(right, "search_spotify_track", **SONG)).data["song"] == "Lemon"


def test_http_is_not_served_without_a_token():
    env = {name: value for name, value in os.environ.items() if not name.startswith("MADOGUCHI_")}
    done = subprocess.run([sys.executable, "-m", "mcp_server", "--http"], cwd=ROOT, env=env, capture_output=True)
    assert done.returncode == 2 and b"MADOGUCHI_MCP_TOKEN" in done.stderr


async def test_our_server_ends_when_the_app_is_killed(tmp_path):
    app = (
        "import asyncio; from agent.settings import Settings; from agent.tools import Toolbox\n"
        "async def main():\n"
        f"    toolbox = Toolbox(Settings({{'MADOGUCHI_HOME': {str(tmp_path)!r}, 'MADOGUCHI_WEB': 'off'}}))\n"
        "    await toolbox.start(); await toolbox.ready(); print(flush=True); await asyncio.sleep(600)\n"
        "asyncio.run(main())"
    )
    with subprocess.Popen([sys.executable, "-c", app], cwd=ROOT, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        servers = psutil.Process(process.pid).children()
        process.kill()

    def ended(server):
        try:
            return server.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert servers
    await until(lambda: all(map(ended, servers)))
