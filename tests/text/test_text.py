"""The shared text functions. The sentences are model-written."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.text.answers import is_no, is_yes, read_answer
from agent.text.characters import replace_unstorable, without_controls
from agent.text.folding import fold, lowered, title_key
from agent.text.kana import hiragana, katakana
from agent.text.markdown import literal
from agent.text.numbers import CARDINALS, ORDINALS, number
from agent.text.questions import ends_as_question, is_question
from agent.text.sentences import sentences, split_sentences
from pages.widgets.markdown import to_html

seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)


def test_folding():
    assert fold("ＡＢ ｶﾞ") == "ab ガ"
    assert fold("ＡＢ ｶﾞ", kana=True) == "ab が"
    assert lowered(" I’m ＯＫ？ ") == "i'm ok?"
    assert title_key("ハルノヒ!") == title_key("はる の ひ")
    assert title_key("!?") != title_key("??")


@seeded
@given(st.text(st.characters(min_codepoint=ord("ぁ"), max_codepoint=ord("ゖ"))))
def test_kana_go_there_and_back(text):
    assert not set(katakana(text)) & set(text)
    assert hiragana(katakana(f"{text}ー漢a")) == f"{text}ー漢a"


@seeded
@given(st.text(st.sampled_from("a語\0\x01\n\ud800\udfff")))
def test_what_is_left_can_be_stored(text):
    ((key, (item,)),) = replace_unstorable({text: [text]}).items()
    assert key == item and len(item) == len(text)
    assert b"\0" not in (item + without_controls(text)).encode()
    assert without_controls(text).count("語") == text.count("語")


def test_every_number_below_a_hundred():
    han = ["", *"一二三四五六七八九"]
    for value in range(1, 100):
        tens, ones = divmod(value, 10)
        assert number((han[tens] if tens > 1 else "") + "十" * bool(tens) + han[ones]) == number(str(value)) == value
    assert [number(word) for word in CARDINALS] == [number(word) for word in ORDINALS[:19]] == list(range(1, 20))
    assert {number(text) for text in ("２３", "二三", "Twenty-three", "twenty third")} == {23}


@pytest.mark.parametrize("text", ["", "many", "三つ", "一a一", "-1", "²"])
def test_other_words_are_no_number(text):
    with pytest.raises(ValueError, match="not a number"):
        number(text)


@pytest.mark.parametrize(
    ("text", "to_offer", "to_check"),
    [
        ("はい、お願いします", "yes", "yes"),
        ("没错", "yes", "yes"),
        ("大丈夫です", "no", "yes"),
        ("いえ大丈夫です", "no", "no"),
        ("ok, never mind", "no", "no"),
        ("聞きたい", "yes", None),
        ("确认删除", None, "yes"),
        ("确定吗", None, None),
        ("好累", None, None),
        ("noon", None, None),
    ],
)
def test_an_answer_depends_on_what_was_asked(text, to_offer, to_check):
    assert (read_answer(text).stance, read_answer(text, "check").stance) == (to_offer, to_check)


@seeded
@given(st.sampled_from(["", "あ、", "well, "]), st.sampled_from(["", "。", "！！", " "]))
def test_fillers_and_marks_do_not_change_an_answer(before, after):
    assert all(is_yes(before + word + after) for word in ("うん", "ＹＥＳ", "好的"))
    assert all(is_no(before + word + after) for word in ("いいえ", "No thanks", "不用了"))
    assert not is_no(f"{before}no, something upbeat{after}")


def test_questions():
    assert all(map(ends_as_question, ["明日ですか。", "明天交吗", "due Friday？ "]))
    assert is_question("When is it due") and not ends_as_question("When is it due")
    assert is_question("你叫什么名字", loosely=True) and not is_question("要交作业呢")
    assert not any(is_question(text, loosely=True) for text in ["学生ですから", "whatever works", "do the essay", ""])


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("chat", ["「はい。行く。」と言った！？", "I met Dr. Li.", "it took 1.5 hours"]),
        ("notes", ["1. read Ch. 3;", "quiz on Friday.", "essay"]),
        ("prose", ["The U.S. Embassy takes approx. ten days.", "Apply early.", "申請（要予約。）は無料です。"]),
    ],
)
def test_sentences(style, expected):
    assert sentences(" ".join(expected[:2]) + "\n" + expected[2], style) == expected


@seeded
@given(st.text("aA1あ。．.!?！;「」） \n"), st.sampled_from(["chat", "notes", "prose"]))
def test_splitting_loses_nothing(text, style):
    pieces = split_sentences(text, style)
    assert "".join(pieces) == text and all(pieces)
    assert not any("\n" in sentence for sentence in sentences(text, style))


@seeded
@given(st.text("ab_*`\\[]()&;#<>:@!", min_size=1, max_size=12), st.booleans())
def test_literal_text_shows_as_written(text, any_viewer):
    assert to_html(literal(text, any_viewer=any_viewer), str) == f"<p>{text}</p>\n"
