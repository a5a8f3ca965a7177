import datetime as dt
import re
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcp_server.deadlines.dates import find_mentions, the_deadline

NOW = dt.datetime(2026, 12, 22, 10)
LINES = Path(__file__).with_name("expressions.txt").read_text("utf-8").splitlines()
CASES = [[part.strip() for part in line.split("|")] for line in LINES if line and not line.startswith("#")]


def parse(text, now=NOW):
    return the_deadline(find_mentions(text, now, ZoneInfo("Asia/Tokyo")))


@pytest.mark.parametrize(("text", "expected"), CASES)
def test_expression(text, expected):
    if re.match(r"\d\d-", expected):
        expected = ("2026-" if expected >= "12-22" else "2027-") + expected
    found = parse(text)
    said = [found.date, found.time and f"{found.time:%H:%M}", found.problem] if found else []
    assert " ".join(str(part) for part in said if part) == expected


def kanji(number):
    digits = " 一二三四五六七八九"
    return (["", "十", "二十", "三十", "四十", "五十"][number // 10] + digits[number % 10]).strip() or "零"


WRITINGS = [
    lambda m: f"レポートは{m.year}年{m.month}月{m.day}日{m.hour:02}時{m.minute}分まで",
    lambda m: f"第3回 {m:%Y/%m/%d %H:%M}締切",
    lambda m: (
        f"{m.year}年{kanji(m.month)}月{kanji(m.day)}日の"
        f"午{'前後'[m.hour // 12]}{kanji(m.hour % 12)}時{kanji(m.minute)}分"
    ),
    lambda m: f"作业{m.year}年{m.month}月{m.day}号{m.hour:02}点{m.minute}分截止",
    lambda m: f"problem 1-3 due {m:%A, %B %d, %Y at %I:%M %p}",
    lambda m: f"{m:%H:%M on %d %b %Y}",
]


@given(st.datetimes(dt.datetime(2027, 1, 1), dt.datetime(2040, 1, 1)), st.sampled_from(WRITINGS))
def test_a_written_moment_is_read_back(moment, write):
    found = parse(write(moment))
    assert (found.date, found.time, found.problem) == (moment.date(), dt.time(moment.hour, moment.minute), None)


@given(st.datetimes(dt.datetime(2020, 1, 1), dt.datetime(2040, 1, 1)), st.integers(0, 6))
def test_the_languages_agree_on_next_week(now, weekday):
    english = ["Mon", "Tue", "Wed", "Thu", "Fri", "Saturday", "Sunday"][weekday]
    texts = [f"来週の{'月火水木金土日'[weekday]}曜", f"下周{'一二三四五六日'[weekday]}", f"{english} next week"]
    assert {parse(text, now).date for text in texts} == {now.date() + dt.timedelta(7 - now.weekday() + weekday)}


FRAGMENTS = [
    *"0123456789/-.: 年月日時点分半後前の周週第十三〇末()、ａ①\n",
    "来週",
    "next ",
    "in ",
    " days",
    "May ",
    "pm",
    "9999",
    "at ",
    "曜",
]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join) | st.text(max_size=30))
def test_any_text_gives_ordered_mentions_of_its_own_words(text):
    end = 0
    for mention in find_mentions(text, NOW, ZoneInfo("Asia/Tokyo")):
        assert end <= mention.start < mention.end
        assert mention.text == text[mention.start : mention.end]
        assert mention.date or mention.problem
        end = mention.end
