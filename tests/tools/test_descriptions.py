"""Our tools explain themselves to any client."""

from fastmcp import Client

from mcp_server.server import build_server


def undescribed(schema, at):
    for name, field in schema.get("properties", {}).items():
        if not field.get("description"):
            yield f"{at}.{name}"
        yield from undescribed(field, f"{at}.{name}")
    for inner in (*schema.get("anyOf", ()), *schema.get("$defs", {}).values(), schema.get("items")):
        yield from undescribed(inner, at) if inner else ()


async def test_every_tool_and_parameter_has_a_description():
    async with Client(build_server()) as client:
        tools = await client.list_tools()
    assert len(tools) > 30 and all(tool.description for tool in tools)
    assert [name for tool in tools for name in undescribed(tool.inputSchema, tool.name)] == []
