"""One call of a tool, made again on a new session where that is safe."""

import asyncio
from typing import Any

from .blame import current_caller
from .connection import Connection
from .held import Unavailable
from .names import prefix
from .results import ToolInfo, ToolResult, read_result
from .stuck import Flight

_MOST_LOSSES, _MOST_STALLS = 1, 3


async def call(
    connection: Connection, name: str, arguments: dict[str, Any], meta: dict[str, str] | None, timeout: float
) -> ToolResult:
    """Each try has the whole time-out, since the last may have waited behind another user's call."""
    server, caller = connection.config.name, current_caller()
    tries: list[Flight] = []
    losses = stalls = 0
    try:
        while True:
            tool, flight = _named(connection, name), None
            if tool and (stalls > _MOST_STALLS or await caller.is_to_blame(server, timeout)):
                return _got_stuck(tool)
            try:
                async with asyncio.timeout(timeout):
                    held = await connection.hold()
                    if not (tool := _named(connection, name)):
                        bare = name.removeprefix(prefix(server))
                        return ToolResult(server, bare, False, None, f"The server {server} has no tool named {bare}.")
                    tries.append(flight := Flight(tool, timeout, caller))
                    answer = await held.call(flight, arguments, meta)
                _settle(tries, cleared=True)
                return read_result(server, tool.tool, answer, tool.own)
            except Unavailable as error:
                _settle(tries[:-1], cleared=False)
                if flight and flight.sent and not flight.tool.repeatable_with(arguments):
                    return _not_repeated(flight.tool, error)
                stalls, losses = stalls + error.stuck, losses + (not error.stuck)
                if not flight or losses > _MOST_LOSSES:
                    raise
    finally:
        _settle(tries, cleared=False)


def _named(connection: Connection, name: str) -> ToolInfo | None:
    return next((tool for tool in connection.tools if tool.name == name), None)


def _settle(tries: list[Flight], cleared: bool) -> None:
    for flight in tries:
        if not flight.cleared.done():
            flight.cleared.set_result(cleared)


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
