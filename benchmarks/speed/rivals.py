"""What Madoguchi is measured against."""

import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import START, MessagesState, StateGraph

from tests.support.app import ROOT, environment

from .rig import since


def _asking_for(field: str, env: dict[str, str]) -> ChatOpenAI:
    schema = {"name": field, "schema": {"type": "object", "properties": {field: {"type": "string"}}}}
    return ChatOpenAI(
        model=env["MADOGUCHI_MODEL"],
        base_url=env["OPENAI_BASE_URL"],
        api_key=env["OPENAI_API_KEY"],
        extra_body={"response_format": {"type": "json_schema", "json_schema": schema}},
    )


class Bare:
    """One streamed call with the user's message alone: the limit."""

    def __init__(self, env: dict[str, str]) -> None:
        self._llm = _asking_for("reply", env)

    async def turn(self, text: str) -> tuple[float, float]:
        began, first = time.perf_counter(), 0.0
        async for _ in self._llm.astream(text):
            first = first or since(began)
        return first, since(began)


class Usual:
    """A model routes every turn, tools come from `get_tools()`, and every message stays in the checkpoints."""

    def __init__(self, graph: Any, tools: list[Any]) -> None:
        self._graph, self._tools = graph, {tool.name: tool for tool in tools}

    async def turn(self, text: str) -> tuple[float, float]:
        began, first = time.perf_counter(), 0.0
        config = {"configurable": {"thread_id": "usual"}}
        async for _, source in self._graph.astream({"messages": [("user", text)]}, config, stream_mode="messages"):
            first = first or (since(began) if source["langgraph_node"] == "talk" else 0)
        return first, since(began)

    async def tool_turn(self, text: str) -> float:
        """The router's call, then one tool call, which opens a session of its own."""
        began = time.perf_counter()
        await self._graph.nodes["route"].bound.ainvoke({"messages": [("user", text)]})
        await self._tools["list_deadlines"].ainvoke({})
        return since(began)


@asynccontextmanager
async def usual(folder: Path, env: dict[str, str]) -> AsyncIterator[Usual]:
    router, talker = _asking_for("intent", env), _asking_for("reply", env)

    async def route(state: MessagesState) -> dict[str, Any]:
        await router.ainvoke(state["messages"][-10:])
        return {}

    async def talk(state: MessagesState) -> dict[str, Any]:
        return {"messages": [await talker.ainvoke(state["messages"][-20:])]}

    graph = StateGraph(MessagesState).add_sequence([route, talk]).add_edge(START, "route")
    folder.mkdir(parents=True)
    server = {"transport": "stdio", "command": sys.executable, "args": ["-m", "mcp_server"], "cwd": str(ROOT)}
    server["env"] = environment(folder, FASTMCP_CHECK_FOR_UPDATES="off")
    tools = await MultiServerMCPClient({"tools": server}).get_tools()
    async with AsyncSqliteSaver.from_conn_string(str(folder / "checkpoints.db")) as saver:
        yield Usual(graph.compile(checkpointer=saver), tools)


@asynccontextmanager
async def one_node(folder: Path, env: dict[str, str]) -> AsyncIterator[Usual]:
    """The least that a checkpointed chat can do: one node, one call."""
    talker = _asking_for("reply", env)

    async def talk(state: MessagesState) -> dict[str, Any]:
        return {"messages": [await talker.ainvoke(state["messages"][-20:])]}

    graph = StateGraph(MessagesState).add_node(talk).add_edge(START, "talk")
    folder.mkdir(parents=True)
    async with AsyncSqliteSaver.from_conn_string(str(folder / "checkpoints.db")) as saver:
        yield Usual(graph.compile(checkpointer=saver), [])
