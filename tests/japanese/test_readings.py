import re
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.japanese import jtalk
from agent.japanese.glosses import gloss, mended_meaning, vocabulary
from agent.japanese.morphs import sentences
from agent.japanese.readings import Word, words
from agent.skills.talk.practice import topics
from benchmarks import meanings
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
        ("行った調査", "行う", "おこなう"),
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


def test_a_word_of_no_jlpt_list_has_an_estimated_level():
    found = looked_up("部品を洗浄する", "洗浄")
    assert "washing" in found.english and found.above("N3") and found.estimated


def test_without_an_entry_for_the_reading_there_is_no_meaning():
    found = gloss(Word(0, "生物", "せいもつ", "生物", "word"))
    assert not found.english and "生 life" in found.kanji
    assert looked_up("森さんに会う", "森").english == ""


def test_a_word_in_kana_names_each_word_that_it_may_be():
    assert re.search("帰る: to return.* / 変える: to change", looked_up("うちにかえる", "かえる").english)


@pytest.mark.parametrize(
    ("text", "surface", "english"),
    [
        ("お金がいる", "いる", "居る: to be (people, animals) / 要る: to need"),
        ("ビザがいります", "いり", "to need"),
        ("猫がいます", "い", "to be (people, animals)"),
        ("先生方", "方", "plural of people (polite); toward (a time of day)"),
        ("今日中に", "今日中", "by the end of today"),
        ("今年中に", "今年中", "今年: this year + 中: throughout, all over; by the end of"),
        ("20日", "20日", "day 20 of the month; 20 days"),
        ("4月1日", "1日", "day 1 of the month"),
        ("4月1日", "4月", "April"),
        ("3日間", "3日間", "(for) 3 days"),
        ("1時間", "1時間", "1 hour"),
        ("二十五ヶ月", "二十五ヶ月", "25 months"),
        ("3万円", "3万円", "30000 yen"),
    ],
)
def test_kana_verbs_suffixes_and_counters(text, surface, english):
    assert looked_up(text, surface).english == english


@pytest.mark.parametrize(("word", "other"), [("市場", "いちば"), ("生物", "なまもの"), ("今日", ""), ("変化", "")])
def test_a_card_names_another_word_with_its_spelling(word, other):
    assert looked_up(word, word).also.partition(":")[0] == other


def test_the_audited_homographs():
    total, misses = meanings.score()
    assert total.total() == 120 and len(misses) <= 7
    assert not [miss for miss in misses if re.search("人気|変化|工夫|生物|大家|辛い|空", miss)]


@pytest.mark.parametrize(
    ("stored", "offered"),
    [
        (("人気", "にんき", "sign of life"), "popularity"),
        (("変化", "へんか", "goblin, ghost, apparition, bugbear"), "change"),
        (("人気", "ひとけ", "sign of life"), ""),
        (("人気", "にんき", "what everyone likes"), ""),
        (("猫", "ねこ", "cat"), ""),
        (("人気", "", ""), ""),
    ],
)
def test_only_the_old_lists_wrong_meanings_are_offered_a_better_one(stored, offered):
    assert mended_meaning(*stored).partition(",")[0] == offered


def test_readings_that_need_a_second_opinion_or_their_neighbours():
    marked = (Path(__file__).parent / "readings.txt").read_text("utf-8").splitlines()[1:]
    assert [furigana(re.sub(r"\(.*?\)", "", line)) for line in marked] == marked


def test_every_word_of_the_question_bank_is_read_as_the_dictionary_reads_it():
    bank = [question.text.ja for topic in topics().values() for question in topic.questions]
    found = [word for text in bank for word in words(text) if word.has_kanji and word.kind != "number"]
    assert len(found) > 700
    assert {word.text for word in found if not gloss(word).english} <= {"安さ", "結び直す"}  # no entries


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


def test_a_doubtful_nani_is_read_by_the_model_that_is_loaded_for_it():
    assert [sentences(text)[0][0].reading for text in ("何をしますか", "何ですか")] == ["なに", "なん"]
    assert jtalk._nani().model_session or not find_spec("onnxruntime")
