"""Repeats and working days in the date engine. The expressions are model-written."""

import datetime as dt
from itertools import islice, pairwise
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcp_server.deadlines.dates import find_mentions, recurrence

TOKYO, NOW = ZoneInfo("Asia/Tokyo"), dt.datetime(2026, 12, 22, 10)
LINES = Path(__file__).with_name("repeats.txt").read_text("utf-8").splitlines()[1:]


def found(text, now=NOW):
    return find_mentions(text, now, TOKYO)


@pytest.mark.parametrize("line", LINES)
def test_a_repeat_is_read(line):
    text, first, time, total = line.split(" | ")
    mention = next(each for each in found(text) if each.repeat)
    assert not mention.problem
    days = [f"{day:%m-%d}" for day in islice(recurrence.days(mention.repeat, mention.date), 99)]
    read = days[: len(first.split())], f"{mention.time:%H:%M}" if mention.time else "-", str(len(days))
    assert read == (first.split(), time, total.replace("-", "99"))


@pytest.mark.parametrize("text", ["weekly report due Friday", "毎週の課題は金曜まで", "daily life essay by Jan 5"])
def test_an_adjective_is_part_of_a_name(text):
    assert [mention.repeat for mention in found(text)] == [None]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("every other week", "vague"),
        ("毎月32日", "impossible"),
        ("every Friday until February 30", "impossible"),
        ("every Friday until 1 May 2020", "past"),
    ],
)
def test_a_repeat_that_gives_no_days_is_asked_about(text, problem):
    assert [mention.problem for mention in found(text)] == [problem]


WORDS = st.sampled_from([word for line in LINES for word in line.split(" | ")[0].replace("、", " ").split()])


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    st.lists(WORDS | st.sampled_from(["0", "999", "，", "\n", "回", "週間"]), max_size=8), st.sampled_from(["", " "])
)
def test_any_words_give_mentions_in_order_and_rules_with_a_day(words, space):
    mentions = found(space.join(words))
    assert all(first.end <= second.start for first, second in pairwise(mentions))
    assert all(next(recurrence.days(m.repeat, m.date)) for m in mentions if m.repeat and not m.problem)


@pytest.mark.parametrize("text", ["3営業日以内", "within 3 business days", "三个工作日内"])
def test_working_days_skip_a_holiday_and_name_it(text):
    [mention] = found(text, dt.datetime(2027, 1, 7, 10))
    assert mention.date == dt.date(2027, 1, 13)
    assert ([each.name for each in mention.days_off.holidays], mention.days_off.if_closed) == (["成人の日"], None)


def test_the_year_end_closing_is_counted_but_mentioned():
    [mention] = found("within 5 business days", dt.datetime(2026, 12, 25, 10))
    assert (mention.date, mention.days_off.if_closed) == (dt.date(2027, 1, 4), dt.date(2027, 1, 7))
    assert found("3営業日以内", dt.datetime(2027, 6, 1))[0].days_off is None
