import sqlite3
from contextlib import closing, suppress

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from agent.errors import BadInput
from agent.evals.checks import check_writes
from agent.evals.format import Expected, Step, load
from agent.evals.matching import misfits
from agent.evals.replies import language_of
from agent.evals.writes import Write, difference, snapshot
from agent.phrase import detect_language

DATA = {"songs": [{"song": "Lemon", "year": 2018}, {"song": "春", "year": 2020}], "text": "ＯＫです", "undo": None}


@pytest.mark.parametrize(
    ("path", "holds", "fails"),
    [
        ("songs.0.year", 2018, 2020),
        ("songs.5.year", None, 2018),
        ("songs.1.year", {"min": 2020, "max": 2020}, {"max": 2019}),
        ("songs.1.year", {"one_of": [2019, 2020]}, {"one_of": [2018]}),
        ("songs", {"count": 2}, {"min_count": 3}),
        ("songs", {"some": {"song": "春", "year": 2020}}, {"some": {"song": "春", "year": 2018}}),
        ("songs", {"has": "lemon", "lacks": "year"}, {"has": ["lemon", "夏"]}),
        ("songs.*.song", ["Lemon", "春"], {"fresh": True}),
        ("songs.1.song", {"fresh": True}, {"has_any": ["夏", "秋"]}),
        ("text", {"has": "ok"}, {"lacks": "ok"}),
        ("undo", {"present": False}, {"present": True}),
        ("undo", {"count": 0}, {"max": 1}),
        ("songs.*.year", {"distinct": True}, {"max_count": 1}),
    ],
)
def test_conditions(path, holds, fails):
    earlier = [{"songs": [{"song": "Lemon"}]}]
    assert not list(misfits(Expected(data={path: holds}).data, DATA, earlier))
    assert len(list(misfits(Expected(data={path: fails}).data, DATA, earlier))) == 1


def test_any_table_of_any_database_is_compared(tmp_path):
    with closing(sqlite3.connect(tmp_path / "plugin.db", isolation_level=None)) as db:
        db.executescript("""
            CREATE TABLE dishes (id INTEGER PRIMARY KEY, user_id TEXT, name TEXT, tags JSON);
            CREATE TABLE "odd "" log" (line TEXT);
            INSERT INTO dishes VALUES (1, 'me', 'soup', '[]'), (2, 'me', 'rice', '[]'), (3, 'you', 'tea', '[]');
        """)
        before = snapshot(tmp_path, "me")
        db.executescript("""
            UPDATE dishes SET tags = '["hot"]' WHERE id <> 2;
            DELETE FROM dishes WHERE id = 2;
            INSERT INTO "odd "" log" VALUES ('x');
        """)
        assert difference(before, snapshot(tmp_path, "me")) == [
            Write("dishes", "changed", {"id": 1, "name": "soup", "tags": ["hot"]}, {"tags": []}),
            Write("dishes", "removed", {"id": 2, "name": "rice", "tags": []}),
            Write('odd " log', "added", {"line": "x"}),
        ]


def test_each_write_needs_an_expectation_of_its_own():
    soup, rice = (Write("dishes", "added", {"name": name}) for name in ("soup", "rice"))
    seen, journal = Write("dishes", "changed", {"seen": 1}, {"seen": 0}), Write("dish_changes", "added", {})
    expected = Expected(writes={"dishes": {"added": [{}, {"name": "soup"}]}})
    assert check_writes(expected, [soup, rice, journal, seen], ["dishes.seen"]) == ([], [])
    assert [len(each) for each in check_writes(expected, [soup, rice, rice, seen], [])] == [2, 0]
    assert [len(each) for each in check_writes(expected, [rice, rice], [])] == [1, 1]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("「ために」表示目的，前面接意志动词。\n例：日本で働くために、日本語を勉強しています。", "zh"),
        ("Use に for where something is.\n- 教室に学生がいます。\n- 教室で勉強します。", "en"),
        ("YOASOBIの「Idol」はどうですか。", "ja"),
        ("1月15日（金）：経済学レポート", "ja"),
    ],
)
def test_the_language_of_a_reply_is_not_that_of_its_examples(text, language):
    assert language_of(text) == language


_KEYS = st.sampled_from([*Step.model_fields, "added", "has", "some"])
_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.dates() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_KEYS, inner, max_size=3),
    max_leaves=6,
)


@given(step=_VALUES)
def test_any_turn_is_read_or_refused_in_words(tmp_path, step):
    file = tmp_path / "any.yaml"
    file.write_text(yaml.safe_dump({"conversations": [{"name": "a", "turns": [step]}]}))
    with suppress(BadInput):
        [turn] = load([file])[0].turns
        assert turn.say or turn.press


def test_the_shipped_set_is_valid_and_balanced():
    turns = [turn for conversation in load([]) for turn in conversation.turns]
    assert len(turns) >= 150
    assert sum(not (turn.writes or turn.may_write) for turn in turns) > len(turns) / 3
    languages = [detect_language(turn.say) for turn in turns if turn.say]
    assert all(languages.count(language) > len(turns) / 4 for language in ("ja", "en", "zh"))
