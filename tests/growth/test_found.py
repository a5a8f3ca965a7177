"""What the fuzzers found. The old code took from minutes to years for each, so these only have to end."""

import datetime as dt

import pytest

from agent.context.memory.rules import statements
from agent.japanese.mistakes import casual_forms
from agent.reading.grounding import ungrounded
from agent.skills.applications.tokens import has_news
from agent.skills.deadlines.cues import GIVES_UP
from agent.skills.deadlines.feed_address import HIDDEN_FEED, hide_feed_addresses
from agent.skills.drafts import changes, invented
from agent.skills.interview.rules import request_in
from agent.skills.research.citations import Checker
from agent.text.matching import Matcher
from mcp_server.companies import cells
from mcp_server.companies.words import is_common
from pages.widgets.markdown import to_html


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("期限 " * 30 + "レポートを明日までに提出", "kadai.reminder"),
        ("「2027年1月10日,11日,12日,13日,14日,15日開催」の説明会の会社の評判は？", "company.rating"),
        ("「" + "平均年収" * 9 + "x」と" + "平均年収" * 40 + "xの評判は？", "company.comparison"),
    ],
    ids=["deadline", "dates", "topics"],
)
def test_a_message_that_repeats_itself_is_answered(assistant, user, text, intent):
    outcome = assistant.chat(user, text)
    assert (outcome.status, outcome.intent) == ("done", intent)


def test_words_that_can_be_cut_in_many_ways_are_read():
    assert is_common("今日" * 200 + "2027年1月10日,11日")
    assert not is_common("今日" * 200 + "開催")
    assert statements("我" + "刚" * 200) == []
    assert request_in("から" * 59) is None
    assert request_in("疲れたから時間もないので面接をやめたい") == "stop"
    assert not GIVES_UP.search("skip" + ", thanks" * 45 + " x")
    assert GIVES_UP.search("skip, thank you!")
    with pytest.raises(cells.BadCell):
        cells.number("1" * 39 + "x")


def test_news_is_looked_for_once():
    assert not has_news("作成中、" * 20_000)


def test_the_end_of_an_endless_sentence_is_read_for_its_register():
    assert "めっちゃ" in casual_forms("て" * 20_000 + "、めっちゃ楽しいです。")


def test_a_feed_address_is_hidden_however_long_its_query():
    address = "https://lms.example/" + "cal?" * 50_000 + "&a=1" * 20 + "&token=abc"
    assert hide_feed_addresses(f"see {address} now") == f"see {HIDDEN_FEED} now"


def test_deep_brackets_let_no_unknown_address_through():
    checked = Checker({}, set()).check("（" * 50_000 + "https://made.example/up" + "）" * 50_000 + "[7] ok")
    assert checked == "ok"


def test_many_numbers_are_checked_against_many():
    said, told = ("、".join(f"{number}円" for number in range(start, 40_000, 2)) for start in (1, 2))
    assert len(ungrounded(f"{said}、2円", told)) == 20_000
    assert not invented.find("7円 " * 5_000, "8円 " * 20_000 + "7円", dt.date(2027, 1, 4), "zh")


def test_texts_that_repeat_themselves_are_compared():
    old, new = "あ" * 5_000, "あい" * 5_000
    steps = Matcher(old, new, autojunk=False).get_opcodes()
    assert "".join(new[c:d] for _, _, _, c, d in steps) == new
    assert Matcher("レポートを出す", "レポートを出した").ratio() == 0.8


def test_an_english_paragraph_with_many_corrections_shows_each_one():
    words = [one + other for one in "abcdefghij" for other in "abcdefghijklmnopqrst"]
    corrected = [word if at % 5 else "other" for at, word in enumerate(words)]
    pieces = changes.compare(" ".join(words), " ".join(corrected))
    assert [piece.text for piece in pieces if piece.kind == "removed"] == words[::5]


def test_a_table_has_no_more_cells_than_its_text_could_fill():
    assert "<td>" not in to_html(("|a" * 250 + "\n" + "|-" * 250 + "\n" + "a\n" * 250 + "\n") * 4)
    assert to_html("|a|b|\n|-|-|\n" + "|1|2|\n" * 200).count("<td>") == 400
