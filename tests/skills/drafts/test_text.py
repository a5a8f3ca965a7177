"""Counting, limits, pasted text, comparing and the checks: all without an Assistant."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.japanese.mistakes import check
from agent.skills.drafts import invented, pasted, proof, sheet, templates, wording
from agent.skills.drafts.changes import compare, standing
from agent.skills.drafts.gaps import gaps_in
from agent.skills.drafts.length import Length, count, tidy
from agent.skills.drafts.limits import limit_in
from agent.skills.drafts.tools import Reason
from tests.skills.drafts.texts import BETTER, ESSAY, INVITATION, MAIL, SHEET

TODAY = date(2027, 1, 11)
PARTS = [
    *"あ字月日。、\n 「」:：(/1０〜〇①İ㍿é",
    "400字",
    "以内",
    "添削して",
    "Q1.",
    "十",
    "Jan ",
    "【要記入：",
    "】",
    "万",
    "👩‍💻",
]
texts = st.lists(st.sampled_from(PARTS), max_size=40).map("".join)


@pytest.mark.parametrize(
    ("text", "size"), [("一\r\n二 \n\n", 3), ("👩‍💻🇯🇵", 2), ("か\u3099ｶﾞ葛\U000e0100", 3), ("𠮷 a", 3)]
)
def test_a_character_is_what_a_reader_sees(text, size):
    assert count(text) == size


@pytest.mark.parametrize(
    ("words", "length"),
    [
        ("４００字以内で", {"most": 400}),
        ("四百文字程度", {"about": 400}),
        ("300〜400字", {"least": 300, "most": 400}),
        ("200字以上300字以下", {"least": 200, "most": 300}),
        ("1,000字未満", {"most": 999}),
        ("现在450字，改成300字版本", {"most": 300}),
        ("500字から300字にして", {"most": 300}),
        ("至少200字", {"least": 200}),
        ("under 250 words", {"most": 250, "unit": "words"}),
        ("a 150-word abstract", {"most": 150, "unit": "words"}),
        ("between 100 and 120 words", {"least": 100, "most": 120, "unit": "words"}),
        ("50字減らして", None),
        ("cut it by 30 words", None),
        ("一字一句そのまま", None),
    ],
)
def test_limits(words, length):
    assert limit_in(words) == (length and Length(**length))
    for language in ("ja", "en", "zh") if length else ():
        assert limit_in(wording.asked(Length(**length))[language]) == Length(**length)  # the page's field


def test_a_miss_has_its_size_and_side():
    assert [Length(about=100).miss("あ" * n) for n in (89, 90, 110, 111)] == [-1, 0, 0, 1]
    assert Length(most=2, unit="words").miss("It's well-known — 42") == 1


@pytest.mark.parametrize(
    ("form", "request_"),
    [
        ("ESを添削して\n{}", "ESを添削して"),
        ("添削お願いします\n200字以内\n{}", "添削お願いします\n200字以内"),
        ("帮我润色一下：{}", "帮我润色一下"),
        ("{}\n\nCan you fix this?", "Can you fix this?"),
        ("「{}」を直してください", "を直してください"),
        ("ガクチカを添削して。200字以内です。{}", "ガクチカを添削して。200字以内です。"),
    ],
)
def test_the_request_is_told_from_the_text(form, request_):
    assert pasted.split(form.format(ESSAY)) == pasted.Message(request_, ESSAY)


def test_details_of_a_request_are_no_pasted_text():
    assert not pasted.split("先生にメールを書いて。明日10:30の授業を休みます。熱があるからです。").pasted
    assert not pasted.split(MAIL).pasted


def test_an_entry_sheet_is_split_by_its_questions():
    first, second, third = sheet.sections(SHEET)
    assert (first.answer, first.length, second.length) == (ESSAY, Length(most=200), Length(about=300))
    assert (third.question, third.answer) == ("3. あなたの強みは何ですか？", "")
    assert sheet.sections(ESSAY) == [sheet.Section("", ESSAY)]


@settings(max_examples=120)
@given(texts, texts)
def test_any_text_is_compared_exactly_and_read_without_a_fault(old, new):
    pieces = compare(old, new)
    assert "".join(each.text for each in pieces if each.kind != "added") == old
    assert "".join(each.text for each in pieces if each.kind != "removed") == new
    assert pasted.split(old).pasted in old and pasted.between(old, new[:2], new[-2:]) in old
    assert all(set(each.answer) <= set(old) for each in sheet.sections(old)) and tidy(tidy(old)) == tidy(old)
    assert all(old[each.start : each.end] == each.words for each in invented.find(old, new, TODAY, "ja"))
    assert not (length := limit_in(old)) or length.floor <= (length.ceiling or length.floor)


def test_a_reason_stands_only_for_a_change_that_was_made():
    real, untouched, unseen = (
        Reason(before=a, after=b, why="理由") for a, b in [("御社", "貴社"), ("経験", "体験"), ("僕", "私")]
    )
    assert standing([real, untouched, unseen], ESSAY, BETTER) == [real]


@pytest.mark.parametrize(
    ("text", "told", "found"),
    [
        ("５人で売上を30%伸ばしました。", "5名のチーム、30分", ["30"]),
        ("三年間続け、一度も休みませんでした。理由は2つ、1つ目は十分な準備です。", "", ["三年"]),
        ("1月14日(木)15:00に伺います。", "Jan 14 at 3pm", []),
        ("1月14日（金）か2月1日に伺います。", "1/14", ["（金）", "2月1日"]),
        (
            "山田先生のもと、京都大学でPythonを学びました。日本で働きたいです。",
            "森先生",
            ["山田", "京都大学", "Python"],
        ),
        ("電話：090-1234-5678\nli@example.com 【要記入：10桁の番号】", "", ["090-1234-5678", "li@example.com"]),
        ("Subject: Late Report\nDear Professor Smith,\nI led 12 people at Google.", "Smith", ["12", "Google"]),
        (BETTER, ESSAY, []),
    ],
)
def test_what_was_never_told_is_found(text, told, found):
    language = "en" if text.isascii() else "ja"
    assert [each.words for each in invented.find(text, told, TODAY, language)] == found


def test_written_keigo_is_checked_only_in_documents():
    assert proof.corrected(MAIL, proof.findings(MAIL, "email")) == (
        "森先生\nお世話になっております。王です。2月3日の授業を休んでもよろしいでしょうか。宿題は金曜日までに提出します。\n"
        "よろしくお願いします。"
    )
    assert [each.corrected for each in check("人事部御中様\n御社の方がおっしゃられました。", formal=True)] == [
        "人事部御中",
        "貴社の方がおっしゃいました。",
    ]
    assert not check("御社を志望します。了解です。") and not check(
        "制御社会で8バイトの値を明日まで調べます。", formal=True
    )


def test_every_template_is_clean_and_marks_its_gaps():
    _, text = templates.fill("email", "返信して。②で", INVITATION, "ひかり商会", [])
    assert "高橋様" in text and "2月9日(火)16:30" in text and "氏名" in gaps_in(text)
    assert "日時" in gaps_in(templates.fill("email", "返信して。②は無理", INVITATION, "ひかり商会", [])[1])
    listed = templates._templates()
    for each in (*listed["email"], *listed["entry_sheet"]):
        assert not check(templates._SLOT.sub("それ", each["body"]), formal=True)
