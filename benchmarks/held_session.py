"""A tool call on the held session, against a session for each call.

python benchmarks/held_session.py
"""

import asyncio
import statistics
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from langchain_mcp_adapters.client import MultiServerMCPClient

from agent.settings import Settings
from agent.tools import Toolbox
from agent.tools.own import own_server

TOOL, ARGUMENTS = "search_spotify_track", {"artist": "スピッツ", "song": "チェリー"}


async def median_ms(call: Callable[[], Awaitable[str]], times: int) -> float:
    durations = []
    for _ in range(times):
        start = time.perf_counter()
        answer = await call()
        durations.append(time.perf_counter() - start)
        if "チェリー" not in answer:
            raise SystemExit(f"The call failed: {answer}")
    return statistics.median(durations) * 1000


async def main(home: str) -> None:
    settings = Settings({"MADOGUCHI_HOME": home, "MADOGUCHI_WEB": "off"})
    toolbox = Toolbox(settings)
    await toolbox.start()
    await toolbox.ready()

    async def on_held_session() -> str:
        return (await toolbox.call(TOOL, ARGUMENTS, user_id="local", timezone="Asia/Tokyo")).text

    held = await median_ms(on_held_session, 200)
    await toolbox.close()

    own = own_server(settings)
    client = MultiServerMCPClient(
        {"own": {"transport": "stdio", "command": own.command, "args": list(own.args), "env": dict(own.env)}}
    )
    tool = next(tool for tool in await client.get_tools() if tool.name == TOOL)

    async def on_new_session() -> str:
        return str(await tool.ainvoke(ARGUMENTS))

    fresh = await median_ms(on_new_session, 5)
    print(f"held session:      {held:8.1f} ms (median of 200)")
    print(f"a session a call:  {fresh:8.1f} ms (median of 5)")
    print(f"ratio:             {fresh / held:8.0f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(folder))
