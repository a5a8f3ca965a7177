"""The only module that knows langchain-mcp-adapters: it opens a session and loads the tools."""

import os
import threading
from collections import deque
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Any

from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_mcp_adapters.tools import load_mcp_tools
from mcp import ClientSession, StdioServerParameters, stdio_client
from mcp.client.session import MessageHandlerFnT

from .names import qualified
from .results import ToolInfo
from .server_config import ServerConfig


class _Client(MultiServerMCPClient):
    """Keeps the end of another program's stderr, which says why it failed and may hold keys.

    The adapter would send it to our own log and offers no way to redirect it.
    """

    def __init__(self, config: ServerConfig, connection: Any, stderr: deque[str]) -> None:
        super().__init__({config.name: connection})
        self._stderr = stderr if config.transport == "stdio" and not config.own else None

    @asynccontextmanager
    async def session(self, server_name: str, *, auto_initialize: bool = True) -> AsyncIterator[ClientSession]:
        if self._stderr is None:
            async with super().session(server_name, auto_initialize=auto_initialize) as session:
                yield session
            return
        connection: dict[str, Any] = dict(self.connections[server_name])
        options = connection.pop("session_kwargs")
        reader, writer = os.pipe()
        threading.Thread(target=_drain, args=(reader, self._stderr), daemon=True).start()
        with os.fdopen(writer, "w") as errlog:
            async with (
                stdio_client(StdioServerParameters(**connection), errlog) as streams,
                ClientSession(*streams, **options) as session,
            ):
                if auto_initialize:
                    await session.initialize()
                yield session


def _drain(descriptor: int, tail: deque[str]) -> None:
    with os.fdopen(descriptor, encoding="utf-8", errors="replace") as pipe:
        while line := pipe.readline(4000):
            if line.strip():
                tail.append(line.strip())


@asynccontextmanager
async def open_session(
    config: ServerConfig, inherited: Mapping[str, str], stderr: deque[str], on_message: MessageHandlerFnT
) -> AsyncIterator[ClientSession]:
    """Not yet initialized, so that the caller can put a deadline on that."""
    connection: dict[str, Any] = {"transport": config.transport, "session_kwargs": {"message_handler": on_message}}
    if config.transport == "stdio":
        connection |= {"command": config.command, "args": list(config.args), "env": {**inherited, **config.env}}
        connection |= {"cwd": config.cwd or None, "encoding_error_handler": "replace"}
    else:
        connection |= {"url": config.url, "headers": dict(config.headers), "timeout": 10}
    async with _Client(config, connection, stderr).session(config.name, auto_initialize=False) as session:
        yield session


async def load_tools(session: ClientSession, config: ServerConfig) -> list[ToolInfo]:
    capabilities = session.get_server_capabilities()
    if capabilities and capabilities.tools is None:
        return []
    tools = {tool.name: tool for tool in await load_mcp_tools(session) if config.offers(tool.name)}
    return [
        ToolInfo(
            name=qualified(config.name, name),
            server=config.name,
            tool=name,
            description=tool.description,
            schema={"type": "object", "properties": {}, **(tool.args_schema or {})},  # type: ignore[dict-item]
            read_only=bool((tool.metadata or {}).get("readOnlyHint")),
            idempotent=bool((tool.metadata or {}).get("idempotentHint")),
            own=config.own,
            always_allow=config.own or name in config.always_allow,
        )
        for name, tool in tools.items()
    ]
