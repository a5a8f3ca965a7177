"""Somebody else's MCP server, on the official SDK: `probe_server.py [streamable-http|sse PORT]`."""

import asyncio
import json
import os
import sys
from pathlib import Path

from mcp.server.fastmcp import Context, FastMCP
from mcp.types import ToolAnnotations

transport, port = [*sys.argv[1:], "stdio", "0"][:2]
server = FastMCP("probe", port=int(port), log_level="CRITICAL")
READS = ToolAnnotations(readOnlyHint=True)


@server.tool(annotations=READS)
def pid() -> int:
    """The process that serves this call."""
    return os.getpid()


@server.tool(annotations=READS)
def seen(context: Context) -> dict[str, dict]:
    """What the client let this server see."""
    meta = context.request_context.meta
    return {"env": dict(os.environ), "meta": meta.model_extra if meta else {}}


@server.tool(name="天気.予報", annotations=READS, structured_output=False)
def forecast(city: str, days: int = 1, metric: bool = True, tags: list[str] | None = None) -> str:
    """The weather in a city."""
    return json.dumps({"city": city, "days": days, "metric": metric, "tags": tags, "sky": "晴れ"})


@server.tool()
def fail() -> str:
    raise ValueError("the ledger is locked")


@server.tool()
async def write(log: str, wait: float = 0) -> str:
    """Notes its process in a file, and waits if it is the first to do so."""
    with Path(log).open("a") as file:
        file.write(f"{os.getpid()}\n")
    if len(Path(log).read_text().split()) == 1:
        await asyncio.sleep(wait)
    return "written"


@server.tool()
async def grow(context: Context) -> None:
    server.add_tool(lambda: "new", name="sprout")
    await context.session.send_tool_list_changed()


server.add_tool(write, name="read", annotations=READS)
server.run(transport)
