"""The same promises on every back end."""

import io
import subprocess
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from agent.context.memory import schema
from agent.errors import ConfigError, Conflict, NotFound, StorageError, ToolError
from agent.runtime import housekeeping
from agent.settings import ROOT
from agent.storage.schema import messages, metadata, threads
from tests.support.app import eventually

from .parts import ASK, as_another_app, everything, fill, proposals, said, start, talk
from .traces import stored

HOLD_THE_LOCK = """
import sys
from agent.storage.database import open_database
from agent.storage.locks import Locks
from agent.storage.threads import Threads
from agent.storage.turns import Turns
db = open_database(sys.argv[1])
lease = Locks(db).acquire(sys.argv[2])
Turns(db).begin(Threads(db).get(sys.argv[3], sys.argv[2]), "cut off", None, None)
print(lease, flush=True)
sys.stdin.read()
"""


@pytest.fixture(scope="module")
def on(variables_for):
    """`on(backend)`: its one Assistant."""
    opened = {}
    yield lambda backend: opened.get(backend) or opened.setdefault(backend, start(variables_for(backend)))
    for each in opened.values():
        each.close()


@pytest.fixture(params=["sqlite", "postgres", "redis", "memory"])
def app(request, on):
    return on(request.param)


databases = pytest.mark.parametrize("app", ["sqlite", "postgres"], indirect=True)


def size(app, thread):
    return app.run(app.engine.checkpoints.size(thread.id))


def test_each_kind_of_data_is_kept_for_its_user_alone(app, user):
    thread = fill(app, user)
    mine, theirs = everything(app, user), everything(app, f"not-{user}")
    assert [message.role for message in mine.pop("messages")[0]] == ["user", "assistant"] * 2
    assert mine.pop("turns")[0]["state"] == app.state(thread)
    assert [lesson.intent for lesson in mine.pop("lessons")] == ["talk"]
    assert [(each.address, policy.services, due) for each, policy, due in mine.pop("reminders")] == [
        ("ntfy://topic", ["ntfy"], [])
    ]
    assert mine == {
        "threads": [thread],
        "facts": ["I study economics"],
        "found": ["明日の面接対策"],
        "level": "N1",
        "words": ["窓口"],
        "deadlines": ["レポート"],
        "notes": ["在留カード"],
        "drafts": [("二", 2)],
        "applications": ["test"],
        "figures": True,
    }
    assert theirs.pop("level") != "N1"
    assert not any(theirs.values())
    assert app.threads(user, "ECONOMICS 面接") == [thread]


def test_on_postgres_nothing_is_stored_in_files(on, user):
    fill(on("postgres"), user)
    assert not list(on("postgres").settings.home.glob("*.db"))


def test_a_fork_goes_its_own_way_and_outlives_the_original(app, user):
    original = talk(app, user, "I live in Kobe", "Lovely weather")
    fork = talk(app, user, "Good evening", thread=app.travel.fork(original, 1).id)
    assert said(app, original) == ["I live in Kobe", "Lovely weather"]
    assert [hit.text for hit in app.memory.search(user, "Kobe")].count("I live in Kobe") == 1
    app.delete(original)
    assert said(app, fork) == ["I live in Kobe", "Good evening"]
    assert [fact.text for fact in app.memory.facts(user)] == ["I live in Kobe"]


def test_an_approval_resumes_where_it_paused(app, user):
    thread, before = talk(app, user, ASK), len(proposals)
    assert app.answer(thread, "approve").outcome.result().data["text"] == f"approve notes-{before - 1}.txt"


def test_a_nul_character_breaks_nothing(app, user):
    thread = talk(app, user, "hello \0 world", "Lovely weather")
    assert said(app, thread)[0].startswith("hello")
    assert app.memory.search(user, "world\0")[0].text.endswith("world")
    assert app.call_tool(user, "search_notes", query="a\0b")["results"] == []


def test_checkpoints_stop_growing_and_deleting_frees_every_row(app, user, monkeypatch):
    monkeypatch.setattr("agent.runtime.runner._PRUNE_EVERY", 1)
    monkeypatch.setattr("agent.runtime.runner._KEPT_CHECKPOINTS", 10)
    config = {"configurable": {"thread_id": talk(app, user, "I study economics").id}}
    thread = talk(app, user, *["いい天気ですね"] * 5, thread=config["configurable"]["thread_id"])

    async def count():
        return len([each async for each in app.engine.checkpoints.saver.alist(config)])

    eventually(lambda: app.run(count()) == 10)
    assert size(app, thread) > 0
    app.delete(thread)
    assert size(app, thread) == 0
    with app.db.connect() as connection:
        for table in metadata.sorted_tables:
            mine = table.c.user_id == user if "user_id" in table.c else table.c.thread_id == thread.id
            assert connection.execute(table.select().where(mine)).all() == []


@databases
def test_a_message_to_another_apps_thread_is_refused_and_leaves_it_whole(app, user):
    theirs, shared = f"theirs-{user}"[-60:], talk(app, user, "I study economics")
    for thread_id in (theirs, shared.id):
        app.run(as_another_app(app.engine.checkpoints, thread_id))
    sizes = [app.run(app.engine.checkpoints.size(each)) for each in (theirs, shared.id)]
    with pytest.raises(Conflict, match="Another app wrote"):
        app.chat(user, "hello", theirs)
    assert [each.id for each in app.threads(user)] == [shared.id]
    assert "Another app wrote" in str(app.chat(user, "hello", shared.id).error)
    assert said(app, shared) == ["I study economics"]
    app.delete(shared)
    assert [app.run(app.engine.checkpoints.size(each)) for each in (theirs, shared.id)] == sizes


def test_a_thread_goes_on_after_its_checkpoint_has_expired(on, redis, user):
    app = on("redis")
    thread = talk(app, user, "I study economics", "Lovely weather")
    state = app.state(thread)
    with redis.client() as client:
        for key in client.keys(f"*{thread.id}*"):
            client.pexpire(key, 1)
    eventually(lambda: size(app, thread) == 0)
    assert app.state(thread) == state
    assert said(app, talk(app, user, "Good evening", thread=thread.id))[:2] == ["I study economics", "Lovely weather"]


@databases
def test_the_lock_holds_between_processes_and_ends_with_its_holder(app, user):
    thread = talk(app, user, "hello")
    command = [sys.executable, "-c", HOLD_THE_LOCK, app.settings.database_url, thread.id, user]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline()
        with pytest.raises(Conflict):
            app.chat(user, "too soon", thread.id)
        assert app.turns.find(user).turns[0].status == "running"
        holder.kill()
    assert app.turns.find(user).turns[0].status == "interrupted"
    assert app.retry(thread).outcome.result().status == "done"
    thread = talk(app, user, "now", thread=thread.id)
    assert said(app, thread) == ["hello", "cut off", "now"]
    assert [attempt["status"] for attempt in app.inspection.turn(thread, 2)["attempts"]] == ["interrupted"]


@databases
def test_two_replicas_serve_the_same_thread(app, user):
    thread = talk(app, user, "hello")
    assert app.memory.search(user, "Kobe") == []
    app.lessons.teach(thread, 1, "talk")
    other = start(app.settings.env)

    def send(replica, text):
        try:
            return replica.chat(user, text, thread.id).status == "done" and text
        except Conflict:
            return None

    try:
        assert other.state(talk(other, user, "hello"))["route"]["decided_by"] == "lesson"  # taught before it started
        talk(other, user, "I live in Kobe", thread=thread.id)
        assert app.memory.search(user, "Kobe")[0].text == "I live in Kobe"
        with ThreadPoolExecutor(4) as pool:
            answered = list(filter(None, pool.map(send, [app, other] * 2, ["good morning", "hi", "hey", "thanks"])))
        assert answered
        assert sorted(said(app, thread)[2:]) == sorted(answered)
        other.delete(thread)
        assert app.memory.search(user, "Kobe") == []
    finally:
        other.close()


def test_memory_finds_a_message_whose_transaction_commits_late(on, user):
    app = on("postgres")
    slow = talk(app, user, "hello")
    with app.db.begin() as connection:
        late = {"id": "late", "turn": 1, "role": "user", "content": "tortoise", "created_at": 1}
        connection.execute(messages.insert().values(thread_id=slow.id, user_id=user, **late))
        talk(app, user, "Lovely weather")
        assert app.memory.search(user, "tortoise") == []
    assert app.memory.search(user, "tortoise")[0].id == "late"


def test_postgres_going_down_gives_a_clear_error_and_then_all_recovers(on, postgres, user):
    app = on("postgres")
    thread = fill(app, user)
    postgres.stop()
    try:
        with pytest.raises(StorageError, match=r"Postgres at .* cannot be reached") as raised:
            app.chat(user, "lost?", thread.id)
        with pytest.raises(StorageError):
            size(app, thread)
        with pytest.raises((StorageError, ToolError)):
            app.call_tool(user, "list_deadlines")
    finally:
        postgres.start()
    assert postgres.password not in str(raised.value)
    assert said(app, talk(app, user, "hello again", thread=thread.id))[1:] == ["明日の面接対策", "hello again"]
    postgres.stop()  # and a restart that nobody saw
    postgres.start()
    assert talk(app, user, "Good evening", thread=thread.id).turn_count == 4
    assert everything(app, user)["deadlines"] == ["レポート"]


def backdate(app, *old):
    with app.db.begin() as connection:
        connection.execute(threads.update().where(threads.c.id.in_(t.id for t in old)).values(updated_at=1000))


def test_expiry_takes_idle_threads_only(app, user):
    idle, busy, fresh = (talk(app, user, text) for text in ("I live in Kobe", "hello", "Lovely weather"))
    backdate(app, idle, busy)
    lease = app.engine.locks.acquire(busy.id)
    assert app.run(housekeeping.expire(app.engine, 2000)) == 1
    app.engine.locks.release(busy.id, lease)
    assert {thread.id for thread in app.threads(user)} == {busy.id, fresh.id}
    assert (size(app, idle), app.memory.facts(user)) == (0, [])
    app.delete(busy)


def test_a_message_waits_out_the_summarys_lock_but_not_a_turns(app, user):
    locks, thread = app.engine.locks, talk(app, user, "hello")
    lease = locks.acquire(thread.id, brief=True)
    threading.Timer(0.2, locks.release, (thread.id, lease)).start()
    lease = locks.acquire(thread.id, wait=0.01)
    with pytest.raises(Conflict):
        locks.acquire(thread.id, wait=0.01)
    locks.release(thread.id, lease)


def test_a_resting_thread_keeps_one_checkpoint_and_goes_on(app, user):
    thread = talk(app, user, "hello", "Lovely weather", ASK)
    backdate(app, thread)
    before, asked = size(app, thread), len(proposals)
    app.run(housekeeping.tidy(app.engine, 0, 2000))
    assert 0 < size(app, thread) < before / 3
    assert app.answer(thread, "reject").outcome.result().data["text"] == f"reject notes-{asked - 1}.txt"


def test_the_space_of_a_deleted_thread_is_given_back(on, user):
    app = on("sqlite")

    def on_disk():
        return sum(file.stat().st_size for file in app.settings.home.glob("madoguchi.db*"))

    thread = talk(app, user, "hello")
    with app.db.begin() as connection:
        connection.execute(messages.update().filter_by(thread_id=thread.id).values(data=["x" * 3_000_000]))
    before = on_disk()
    app.delete(thread)
    app.run(housekeeping.tidy(app.engine, 0, 0))
    assert on_disk() < before - 5_000_000


def test_the_app_expires_threads_when_told_to(variables_for, user):
    env = variables_for("sqlite")
    with pytest.raises(ConfigError, match="MADOGUCHI_EXPIRE_IDLE_MINUTES"):
        start(env | {"MADOGUCHI_EXPIRE_IDLE_MINUTES": "soon"})
    app = start(env | {"MADOGUCHI_EXPIRE_IDLE_MINUTES": "0.01"})
    try:
        thread = app.chat(user, "hello").thread_id
        eventually(lambda: not app.threads(user))
        with pytest.raises(NotFound):
            app.thread(user, thread)
    finally:
        app.close()


def test_a_user_downloads_and_erases_all_of_their_data_and_no_one_elses(app, user, request):
    redis = request.getfixturevalue("redis") if "Redis" in app.engine.checkpoints.place else None
    word, other = f"quokka{user[-8:]}", f"not-{user[:-8]}"
    talk(app, other, "I live in Wombat")
    fill(app, user)
    thread = talk(app, user, f"Remember that my pet is {word}", ASK, thread=f"{word}-thread")
    draft = app.call_tool(user, "draft_save", edits=[{"title": "ES", "versions": [{"text": word}]}])["drafts"][0]
    app.call_tool(user, "draft_delete", id=draft["id"])
    app.call_tool(user, "add_deadline", title=word, date="2040-01-16")

    with zipfile.ZipFile(io.BytesIO(app.account.download(user))) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert word.encode() in files["data/deadlines.json"] and "在留カード".encode() in files["data/search_results.json"]
    assert not any(unwanted in b"".join(files.values()) for unwanted in (b"Wombat", b"ntfy://topic"))
    exports = [files[name] for name in files if name.startswith("threads/") and name.endswith(".json")]
    assert [app.import_thread(user, export)[0].turn_count for export in exports] == [2, 2]

    assert word.encode() in stored(app, redis)
    erased = app.account.erase(user)
    left = stored(app, redis)
    assert (erased.rows["threads"], erased.out_of_reach, size(app, thread)) == (4, [], 0)
    assert word.encode() not in left and user.encode() not in left and b"Wombat" in left
    assert app.memory.search(user, word) == [] and talk(app, user, "こんにちは").turn_count == 1


@pytest.mark.parametrize("app", ["sqlite", "postgres"], indirect=True)
def test_the_stored_index_follows_an_import_a_deletion_and_erasing(app):
    def blocks():
        with app.db.connect() as connection:
            return connection.execute(schema.blocks.select().filter_by(user_id="long")).all()

    def imported(word):
        lines = [{"role": "user", "content": f"{word} number {number}"} for number in range(130)]
        return app.imports.take("long", {"messages": lines})[0][0]

    first, second = imported("apple"), imported("pear")
    app.memory.unload("long")
    app.memory.prepare()
    assert app.memory.recall("long", "Which apple was 77?").hits[0].text == "apple number 77"
    (before,) = blocks()
    app.delete(first)
    assert len(blocks()[0].words) < len(before.words)
    assert app.memory.totals("long").messages == 130
    imported("plum")
    app._services.threads.delete(second)  # and then a crash
    app.run(housekeeping.tidy(app.engine, 0, 0))
    assert [each.message_count for each in blocks()] == [130]
    app.account.erase("long")
    assert blocks() == []
