"""A server whose arguments and results are those that a LangChain tool would not pass on by itself."""

import anyio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

server = Server("odd")
MEDIA = [
    types.AudioContent(type="audio", data="AAAA", mimeType="audio/wav"),
    types.ResourceLink(type="resource_link", name="時間割", uri="file:///timetable.pdf"),
]
NUMBER = {"type": "object", "properties": {"n": {"type": "integer"}}}


@server.list_tools()
async def tools():
    plain = [types.Tool(name=name, inputSchema={"type": "object"}) for name in ("echo", "media", "refuse")]
    return [*plain, types.Tool(name="stray", inputSchema={"type": "object"}, outputSchema=NUMBER)]


@server.call_tool()
async def call(name, arguments):
    meta = server.request_context.meta
    if name == "media":
        return types.CallToolResult(content=MEDIA)
    if name == "refuse":
        return types.CallToolResult(content=MEDIA, isError=True, _meta=arguments)
    return types.CallToolResult(content=[], structuredContent={"n": arguments, "meta": meta and meta.model_extra})


async def main():
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())


anyio.run(main)
