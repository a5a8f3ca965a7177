import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.reading.grounding import numbers_in, ungrounded
from mcp_server.companies.statements import quoted, rest, stated

FACTS = "Average annual pay: ¥9,826,000 (2026-03-31), no. 3 of 88. Overtime: 19.4 hours a month. Leave taken: 80%"


@pytest.mark.parametrize(
    ("sentence", "grounded"),
    [
        ("一番の強みは十分な研修で、一人ひとりが成長できます。", True),
        ("2社のうちM3は若く、一次面接にはN2が要ります。社員食堂もあります。", True),
        ("年収は982万6千円、約980万円で、88社中3位です（2026年3月）。", True),
        ("It pays about 9.8 million yen, with 19 hours of overtime.", True),
        ("有給は八割です。", True),
        ("300万円という話とは違います。", True),
        ("年収は８００万円です。", False),
        ("年収は900万円です。", False),
        ("離職率は三割です。", False),
        ("年薪大约五十万。", False),
        ("Overtime is about twenty hours.", False),
        ("残業は31時間です。", False),
        ("離職率は3%です。", False),
        ("評価は4.2です。", False),
        ("See https://example.com for more.", False),
    ],
)
def test_a_number_must_be_among_those_given(sentence, grounded):
    assert (not ungrounded(sentence, FACTS, "I heard it pays 3 million yen")) == grounded


@pytest.mark.parametrize(
    ("text", "quote", "metric", "read"),
    [
        ("They offered 4.5 million yen a year", "4.5 million yen", "offered_salary", [("offered_salary", 4_500_000)]),
        ("内定は月28万円です", "28万円", "offered_salary", [("starting_salary", 280_000)]),
        ("加班其实是三十小时", "三十小时", "overtime_hours", [("overtime_hours", 30)]),
        ("年薪四百五十万", "四百五十万", "offered_salary", [("offered_salary", 4_500_000)]),
        ("not 20 hours but 30 hours", "30 hours", "overtime_hours", [("overtime_hours", 30)]),
        ("残業は130時間", "30時間", "overtime_hours", []),
        ("年収450万円", "4500000", "average_salary", []),
        ("年収450万円", "450万円", "overtime_hours", []),
        ("月薪20万元", "20万", "starting_salary", [("starting_salary", "currency")]),
        ("年収300~400万", "400万", "average_salary", [("average_salary", "range")]),
        ("残業は1日2時間", "2時間", "overtime_hours", [("overtime_hours", "period")]),
    ],
)
def test_a_quoted_amount_is_read_from_the_users_words(text, quote, metric, read):
    assert [(said.metric, said.problem or said.value) for said in quoted(text, quote, metric)] == read


PIECES = [
    "1",
    "0",
    "25",
    ",",
    ".",
    " ",
    "万",
    "千",
    "十",
    "三",
    "円",
    "時間",
    "割",
    "k",
    "ten",
    "年収",
    "残業",
    "~",
    "\0",
]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_is_read_and_grounds_itself(text):
    assert all(number.value >= 0 for number in numbers_in(text))
    assert ungrounded(text, text) == []
    found = list(stated(text))
    assert all(text.startswith(said.words, said.at) for said in found)
    assert len(rest(text, found)) <= len(text)
    assert all(said.problem or said.value is not None for said in quoted(text, text, "average_salary"))
