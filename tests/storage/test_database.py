import importlib
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from fastmcp.exceptions import ToolError

from agent.errors import ConfigError, StorageError
from agent.settings import ROOT, Settings
from agent.storage import schema
from agent.storage.database import open_database
from mcp_server import database as tools

BOTH = pytest.mark.parametrize("backend", ["sqlite", "postgres"])


@pytest.fixture
def install(variables_for, monkeypatch):
    """Points the tool server at a new installation too, and gives its settings."""

    def use(backend):
        env = variables_for(backend)
        monkeypatch.delenv("MADOGUCHI_DATABASE_URL", raising=False)
        for name, value in env.items():
            monkeypatch.setenv(name, value)
        return Settings(env)

    yield use
    tools._open.cache_clear()


@BOTH
def test_the_migrations_make_exactly_the_declared_tables(install, backend):
    for package in ("agent", "mcp_server"):
        for file in (ROOT / package).rglob("*schema.py"):
            importlib.import_module(".".join(file.relative_to(ROOT).with_suffix("").parts))
    agent = open_database(install(backend).database_url)
    for engine, own, other in (
        (agent, schema.metadata, tools.metadata),
        (tools.database(), tools.metadata, schema.metadata),
    ):
        assert not own.tables.keys() & other.tables.keys()
        foreign = {*other.tables, "alembic_version", "tools_alembic_version"}
        options = {"include_name": lambda name, kind, _, foreign=foreign: kind != "table" or name not in foreign}
        with engine.connect() as connection:
            assert compare_metadata(MigrationContext.configure(connection, opts=options), own) == []
        engine.dispose()


@BOTH
def test_a_newer_database_is_refused_untouched(install, backend):
    url = install(backend).database_url
    engines = {"alembic_version": open_database(url), "tools_alembic_version": tools.database()}
    for table, engine in engines.items():
        with engine.begin() as connection:
            connection.exec_driver_sql(f"DELETE FROM {table}")
            connection.exec_driver_sql(f"INSERT INTO {table} VALUES ('from_the_future')")
    tools._open.cache_clear()
    with pytest.raises(StorageError, match="newer Madoguchi"):
        open_database(url)
    with pytest.raises(ToolError, match="newer Madoguchi"):
        tools.database()
    for table, engine in engines.items():
        with engine.connect() as connection:
            assert connection.exec_driver_sql(f"SELECT * FROM {table}").all() == [("from_the_future",)]
        engine.dispose()


@BOTH
def test_text_that_postgres_cannot_hold_is_stored_alike_everywhere(install, backend):
    engine = open_database(install(backend).database_url)
    with engine.begin() as connection:
        connection.execute(schema.preferences.insert().values(user_id="a\0b", data={"k": ["x\0\ud800"]}))
        found = connection.execute(sa.select(schema.preferences).filter_by(user_id="a\0b")).one()
    assert found == ("a\ufffdb", {"k": ["x\ufffd\ufffd"]})
    with tools.database().connect() as connection:
        assert connection.scalar(sa.select(sa.literal("a\0b"))) == "a\ufffdb"
    engine.dispose()


@pytest.mark.parametrize(
    "url",
    [
        "hunter2",
        "mysql://u:hunter2@127.0.0.1/x",
        "postgresql://u:hunter2@127.0.0.1:port/x",
        "postgresql://u:p@hunter2@127.0.0.1/x",
        "sqlite://",
    ],
)
def test_a_bad_address_is_explained_without_its_password(url):
    with pytest.raises(ConfigError, match="MADOGUCHI_DATABASE_URL cannot be read") as raised:
        open_database(url)
    assert "hunter2" not in str(raised.value)


def test_a_wrong_password_and_a_missing_database_are_told_apart(postgres):
    for url, cause in (
        (postgres.url("postgres").replace(postgres.password, "hunter2"), "refused access"),
        (postgres.url("nothing"), "does not exist"),
    ):
        with pytest.raises(StorageError, match=cause) as raised:
            open_database(url)
        assert "hunter2" not in str(raised.value)
        assert postgres.password not in str(raised.value)


def test_a_missing_driver_names_its_extra(postgres, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(ConfigError, match=r"madoguchi\[postgres\]"):
        open_database(postgres.url("postgres"))


def test_damaged_files_are_named_and_left_alone(install):
    settings = install("sqlite")
    files = [settings.home / "madoguchi.db", settings.home / "tools.db"]
    for file in files:
        file.write_bytes(b"not a database" * 100)
    with pytest.raises(StorageError, match=r"madoguchi\.db is damaged"):
        open_database(settings.database_url)
    with pytest.raises(ToolError, match=r"tools\.db .* is damaged"):
        tools.database()
    assert {file.read_bytes() for file in files} == {b"not a database" * 100}


@BOTH
def test_another_programs_tables_are_left_alone(install, backend):
    url = install(backend).database_url
    theirs = sa.create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
    with theirs.begin() as connection:
        connection.exec_driver_sql("CREATE TABLE messages (theirs TEXT)")
    with pytest.raises(StorageError, match="another program's tables"):
        open_database(url)
    assert sa.inspect(theirs).get_table_names() == ["messages"]
    theirs.dispose()


def test_a_full_file_gives_a_clear_error_and_then_recovers(install):
    with open_database(install("sqlite").database_url).connect() as connection:
        big = schema.preferences.insert().values(user_id="u", data="x" * 100_000)
        connection.exec_driver_sql("PRAGMA max_page_count=1")
        with pytest.raises(StorageError, match="storage is full"):
            connection.execute(big)
        connection.rollback()
        connection.exec_driver_sql("PRAGMA max_page_count=100000")
        assert connection.execute(big).rowcount == 1


@BOTH
def test_many_can_open_a_new_database_at_once(install, backend):
    url = install(backend).database_url
    with ThreadPoolExecutor(4) as pool:
        engines = list(pool.map(open_database, [url] * 4))
    for engine in engines:
        assert "threads" in sa.inspect(engine).get_table_names()
        engine.dispose()
