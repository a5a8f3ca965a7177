"""Download and erasure find every table by its shape."""

import sqlalchemy as sa

from agent.account import erasing, tables
from agent.plugins import ledger
from agent.storage.database import open_database, rewrite
from agent.storage.migrate import AGENT, TOOLS

PLUG_IN = """
CREATE TABLE pay (id INTEGER PRIMARY KEY, user_id TEXT, note TEXT);
CREATE TABLE slips (id INTEGER PRIMARY KEY, pay INTEGER REFERENCES pay(id), text TEXT);
CREATE TABLE lines (slip INTEGER REFERENCES slips(id), text TEXT);
CREATE TABLE rates (wage INTEGER);
CREATE VIRTUAL TABLE found USING fts5(user_id, text);
INSERT INTO pay VALUES (1, 'ann', 'quokka'), (2, 'bob', 'kept');
INSERT INTO slips VALUES (1, 1, 'quokka'), (2, 2, 'kept');
INSERT INTO lines VALUES (1, 'quokka'), (2, 'kept');
INSERT INTO found VALUES ('ann', 'quokka'), ('bob', 'kept')"""


def test_every_table_of_ours_has_an_owner_or_a_stated_exemption(tmp_path):
    for schema in (AGENT, TOOLS):
        db = open_database(f"sqlite:///{tmp_path / schema.version_table}", schema)
        ledger.metadata.create_all(db)
        found = tables.survey(db)
        db.dispose()
        assert found.owned and found.unowned == [], "give it a user_id, or a reason in EXEMPT"


def test_a_plug_ins_tables_and_parked_rows_are_erased_from_the_file(tmp_path):
    db = sa.create_engine(f"sqlite:///{tmp_path / 'tools.db'}")
    with db.begin() as connection:
        for statement in ("PRAGMA secure_delete=OFF;" + PLUG_IN).split(";"):
            connection.exec_driver_sql(statement)
        held = ledger.reflect(connection, {"pay", "slips", "lines"})
        ledger.park(ledger.Holding("pay", {"pay_1"}, held), connection, connection)
    found = tables.survey(db)
    with db.begin() as connection:
        assert [row["text"] for row in ledger.parked_rows(connection, "ann")["lines"]] == ["quokka"]
        assert erasing.delete_rows(connection, found, "ann") == {"pay": 2, "slips": 2, "lines": 2, "found": 1}
        assert ledger.unpark(connection, "pay") == {"pay": 1, "slips": 1, "lines": 1}
        assert connection.exec_driver_sql("SELECT user_id FROM found WHERE found MATCH 'kept'").all() == [("bob",)]
    rewrite(db)
    db.dispose()
    assert found.unowned == ["rates"] and b"quokka" not in (tmp_path / "tools.db").read_bytes()
