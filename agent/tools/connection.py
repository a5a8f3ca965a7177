"""One server's held session.

A single owner task opens and closes it, as anyio demands. Callers only borrow it, and always wait on
their answer and on the session's end together, because a request to a dead server never returns.
"""

import asyncio
import logging
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Literal

import anyio
from mcp import McpError

from ..phrase import Phrase
from .causes import explain
from .client import open_session
from .held import Held, Unavailable, unless
from .program import Program
from .results import ToolInfo
from .server_config import ServerConfig
from .stderr import Stderr
from .variables import how_to_set

Status = Literal["starting", "ready", "failed", "disabled"]

START_TIMEOUT = 90.0  # The first `npx` or `uvx` downloads the server.
_LIST_TIMEOUT = 3.0
STABLE_AFTER = 10.0  # A server that dies sooner is not restarted until it is needed, so nothing spins.

logger = logging.getLogger(__name__)


class Connection:
    def __init__(self, config: ServerConfig, inherited: Mapping[str, str]) -> None:
        self.config = config
        self.status: Status = "starting" if config.enabled else "disabled"
        self.error: str | None = None
        self.tools: list[ToolInfo] = []
        """Kept when the session is lost, since the next call reconnects."""
        self.settled = asyncio.Event()
        """The first attempt has ended, one way or the other."""
        self._inherited = inherited
        self._owner: asyncio.Task[None] | None = None
        self._opened: asyncio.Future[Held | None] | None = None
        self._closed = False

    @property
    def faults(self) -> list[Phrase]:
        return held.session.faults if (held := self._held()) else []

    def open(self) -> None:
        """Starts connecting, unless a session is held or on its way."""
        if self._closed or not self.config.enabled:
            self.settled.set()
        elif self.config.unresolved:
            self.status, self.error = "failed", how_to_set(self.config.unresolved)
            self.settled.set()
        elif self._opened is None:
            self.status, self._opened = "starting", asyncio.get_running_loop().create_future()
            self._owner = asyncio.create_task(self._own(self._opened, self._owner), name=f"mcp {self.config.name}")

    async def close(self) -> None:
        self._closed = True
        if held := self._held():
            held.end(Unavailable("It was disconnected."))
        elif self._opened and not self._opened.done():
            self._opened.set_result(None)
        if self._owner:
            await asyncio.wait([self._owner])
        self.settled.set()

    async def hold(self) -> Held:
        while True:
            self.open()
            held = await asyncio.shield(self._opened) if self._opened and not self._closed else None
            if held is None:
                raise Unavailable(self.error or "It is switched off.")
            if not held.ended.done():
                return held
            await asyncio.sleep(0.01)  # The owner is about to let go of it.

    def _held(self) -> Held | None:
        return self._opened.result() if self._opened and self._opened.done() else None

    async def _own(self, opened: asyncio.Future[Held | None], previous: asyncio.Task[None] | None) -> None:
        if previous:
            await asyncio.wait([previous])
        stderr = Stderr(self.config)
        program = Program(self.config, self._inherited, stderr) if self.config.transport == "stdio" else None
        held = Held(self.config, program)
        failure: BaseException | None = None
        try:
            with anyio.CancelScope() as scope:
                async with open_session(self.config, program, held.on_tools_changed, held.on_excess) as held.session:
                    # Leaving the block without an exception stops the child in good order.
                    try:
                        await self._start(held, opened)
                        await self._watch(held)
                    except Exception as error:
                        failure = error
                        if opened.done():
                            self._let_go(opened, held, error, stderr)
                        if self._closed and self.config.own and not held.since:
                            scope.cancel()  # Ours has nothing to finish yet, so quitting need not wait for it.
        except Exception as error:
            failure = failure if isinstance(failure, Unavailable) else error
        finally:
            if not opened.done() and self.config.transport == "stdio":
                await asyncio.sleep(0.05)  # Its last words may still be in the pipe.
            self._let_go(opened, held, failure or Unavailable("It was disconnected."), stderr)
        if held.since and (held.ended.result().stuck or time.monotonic() - held.since > STABLE_AFTER):
            self.open()

    async def _start(self, held: Held, opened: asyncio.Future[Held | None]) -> None:
        async def handshake() -> list[ToolInfo]:
            await held.session.initialize()
            return await held.session.load_tools()

        async with asyncio.timeout(START_TIMEOUT):
            self.tools = await unless(opened, handshake())
        self.status, self.error, held.since = "ready", None, time.monotonic()
        opened.set_result(held)
        self.settled.set()

    async def _watch(self, held: Held) -> None:
        """Notices a dead or frozen server and a changed tool list. Ends only by raising."""
        while True:
            await held.check()
            if held.stale:
                held.stale = False
                with suppress(McpError, TimeoutError):
                    async with asyncio.timeout(_LIST_TIMEOUT):
                        self.tools = await held.request(held.session.load_tools())

    def _let_go(self, opened: asyncio.Future[Held | None], held: Held, error: BaseException, stderr: Stderr) -> None:
        if self._opened is not opened:
            return
        cause = str(error) if isinstance(error, Unavailable) else explain(error, self.config, stderr.last_message())
        self._opened, self.status, self.error = None, "failed", cause
        if not self._closed:
            logger.warning("MCP server %r: %s", self.config.name, cause)
        held.end(Unavailable(cause))
        if not opened.done():
            opened.set_result(None)
        self.settled.set()
