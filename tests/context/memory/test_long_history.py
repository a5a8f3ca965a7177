"""The index in stored blocks: it ranks as one that was built afresh, and a turn's work does not grow with it."""

import itertools
import random

import pytest
import sqlalchemy as sa

from agent.context.memory import Memory, block, schema, shelf, shortlist
from agent.context.window import EXTRACTS, Said
from agent.storage.schema import messages

from .test_memory import WordEmbedder, World

WORDS = [f"w{number}x" for number in range(40)]


@pytest.fixture
def world(tmp_path):
    world = World(tmp_path, "unavailable")
    yield world
    world.memory.close()
    world.db.dispose()


@pytest.fixture
def small_blocks(monkeypatch):
    for name, size in (("_BLOCK", 16), ("_LOOSE", 4), ("_STEP", 8)):
        monkeypatch.setattr(shelf, name, size)


@pytest.fixture
def read(monkeypatch):
    """The texts that have been split into terms for an index."""
    texts, split = [], block._read
    monkeypatch.setattr(block, "_read", lambda message: texts.append(message.content) or split(message))
    return texts


def fill(world, thread, count, user="ann", seed=0):
    chance = random.Random(seed)
    place = {"thread_id": thread, "user_id": user, "created_at": next(world.clock)}
    said = [
        {"id": f"{thread}-{n}", "turn": n // 2, "role": ("user", "assistant")[n % 2], **place}
        | {"content": " ".join(chance.choices(WORDS, k=chance.randint(2, 6)))}
        for n in range(count)
    ]
    with world.db.begin() as connection:
        world._thread(connection, thread, user)
        connection.execute(messages.insert(), said)


def ranked(memory, query):
    return [(hit.seq, pytest.approx(hit.score, abs=1e-3)) for hit in memory.search("ann", query, 500)]


@pytest.mark.parametrize("seed", range(3))
def test_two_replicas_rank_as_an_index_built_afresh_whatever_has_happened(world, small_blocks, monkeypatch, seed):
    chance, threads = random.Random(seed), []
    world.embedder.status = "ready"
    replicas = [world.memory, Memory(world.db, WordEmbedder("ready"))]
    for step in range(30):
        act = chance.choice(["fill", "say", "say", "fork", "delete"]) if threads else "fill"
        if act == "delete":
            world.delete(threads.pop(chance.randrange(len(threads))))
        elif act == "say":
            world.say(" ".join(chance.choices(WORDS, k=3)), chance.choice(threads), reply="w1x then?")
        else:
            world.fork(chance.choice(threads), f"t{step}") if act == "fork" else fill(world, f"t{step}", 14, seed=step)
            threads.append(f"t{step}")
        chance.choice(replicas).index("ann", wait=True)
        chance.choice(replicas).recall("ann", "w1x w2x")
    replicas.append(Memory(world.db, WordEmbedder("ready")))
    for memory in replicas:
        memory.index("ann", wait=True)
    found = [ranked(memory, "w1x w2x w3x") for memory in replicas]
    for memory in replicas:
        memory.close()

    monkeypatch.setattr(shelf, "_STEP", 10_000)
    monkeypatch.setattr(shelf, "_LOOSE", 10_000)
    with world.db.begin() as connection:
        assert connection.execute(schema.blocks.delete()).rowcount > 1
    afresh = [(hit.seq, hit.score) for hit in Memory(world.db, world.embedder).search("ann", "w1x w2x w3x", 500)]
    assert afresh
    assert all(dict(afresh) == dict(each) for each in found)


def test_no_turn_reads_the_history_again(world, read, monkeypatch):
    monkeypatch.setattr(shelf, "MOST_BYTES", 1)
    world.say("The dentist near Nakano station was gentle", "old")
    world.say("I live in Sendai", "old")
    for user in ("ann", "bob"):
        fill(world, f"{user}-long", 2500, user)
        fill(world, f"{user}-short", 200, user)
        world.memory.index(user)
    read.clear()
    world.delete("ann-short")
    world.memory.index("ann")
    world.memory.forget_fact("ann", world.memory.facts("ann")[0].id)
    for memory in (world.memory, Memory(world.db, world.embedder)):
        assert memory.recall("bob", "w1x w2x").hits
        assert [hit.thread_id for hit in memory.recall("ann", "Which dentist was gentle?").hits] == ["old"]
        assert sum(bool(slot.index) for slot in memory._shelf._slots.values()) == 1
    assert read == []


def test_a_turn_reads_only_the_end_of_a_bulk_and_the_rest_follows(world, small_blocks, read):
    world.say("The dentist near Nakano station was gentle", "old")
    fill(world, "bulk", 100)
    assert world.recalled("Which dentist was gentle?") == []
    assert len(read) == shelf._STEP
    world.memory.follow("ann")
    world.memory._indexer._worker.join()
    assert world.recalled("Which dentist was gentle?") == ["The dentist near Nakano station was gentle"]


def test_a_deleted_thread_leaves_nothing_in_the_stored_blocks(world, small_blocks):
    def stored():
        with world.db.connect() as connection:
            return b"".join(connection.scalars(sa.select(schema.blocks.c.words)))

    world.say("zebra", "secret")
    fill(world, "kept", 30)
    world.memory.index("ann")
    assert block.keys(["zebra"]).tobytes() in stored()
    world.delete("secret")
    assert world.recalled("zebra") == []
    world.memory.index("ann")
    assert block.keys(["zebra"]).tobytes() not in stored()
    world.delete("kept")
    world.memory.index("ann")
    assert world.rows(schema.blocks) == 0


def test_a_row_that_commits_late_enters_a_stored_block(world, small_blocks):
    world.say("early", seq=1)
    world.say("fast writer", seq=3)
    fill(world, "later", 30)
    world.memory.index("ann")
    world.say("slow writer", "other", seq=2)
    assert world.found("slow") == ["slow writer"]


def test_a_shortlist_has_the_best_of_the_whole_history(world, monkeypatch):
    fill(world, "long", 3000)
    queries = [" ".join(random.Random(seed).sample(WORDS, 3)) for seed in range(10)]
    short = [set(world.found(query, k=10)) for query in queries]
    monkeypatch.setattr(shortlist, "_ALL_UP_TO", 10_000)
    assert all(world.found(query, k=1)[0] in best for query, best in zip(queries, short, strict=True))


def test_a_bulk_is_embedded_by_the_spare_model_which_then_ends(world):
    class Spare(WordEmbedder):
        def start(self, download):
            self.status = "ready"

        def wait(self, timeout):
            return self.status == "ready"

        def forget(self):
            pass

        def close(self):
            self.status = "unavailable"

    main, spare = WordEmbedder("ready"), Spare("unavailable")
    memory = Memory(world.db, main, spare=spare)
    fill(world, "bulk", 260)
    memory._indexer.finish("ann", 600)
    assert (len(main.seen), len(spare.seen), spare.status) == (0, 260, "unavailable")
    world.say("one more")
    memory._indexer.finish("ann", 600)
    assert main.seen == ["one more"]


def test_a_start_binds_what_an_earlier_release_stored(world, small_blocks):
    fill(world, "old", 40)
    world.memory.prepare()
    world.memory._indexer._worker.join()
    assert world.rows(schema.blocks) > 1


def test_a_long_thread_is_judged_only_near_its_end_and_nothing_older_gets_through(world):
    told = Said(world.say("I live in Sendai"), "user", "I live in Sendai", 1)
    fill(world, "t", 600)
    world.clock = itertools.count(300)
    again = world.say("Sendai is cold")
    world.memory.forget_fact("ann", world.memory.facts("ann")[0].id)
    veil = world.memory.veil("ann")
    assert {told.id, again} <= veil.over("t").keys()
    assert (told.id in veil.over("t", 300), again in veil.over("t", 300)) == (False, True)
    assert "Sendai" not in veil.over("t", 300, [told])[told.id]
    assert not veil.trusts("t", "They live in the north.", 290)
    scope = {"through_turn": 290, "written_by": "extracts"}
    assert veil.summary("t", f"{EXTRACTS}\n- I live in Sendai\n- w1x", scope).splitlines() == [EXTRACTS, "- w1x"]


def test_an_old_pin_at_the_end_of_a_chain_of_follow_ups_is_withheld(world):
    world.say("I live in Sendai", reply="A fine city.")
    for _ in range(5):
        world.say("Why is that?", reply="It is known for beef tongue.")
    world.memory.forget_fact("ann", world.memory.facts("ann")[0].id)
    pinned = Said("r6", "assistant", "It is known for beef tongue.", 6)
    veil = world.memory.veil("ann")
    assert veil.over("t")["r6"] == veil.over("t", 300, [pinned]).get("r6") == ""


def test_a_deletion_that_a_crash_cut_off_is_finished_without_its_user(world, small_blocks):
    for user in ("ann", "bob"):
        fill(world, f"{user}-secret", 30, user)
        world.memory.index(user)
    held = world.rows(schema.blocks)
    world.delete("ann-secret")
    Memory(world.db, world.embedder).sweep()
    assert world.rows(schema.blocks) == held / 2


def test_new_messages_are_recalled_where_a_restore_hands_out_a_deleted_threads_numbers(world, small_blocks):
    fill(world, "kept", 4)
    fill(world, "gone", 30)
    world.memory.index("ann")
    world.delete("gone")
    world.memory.index("ann")
    world.say("The dentist near Nakano station was gentle", seq=5)
    assert world.recalled("Which dentist was gentle?") == ["The dentist near Nakano station was gentle"]


@pytest.mark.parametrize("query", ["", " ", "\0", "\ud800", "😀", "?", "w1x " * 5000], ids=range(7))
def test_a_shortlist_takes_any_query(world, small_blocks, monkeypatch, query):
    monkeypatch.setattr(shortlist, "_ALL_UP_TO", 40)
    fill(world, "long", 50)
    assert bool(world.found(query)) == ("w1x" in query)
    assert bool(world.memory.recall("ann", query, lead=query).hits) == ("w1x" in query)
