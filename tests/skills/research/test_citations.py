import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.skills.research.citations import Checker, address_key
from agent.skills.research.request import read_request
from tests.skills.research.web_mock import ARTICLE, OFFICIAL


def checker():
    returned = {address_key(url) for url in (OFFICIAL, ARTICLE, "https://example.org/form")}
    return Checker({2: OFFICIAL, 5: ARTICLE, 6: None}, returned)


@pytest.mark.parametrize(
    ("written", "kept", "cited"),
    [
        ("甲[5]。乙[2][5]。", "甲[1]。乙[2][1]。", [5, 2]),
        ("甲【２、9】。乙［5-7］。丙[9]。", "甲[1]。乙[2][3]。丙。", [2, 5, 6]),
        (f"詳しくは{OFFICIAL}を見て[2]", "詳しくは[1]を見て[1]", [2]),
        ("https://ja.wikipedia.org/wiki/資格外活動を参照", "[1]を参照", [5]),
        ("https://ja.wikipedia.org/wiki/資格外活動許可を参照", "を参照", []),
        (f"甲（{OFFICIAL}/more）です", "甲です", []),
        (f"[案内]({OFFICIAL})と[偽](https://made-up.example/a)", "案内 [1] と偽", [2]),
        ("![x](https://made-up.example/?q=secret) www.made-up.jp, made-up.go.jp/visa.", "x   , .", []),
        ("[押す](javascript:alert(1))", "押す", []),
        ("申込は https://example.org/form です。example.go.jp にも", None, []),
        ("[2025]年、`a[0]`、notes.txt、3.5時間", None, []),
        ("甲[2]\n\n**出典:**\n[2] 案内\n[7] 架空の本", "甲[1]", [2]),
    ],
)
def test_only_what_a_tool_returned_is_cited(written, kept, cited):
    check = checker()
    assert check.check(written) == (written if kept is None else kept)
    assert check.cited == cited


def test_a_translation_keeps_the_reports_numbers():
    check = checker()
    check.check("甲[5]乙[2]")
    assert check.renumbered().check("B [2], A [1], C [3]") == "B [2], A [1], C"


PIECES = [
    "[",
    "]",
    "(",
    ")",
    "2",
    "9",
    "[9]",
    "https://",
    "ht",
    "tps://",
    "bad.com",
    "/x",
    OFFICIAL,
    " ",
    "の",
    "!",
    "\n",
]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_mixture_leaves_an_unknown_address_or_number(written):
    check = checker()
    kept = check.check(written)
    assert not re.search(r"https://\w", kept, re.ASCII)
    assert all(1 <= int(number) <= len(check.cited) for number in re.findall(r"\[(\d{1,3})\]", kept))


@pytest.mark.parametrize(
    ("message", "topic", "notes_only"),
    [
        ("在留カードの更新について調べてください。", "在留カードの更新", False),
        ("メモの取り方を調べて", "メモの取り方", False),
        ("Could you look up the JLPT dates for me?", "the JLPT dates", False),
        ("帮我查一下国民健康保险", "国民健康保险", False),
        ("查尔斯是谁", "查尔斯是谁", False),
        ("それについて調べて", "", False),
        ("look it up", "", False),
        ("What have I saved about visas?", "visas", True),
        ("面接について保存したメモを見せて", "面接", True),
        ("我保存过哪些关于奖学金的笔记？", "奖学金", True),
        ("保存したメモは何件？", "", True),
    ],
)
def test_the_topic_is_what_is_left_of_the_request(message, topic, notes_only):
    request = read_request(message)
    assert (request.topic, request.notes_only) == (topic, notes_only)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text())
def test_any_message_gives_a_topic_that_the_tools_accept(message):
    assert len(read_request(message).topic) <= 400
