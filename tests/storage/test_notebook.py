import csv
import html
import io
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agent.errors import BadInput
from agent.storage.database import open_database
from agent.storage.notebook import Notebook

CAT = {"original": "猫を好きです。", "corrected": "猫が好きです。", "reason": "好き takes が."}


@pytest.fixture
def notebook(tmp_path):
    db = open_database(f"sqlite:///{tmp_path / 'notes.db'}")
    yield Notebook(db)
    db.dispose()


def rows(exported):
    text = exported.decode("utf-8-sig")
    return [row for row in csv.reader(io.StringIO(text), delimiter="\t") if len(row) > 1]


def test_a_correction_is_kept_once(notebook):
    notebook.observe("a", "t1", {"corrections": [CAT, CAT]})
    notebook.observe("a", "t2", {"corrections": [{**CAT, "original": "猫を好きです", "reason": "Other words."}]})
    [note] = notebook.notes("a")
    assert (note.kind, note.front, note.back, note.detail) == ("correction", *CAT.values())


@pytest.mark.parametrize(
    "corrections", [None, "text", [None, {}, {"original": 1}, {"original": "あ", "corrected": "あ"}]]
)
def test_data_of_another_shape_is_ignored(notebook, corrections):
    notebook.observe("a", "t", {"corrections": corrections})
    assert notebook.notes("a") == []


def test_a_word_saved_again_stays_one_note(notebook):
    assert notebook.save_word("a", "辛い", "からい", "hot")
    assert not notebook.save_word("a", " 辛い", "からい", "spicy")
    assert not notebook.save_word("a", "辛い", "つらい", "painful")
    assert not notebook.save_word("a", "辛い", "", "")
    assert [(note.back, note.detail) for note in notebook.notes("a")] == [("からい・つらい", "spicy / painful")]


@pytest.mark.parametrize(("word", "cause"), [(" \n", "Type the word"), ("あ" * 101, "too long")])
def test_a_bad_word_is_refused_with_its_cause(notebook, word, cause):
    with pytest.raises(BadInput, match=cause):
        notebook.save_word("a", word)


def test_search_finds_short_words_in_any_kana_or_case(notebook):
    notebook.save_word("a", "面接対策", "めんせつたいさく", "Interview prep")
    notebook.observe("a", "t", {"corrections": [CAT]})
    for query in ("面接", "メンセツ", "ＩＮＴＥＲＶＩＥＷ 対策"):
        assert [note.front for note in notebook.notes("a", query=query)] == ["面接対策"]
    assert notebook.notes("a", query="%") == notebook.notes("a", "correction", "面接") == []


def test_users_are_kept_apart(notebook):
    for user in "ab":
        notebook.save_word(user, "猫", "ねこ", f"cat of {user}")
    [mine] = notebook.notes("a")
    notebook.delete("b", mine.id)
    assert notebook.notes("a") == [mine]
    assert notebook.notes("b") == rows(notebook.export("b")) == []


def test_a_note_keeps_its_anki_guid(notebook):
    notebook.save_word("a", "猫", "ねこ", "cat")
    [before] = rows(notebook.export("a"))
    notebook.delete("a", notebook.notes("a")[0].id)
    notebook.save_word("a", "猫", "ねこ", "a cat")
    [after] = rows(notebook.export("a"))
    assert after == ["猫", "ねこ<br>a cat", "madoguchi word", before[3]]
    assert b"#guid column:4\n" in notebook.export("a")


@settings(derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("=+-@＝,;\"'<&#\t\n a猫", min_size=1, max_size=10).filter(str.strip))
def test_the_export_shows_text_as_typed_and_holds_no_formula(notebook, text):
    notebook.save_word(text, text, text, text)
    exported = notebook.export(text)
    [[front, *_]] = rows(exported)
    assert html.unescape(re.sub("<.*?>", "", front)) == " ".join(text.split())
    assert not re.search(r'(?m)(?:^|[\t,;])[" ]*[=+\-@＝]', exported.decode())


def test_a_word_card_fills_gaps_and_never_replaces_a_meaning(notebook):
    notebook.save_word("a", "辛い", "", "mine")
    notebook.save_word("a", "猫")
    for word in [("辛い", "からい", "spicy"), ("辛い", "からい", "hot"), ("猫", "ねこ", "cat")]:
        assert not notebook.save_word("a", *word, replace=False)
    assert {(note.back, note.detail) for note in notebook.notes("a")} == {("からい", "mine"), ("ねこ", "cat")}
    for meaning in ("painful", "bitter"):
        notebook.save_word("a", "辛い", "つらい", meaning, replace=False)
    assert notebook.word("a", "辛い").detail == "mine / painful"


def test_an_edited_word_keeps_its_anki_card_and_frees_its_old_spelling(notebook):
    notebook.save_word("a", "面説", "めんせつ", "interview")
    [before] = rows(notebook.export("a"))
    notebook.edit("a", notebook.word("a", "面説"), "面接", "めんせつ", "mine")
    assert rows(notebook.export("a")) == [["面接", "めんせつ<br>mine", *before[2:]]]
    assert not notebook.save_word("a", "面接", "めんせつ", "interview", replace=False)
    assert notebook.save_word("a", "面説", "", "a typo")
    assert {note.front: note.detail for note in notebook.notes("a")} == {"面接": "mine", "面説": "a typo"}


def test_an_edited_correction_survives_the_same_mistake(notebook):
    notebook.observe("a", "t", {"corrections": [CAT]})
    notebook.edit("a", notebook.notes("a")[0], CAT["original"], "猫が大好きです。", "mine")
    notebook.observe("a", "t", {"corrections": [CAT]})
    assert [(note.back, note.detail) for note in notebook.notes("a")] == [("猫が大好きです。", "mine")]


@pytest.mark.parametrize(
    ("user", "front", "words"), [("a", "犬", "Another note"), ("a", " ", "Type the word"), ("b", "猫", "deleted")]
)
def test_a_refused_edit_changes_nothing(notebook, user, front, words):
    for word in ("猫", "犬"):
        notebook.save_word("a", word)
    before = notebook.notes("a")
    with pytest.raises(BadInput, match=words):
        notebook.edit(user, notebook.word("a", "猫"), front, "", "changed")
    assert notebook.notes("a") == before
