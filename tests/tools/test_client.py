"""Calls go through the adapter's tools, and lose nothing on the way."""

import asyncio
import sys
from pathlib import Path

import pytest
from langchain_core.tools import StructuredTool
from langchain_core.tracers.context import _tracing_v2_is_enabled
from langgraph.graph import START, StateGraph
from langsmith import utils as langsmith

from agent.tools.contract import REFUSAL_META, USER_META

ODD = {"command": sys.executable, "args": [str(Path(__file__).with_name("odd_server.py"))]}


def call(toolbox, name, arguments, user_id="mei"):
    return toolbox.call(name, arguments, user_id=user_id, timezone="Asia/Tokyo")


@pytest.fixture
def invoked(monkeypatch):
    """Each LangChain tool that ran, and whether LangSmith would have traced it."""
    seen, arun = [], StructuredTool.arun

    def noting(tool, *args, **kwargs):
        seen.append((tool.name, tool.coroutine.__module__, _tracing_v2_is_enabled()))
        assert not seen[-1][2]  # before anything is sent
        return arun(tool, *args, **kwargs)

    monkeypatch.setattr(StructuredTool, "arun", noting)
    return seen


async def test_arguments_and_results_pass_whole(toolbox_with):
    toolbox = await toolbox_with({"odd": ODD})
    clashing = dict.fromkeys(["config", "runtime", "callbacks", "run_manager", "self", "args", "id"], "mine")
    for arguments in ({}, clashing, clashing | {"type": "tool_call"}):
        assert (await call(toolbox, "odd__echo", arguments)).data == {"n": arguments, "meta": None}
    media = await call(toolbox, "odd__media", {})
    assert media.ok and media.text == "[audio/wav audio, not shown]\n時間割: file:///timetable.pdf"
    refused = await call(toolbox, "odd__refuse", {REFUSAL_META: "no_such_deadline"})
    assert (refused.ok, refused.refusal, refused.text) == (False, "no_such_deadline", media.text)
    assert (await call(toolbox, "odd__stray", {})).data["n"] == {}


async def test_the_adapters_tools_make_the_calls_unseen_by_the_graph_and_by_tracing(toolbox_with, invoked, monkeypatch):
    toolbox = await toolbox_with({"odd": ODD}, own=True)

    async def node(state):
        with monkeypatch.context() as patch:
            patch.setattr(langsmith, "get_env_var", lambda name, *_, **__: "true" if "TRACING" in name else None)
            assert _tracing_v2_is_enabled()
            theirs = await call(toolbox, "odd__echo", {"key": "hunter2"})
            ours = await call(toolbox, "search_spotify_track", {"artist": "米津玄師", "song": "Lemon"})
        return {"ok": theirs.ok and ours.ok}

    graph = StateGraph(dict).add_node("node", node).add_edge(START, "node").compile()
    events = [event async for event in graph.astream_events({})]
    assert events[-1]["data"]["output"] == {"ok": True}
    assert {event["name"] for event in events} == {"LangGraph", "node"} and "hunter2" not in str(events)
    assert invoked == [(name, "langchain_mcp_adapters.tools", False) for name in ("echo", "search_spotify_track")]


async def test_calls_at_once_each_carry_their_own_user(toolbox_with, probe, listen):
    await listen(*probe["args"], "streamable-http")
    toolbox = await toolbox_with({"madoguchi": {"url": f"{listen.url}/mcp"}}, own=True)
    users = [f"user-{number}" for number in range(10)]
    results = await asyncio.gather(*(call(toolbox, "seen", {}, user) for user in users))
    assert [result.data["meta"][USER_META] for result in results] == users


async def test_our_server_says_why_it_died_at_start(toolbox_with, tmp_path, caplog):
    (tmp_path / "fastmcp.py").write_text(
        "import os, sys\n"
        "print('looking for the ledger', file=sys.stderr)\n"
        "cause = f'no ledger at postgresql://mei:hunter2@db/x for {os.environ[\"TAVILY_API_KEY\"]}'\n"
        "raise Exception(cause + '\\n(Background on this error is in the manual)')\n"
    )
    toolbox = await toolbox_with({}, own=True, PYTHONPATH=str(tmp_path), TAVILY_API_KEY="tvly-hunter2")
    cause = "the tool server cannot start. Exception: no ledger at postgresql://mei:***@db/x for ***"
    assert toolbox.health()["madoguchi"]["error"].endswith(cause)
    assert (await call(toolbox, "list_deadlines", {})).text.endswith(cause)
    assert "looking for the ledger" in caplog.text and "hunter2" not in caplog.text
