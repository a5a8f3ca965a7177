from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.japanese.analysis import sentences, tokenize
from agent.japanese.corrections import Proposed, applied, changes, merge
from agent.japanese.mistakes import casual_forms, check
from agent.skills.talk.practice import topics


def lines(name):
    return [line for line in (Path(__file__).parent / name).read_text("utf-8").splitlines() if line[0] != "#"]


MISTAKES = dict(line.split("\t") for line in lines("mistakes.tsv"))
PIECES = sorted(
    {piece for wrong in MISTAKES for piece in (wrong[:3], wrong[3:7], wrong[7:])} | set("「」\n \0\ud800…😀")
)


def test_each_mistake_is_mended():
    assert {wrong: "".join(found.corrected for found in check(wrong)) for wrong in MISTAKES} == MISTAKES


def test_correct_japanese_is_left_alone():
    bank = [question.text.ja for topic in topics().values() for question in topic.questions]
    assert [found for text in [*lines("correct.txt"), *MISTAKES.values(), *bank] for found in check(text)] == []


def test_each_sentence_gets_its_own_correction_with_every_reason():
    first, second = check("こんにちは。大きいの犬を好きです！元気です。\n映画は面白いでした")
    assert (first.original, first.corrected) == ("大きいの犬を好きです！", "大きい犬が好きです！")
    assert "with no の" in first.reason.en and "takes が" in first.reason.en
    assert second.to_json("zh") == {
        "original": "映画は面白いでした",
        "corrected": "映画は面白かったです",
        "reason": second.reason.zh,
    }


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("明日、大阪で住んでいました。", ("大阪で住んでいました", "大阪に住んでいました")),
        ("来週、大きいの犬が死にました。", ("大きいの犬", "大きい犬")),
        ("私は猫を好きですが、あまり犬が好きです。", ("猫を好きですが", "猫が好きですが")),
    ],
)
def test_of_a_sentence_that_stays_wrong_only_the_phrase_is_shown(text, phrase):
    [found] = check(text)
    assert (found.original, found.corrected, found.sentence) == (*phrase, text)
    assert applied(text, [found.to_json("en")]) == ""


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("私は京都で住んでいて、毎日バスを乗ります。", ["京都に住んでいて", "毎日バスに乗ります"]),
        ("大阪で住んでいる友達を会いました。", ["大阪に住んでいる友達に会いました"]),
        ("先週、母が日本に来ます、とても嬉しいでした。", ["来ました、", "嬉しかったです。"]),
        ("昨日、友達は私の家に来ます、楽しいでした。", ["来ました、楽しかったです。"]),
        ("図書館に勉強している人を会いました。", ["人に会いました"]),
        ("友達を会って映画は面白いでした。", ["面白かったです。"]),
        ("バスを乗りますと思います。", ["乗ると"]),
    ],
)
def test_a_sentence_of_several_clauses_is_not_vouched_for(text, phrases):
    assert [(found.corrected, found.sentence) for found in check(text)] == [(phrase, text) for phrase in phrases]


def test_each_phrase_has_its_own_reason():
    lives, rides = check("私は京都で住んでいて、毎日バスを乗ります。")
    assert "乗る" not in lives.reason.en and rides.reason.en == "乗る takes に, not を."


def test_a_quotation_is_checked_only_when_the_user_asks_about_it():
    assert check("友達が「猫を好きです」と言いました。") == []
    assert [found.corrected for found in check("Is 「猫を好きです」 correct?")] == ["猫が好きです"]


def test_a_mistake_at_the_end_of_the_longest_message_is_found():
    assert [found.corrected for found in check("今日は晴れです。" * 2490 + "猫を好きです。")] == ["猫が好きです。"]


@pytest.mark.parametrize("text", ["あ" * 60_000, "ﷺ" * 5_000, "図書館\ud800に…行く\0", ""], ids=range(4))
def test_tokens_join_up_to_any_text(text):
    assert "".join(token.surface for token in tokenize(text)) == text


def test_threads_can_share_the_dictionary():
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(tokenize, MISTAKES)) == [tokenize(text) for text in MISTAKES]


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=7).map("".join))
def test_any_text_gives_corrections_and_quotations_of_that_text(text):
    for found in check(text):
        assert found.original in text and found.corrected != found.original and found.reason.en
    assert all(form in text for form in casual_forms(text))
    assert all(sentence in text for sentence in sentences(text))


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("俺はバイトをめっちゃ頑張った。", ["俺", "バイト", "めっちゃ", "頑張った"]),
        ("大学で経済を勉強してます。", ["勉強してます"]),
        ("難しいですけど、何でも食べれます。", ["難しいですけど", "食べれます"]),
        ("成長できる会社だと思う", ["思う"]),
        ("私の強みは、最後まで続ける力です。よろしくお願いいたします。", []),
        ("店長に「めっちゃ助かった」と言われました。", []),
        ("留学して学んだことを生かしたいと考えております。", []),
    ],
)
def test_casual_forms_are_quoted(text, forms):
    assert casual_forms(text) == forms


def proposed(original, corrected):
    return Proposed(original=original, corrected=corrected, reason="why")


@pytest.mark.parametrize(
    "items",
    [
        [proposed("私は猫を好きです。", "私は猫が好きです。")],
        [proposed("を好き", "が好き")],
        [proposed("を好き", "私は猫が好きです。")],
        [
            proposed("私は猫を好きです", "私は猫が好きです。"),
            proposed("犬を好き", "犬が好き"),
            proposed("はい", "はい！"),
        ],
    ],
)
def test_a_models_correction_becomes_the_whole_sentence(items):
    expected = {"original": "私は猫を好きです。", "corrected": "私は猫が好きです。", "reason": "why"}
    assert merge("はい。私は猫を好きです。", items, []) == [expected]


def test_english_is_not_corrected():
    assert merge("I like cats", [proposed("I like cats", "猫が好きです")], []) == []


def test_changes_are_the_smallest_spans():
    assert changes("猫を好きです", "猫が好きです") == ([(1, 2)], [(1, 2)])
    assert changes("大きいの犬", "大きい犬") == ([(3, 4)], [])
    assert changes("面白いでした", "面白かったです") == ([(2, 6)], [(2, 7)])
