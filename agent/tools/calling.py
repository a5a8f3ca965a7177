"""One call of a tool, made again on a new session where that is safe."""

import asyncio
from typing import Any

from .connection import Connection
from .held import Unavailable
from .names import prefix
from .results import ToolInfo, ToolResult, read_result
from .stuck import Flight, is_to_blame

_MOST_LOSSES, _MOST_STALLS = 1, 2


async def call(
    connection: Connection, name: str, arguments: dict[str, Any], meta: dict[str, str] | None, timeout: float
) -> ToolResult:
    """Each try has the whole time-out, since the last may have waited behind another user's call."""
    server, cleared = connection.config.name, asyncio.get_running_loop().create_future()
    losses = stalls = 0
    try:
        while True:
            flight = None
            try:
                async with asyncio.timeout(timeout):
                    held = await connection.hold()
                    if not (tool := next((tool for tool in connection.tools if tool.name == name), None)):
                        bare = name.removeprefix(prefix(server))
                        return ToolResult(server, bare, False, None, f"The server {server} has no tool named {bare}.")
                    answer = await held.call(flight := Flight(tool, timeout, cleared), arguments, meta)
                cleared.set_result(stalls == 1)
                return read_result(server, tool.tool, answer, tool.own)
            except Unavailable as error:
                if not flight:
                    raise
                if flight.sent and not flight.tool.repeatable_with(arguments):
                    return _not_repeated(flight.tool, error)
                if error.suspects is None:
                    if (losses := losses + 1) > _MOST_LOSSES:
                        raise
                elif (stalls := stalls + 1) > _MOST_STALLS or await is_to_blame(flight, error.suspects):
                    return _got_stuck(flight.tool)
    finally:
        if not cleared.done():
            cleared.set_result(False)


def after_no_answer(tool: ToolInfo | None) -> str:
    if not tool or tool.read_only:
        return "Try again."
    return f"{tool.tool} may have taken effect all the same: check before you try again."


def _not_repeated(tool: ToolInfo, error: Unavailable) -> ToolResult:
    cause = (
        f"The server {tool.server} stopped during the call. {error} "
        f"{tool.tool} may or may not have taken effect, so it was not repeated: check, then try again."
    )
    return ToolResult(tool.server, tool.tool, False, None, cause)


def _got_stuck(tool: ToolInfo) -> ToolResult:
    advice = "Try again with other words, or with less at a time." if tool.read_only else after_no_answer(tool)
    cause = f"The server {tool.server} got stuck during the call and was restarted."
    return ToolResult(tool.server, tool.tool, False, None, f"{cause} {advice}")
