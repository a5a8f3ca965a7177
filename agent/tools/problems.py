"""Asks our server which plug-ins it could not load."""

import asyncio

from ..plugins.problems import TOOL, Problem
from ..settings import LOCAL_USER
from .own import OWN
from .toolbox import Toolbox

_PATIENCE = 3  # seconds; the health route waits for this


async def server_problems(toolbox: Toolbox) -> list[Problem]:
    offered = any(tool.own and tool.tool == TOOL for tool in toolbox.tools())
    if not offered or toolbox.health()[OWN]["status"] != "ready":
        return []
    try:
        # Not the call's own time-out: a server that is silent for that long is killed, and this call blamed for it.
        async with asyncio.timeout(_PATIENCE):
            result = await toolbox.call(TOOL, {}, user_id=LOCAL_USER, timezone=None)
    except TimeoutError:
        return []
    return [Problem(**each) for each in result.data["problems"]] if result.ok else []
