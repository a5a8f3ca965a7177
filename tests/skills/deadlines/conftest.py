import pytest
from fastmcp import Client, FastMCP

from mcp_server import config
from mcp_server.deadlines.tools import register


@pytest.fixture(scope="session")
def deadline_server(tmp_path_factory):
    server = FastMCP("deadlines", mask_error_details=True)
    register(server)
    return server, tmp_path_factory.mktemp("deadlines")


@pytest.fixture
async def call(deadline_server, user, monkeypatch):
    """`await call(tool, **arguments)` over an in-memory MCP session, as `user` in Tokyo unless told otherwise."""
    server, home = deadline_server
    for name in ("MADOGUCHI_DATABASE_URL", "MADOGUCHI_MULTI_USER", "MADOGUCHI_WEB"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("MADOGUCHI_HOME", str(home))
    async with Client(server) as client:

        async def call_tool(tool, /, who=user, zone="Asia/Tokyo", **arguments):
            meta = {config.USER_META: who, config.TIMEZONE_META: zone}
            return (await client.call_tool(tool, arguments, meta=meta)).structured_content

        yield call_tool
