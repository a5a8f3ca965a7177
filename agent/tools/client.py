"""The only module that knows langchain-mcp-adapters, or sends anything to a server.

A session comes from `MultiServerMCPClient.session`, its tools from `load_mcp_tools`, and every call is the `ainvoke`
of one of those tools. `get_tools` is not used, because its tools start the server anew for each call.
Each place where the adapter cannot do the job says why: `_Client`, `_Sender`, `_intercept` and `Session.call`.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from contextvars import Context, ContextVar
from dataclasses import dataclass
from typing import Any, cast

from langchain_core.messages import ToolMessage
from langchain_core.tools import BaseTool
from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_mcp_adapters.interceptors import MCPToolCallRequest, MCPToolCallResult
from langchain_mcp_adapters.tools import load_mcp_tools
from langsmith import tracing_context
from mcp import ClientSession, types

from ..phrase import Phrase
from .contract import KEYED_META
from .listing import Listed, list_tools
from .names import qualified
from .oversized import limited_clients, most_bytes
from .program import Program
from .results import ToolInfo
from .server_config import ServerConfig


@dataclass(frozen=True)
class _Call:
    arguments: dict[str, Any]
    meta: dict[str, str] | None


_CALL: ContextVar[_Call] = ContextVar("call")


class _Client(MultiServerMCPClient):
    """Starts a program itself; HTTP and SSE sessions are the adapter's.

    The adapter offers no way to reach its process, or its stderr, which says why it failed and may hold keys. It would
    also expand `${X}` in `env` a second time, from the app's own variables, and log the values that it cannot expand.
    """

    def __init__(self, name: str, connection: Any, program: Program | None) -> None:
        super().__init__({name: connection}, tool_interceptors=[_intercept])
        self._program = program

    @asynccontextmanager
    async def session(self, server_name: str, *, auto_initialize: bool = True) -> AsyncIterator[ClientSession]:
        if not self._program:
            async with super().session(server_name, auto_initialize=auto_initialize) as session:
                yield session
            return
        options = self.connections[server_name].get("session_kwargs") or {}
        async with self._program.running() as streams, ClientSession(*streams, **options) as session:
            if auto_initialize:
                await session.initialize()
            yield session


class _Sender:
    """The session as the adapter's tools use it.

    An interceptor can change a call's name, arguments and headers, but not its `_meta`. And the SDK's `call_tool`
    compiles the tool's output schema on each call, which takes longer than the call, then drops a result that strays
    from it although the tool has run. The list of tools is read beforehand, so that one faulty entry costs no other.
    """

    def __init__(self, session: ClientSession, listed: Listed) -> None:
        self._session, self._listed = session, listed

    async def list_tools(self, cursor: str | None = None) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(self._listed.tools.values()))

    async def call_tool(self, name: str, arguments: dict[str, Any], **options: Any) -> types.CallToolResult:
        params = {"name": name, "arguments": arguments, "_meta": _CALL.get().meta}
        request = types.CallToolRequest(params=types.CallToolRequestParams.model_validate(params))
        return await self._session.send_request(types.ClientRequest(request), types.CallToolResult, **options)


async def _intercept(
    request: MCPToolCallRequest, handler: Callable[[MCPToolCallRequest], Awaitable[MCPToolCallResult]]
) -> ToolMessage:
    """Carries the arguments in and the result out, unchanged.

    As a tool's input, arguments named `config`, `runtime`, `run_manager` or `self` would be taken for LangChain's own.
    The adapter's conversion fails on audio, and drops a link's name and the `_meta` that holds a refusal's code.
    """
    result = await handler(request.override(args=_CALL.get().arguments))
    return ToolMessage("", artifact=result, tool_call_id=request.name)


class Session:
    """One server's session, with the tools that the adapter made for it."""

    def __init__(self, config: ServerConfig, client: MultiServerMCPClient, session: ClientSession) -> None:
        self._config, self._client, self._session = config, client, session
        self._tools: dict[str, BaseTool] = {}
        self.faults: list[Phrase] = []
        """What was wrong with its list of tools."""

    async def initialize(self) -> None:
        await self._session.initialize()

    async def ping(self) -> None:
        await self._session.send_ping()

    async def load_tools(self) -> list[ToolInfo]:
        config, capabilities = self._config, self._session.get_server_capabilities()
        if capabilities and capabilities.tools is None:
            return []
        listed = await list_tools(self._session)
        self.faults = list(dict.fromkeys(listed.faults))
        loaded = await load_mcp_tools(
            cast(ClientSession, _Sender(self._session, listed)),
            server_name=config.name,
            tool_interceptors=self._client.tool_interceptors,
        )
        offered = {tool.name: tool for tool in loaded if config.offers(tool.name)}
        self._tools |= offered  # A call may be on its way to one that has gone. The server then says so.
        return [_describe(tool, config) for tool in offered.values()]

    async def call(self, tool: str, arguments: dict[str, Any], meta: dict[str, str] | None) -> types.CallToolResult:
        """Runs apart from the graph's callbacks and from LangSmith, which would stream and trace unmasked keys.

        The turn's record has the call, masked.
        """

        async def invoke() -> ToolMessage:
            _CALL.set(_Call(arguments, meta))
            with tracing_context(enabled=False):
                return await self._tools[tool].ainvoke({})

        return (await asyncio.create_task(invoke(), context=Context())).artifact


def _describe(tool: BaseTool, config: ServerConfig) -> ToolInfo:
    hints = tool.metadata or {}
    return ToolInfo(
        name=qualified(config.name, tool.name),
        server=config.name,
        tool=tool.name,
        description=tool.description,
        schema={"type": "object", "properties": {}, **(tool.args_schema or {})},  # type: ignore[dict-item]
        read_only=bool(hints.get("readOnlyHint")),
        idempotent=bool(hints.get("idempotentHint")),
        keyed=config.own and bool((hints.get("_meta") or {}).get(KEYED_META)),
        open_world=hints.get("openWorldHint") is not False,
        own=config.own,
        always_allow=config.own or tool.name in config.always_allow,
    )


@asynccontextmanager
async def open_session(
    config: ServerConfig,
    program: Program | None,
    on_tools_changed: Callable[[], None],
    on_excess: Callable[[str], None],
) -> AsyncIterator[Session]:
    """Not yet initialized, so that the caller can put a deadline on that."""

    async def on_message(message: object) -> None:
        if isinstance(getattr(message, "root", None), types.ToolListChangedNotification):
            on_tools_changed()

    connection: dict[str, Any] = {"transport": config.transport, "session_kwargs": {"message_handler": on_message}}
    if not program:
        connection |= {"url": config.url, "headers": dict(config.headers), "timeout": 10}
        connection["httpx_client_factory"] = limited_clients(most_bytes(config.own), on_excess)
    client = _Client(config.name, connection, program)
    async with client.session(config.name, auto_initialize=False) as session:
        yield Session(config, client, session)
