"""The command, on databases that are odd, damaged or not there."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer

from agent.cli import main
from agent.errors import StorageError
from agent.foreign import open_source
from agent.foreign.report import read_report, read_weights
from agent.foreign.tree import read_tree

from .conftest import saver_on
from .graphs import HIDDEN, Log, config, line

DIES_MID_WRITE = """
import os, sqlite3, sys
db = sqlite3.connect(sys.argv[1])
db.executescript("UPDATE checkpoints SET thread_id = 'in the log' WHERE thread_id = 'chat'")
os._exit(0)
"""


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (self.path, "w")


@pytest.fixture
def inspect(capsys, monkeypatch, tmp_path):
    """The threads that `--json` prints, or its error."""
    monkeypatch.setenv("MADOGUCHI_HOME", str(tmp_path / "home"))

    def run(database, *flags):
        code, printed = main(["inspect", str(database), *(flags or ["--json"])]), capsys.readouterr()
        assert not (tmp_path / "home").exists()
        assert HIDDEN not in printed.out + printed.err
        assert not (code and printed.out)
        return (
            printed.err
            if code
            else {each["thread_id"]: each["checkpoints"] for each in json.loads(printed.out)["threads"]}
        )

    return run


def change(file, script):
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(script)


def reports(file, thread):
    def read(tables):
        assert read_weights(tables, thread).checkpoints
        return [read_report(tables, thread, place) for place in reversed(read_tree(tables, thread).places)]

    return open_source(str(file)).read(read)


@pytest.mark.parametrize("left", ["closed", "killed", "copied without its -shm"])
def test_no_file_is_made_or_changed(file, inspect, left):
    if left != "closed":
        subprocess.run([sys.executable, "-S", "-c", DIES_MID_WRITE, file], check=True)
    if left.startswith("copied"):
        file.with_name("app.db-shm").unlink()

    def folder():
        return {each.name: (each.read_bytes(), each.stat().st_mtime_ns) for each in file.parent.iterdir()}

    before = folder()
    assert set(inspect(f"sqlite:///{file}")) == {"fanned", "chat" if left == "closed" else "in the log"}
    assert folder() == before


def test_a_pickle_is_opaque_and_never_loaded(tmp_path, inspect):
    file, sprung = tmp_path / "app.db", tmp_path / "sprung"
    with saver_on(str(file)) as saver:
        saver.serde = JsonPlusSerializer(pickle_fallback=True)
        graph = line(Log, plain=lambda _: {"log": ["a"]}, odd=lambda _: {"log": [Trap(str(sprung))]})
        graph.compile(checkpointer=saver).invoke({"log": []}, config("t"))
    *_, readable, pickled = inspect(file)["t"]
    assert (readable["state"], pickled["state"]["$opaque"], pickled["step"]) == ({"log": ["a"]}, "pickle", 2)
    assert reports(file, "t")[-1].step.ran == ["odd"]
    assert not sprung.exists()


@pytest.mark.parametrize(
    "damage",
    [
        "checkpoint = substr(checkpoint, 1, 40)",
        "checkpoint = NULL, metadata = NULL, type = NULL",
        "checkpoint = x'93010203', metadata = '[1'",
        "type = 'msgpack+aes', parent_checkpoint_id = checkpoint_id",
    ],
)
def test_one_unreadable_checkpoint_leaves_the_rest(file, inspect, damage):
    whole = inspect(file)["chat"]
    change(
        file, f"UPDATE checkpoints SET {damage} WHERE checkpoint_id = '{whole[2]['id']}'; UPDATE writes SET value = 7"
    )
    after = inspect(file)["chat"]
    assert "$opaque" in after.pop(2)["state"]
    assert after == whole[:2] + whole[3:]
    assert [report.step.unreadable for report in reports(file, "chat")] == [False, False, True, False, False]


def test_writes_find_their_nodes_in_a_file_without_task_paths(file):
    with_paths = [sorted(map(str, report.from_here)) for report in reports(file, "fanned")]
    change(file, "ALTER TABLE writes DROP COLUMN task_path")
    assert [sorted(map(str, report.from_here)) for report in reports(file, "fanned")] == with_paths


def test_a_bad_file_gets_its_cause(file, inspect, monkeypatch):
    folder = file.parent
    (folder / "empty.db").touch()
    (folder / "notes.txt").write_text("not a database\n" * 50)
    (folder / "cut.db").write_bytes(file.read_bytes()[:5000])
    change(folder / "shop.db", "CREATE TABLE orders (id)")
    shutil.copy(file, folder / "view.db")
    change(folder / "view.db", "ALTER TABLE checkpoints RENAME TO c; CREATE VIEW checkpoints AS SELECT * FROM c")
    change(folder / "old.db", "CREATE TABLE checkpoints (thread_id, thread_ts, parent_ts, checkpoint)")
    causes = {"missing.db": "does not exist", "": "is a folder", "empty.db": "is empty", "notes.txt": "not a SQLite"}
    causes |= {"cut.db": "is damaged", "shop.db": "no LangGraph", "view.db": "no LangGraph", "old.db": "layout"}
    for name, cause in causes.items():
        assert cause in inspect(folder / name)
    assert not (folder / "missing.db").exists()
    assert "postgresql://" in inspect(f"redis://:{HIDDEN}@127.0.0.1")
    assert "127.0.0.1 alone" in inspect(file, "--server.address", "0.0.0.0")

    monkeypatch.setattr("agent.foreign.sqlite._WAIT_SECONDS", 0)
    with closing(sqlite3.connect(file)) as holder:
        holder.executescript("PRAGMA locking_mode=EXCLUSIVE; DELETE FROM writes")
        assert "is locked" in inspect(file)


def test_a_wrong_postgres_url_gets_its_cause_and_nothing_can_be_written(postgres, inspect):
    database = postgres.new_database()
    assert "no LangGraph" in inspect(database)
    assert "does not exist" in inspect(postgres.url("nowhere"))
    assert "refused access" in inspect(database.replace(postgres.password, HIDDEN))
    for password in (f"a@{HIDDEN}", f"{HIDDEN}/a", f"{HIDDEN}%"):
        assert "percent-encoded" in inspect(database.replace(postgres.password, password))
    with saver_on(database) as saver:
        line(Log, leak=lambda _: {"log": [postgres.password]}).compile(checkpointer=saver).invoke(
            {"log": []}, config("t")
        )
    assert inspect(database)["t"][-1]["state"] == {"log": ["[secret]"]}
    with pytest.raises(StorageError, match="ReadOnlySqlTransaction"):
        open_source(database).read(lambda tables: tables.rows("DELETE FROM checkpoints RETURNING 1"))
