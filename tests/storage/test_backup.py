import errno
import json
import sqlite3
import stat
import threading
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from agent.cli import main
from agent.errors import BadInput, Conflict, NotFound, StorageError
from agent.settings import Settings
from agent.storage.backup import back_up, restore
from agent.storage.database import open_database
from agent.storage.schema import threads
from agent.storage.threads import Threads

from .parts import ASK, everything, fill, proposals, said, start, talk

KEY = "sk-never-in-a-backup-0123456789"


@pytest.fixture(scope="module")
def source(variables_for):
    app = start(variables_for("sqlite") | {"OPENAI_API_KEY": KEY})
    yield app
    app.close()


@pytest.fixture(scope="module")
def saved(source, tmp_path_factory):
    """A backup taken while another user chats, what Ann had then, and the approval that she was asked for."""
    fill(source, "ann")
    source.memory.edit_fact("ann", source.memory.facts("ann")[0].id, "I study law")
    talk(source, "ann", f"my key is {KEY}", ASK, thread="waiting")
    expected = everything(source, "ann"), f"approve notes-{proposals[-1]}.txt"
    (source.settings.home / "model.json").write_text(json.dumps({"api_key": KEY}))
    file, done = tmp_path_factory.mktemp("backup") / "all.zip", threading.Event()

    def chat():
        while not done.is_set():
            talk(source, "bob", "Lovely weather", thread="busy")

    talk(source, "bob", "hello", thread="busy")
    bob = threading.Thread(target=chat)
    bob.start()
    try:
        back_up(source.settings, file)
    finally:
        done.set()
        bob.join()
    return file, *expected


def rewritten(file, folder, name, change):
    """The backup with one member changed, and its checksums right."""
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(folder / "changed.zip", "w") as new:
        for member in old.namelist():
            path = Path(old.extract(member, folder))
            if member == name and isinstance(change, bytes):
                path.write_bytes(change)
            elif member == name:
                with closing(sqlite3.connect(path)) as connection:
                    connection.executescript(change)
            new.write(path, member)
    return folder / "changed.zip"


@pytest.mark.parametrize("backend", ["sqlite", "postgres", "redis"])
def test_a_running_app_goes_on_from_a_restored_backup(saved, variables_for, backend, tmp_path):
    file, had, approved = saved
    app = start(variables_for(backend))
    try:
        assert app.memory.search("ann", "面接") == []
        assert restore(app.settings, file).rows["memory_retired"] == 1
        assert everything(app, "ann") == had
        if backend == "postgres":  # and from there, back again
            back_up(app.settings, tmp_path / "again.zip")
            restore(app.settings, tmp_path / "again.zip", replace=True)
            assert everything(app, "ann") == had
        assert app.answer(app.thread("ann", "waiting"), "approve").outcome.result().data["text"] == approved
        assert said(app, talk(app, "bob", "Good evening", thread="busy"))[-1] == "Good evening"
        app.call_tool("ann", "save_search_result", title="new", summary="the sequence has moved on")
        assert len(app.call_tool("ann", "get_recent_results")["results"]) == 2
    finally:
        app.close()


def test_a_backup_holds_no_key_and_is_private(saved):
    with zipfile.ZipFile(saved[0]) as archive:
        assert not any(KEY.encode() in archive.read(name) for name in archive.namelist())
    assert stat.S_IMODE(saved[0].stat().st_mode) == 0o600


def test_replacing_must_be_asked_for_and_can_be_undone(saved, source):
    thread = next(each for each in source.threads("ann") if each.id != "waiting")
    talk(source, "ann", "I live in Kobe", thread=thread.id)
    later = everything(source, "ann")
    with pytest.raises(Conflict, match="--replace"):
        restore(source.settings, saved[0])
    assert everything(source, "ann") == later

    report = restore(source.settings, saved[0], replace=True)
    assert everything(source, "ann") == saved[1]
    assert source.memory.search("ann", "Kobe") == []
    assert said(source, thread) == ["I study economics", "明日の面接対策"]

    restore(source.settings, report.replaced, replace=True)
    assert everything(source, "ann") == later


def test_a_damaged_or_newer_backup_is_refused_before_anything_is_touched(saved, variables_for, tmp_path):
    settings, whole = Settings(variables_for("sqlite")), saved[0].read_bytes()
    middle = len(whole) // 2

    def refused(file, cause):
        with pytest.raises(BadInput, match=cause):
            restore(settings, file, replace=True)
        assert list(settings.home.iterdir()) == []

    for content in (b"", b"{}", whole[:middle], whole[:middle] + bytes(50) + whole[middle + 50 :]):
        (tmp_path / "bad.zip").write_bytes(content)
        refused(tmp_path / "bad.zip", "damaged")
    for name, change, cause in (
        ("agent.db", b"not a database" * 100, "damaged"),
        ("checkpoints.db", b"not a database" * 100, "damaged"),
        ("tools.db", b"", "damaged"),
        ("agent.db", "DELETE FROM threads", "damaged"),
        ("tools.db", "DROP TABLE deadlines", "damaged"),
        ("agent.db", "INSERT INTO alembic_version VALUES ('future')", "newer Madoguchi"),
        ("tools.db", "INSERT INTO tools_alembic_version VALUES ('future')", "newer Madoguchi"),
        ("madoguchi-backup.json", b'{"format": 2}', "newer Madoguchi"),
    ):
        refused(rewritten(saved[0], tmp_path, name, change), cause)


def test_a_full_disk_is_not_blamed_on_the_backup(saved, variables_for, monkeypatch):
    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(zipfile.ZipFile, "extract", no_room)
    with pytest.raises(StorageError, match="storage is full"):
        restore(Settings(variables_for("sqlite")), saved[0])


def test_a_backup_from_an_older_release_is_brought_up_to_date(saved, variables_for, tmp_path):
    before_memory = """
        DROP TABLE memory_vectors; DROP TABLE memory_facts; DROP TABLE memory_forgotten;
        DROP TABLE memory_retired; DROP TABLE memory_summaries; DROP TABLE memory_blocks;
        DROP TABLE keyed_requests;
        DELETE FROM alembic_version WHERE version_num LIKE 'memory%';
        UPDATE alembic_version SET version_num = 'conversation_3' WHERE version_num = 'requests_1';
        INSERT INTO alembic_version VALUES ('notebook_1');
    """
    report = restore(Settings(variables_for("sqlite")), rewritten(saved[0], tmp_path, "agent.db", before_memory))
    assert (report.rows["threads"], report.rows["memory_facts"]) == (3, 0)


def test_a_restore_that_fails_halfway_changes_nothing(saved, variables_for, tmp_path):
    settings = Settings(variables_for("postgres"))
    db = open_database(settings.database_url)
    with db.begin() as connection:
        connection.execute(threads.insert().values(id="kept", user_id="cy", title="", created_at=0, updated_at=0))
    too_long = rewritten(saved[0], tmp_path, "tools.db", "UPDATE deadlines SET status = hex(randomblob(50))")
    with pytest.raises(BadInput, match="Nothing was restored"):
        restore(settings, too_long, replace=True)
    assert ([thread.id for thread in Threads(db).page("cy")], Threads(db).page("ann")) == (["kept"], [])
    db.dispose()


def test_backup_overwrites_only_a_backup_and_needs_something_to_save(source, saved, variables_for, tmp_path):
    for precious in (source.settings.home / "madoguchi.db", tmp_path):
        with pytest.raises(BadInput):
            back_up(source.settings, precious)
    with pytest.raises(NotFound, match="nothing to back up"):
        back_up(Settings(variables_for("sqlite")), tmp_path / "empty.zip")
    (tmp_path / "nightly").write_bytes(saved[0].read_bytes())
    assert back_up(source.settings, tmp_path / "nightly").rows["deadlines"] == 1
    assert [file.name for file in tmp_path.iterdir()] == ["nightly"]


def test_the_commands_say_what_happened(saved, variables_for, monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MADOGUCHI_DATABASE_URL", raising=False)
    for name, value in variables_for("memory").items():
        monkeypatch.setenv(name, value)
    commands = (["restore", str(saved[0])], ["backup", "copy"], ["restore", "copy"], ["restore", "missing"])
    assert [main(command) for command in commands] == [0, 0, 1, 1]
    out, err = capsys.readouterr()
    assert "threads: 3" in out
    assert "asked again" in out
    assert "--replace" in err
    assert "There is no file" in err
