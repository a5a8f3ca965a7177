import pytest
from fastmcp import Client, FastMCP

from mcp_server.config import USER_META
from mcp_server.research import services
from mcp_server.research.tools import register
from tests.skills.research.web_mock import Web


@pytest.fixture
def web():
    mock = Web()
    yield mock
    mock.close()


@pytest.fixture(scope="session")
def knowledge_server():
    server = FastMCP("knowledge", mask_error_details=True)
    register(server)
    return server


@pytest.fixture
def database_url():
    """Empty means SQLite."""
    return ""


@pytest.fixture
async def call(knowledge_server, web, database_url, tmp_path, monkeypatch):
    """Calls a knowledge tool over MCP, in memory."""
    for name, value in {**web.env, "MADOGUCHI_HOME": str(tmp_path), "MADOGUCHI_DATABASE_URL": database_url}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("TAVILY_API_KEY", raising=False)
    monkeypatch.setattr(services, "_resting", {})
    async with Client(knowledge_server) as client:

        async def call(tool, user=None, **arguments):
            result = await client.call_tool(tool, arguments, meta={USER_META: user} if user else None)
            return result.structured_content

        yield call
