"""Branches as versions of one conversation, and thread search, on both databases."""

import random
import uuid

import pytest
import sqlalchemy as sa
from alembic import command

from agent.storage.conversations import Conversations, Fork
from agent.storage.database import _connect, open_database
from agent.storage.migrate import AGENT, _config
from agent.storage.schema import messages
from agent.storage.threads import Threads
from agent.storage.turns import Turns

BOTH = ["sqlite", "postgres"]


class Shelf:
    """Threads without a graph. Each is called by its id."""

    def __init__(self, db, user):
        self.db, self.user, self.threads = db, user, Threads(db)
        self.conversations = Conversations(db, str, self.threads.rename, self.threads.delete)

    def __getitem__(self, name):
        return self.threads.get(self.user, name)

    def say(self, name, *texts):
        Turns(self.db).ensure_thread(self.user, name, texts[0])
        for text in texts:
            Turns(self.db).begin(self[name], text, None, None)

    def branch(self, name, parent, after, *texts):
        self.threads.copy(self[parent], name, after)
        if texts:
            self.say(name, *texts)

    def forks(self, name):
        return self.conversations.forks(self[name])

    def rows(self, *arguments):
        return [thread.id for thread in self.conversations.page(self.user, *arguments)]


def url_on(backend, variables_for):
    env = variables_for(backend)
    return env.get("MADOGUCHI_DATABASE_URL") or f"sqlite:///{env['MADOGUCHI_HOME']}/agent.db"


@pytest.fixture(scope="module", params=BOTH)
def db(request, variables_for):
    engine = open_database(url_on(request.param, variables_for))
    yield engine
    engine.dispose()


@pytest.fixture
def shelf(db):
    with db.begin() as connection:
        connection.execute(sa.text("DELETE FROM threads"))
    return Shelf(db, "ann")


def test_an_edit_and_two_regenerations_are_one_row_with_versions(shelf):
    shelf.say("first", "hello", "tea", "bye")
    shelf.say("other", "rain")
    shelf.branch("edit", "first", 1, "coffee")
    shelf.branch("again", "edit", 1, "coffee")
    shelf.branch("third", "again", 1, "coffee")
    assert shelf.rows() == ["third", "other"] and shelf.rows("", 1, 1) == ["other"]
    assert len(shelf.threads.page("ann")) == 5 and shelf.conversations.page("bob") == []
    assert shelf.forks("again") == {2: Fork(["first", "again"], ["edit", "again", "third"])}
    assert shelf.forks("first") == {2: Fork(["first", "third"], ["first"])}

    shelf.conversations.open(shelf["edit"])
    assert shelf.rows() == ["edit", "other"] and shelf.forks("first")[2].messages == ["first", "edit"]
    assert (shelf.rows("tea"), shelf.rows("coffee"), shelf.rows("tea coffee")) == (["first"], ["edit"], [])

    shelf.conversations.rename(shelf["again"], "Drinks")
    assert [thread.title for thread in shelf.threads.page("ann")].count("Drinks") == 4
    shelf.conversations.delete(shelf["edit"])
    assert [thread.id for thread in shelf.threads.page("ann")] == ["other"]


def test_threads_that_an_old_process_stored_after_the_upgrade_stay_apart(shelf):
    shelf.say("one", "hello")
    shelf.say("two", "rain")
    Shelf(shelf.db, "bob").say("his", "secret")
    with shelf.db.begin() as connection:
        connection.execute(sa.text("UPDATE threads SET conversation_id = ''"))
    assert shelf.rows() == ["two", "one"] and shelf.forks("one") == {}
    assert shelf.conversations.delete(shelf["one"]) == ["one"]


def test_a_fork_that_has_not_gone_on_is_a_version_of_the_next_turn(shelf):
    shelf.say("first", "hello")
    shelf.branch("fork", "first", 1)
    assert shelf.forks("first") == {2: Fork(["first", "fork"], ["first"])}


def test_deleting_a_version_cuts_nothing_off_and_its_id_can_be_used_again(shelf):
    shelf.say("first", "one", "two", "three")
    shelf.branch("middle", "first", 1, "2", "3")
    shelf.branch("last", "middle", 2, "III")
    shelf.threads.delete(shelf["middle"])
    assert shelf.forks("last") == {2: Fork(["first", "last"], ["last"])}
    assert shelf.threads.ancestors(shelf["last"])["first"] == 1
    shelf.say("middle", "a stranger")
    assert shelf.rows() == ["middle", "last"] and shelf.forks("middle") == {}


@pytest.mark.parametrize("db", ["sqlite"], indirect=True)
def test_every_version_can_be_reached_from_every_other(shelf):
    chance, names = random.Random(14), ["0"]
    shelf.say("0", *"abcd")
    for name in map(str, range(1, 30)):
        parent = chance.choice(names)
        after = chance.randint(0, shelf[parent].turn_count)
        shelf.branch(name, parent, after, *chance.choices("ab", k=chance.randrange(3)))
        names.append(name)
        if chance.random() < 0.3:
            shelf.threads.delete(shelf[names.pop(chance.randrange(len(names)))])
    reached, waiting = set(), [names[-1]]
    while waiting:
        reached.add(name := waiting.pop())
        for turn, fork in shelf.forks(name).items():
            others = {*fork.messages, *fork.replies}
            before = {tuple(shelf.threads.outline(shelf[other], turn - 1)) for other in others}
            assert name in fork.messages and name in fork.replies and len(before) == 1
            waiting += others - reached - set(waiting)
    assert reached == set(names) and len(shelf.rows()) == 1


def test_search_folds_both_ways_and_reads_translations(shelf):
    shelf.say("wide", "ＴＯＥＩＣ　９００点", "ｶﾞｲﾀﾞﾝｽ")
    shelf.say("narrow", "JLPT N1 100%", "アルバイト École")
    reply = {"id": "r", "turn": 1, "role": "assistant", "content": "はい", "created_at": 0}
    with shelf.db.begin() as connection:
        data = {"translation": {"en": "Certainly", "zh": "好的"}}
        connection.execute(messages.insert().values(thread_id="wide", user_id="ann", data=data, **reply))
    for query in ("toeic 900", "ガイダンス", "CERTAINLY", "好的"):
        assert shelf.rows(query) == ["wide"], query
    for query in ("ｊｌｐｔ　Ｎ１", "ｱﾙﾊﾞｲﾄ", "éCOLE", "％"):
        assert shelf.rows(query) == ["narrow"], query
    assert shelf.rows("translation") == shelf.rows("_") == []


@pytest.mark.parametrize("backend", BOTH)
def test_stored_branches_become_versions_even_without_their_parents(variables_for, backend):
    url = url_on(backend, variables_for)
    old, config = _connect(url), _config(AGENT)
    stored = [  # id, parent, turns shared with it, and each turn's message
        ("root", None, None, "a b c"),
        ("child", "root", 1, "a d"),
        ("grandchild", "gone", 2, "a e f"),
        ("orphan", "reused", 0, "g"),
        ("sibling", "reused", 2, "h i j"),
        ("reused", None, None, "ＫＯＢＥ"),
    ]
    with old.begin() as connection:
        config.attributes.update(connection=connection)
        command.upgrade(config, "conversation_1")
        tables = sa.MetaData()
        tables.reflect(connection)

        def add(table, **row):
            blank = {c.name: c.type.python_type() for c in tables.tables[table].c if not c.nullable and c.name != "seq"}
            connection.execute(tables.tables[table].insert().values(blank | row))

        for at, (name, parent, after, texts) in enumerate(stored):
            place = {"parent_id": parent, "parent_turn": after, "turn_count": len(texts.split())}
            add("threads", id=name, user_id="ann", title="ﾀｲﾄﾙ", created_at=at, updated_at=at, **place)
            for turn, text in enumerate(texts.split(), 1):
                data = {"translation": {"en": f"In {name}!"}}
                add("turns", thread_id=name, number=turn, key=uuid.uuid5(uuid.NAMESPACE_OID, text).hex)
                add("messages", id=text, thread_id=name, user_id="ann", turn=turn, role="user", content=text, data=data)
    old.dispose()

    shelf = Shelf(open_database(url), "ann")
    assert shelf.rows() == shelf.rows("タイトル") == ["reused", "sibling", "grandchild"]
    assert shelf.forks("root") == {2: Fork(["root", "child", "grandchild"], ["root"])}
    assert shelf.forks("orphan") == {1: Fork(["orphan", "sibling"], ["orphan"])}
    assert (shelf.rows("kobe"), shelf.rows("orphan!")) == (["reused"], ["orphan"])
    assert shelf["grandchild"].parent_id == "gone"
    shelf.db.dispose()
