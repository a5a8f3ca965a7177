import operator
import sqlite3
import uuid
import zipfile
from contextlib import closing
from pathlib import Path
from typing import Annotated, TypedDict

import pytest
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import StateGraph
from langgraph.types import Command, interrupt

from agent.errors import ConfigError, Conflict, StorageError
from agent.settings import Settings
from agent.storage.backup import _copy_heads
from agent.storage.checkpoints import open_checkpoints
from agent.storage.checkpoints.ownership import is_ours

from .parts import as_another_app


class State(TypedDict):
    text: str
    constant: list[str]
    count: Annotated[int, operator.add]


def graph_on(checkpoints):
    def step(state):
        return {"count": 1, "text": interrupt("may I?") if state["text"] == "ask" else state["text"]}

    inner = StateGraph(State).add_node(step).set_entry_point("step").compile()

    async def outer(state):
        return {"count": 1, "text": (await inner.ainvoke(state))["text"]}

    return StateGraph(State).add_node(outer).set_entry_point("outer").compile(checkpointer=checkpoints.saver)


async def top_level(checkpoints, config):
    return [
        each
        async for each in checkpoints.saver.alist({"configurable": {**config["configurable"], "checkpoint_ns": ""}})
    ]


def thread(name=None):
    return {"configurable": {"thread_id": name or uuid.uuid4().hex}}


def name(config):
    return config["configurable"]["thread_id"]


@pytest.fixture(params=["sqlite", "postgres", "redis", "memory"])
async def checkpoints(request, variables_for):
    async with open_checkpoints(Settings(variables_for(request.param))) as opened:
        yield opened


async def test_pruning_bounds_the_size_and_keeps_state_and_a_pending_question(checkpoints):
    graph, mine, other = graph_on(checkpoints), thread(), thread()
    await graph.ainvoke({"text": "other"}, other)
    await graph.ainvoke({"text": "first", "constant": ["set once"]}, mine)
    sizes = []
    for _ in range(3):
        for _ in range(5):
            await graph.ainvoke({"text": uuid.uuid4().hex * 20}, mine)
        await checkpoints.prune(name(mine), 4)
        sizes.append(await checkpoints.size(name(mine)))
    assert len(await top_level(checkpoints, mine)) == 4
    assert 0 < sizes[2] < sizes[0] * 1.1

    await graph.ainvoke({"text": "ask"}, mine)
    await checkpoints.prune(name(mine), 1)
    assert await graph.ainvoke(Command(resume="yes"), mine) == {"text": "yes", "constant": ["set once"], "count": 17}
    assert len(await top_level(checkpoints, other)) == 3


async def test_deleting_takes_one_thread_whatever_its_name(checkpoints):
    graph, star, other = graph_on(checkpoints), thread("*"), thread()
    for config in (star, other):
        await graph.ainvoke({"text": "面接"}, config)
    await checkpoints.delete("*")
    await checkpoints.reclaim()
    assert await checkpoints.size("*") == 0
    assert not (await graph.aget_state(star)).values
    assert (await graph.aget_state(other)).values["text"] == "面接"


@pytest.mark.parametrize("ours_first", [False, True])
async def test_another_apps_thread_is_never_continued_pruned_or_deleted(checkpoints, ours_first):
    graph, config = graph_on(checkpoints), thread()
    if ours_first:
        await graph.ainvoke({"text": "ours"}, config)
    await as_another_app(checkpoints, name(config))
    before = [each async for each in checkpoints.saver.alist(config)]
    with pytest.raises(Conflict, match=r"Another app wrote .*madoguchi inspect"):
        await graph.ainvoke({"text": "x"}, config)
    with pytest.raises(Conflict):
        await graph.aupdate_state(config, {"text": "x"})
    await checkpoints.prune(name(config), 1)
    await checkpoints.delete(name(config))
    await checkpoints.reclaim()
    assert [each async for each in checkpoints.saver.alist(config)] == before


async def test_starting_and_erasing_in_another_apps_file_leave_its_rows_as_they_were(variables_for, tmp_path):
    file, secret = tmp_path / "theirs.db", "erase-me-0123456789"

    def dump():
        with closing(sqlite3.connect(file)) as connection:
            return list(connection.iterdump())

    with SqliteSaver.from_conn_string(str(file)) as saver:
        theirs = StateGraph(State).add_node("bot", lambda _: {"count": 1}).set_entry_point("bot")
        theirs.compile(checkpointer=saver).invoke({"text": "theirs"}, thread("theirs"))
        saver.conn.executescript("CREATE TABLE orders (item); INSERT INTO orders VALUES ('tea')")
    before, stored = dump(), file.read_bytes()
    settings = Settings(variables_for("sqlite") | {"MADOGUCHI_CHECKPOINT_URL": f"sqlite:///{file}"})
    async with open_checkpoints(settings) as checkpoints:
        assert await checkpoints.is_foreign("theirs")
    assert file.read_bytes() == stored
    async with open_checkpoints(settings) as checkpoints:
        await graph_on(checkpoints).ainvoke({"text": secret}, thread("ours"))
        for each in ("ours", "theirs"):
            await checkpoints.delete(each)
        await checkpoints.rewrite()
        assert not any(secret.encode() in each.read_bytes() for each in tmp_path.glob("theirs.db*"))
    assert dump() == before


async def test_a_copy_of_a_paused_thread_has_its_running_subgraph_alone(checkpoints, variables_for):
    graph, config = graph_on(checkpoints), thread()
    for text in ("ended", "ask"):
        await graph.ainvoke({"text": text}, config)
    async with open_checkpoints(Settings(variables_for("memory"))) as backup:
        assert await _copy_heads(checkpoints, backup, [name(config), "gone"]) == 1
        await checkpoints.delete(name(config))
        await _copy_heads(backup, checkpoints, [name(config)])
    assert len(await checkpoints.heads(name(config))) == 2
    assert (await graph.aget_state(config, subgraphs=True)).tasks[0].state.next == ("step",)
    assert (await graph.ainvoke(Command(resume="yes"), config))["text"] == "yes"


async def test_each_unmarked_checkpoint_of_the_first_release_is_ours(variables_for):
    settings = Settings(variables_for("sqlite"))
    with zipfile.ZipFile(Path(__file__).parents[1] / "released" / "home-1.zip") as home:
        home.extract("checkpoints.db", settings.home)
    async with open_checkpoints(settings) as checkpoints:
        saved = [each async for each in checkpoints.saver.alist(None)]
        assert len(saved) > 10
        assert all(map(is_ours, saved))
        assert not any([await checkpoints.is_foreign(name(each.config)) for each in saved])


async def test_the_file_shrinks(variables_for):
    settings = Settings(variables_for("sqlite"))

    def on_disk():
        return sum(file.stat().st_size for file in settings.home.glob("checkpoints.db*"))

    async with open_checkpoints(settings) as checkpoints:
        await graph_on(checkpoints).ainvoke({"text": "あ" * 500_000}, thread("big"))
        assert on_disk() > 3_000_000
        await checkpoints.delete("big")
        await checkpoints.reclaim()
        assert on_disk() < 100_000


async def test_a_full_file_gives_a_clear_error_and_then_recovers(variables_for):
    async with open_checkpoints(Settings(variables_for("sqlite"))) as checkpoints:
        graph, config, big = graph_on(checkpoints), thread(), {"text": "x" * 100_000}
        await checkpoints.saver.conn.execute_fetchall("PRAGMA max_page_count=1")
        with pytest.raises(StorageError, match="storage is full"):
            await graph.ainvoke(big, config)
        await checkpoints.saver.conn.execute_fetchall("PRAGMA max_page_count=100000")
        assert (await graph.ainvoke(big, config))["count"] == 1


async def test_a_checkpoint_cannot_name_a_class_to_import(variables_for):
    from dataclasses import is_dataclass

    from agent.phrase import Phrase

    async with open_checkpoints(Settings(variables_for("memory"))) as checkpoints:
        serde = checkpoints.saver.serde
        assert not is_dataclass(serde.loads_typed(serde.dumps_typed(Phrase.same("x"))))


@pytest.mark.parametrize(("setting", "ttl"), [("", 7 * 24 * 3600), ("600", 600), ("0", -1)])
async def test_every_redis_key_expires(variables_for, redis, setting, ttl):
    config = thread()
    settings = Settings(variables_for("redis") | {"MADOGUCHI_CHECKPOINT_TTL_SECONDS": setting})
    async with open_checkpoints(settings) as checkpoints:
        await graph_on(checkpoints).ainvoke({"text": "x"}, config)
    with redis.client() as client:
        left = [client.ttl(key) for key in client.keys(f"*{name(config)}*")]
    assert left == pytest.approx([ttl] * max(len(left), 1), rel=0.5)


async def test_a_redis_that_is_down_is_not_taken_for_an_expired_checkpoint(variables_for, redis):
    async with open_checkpoints(Settings(variables_for("redis"))) as checkpoints:
        graph, config = graph_on(checkpoints), thread()
        await graph.ainvoke({"text": "x"}, config)
        redis.stop()
        try:
            with pytest.raises(StorageError, match=r"Redis at .* cannot be reached"):
                await graph.aget_state(config)
        finally:
            redis.start()
        assert (await graph.ainvoke({"text": "again"}, config))["text"] == "again"


@pytest.mark.parametrize("url", ["mongodb://u:hunter2@127.0.0.1/x", "hunter2", "redis://:hunter2/x@127.0.0.1"])
async def test_a_bad_address_is_explained_without_its_password(variables_for, url):
    with pytest.raises(ConfigError, match="MADOGUCHI_CHECKPOINT_URL") as raised:
        async with open_checkpoints(Settings(variables_for("sqlite") | {"MADOGUCHI_CHECKPOINT_URL": url})):
            pass
    assert "hunter2" not in str(raised.value)


async def test_a_damaged_file_is_named_and_left_alone(variables_for):
    settings = Settings(variables_for("sqlite"))
    file = Path(settings.home / "checkpoints.db")
    file.write_bytes(b"not a database" * 100)
    with pytest.raises(StorageError, match=r"checkpoints\.db is damaged"):
        async with open_checkpoints(settings):
            pass
    assert file.read_bytes() == b"not a database" * 100
