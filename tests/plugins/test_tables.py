"""A plug-in's rows outlive its removal, and any move between databases."""

import datetime as dt
import decimal
import shutil
import uuid
from contextlib import contextmanager

import pytest
import sqlalchemy as sa
from fastmcp.exceptions import ToolError

from agent.errors import Conflict
from agent.plugins.problems import problems
from agent.settings import Settings
from agent.storage import migrate
from agent.storage.backup import back_up, restore
from mcp_server import database as tools

from .conftest import skill

COLUMNS = """[
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("note", sa.Text, nullable=False, server_default="none"),
    sa.Column("paid", sa.Boolean), sa.Column("day", sa.Date), sa.Column("at", sa.DateTime), sa.Column("t", sa.Time),
    sa.Column("wage", sa.Numeric(8, 2)), sa.Column("hours", sa.Double), sa.Column("extra", sa.JSON),
    sa.Column("slip", sa.LargeBinary), sa.Column("token", sa.Uuid),
]"""
FIRST = f"""
import sqlalchemy as sa
from alembic import op
revision, down_revision = "pay_1", None
def upgrade():
    op.create_table("pay", *{COLUMNS})
    op.create_table("pay_tags", sa.Column("pay", sa.Integer, sa.ForeignKey("pay.id")), sa.Column("tag", sa.Text))
    op.execute("INSERT INTO pay_tags VALUES (NULL, 'seed')")
"""
SECOND = """
from alembic import op
revision, down_revision = "pay_2", "pay_1"
def upgrade():
    op.execute("UPDATE pay SET note = note || '!'")
"""
PAY = sa.Table("pay", sa.MetaData(), *eval(COLUMNS))
ROW = {
    **{"id": 1, "note": "時給", "paid": True, "day": dt.date(2040, 1, 2), "at": dt.datetime(2040, 1, 2, 3, 4)},
    **{"t": dt.time(9), "wage": decimal.Decimal("1163.50"), "hours": 4.5, "extra": {"a": [1, None]}},
    **{"slip": b"\0\xff", "token": uuid.UUID(int=7)},
}
MOVES = pytest.mark.parametrize("route", [("sqlite", "postgres"), ("postgres", "sqlite"), ("sqlite", "sqlite")])


@pytest.fixture
def server(monkeypatch):
    """`with server(settings) as connection`: the tool server's database, as after a start."""

    @contextmanager
    def started(settings):
        monkeypatch.delenv("MADOGUCHI_DATABASE_URL", raising=False)
        for name, value in settings.env.items():
            monkeypatch.setenv(name, value)
        engine = tools.database()
        tools._open.cache_clear()
        with engine.begin() as connection:
            yield connection
        engine.dispose()

    return started


def install(site, *revisions):
    files = {f"migrations/versions/pay_{number}.py": source for number, source in enumerate(revisions, 1)}
    site.add("payroll", {"skill.py": skill("pay"), **files})


def fill(connection):
    connection.execute(PAY.insert().values({name: ROW[name] for name in ROW if name != "id"}))
    connection.exec_driver_sql("INSERT INTO pay_tags VALUES (1, 'night')")


def assert_whole(connection, **changed):
    assert connection.execute(sa.select(PAY)).mappings().all() == [ROW | changed]
    assert connection.scalar(sa.select(PAY.c.id).filter_by(at=ROW["at"], day=ROW["day"], token=ROW["token"])) == 1
    assert sorted(connection.scalars(sa.text("SELECT tag FROM pay_tags"))) == ["night", "seed"]


@MOVES
def test_rows_travel_without_the_plug_in_and_meet_its_next_version(site, server, variables_for, tmp_path, route):
    old, new, third = (Settings(variables_for(backend)) for backend in (*route, route[0]))
    install(site, FIRST)
    with server(old) as connection:
        fill(connection)
    site.remove("payroll")
    with server(old) as connection:
        assert_whole(connection)
    assert back_up(old, tmp_path / "1.zip").rows["pay"] == 1
    assert restore(new, tmp_path / "1.zip").parked == ["payroll"]
    with pytest.raises(Conflict):
        restore(new, tmp_path / "1.zip")
    back_up(new, tmp_path / "2.zip")

    install(site, FIRST, SECOND)
    assert restore(third, tmp_path / "2.zip").rows["pay"] == 1
    for settings in (old, new, third):
        with server(settings) as connection:
            assert_whole(connection, note="時給!")
            assert connection.execute(PAY.insert()).inserted_primary_key[0] > 1
    assert problems() == []


@pytest.mark.parametrize("backend", ["sqlite", "postgres"])
def test_a_restore_replaces_a_plug_ins_rows_and_can_be_undone(site, server, variables_for, tmp_path, backend):
    settings = Settings(variables_for(backend))
    with server(settings):
        back_up(settings, tmp_path / "before.zip")
    install(site, FIRST)
    with server(settings) as connection:
        fill(connection)
    back_up(settings, tmp_path / "filled.zip")
    restore(settings, tmp_path / "filled.zip", replace=True)
    with server(settings) as connection:
        assert_whole(connection)

    install(site, FIRST, SECOND)
    with server(settings):
        saved = restore(settings, tmp_path / "before.zip", replace=True).replaced
    with server(settings) as connection:
        assert connection.execute(sa.select(PAY)).all() == []

    site.remove("payroll")
    install(site, FIRST)
    restore(settings, saved, replace=True)
    assert "Install its newer version" in problems()[0].cause
    install(site, FIRST, SECOND)
    with server(settings) as connection:
        assert_whole(connection, note="時給!")


@pytest.fixture
def versions(tmp_path, monkeypatch):
    """A copy of `mcp_server/migrations/versions`, in use."""
    shutil.copytree(migrate.TOOLS.migrations, tmp_path / "migrations")
    monkeypatch.setitem(vars(migrate.TOOLS), "migrations", tmp_path / "migrations")
    return tmp_path / "migrations" / "versions"


@MOVES
def test_a_migration_dropped_in_among_ours_can_be_removed(site, server, variables_for, versions, tmp_path, route):
    old, new, third = (Settings(variables_for(backend)) for backend in (*route, route[1]))
    (versions / "pay_1.py").write_text(FIRST)
    with server(old) as connection:
        fill(connection)
    back_up(old, tmp_path / "with.zip")
    (versions / "pay_1.py").unlink()
    (versions / "next.py").write_text('revision, down_revision = "deadlines_99", "deadlines_2"\nupgrade = lambda: None')
    with server(old) as connection:
        assert "deadlines_99" in connection.scalars(sa.text("SELECT * FROM tools_alembic_version")).all()
    back_up(old, tmp_path / "without.zip")
    assert restore(new, tmp_path / "without.zip").parked == ["the migration pay_1"]
    assert restore(third, tmp_path / "with.zip").parked == ["the migration pay_1"]

    (versions / "next.py").rename(tmp_path / "next.py")
    with pytest.raises(ToolError, match="newer Madoguchi"), server(old):
        pass
    (tmp_path / "next.py").rename(versions / "next.py")
    (versions / "pay_1.py").write_text(FIRST)
    for settings in (old, new, third):
        with server(settings) as connection:
            assert_whole(connection)
