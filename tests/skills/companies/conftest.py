import pytest

from mcp_server.companies import data_tools, jobs
from tests.skills.companies.support import Services, company_tools


@pytest.fixture
def own_home(tmp_path, monkeypatch):
    for name in ("MADOGUCHI_DATABASE_URL", "MADOGUCHI_JFINANCE", "EDINET_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("MADOGUCHI_HOME", str(tmp_path))
    monkeypatch.setenv("MADOGUCHI_WEB", "off")
    monkeypatch.setattr(jobs, "_jobs", {})
    monkeypatch.setattr(data_tools, "_fetched", {})
    return tmp_path


@pytest.fixture
async def call(own_home):
    async with company_tools() as tools:
        yield tools


@pytest.fixture
def services(own_home, monkeypatch):
    mock = Services()
    for name, value in mock.env.items():
        monkeypatch.setenv(name, value)
    yield mock
    mock.close()
