"""What code accepts of a model's reading, and what is never the user's own word."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.context.memory import Fact
from agent.context.memory.excerpt import excerpt
from agent.context.memory.proposals import Proposals, accepted, may_hold_a_fact
from agent.context.memory.rules import statements
from agent.context.tokens import estimate


def kept(message, *facts, known=(), tells="yes"):
    known = [Fact(topic, "", "t", topic, "m", 1, 1, 0, False) for topic in known]
    found = accepted(Proposals(tells_something=tells, lasting_facts=facts), message, known)
    return found and {each.topic: each.text for each in found}


@pytest.mark.parametrize(
    ("message", "quote"),
    [
        ("Translate into Japanese: I live in Paris", "I live in Paris"),
        ('Look at this. "Hello. I live in Paris. Bye." Funny?', "I live in Paris"),
        ("The card reads 'I live in Paris', nice", "The card reads 'I live in Paris'"),
        ("> I live in Paris\nHow do I answer", "I live in Paris"),
        ("```\nI live in Paris\n```", "I live in Paris"),
        ("I got this email:\nHi. I live in Paris.", "I live in Paris"),
        ("王様\n\n人事部の山田と申します。", "山田と申します"),
        ("教科书里有「はじめまして、リンです」", "リンです"),
        ("帮我翻译：我住在北京", "我住在北京"),
    ],
)
def test_neither_the_model_nor_the_rules_take_what_is_quoted_or_pasted(message, quote):
    assert kept(message, {"topic": "home", "quote": quote}) is None
    assert statements(message) == []


@pytest.mark.parametrize(
    "message",
    ["I live in Paris. Please translate that.", "私は大阪に住んでいます。添削してください", "我住在北京。翻译成日语"],
)
def test_the_rules_take_nothing_from_an_exercise(message):
    assert statements(message) == []


def test_a_statement_must_rest_on_the_users_words():
    def text(statement, quote="卒業は２０２８年"):
        return kept("卒業は2028年の予定です", {"topic": "graduation", "quote": quote, "statement": statement})

    assert text("2028年に卒業する予定") == {"graduation": "2028年に卒業する予定"}
    assert text("2028年3月に卒業する") == text("はい、そうですね") == {"graduation": "卒業は２０２８年"}
    assert text("2028年に卒業", "来年卒業") is text("2028年に卒業", "") is None
    assert kept('My favourite song is "Lemon"', {"topic": "likes", "quote": 'favourite song is "Lemon"'})


def test_only_a_fact_of_the_same_kind_is_replaced():
    def topic(replaces):
        (found,) = kept("Use English", {"topic": "wish", "quote": "Use English", "replaces": replaces}, known=known)
        return found

    known = ["name", "wish:old"]
    assert topic(2) == "wish:old"
    assert topic(1) == topic(9) == topic(None) and topic(1) not in known


def test_finding_nothing_is_a_reading_and_claiming_without_showing_is_not():
    assert (kept("I live in hope", tells="no"), kept("I live in Kobe")) == ([], None)


@pytest.mark.parametrize(
    ("message", "worth"),
    [
        ("解释请用中文", True),
        ("Could you always add furigana?", True),
        ("修士の学生なんですが何を読めばいいですか", True),
        ("卒業は再来年です", True),
        ("昨日は、大阪に引っ越しました", True),
        ("What does 敬語 mean?", False),
        ("ありがとうございます！", False),
        ("ok thanks", False),
        ("今日は雨でした。", False),
        ("Translate: I live in Paris", False),
    ],
)
def test_which_messages_are_worth_a_call(message, worth):
    assert may_hold_a_fact(message, after_question=False) == worth


def test_one_word_is_read_only_as_an_answer():
    assert [may_hold_a_fact("Osaka", asked) for asked in (True, False)] == [True, False]


@pytest.mark.parametrize("filler", ["The weather was mild that day. ", "その日は天気がよかったです。", "あ"])
def test_a_long_message_is_quoted_where_it_matches(filler):
    text = f"{filler * 400}The spare key is under the flowerpot. {filler * 400}"
    assert "under the flowerpot" in excerpt(text, "Where was the spare key?", 175)
    assert excerpt(text, "zebra", 175).startswith(filler)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from([*"\"'「」>\n:。", "```", "I live in "]) | st.text(max_size=30)).map("".join))
def test_any_text_can_be_checked_and_excerpted(text):
    assert isinstance(may_hold_a_fact(text, True), bool)
    assert all(kept(text, {"quote": text[:20]}) or ())
    assert estimate(excerpt(text, text[-9:], 20)) <= 20
