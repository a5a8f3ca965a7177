from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.japanese.glosses import gloss, vocabulary
from agent.japanese.readings import words
from benchmarks.readings import score

DATA = Path(__file__).parents[2] / "benchmarks" / "data"


def furigana(text):
    return "".join(f"{part}({over})" if over else part for word in words(text) for part, over in word.ruby())


def looked_up(text, surface):
    return gloss(next(word for word in words(text) if word.text == surface))


@pytest.mark.parametrize("name", ["readings-first.tsv", "readings-second.tsv"])
def test_the_words_that_the_rules_were_written_for(name):
    _, total, misses = score(DATA / name, rules=True)
    assert (total.total(), misses) == (100, [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("食べ物を取り扱う", "食(た)べ物(もの)を取(と)り扱(あつか)う"),
        ("お母さん", "お母(かあ)さん"),
        ("六か月", "六(ろっ)か月(げつ)"),
        ("3本と3つ", "3本(さんぼん)と3(みっ)つ"),
        ("3.5倍", "3.5倍(さんてんごばい)"),
        ("25日(金)", "25日(にじゅうごにち)金(きん)"),
        ("十分待つ", "十分(じゅっぷん)待(ま)つ"),
        ("人々", "人々(ひとびと)"),
    ],
)
def test_okurigana_stay_outside_the_ruby(text, expected):
    assert furigana(text) == expected


@pytest.mark.parametrize(
    ("text", "base", "reading"),
    [
        ("食べました", "食べる", "たべる"),
        ("来ない", "来る", "くる"),
        ("楽しかった", "楽しい", "たのしい"),
        ("しました", "する", "する"),
    ],
)
def test_an_inflected_word_knows_its_dictionary_form(text, base, reading):
    assert (words(text)[0].base, words(text)[0].base_reading) == (base, reading)


def test_the_meaning_follows_the_reading():
    assert "spicy" in looked_up("辛いカレー", "辛い").english
    assert "painful" in looked_up("仕事が辛い", "辛い").english


def test_a_beginners_sentence_has_nothing_above_n5():
    text = "こんにちは。私は学生です。今日はいい天気ですね。友達と日本語を3時間勉強しました。"
    text += "父の面白い話は九時に終わります。ありがとうございます。"
    assert [word.text for word in words(text) if gloss(word).above("N5")] == []


def test_a_listed_compound_is_one_word():
    found = [(word.text, word.reading) for word in vocabulary("自己紹介は具体的に")]
    assert found[::2] == [("自己紹介", "じこしょうかい"), ("具体的", "ぐたいてき")]


def test_levels_are_ordered_and_names_have_none():
    text = "田中さんは面接を受けた"
    assert looked_up(text, "面接").above("N3") and not looked_up(text, "面接").above("N2")
    assert looked_up(text, "田中").level == ""


def test_an_unlisted_word_gets_its_kanji_and_no_invented_meaning():
    found = looked_up("部品を洗浄する", "洗浄")
    assert not found.english and "洗 wash" in found.kanji and found.above("N3")


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.text(st.sampled_from("一十百日人本分辛い方々ヶかっーは。、 \n\x000129,.:~()金😀ｶﾞＡa𠮷㍿\ud800‍"), max_size=40)
    | st.text()
)
def test_any_text_gives_words_that_stand_in_it(text):
    at = 0
    for word in words(text):
        assert word.start >= at and text[word.start : word.end] == word.text
        assert "".join(part for part, _ in word.ruby()) == word.text
        gloss(word)
        at = word.end
