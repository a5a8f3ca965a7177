import itertools
import threading
import zlib

import numpy as np
import pytest
import sqlalchemy as sa

from agent.context.memory import Memory, schema
from agent.context.memory.memory import RECALLED_FACTS
from agent.context.window import Said
from agent.errors import BadInput, NotFound
from agent.storage.database import open_database
from agent.storage.schema import messages, threads, turns

SYNONYMS = {"physician": "doctor"}


class WordEmbedder:
    """Texts are close when they share words, and it knows one synonym."""

    def __init__(self, status):
        self.status, self.seen, self.called = status, [], threading.Event()

    def embed(self, texts):
        if self.status != "ready":
            return None
        self.seen += texts
        self.called.set()
        seeds = [[zlib.crc32(SYNONYMS.get(w, w).encode()) for w in text.lower().split()] or [0] for text in texts]
        sums = np.array([sum(np.random.default_rng(s).normal(size=384) for s in row) for row in seeds], np.float32)
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)


class World:
    def __init__(self, folder, status):
        self.db, self.embedder = open_database(f"sqlite:///{folder / 'a.db'}"), WordEmbedder(status)
        self.memory = Memory(self.db, self.embedder)
        self.clock = itertools.count(1)

    def say(self, text, thread="t", user="ann", reply=None, asked_at=None, **columns):
        now = next(self.clock)
        row = {"id": f"m{now}", "thread_id": thread, "user_id": user, "turn": now, "role": "user", "created_at": now}
        with self.db.begin() as connection:
            self._thread(connection, thread, user)
            connection.execute(
                turns.insert().values(thread_id=thread, number=now, status="done", key="", asked_at=asked_at or now)
            )
            connection.execute(messages.insert().values(row | columns | {"content": text}))
            if reply:
                connection.execute(
                    messages.insert().values(row | {"id": f"r{now}", "role": "assistant", "content": reply})
                )
        self.memory.observe(user, thread, (row | columns)["id"], text)
        return row["id"]

    def fork(self, thread, new):
        with self.db.begin() as connection:
            self._thread(connection, new, "ann")
            rows = connection.execute(sa.select(messages).filter_by(thread_id=thread)).mappings().all()
            connection.execute(messages.insert(), [{**row, "seq": None, "thread_id": new} for row in rows])

    def delete(self, thread):
        with self.db.begin() as connection:
            connection.execute(threads.delete().filter_by(id=thread))

    def found(self, query, user="ann", k=10):
        return [hit.text for hit in self.memory.search(user, query, k)]

    def recalled(self, text, exclude=()):
        recalled = self.memory.recall("ann", text, exclude)
        return [each.text for each in (*recalled.facts, *recalled.hits)]

    def facts(self):
        return [fact.text for fact in self.memory.facts("ann")]

    def rows(self, table):
        with self.db.connect() as connection:
            return connection.scalar(sa.select(sa.func.count()).select_from(table))

    def _thread(self, connection, thread, user):
        new = threads.insert().values(id=thread, user_id=user, title="", created_at=0, updated_at=0)
        connection.execute(new.prefix_with("OR IGNORE"))


@pytest.fixture(params=["ready", "unavailable"])
def world(request, tmp_path):
    world = World(tmp_path, request.param)
    yield world
    world.memory.close()
    world.db.dispose()


def only(status):
    return pytest.mark.parametrize("world", [status], indirect=True)


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("面接", "明日の面接対策"),
        ("面试", "我下周有一个很重要的面试要准备"),
        ("猫", "うちの猫は雷が怖い"),
        ("すし", "きのうすしをたべた"),
        ("ﾊﾞｲﾄ", "バイトの時間を増やした"),
        ("INTERVIEWS", "I was interviewing all week"),
    ],
)
def test_short_words_and_other_spellings_are_found(world, query, text):
    for said in (
        "面白い映画を見た",
        text,
        "図書館で長い時間、直接先生と話してから家に帰りました",
        "Nice weather today",
    ):
        world.say(said)
    world.memory.index("ann", wait=True)
    assert world.found(query)[0] == text


def test_odd_queries_find_nothing_and_k_bounds_the_rest(world):
    assert world.found("anything") == []
    for number in range(5):
        world.say(f"exam number {number}")
    assert [world.found(query) for query in ("", "  ", '%_*"(\0')] == [[], [], []]
    assert (len(world.found("exam", k=3)), world.found("exam", k=0)) == (3, [])


def test_a_named_speakers_own_words_come_first(world):
    world.say("Mika, my hobby lately is pottery", name="Tom")
    world.say("My hobby lately is climbing", name="Mika")
    assert world.found("What is Mika's hobby?")[0] == "My hobby lately is climbing"


def test_recall_gives_only_what_is_relevant_and_not_already_known(world):
    told = world.say("The dentist near Nakano station was gentle")
    for _ in range(3):
        world.say("Which dentist was gentle?")
        world.say("Lovely weather for a picnic")
    world.memory.index("ann", wait=True)
    assert world.recalled("Which dentist was gentle?") == ["The dentist near Nakano station was gentle"]
    assert world.recalled("Which dentist was gentle?", [Said(told, "user", "", 1)]) == []
    assert world.recalled("Explain the passive form") == []


def test_one_user_never_meets_anothers_memory(world):
    world.say("I study economics")
    world.say("hello", "other", "bob")
    (fact,), (hit,) = world.memory.facts("ann"), world.memory.search("ann", "economics")
    recalled = world.memory.recall("bob", "I study economics", [])
    assert world.found("economics", "bob") == recalled.facts == recalled.hits == world.memory.facts("bob") == []
    for attempt in (
        lambda: world.memory.edit_fact("bob", fact.id, "x"),
        lambda: world.memory.forget_fact("bob", fact.id),
        lambda: world.memory.forget_message("bob", hit.seq),
    ):
        with pytest.raises(NotFound):
            attempt()
    assert world.facts() == ["I study economics"]


def test_a_changed_fact_replaces_the_old_one_and_its_turn_in_any_language(world):
    world.say("I live in Sendai", reply="Sendai is a good place to live in!")
    world.say("大阪に引っ越しました", "later")
    assert world.recalled("Do I live in Sendai now or somewhere else?") == ["大阪に引っ越しました"]
    assert world.memory.facts("ann")[0].replaces == "I live in Sendai"
    world.say("I live in Sendai", "replay", asked_at=1)
    assert world.facts() == ["大阪に引っ越しました"]


def test_among_many_facts_the_prompt_keeps_the_profile_and_what_is_asked(world):
    world.say("I study economics")
    world.say("Remember that the spare key is under the flowerpot")
    for number in range(30):
        world.say(f"I like band{number}")
    facts = [fact.text for fact in world.memory.recall("ann", "Where is the spare key?", []).facts]
    assert len(facts) == RECALLED_FACTS
    assert {"I study economics", "the spare key is under the flowerpot", "I like band29"} <= set(facts)


def test_an_edited_fact_stands_in_for_what_was_said(world):
    world.say("I study economics")
    (fact,) = world.memory.facts("ann")
    for bad in (" ", "x" * 301):
        with pytest.raises(BadInput):
            world.memory.edit_fact("ann", fact.id, bad)
    world.memory.edit_fact("ann", fact.id, "I study law")
    assert world.recalled("Do you think economics is hard to study?") == ["I study law"]


def test_a_forgotten_fact_does_not_come_back_by_any_way(world):
    world.say("I live in Sendai")
    told = world.say("I moved to Osaka", reply="Osaka has great food")
    world.memory.forget_fact("ann", world.memory.facts("ann")[0].id)
    world.memory.observe("ann", "t", told, "I moved to Osaka")
    assert world.recalled("Osaka or Sendai?") == world.found("Osaka Sendai") == world.facts() == []
    world.say("I live in Nara")
    assert world.facts() == ["I live in Nara"]


def test_deleting_a_thread_forgets_all_that_came_from_it(world):
    world.say("I study economics")
    world.say("a private matter")
    world.say("economics homework is long", "kept")
    world.memory.index("ann", wait=True)
    world.memory.forget_message("ann", world.memory.search("ann", "private")[0].seq)
    world.delete("t")
    assert (world.found("economics"), world.facts()) == (["economics homework is long"], [])
    assert (world.rows(schema.facts), world.rows(schema.forgotten)) == (0, 0)
    assert world.rows(schema.vectors) == (world.embedder.status == "ready")


def test_a_forks_copies_count_once_and_outlive_the_original(world):
    world.say("I study economics")
    world.say("economics of a private matter")
    world.memory.index("ann", wait=True)
    world.memory.forget_message("ann", world.memory.search("ann", "private")[0].seq)
    world.embedder.seen.clear()
    world.fork("t", "fork")
    world.memory.index("ann", wait=True)
    assert world.embedder.seen == []
    assert world.found("economics") == world.facts() == ["I study economics"]
    world.delete("t")
    assert world.found("economics") == world.facts() == ["I study economics"]
    assert world.memory.search("ann", "economics")[0].thread_id == "fork"


def test_two_imports_may_use_one_id_for_different_messages(world):
    world.say("tea ceremony on Monday", "a", id="D1")
    world.say("tea with Ken", "b", id="D1")
    world.memory.forget_message("ann", world.memory.search("ann", "ceremony")[0].seq)
    assert [(hit.id, hit.text) for hit in world.memory.search("ann", "tea")] == [("D1", "tea with Ken")]


def test_a_row_that_commits_late_with_a_lower_number_is_found(world):
    world.say("early", seq=1)
    world.say("fast writer", seq=3)
    assert world.found("slow") == []
    world.say("slow writer", "other", seq=2)
    assert world.found("slow") == ["slow writer"]


@only("loading")
def test_messages_from_before_the_model_was_ready_are_embedded_unasked(world):
    world.say("the doctor")
    world.say("Lovely weather for a picnic", "other")
    world.memory.index("ann")
    assert world.found("physician") == []
    world.embedder.status = "ready"
    assert world.embedder.called.wait(60)
    world.memory.index("ann", wait=True)
    assert world.found("physician") == ["the doctor"]

    restarted = Memory(world.db, WordEmbedder("ready"))
    assert restarted.totals("ann").unembedded == 0
    assert restarted.search("ann", "physician")[0].text == "the doctor"


@only("loading")
def test_waiting_for_a_model_that_never_loads_ends(world, monkeypatch):
    monkeypatch.setattr("agent.context.memory.memory._LOADING_PATIENCE", 0.2)
    world.say("the doctor")
    world.memory.index("ann", wait=True)
    assert world.found("doctor") == ["the doctor"]


@only("unavailable")
@pytest.mark.parametrize(
    ("both", "change", "left"),
    [
        ("I study law at Kobe University", "I changed my major to economics", "I study at Kobe University"),
        ("I study law at Kobe University", "I transferred to Osaka University", "I study law"),
        ("神戸大学で法律を勉強しています", "専攻は経済学です", "神戸大学で勉強しています"),
    ],
)
def test_half_of_a_clause_outlives_the_other(world, both, change, left):
    def recalled():
        return {fact.text for fact in world.memory.recall("ann", "Where do I study, and what?", []).facts}

    world.say(both)
    world.say(change, "u")
    assert {fact.text for fact in world.memory.facts("ann")} == recalled() == {change, left}
    world.memory.forget_fact("ann", world.memory.facts("ann")[0].id)
    assert {fact.text for fact in world.memory.facts("ann")} == recalled() == {left}
