"""Every tool of every server, behind one `call`."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from mcp import McpError

from ..phrase import Phrase
from ..settings import Settings
from . import calling
from .catalog import Catalog, Listing
from .causes import explain
from .config import parse
from .connection import START_TIMEOUT, Connection
from .contract import NOW_META, TIMEZONE_META, USER_META
from .held import Unavailable
from .names import prefix
from .oversized import TOO_LARGE
from .own import OWN, system_variables
from .results import ToolInfo, ToolResult

logger = logging.getLogger(__name__)


class Toolbox:
    """Its coroutines run on one event loop; its plain methods may be called from any thread.

    For that, `_connections` is replaced and never changed in place.
    """

    def __init__(
        self,
        settings: Settings,
        clock: Callable[[], float] | None = None,
        on_listing: Callable[[Listing], None] = lambda _: None,
    ) -> None:
        """`on_listing` sees each new list of servers before any of them starts."""
        self._clock, self._on_listing = clock, on_listing
        self.catalog = Catalog(settings)
        self.listing = Listing()
        self._inherited = system_variables(settings)
        self._timeout = settings.number("MADOGUCHI_MCP_TIMEOUT", 30)
        self._connections: dict[str, Connection] = {}
        self._changing = asyncio.Lock()

    async def start(self) -> None:
        """Returns at once; the servers connect in the background."""
        # These log addresses, which can hold keys, and tracebacks of failures that `health` explains.
        logging.getLogger("mcp.client").setLevel(logging.CRITICAL)
        logging.getLogger("httpx").setLevel(logging.WARNING)
        await self.reload()

    async def ready(self, timeout: float = START_TIMEOUT) -> None:
        """Waits until every server has connected or failed once, or for `timeout` seconds."""
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                for connection in self._connections.values():
                    await connection.settled.wait()

    async def close(self) -> None:
        async with self._changing:
            await asyncio.gather(*(connection.close() for connection in self._connections.values()))

    async def reload(self) -> None:
        """Reads the config again. A server whose entry is unchanged keeps its session."""
        async with self._changing:
            await self._apply()

    async def reconnect(self, name: str) -> None:
        async with self._changing:
            await self._apply(restart=name)

    async def add(self, servers: dict[str, Any] | str) -> list[str]:
        """Adds the servers of a config document, or of its text, and returns their names."""
        async with self._changing:
            document = await asyncio.to_thread(parse, servers, "The text") if isinstance(servers, str) else servers
            names = await asyncio.to_thread(self.catalog.add, document)
            await self._apply()
        return names

    async def set_enabled(self, name: str, enabled: bool) -> None:
        async with self._changing:
            await asyncio.to_thread(self.catalog.set_enabled, name, enabled)
            await self._apply()

    async def remove(self, name: str) -> None:
        async with self._changing:
            await asyncio.to_thread(self.catalog.remove, name)
            await self._apply()

    async def _apply(self, restart: str | None = None) -> None:
        listing, old = await asyncio.to_thread(self.catalog.load), self._connections
        if listing.unreadable:  # A slip while editing the file must not stop what is running.
            kept = {name: config for name, config in self.listing.servers.items() if name not in self.listing.added}
            listing.servers = kept | listing.servers
        for problem in (*listing.unreadable, *(f"MCP server {n!r}: {p}" for n, p in listing.problems.items())):
            logger.warning("%s", problem)
        listing.removed = old.keys() - listing.servers.keys() - listing.problems.keys()
        await asyncio.to_thread(self._on_listing, listing)
        new = {
            name: old[name]
            if name in old and name != restart and old[name].config == config
            else Connection(config, self._inherited)
            for name, config in listing.servers.items()
        }
        self.listing, self._connections = listing, new
        # The old process goes first: it may hold a port or a lock that the new one needs.
        await asyncio.gather(*(connection.close() for name, connection in old.items() if new.get(name) != connection))
        for name, connection in new.items():
            if old.get(name) is not connection:
                connection.open()

    def tools(self) -> list[ToolInfo]:
        return [tool for connection in self._connections.values() for tool in connection.tools]

    def health(self) -> dict[str, dict[str, Any]]:
        """By server. `status` is starting, ready, failed or disabled; an entry that cannot be read is failed."""
        unread = {"status": "failed", "transport": None, "tools": 0}
        health = {
            name: {"status": c.status, "error": c.error, "transport": c.config.transport, "tools": len(c.tools)}
            for name, c in self._connections.items()
        }
        return health | {n: unread | {"error": cause} for n, cause in self.listing.problems.items() if n not in health}

    def faults(self, server: str) -> list[Phrase]:
        """Why tools of a connected server are missing."""
        return connection.faults if (connection := self._connections.get(server)) else []

    def secrets(self) -> list[str]:
        """The servers' keys and tokens, for redaction."""
        return [secret for connection in self._connections.values() for secret in connection.config.secrets()]

    async def call(
        self,
        name: str,
        arguments: Mapping[str, Any],
        *,
        user_id: str,
        timezone: object,
        timeout: float | None = None,
        now: float | None = None,
    ) -> ToolResult:
        """`name` is `server__tool`, or the bare name of one of ours. A failure is a result, never an exception."""
        name = name if "__" in name else prefix(OWN) + name
        connection = next((c for server, c in self._connections.items() if name.startswith(prefix(server))), None)
        if connection is None:
            server, _, tool = name.partition("__")
            return ToolResult(server, tool, False, None, f"There is no tool {name}: no server is named {server}.")
        config, timeout = connection.config, timeout or self._timeout
        meta = {USER_META: user_id, TIMEZONE_META: str(timezone or "")} if config.own else None
        if meta and (now := now or (self._clock and self._clock())):
            meta[NOW_META] = str(now)
        unanswered = False
        try:
            connection.open()
            await connection.settled.wait()
            return await calling.call(connection, name, dict(arguments), meta, timeout)
        except TimeoutError:
            cause, unanswered = f"The server {config.name} gave no answer within {timeout:g} seconds.", True
        except Unavailable as error:
            cause = f"The server {config.name} is not available. {error}"
        except McpError as error:
            cause = f"The server {config.name} refused the call: {error}"
            if unanswered := error.error.code == TOO_LARGE:
                cause = f"The call to the server {config.name} failed. {error}"
        except Exception as error:
            cause = f"The call to the server {config.name} failed. {explain(error, config)}"
        known = next((each for each in connection.tools if each.name == name), None)
        tool = known.tool if known else name.removeprefix(prefix(config.name))
        if unanswered:
            cause += f" {calling.after_no_answer(known)}"
        return ToolResult(config.name, tool, False, None, config.mask(cause))
