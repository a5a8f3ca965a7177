"""Our own server with tools that misbehave."""

import asyncio
import os
import re
import threading
import time
from pathlib import Path

from agent.tools.contract import KEYED_META
from mcp_server import server

LOCAL = {"readOnlyHint": True, "openWorldHint": False}


def note(log):
    with Path(log).open("a") as file:
        file.write(f"{os.getpid()}\n")
    return len(Path(log).read_text().split())


def gather(tools):
    @tools.tool(annotations=LOCAL)
    def pid() -> int:
        return os.getpid()

    @tools.tool(annotations=LOCAL)
    async def stick(how: str, log: str) -> None:
        note(log)
        if how == "pattern":
            re.match("(a+)+$", "a" * 99 + "!")
        elif how == "thread":
            await asyncio.to_thread(lambda: any(False for _ in iter(int, 1)))
        else:
            time.sleep(600)

    def wait(log: str, key: str = "") -> int:
        """For ever the first time."""
        if note(log) == 1:
            threading.Event().wait()
        return os.getpid()

    tools.tool(wait, name="web", annotations={"readOnlyHint": True, "openWorldHint": True})
    tools.tool(wait, name="write", meta={KEYED_META: True})


server.gather = gather
server.build_server().run(show_banner=False, log_level="ERROR")
