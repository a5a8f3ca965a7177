"""Several dates in one sentence or list. Read on Saturday 2026-12-26 at 10:00."""

import datetime as dt
from zoneinfo import ZoneInfo

import pytest

from agent.skills.deadlines import listed_dates, pasted, plain, rules
from mcp_server.deadlines.dates import find_mentions
from tests.skills.deadlines.chat import Chat


def dates(text):
    return find_mentions(text, dt.datetime(2026, 12, 26, 10), ZoneInfo("Asia/Tokyo"))


def said(tasks):
    def one(title, when):
        return " ".join(filter(None, [title, f"{when.date:%m-%d}", when.time and f"{when.time:%H:%M}", when.problem]))

    return "; ".join(one(task.words, task.when) for task in tasks)


TYPED = """
1月19日11時に面接、16時に説明会 | 面接 01-19 11:00; 説明会 01-19 16:00
interviews on Jan 19 at 9am and 2pm | interviews 01-19 09:00; interviews 01-19 14:00
1月19日11時と16時に説明会 | 説明会 01-19 11:00; 説明会 01-19 16:00
1月19号上午9点和下午2点面试 | 面试 01-19 09:00; 面试 01-19 14:00
1月19号上午9点面试和下午2点宣讲会 | 面试 01-19 09:00; 宣讲会 01-19 14:00
明天晚上7点和9点考试 | 考试 12-27 19:00; 考试 12-27 21:00
1月19日は面接が11時、説明会が16時 | 面接 01-19 11:00; 説明会 01-19 16:00
1月19日は面接が11時と16時 | 面接 01-19 11:00; 面接 01-19 16:00
1月19日10時、13時、16時に面接 | 面接 01-19 10:00; 面接 01-19 13:00; 面接 01-19 16:00
On Jan 19 I have an interview at 9am and a quiz at 2pm | interview 01-19 09:00; quiz 01-19 14:00
interviews at 9am and 2pm on Jan 19 | interviews 01-19 09:00; interviews 01-19 14:00
interview at 9am and briefing at 2pm on Jan 19 | interview 01-19 09:00 ambiguous; briefing 01-19 14:00
call at 5pm and quiz on Jan 19 at 2pm | call 12-26 17:00; quiz 01-19 14:00
exams on Jan 19 at 7 and 9pm | exams 01-19 19:00; exams 01-19 21:00
土曜9時と16時に面接 | 面接 01-02 09:00; 面接 01-02 16:00
3日後の11時に面接、16時に説明会 | 面接 12-29 11:00; 説明会 12-29 16:00
毎週月曜10時と15時にゼミ | ゼミ 12-28 10:00; ゼミ 12-28 15:00
1月19日11時から16時に説明会 | 説明会 01-19 11:00
1月19日9時から10時に面接、14時から16時に説明会 | 面接 01-19 09:00; 説明会 01-19 14:00
1月19日11時に面接。16時に説明会。 | 面接 01-19 11:00; 説明会 01-19 16:00 ambiguous
明日10時の会議の資料を17時までに作る | 明日10時の会議の資料を作る 12-26 17:00
16時に説明会、1月19日11時に面接 | 説明会 12-26 16:00; 面接 01-19 11:00
1月19日と26日に面接 | 面接 01-19; 面接 01-26
2月19日に面接、26日に説明会 | 面接 02-19; 説明会 02-26
2月19日と26日の11時に面接 | 面接 02-19 11:00; 面接 02-26 11:00
2月19号和26号考试 | 考试 02-19; 考试 02-26
1月28日と3日に面接 | 面接 01-28; 面接 02-03 ambiguous
quiz on Jan 19 and 26 | quiz 01-19; quiz 01-26
quiz on Feb 5, 12 and 19 | quiz 02-05; quiz 02-12; quiz 02-19
quiz on Feb 5th and the 12th at 9am | quiz 02-05 09:00; quiz 02-12 09:00
quiz on 19 and 26 February | quiz 02-19; quiz 02-26
再来週の月曜と水曜に面接 | 面接 01-04; 面接 01-06
来週の月曜に面接、日曜に試験 | 面接 12-28; 試験 01-03
下周一和周日考试 | 考试 12-28; 考试 01-03
quiz next week Monday and Sunday | quiz 12-28; quiz 01-03
quiz on Sunday and Monday next week | quiz 01-03; quiz 12-28
essay due Friday and tomorrow call mum | essay 01-01; call mum 12-27
レポートは金曜、月曜に会議 | レポート 01-01; 会議 12-28
下周一、日考试 | 考试 12-28; 考试 01-03
下周一三五交作业 | 作业 12-28; 作业 12-30; 作业 01-01
周二和四下午3点面试 | 面试 12-29 15:00; 面试 12-31 15:00
下周一到三考试 | 考试 12-30
下周一、三个人开会 | 三个人开会 12-28
周五，四级考试 | 四级考试 01-01
周五、三点面试 | 面试 01-01 15:00
再来週の月、水に小テスト | 小テスト 01-04; 小テスト 01-06
来週月・水・金に面接 | 面接 12-28; 面接 12-30; 面接 01-01
火木の10時にゼミ | ゼミ 12-29 10:00; ゼミ 12-31 10:00
月・水曜に面接 | 面接 12-28; 面接 12-30
金曜までに奨学金と水の支払い | 奨学金と水の支払い 01-01
レポート(1/2)の締切は1月20日 | レポート(1/2) 01-20
レポート（3/15）を1月20日までに提出 | レポート（3/15）を提出 01-20
1月20日までにレポート(2/3) | レポート(2/3) 01-20
Lab report (1/3) due Friday | Lab report (1/3) 01-01
实验报告(1/2)下周五截止 | 实验报告(1/2) 01-01
レポート(1/8)金曜まで | レポート 01-08
レポート(2/5)は金曜まで | レポート 02-05 ambiguous
Lab report [2/5] due next Friday | Lab report [2/5] 01-01
レポート(1/2)【1/15締切】 | レポート(1/2) 01-15
实验报告（2/3）（1月15日截止） | 实验报告（2/3） 01-15
〔1/15〕統計レポート | 統計レポート 01-15
統計レポート 1/15[木]まで | 統計レポート 01-15 weekday
統計レポート 1/15㈮ | 統計レポート 01-15
来週の月曜 水 金 小テスト | 小テスト 12-28; 小テスト 12-30; 小テスト 01-01
下周一 三 五考试 | 考试 12-28; 考试 12-30; 考试 01-01
来週の月/水に小テスト | 小テスト 12-28; 小テスト 12-30
来週の月・水の小テスト | 小テスト 12-28; 小テスト 12-30
quiz next Mon/Wed | quiz 12-28; quiz 12-30
来週の水曜、月の観察レポート | 月の観察レポート 12-30
金曜までに火と水に関するレポート | 火と水に関するレポート 01-01
毎週金曜、月の観察レポート | 月の観察レポート 01-01
每周二四日语听写 | 日语听写 12-29
每周五一起复习 | 一起复习 01-01
履修登録 1月12日〜5日 | 履修登録 02-05 ambiguous
履修登録 1月28日〜3日 | 履修登録 02-03
履修登録 3/15〜1/20 | 履修登録 01-20 ambiguous
来週月・水の10時にゼミ | ゼミ 12-28 10:00; ゼミ 12-30 10:00
レポートは金曜、月曜10時に会議 | レポート 01-01; 会議 12-28 10:00
レポート（1月20日まで） | レポート 01-20
【1/20締切】奨学金の申請 | 奨学金の申請 01-20
面接（1月8日(金)） | 面接 01-08
essay (due Friday) | essay 01-01
essay [Jan 20] | essay 01-20
essay (draft) due Friday | essay (draft) 01-01
面接(1/4)と説明会(1/6) | 面接 01-04; 説明会 01-06
面接(1/4)、レポートは1月20日まで | 面接 01-04; レポート 01-20
レポートは1月20日まで、面接(1/4) | レポート 01-20; 面接 01-04
essay from Jan 20 to Jan 12 | essay 01-12 ambiguous
実習は2月3日から1月30日まで | 実習 01-30 ambiguous
实习2028年3月1日到2027年5月1日 | 实习 05-01 ambiguous
internship from Nov 1 to Jan 12 | internship 01-12
契約は4月1日から3月31日まで | 契約 03-31
"""


@pytest.mark.parametrize(("text", "expected"), [line.split(" | ") for line in TYPED.strip().splitlines()])
def test_a_date_takes_what_it_leaves_out_from_its_neighbour(text, expected):
    assert said(rules.read(text, dates(text))) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1月19日\n- 11時 面接\n- 16時 説明会", "面接 01-19 11:00; 説明会 01-19 16:00"),
        ("お知らせ\n説明会は1月19日11時と16時に行います。", "説明会 01-19 11:00; 説明会 01-19 16:00"),
        ("お知らせ\n1月19日は面接が11時、説明会が16時です。", "面接 01-19 11:00; 説明会 01-19 16:00"),
        ("Hello\nInterview on Jan 19 at 9am and quiz at 2pm.", "Interview 01-19 09:00; quiz 01-19 14:00"),
        ("通知\n2月19号和26号举行考试。", "举行考试 02-19; 举行考试 02-26"),
    ],
)
def test_pasted_text(text, expected):
    assert said(pasted.read(text, dates(text))) == expected


@pytest.mark.parametrize("text", ["essay due Jan 19 and 3 quizzes", "chapters 3 and 4 Jan 19"])
def test_a_count_is_no_day(text):
    assert [mention.text for mention in dates(text)] == ["Jan 19"]


def test_a_quoted_time_finds_its_own_day():
    first, second = mentions = dates("1月19日11時に面接、16時に説明会")
    quotes = [("16時", first), ("16時", None), ("11時", first)]
    assert [listed_dates.at_time(quote, day, mentions) for quote, day in quotes] == [second, second, first]


def test_a_time_quoted_from_a_range_keeps_its_day():
    found = listed_dates.in_range(dates("14時")[0], dates("1月19日11時に面接、14時〜16時に説明会")[1:])
    assert (found.date, found.time) == (dt.date(2027, 1, 19), dt.time(14))


def test_two_times_of_a_series_end_together():
    assert [m.repeat.until for m in dates("gym every Monday at 7am and 6pm until March 1")] == [dt.date(2027, 3, 1)] * 2


@pytest.mark.parametrize(("text", "due"), [("大晦日までに家賃を払う", True), ("大晦日にそばを食べる", False)])
def test_an_errand_with_a_last_day(text, due):
    assert plain.is_due_errand(rules.read(text, dates(text))[0]) == due


def test_in_a_chat(assistant, user):
    chat = Chat(assistant, user)
    chat.say("2099年1月19日11時に面接、16時に説明会")
    assert (chat.open("date"), chat.open("time")) == (["2099-01-19"] * 2, ["11:00", "16:00"])
    Chat(assistant, user).say("大晦日までに家賃を払う")
    assert chat.open() == ["家賃を払う", "面接", "説明会"]


@pytest.mark.parametrize("text", ["从1月5日到1月12日交报告", "从1月10日起3天内交报告", "essay from 5 to 12 February"])
def test_no_word_of_a_range_stays_in_the_title(text):
    assert [task.words for task in rules.read(text, dates(text))] in (["报告"], ["essay"])
