"""A session while it lasts: the calls on it, and the watch that is kept on its server."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from mcp import McpError, types

from .blame import accuse
from .causes import explain, is_lost
from .client import Session
from .program import Program
from .server_config import ServerConfig
from .stuck import LONGEST_WEB, Flight, Vitals

T = TypeVar("T")
TICK = 0.5
_TICKS_A_PING = 6
PING_IN_CALL = 1.0
PING_IDLE = {"stdio": 5.0, "http": 30.0, "sse": 30.0}


class Unavailable(Exception):
    """There is no session, or it ended before the answer came."""

    def __init__(self, cause: str, stuck: bool = False) -> None:
        super().__init__(cause)
        self.stuck = stuck


class Held:
    session: Session

    def __init__(self, config: ServerConfig, program: Program | None) -> None:
        self.config, self._program = config, program
        self.ended: asyncio.Future[Unavailable] = asyncio.get_running_loop().create_future()
        self.since = 0.0
        self.stale = False
        self._wake = asyncio.Event()
        self._flights: dict[Flight, asyncio.Task[types.CallToolResult]] = {}
        self._is_ours = config.own and bool(program)
        self._vitals = Vitals(self._is_ours, program.thread_times if program else dict)

    def end(self, cause: Unavailable) -> None:
        if not self.ended.done():
            self.ended.set_result(cause)
        self._wake.set()

    def on_tools_changed(self) -> None:
        self.stale = True
        self._wake.set()

    def on_excess(self, cause: str) -> None:
        self.end(Unavailable(cause))

    async def request(self, work: Coroutine[Any, Any, T]) -> T:
        try:
            answer = await unless(self.ended, work)
        except Exception as error:
            if is_lost(error):
                self.end(Unavailable(explain(error, self.config)))
            if self.ended.done():
                raise Unavailable(str(cause := self.ended.result()), cause.stuck) from None
            self._vitals.heard()
            raise
        self._vitals.heard()
        return answer

    async def call(
        self, flight: Flight, arguments: dict[str, Any], meta: dict[str, str] | None
    ) -> types.CallToolResult:
        async def fly() -> types.CallToolResult:
            # Finds a dead or stuck server before anything is at stake, and before this call can be suspected.
            if not flight.tool.repeatable_with(arguments) or (self._is_ours and self._vitals.in_doubt(self._flights)):
                await self._ping()
            if flight.abandoned:
                raise asyncio.CancelledError
            flight.sent = True
            return await self.request(self.session.call(flight.tool.tool, arguments, meta))

        def landed(task: asyncio.Task[types.CallToolResult]) -> None:
            alarm.cancel()
            del self._flights[flight]
            _retrieve(task)

        alarm = asyncio.get_running_loop().call_later(PING_IN_CALL, self._wake.set)
        task = self._flights[flight] = asyncio.create_task(fly())
        task.add_done_callback(landed)
        try:
            await asyncio.wait([task])
        finally:
            flight.abandoned = True
        return task.result()

    async def check(self) -> None:
        """Waits for a reason to, and then raises Unavailable if the server is dead or stuck."""
        with suppress(TimeoutError):
            async with asyncio.timeout(PING_IN_CALL if self._flights else PING_IDLE[self.config.transport]):
                await self._wake.wait()
        self._wake.clear()
        if self.ended.done():
            raise self.ended.result()
        while not await self._answers():
            pass  # Over HTTP it takes a new request to find a dead server.
        for flight, task in self._flights.items():
            if self._vitals.never_ends(flight):
                raise self._stuck()
            if flight.late_by > LONGEST_WEB:
                task.cancel()

    async def _answers(self) -> bool:
        ping = asyncio.create_task(self._ping())
        ping.add_done_callback(_retrieve)
        try:
            for _ in range(_TICKS_A_PING):
                if (await asyncio.wait([ping], timeout=TICK))[0]:
                    ping.result()
                    return True
                if self._vitals.stays_silent(TICK, self._flights):
                    raise self._stuck()
            return False
        finally:
            ping.cancel()

    async def _ping(self) -> None:
        with suppress(McpError):  # "No such method" is a sign of life too.
            await self.request(self.session.ping())

    def _stuck(self) -> Unavailable:
        suspects = [flight for flight in self._flights if flight.sent]
        suspects = [each for each in suspects if each.late_by >= 0] or suspects
        accuse(self.config.name, [(each.caller, each.cleared) for each in suspects])
        self.end(cause := Unavailable("It stopped answering.", stuck=True))
        if self._program:
            self._program.kill()
        return cause


async def unless(stop: asyncio.Future[Any], work: Coroutine[Any, Any, T]) -> T:
    task = asyncio.create_task(work)
    try:
        await asyncio.wait([task, stop], return_when=asyncio.FIRST_COMPLETED)
        if task.done():
            return task.result()
        raise Unavailable("It was disconnected.")
    finally:
        task.cancel()
        task.add_done_callback(_retrieve)


def _retrieve(task: asyncio.Task[Any]) -> None:
    """So that asyncio does not log a failure that nobody waits for any more."""
    if not task.cancelled():
        task.exception()
