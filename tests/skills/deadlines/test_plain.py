"""Which messages rules may write for. Read on Tuesday 2026-12-22."""

import datetime as dt
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.skills.deadlines import answers, offsets, pasted, plain, rules
from agent.skills.deadlines.questions import Option, Question
from agent.skills.deadlines.request import Task
from agent.skills.deadlines.tools import Edit
from mcp_server.deadlines.dates import find_mentions

NOW = dt.datetime(2026, 12, 22, 10)


def dates(text):
    return find_mentions(text, NOW, ZoneInfo("Asia/Tokyo"))


def writes(text):
    tasks = rules.read(text, dates(text))
    return plain.explained(text, tasks, dates(text)) and any(task.action != "list" for task in tasks)


@pytest.mark.parametrize(
    "text",
    [
        "金曜日に経済学のレポートを提出しなきゃ",
        "ゼミの発表資料を木曜までに作る",
        "ええと。1月9日までに、数学のレポートを提出します。",
        "TOEICの申し込みは1月8日まで",
        "1月15日までに住所変更",
        "来月10日までに第3回のレポート",
        "明日母に電話するのをリマインドして",
        "周五交论文，下周一考试",
        "提醒我明天晚上八点给妈妈打电话",
        "化学作业ddl是周三",
        "remind me to pay the gas bill on Friday",
        "**Econ** <b>essay</b> :smile: due tomorrow 5pm",
        "lab report due in 2 hours",
        "I have an essay. It's due Friday.",
        "I finished the essay",
        "やっぱり木曜に変更",
        "rename it to Econ essay",
    ],
)
def test_a_plain_command(text):
    assert writes(text)


@pytest.mark.parametrize(
    "text",
    [
        "How do I say this: 金曜までに宿題を出してください",
        "「明日までに課題を出します」は正しいですか",
        "レポートは金曜までを英訳",
        "翻译一下：请在周五之前交报告",
        "Write an email to my professor about the essay due Friday",
        "金曜までに出せないと先生にメールを書いて",
        "pay the fee a week before classes start on April 5",
        "I'll have the slides done tomorrow",
        "I will have the essay finished",
        "论文明天就能写完了",
        "my friend's exam is on Monday",
        "no homework due Friday",
        "テストは金曜らしい",
        "明日は映画",
        "セールは日曜まで",
        "試験の3日後にリマインドして",
        "今日テストがあった",
        "如果周五交论文会怎样",
        "明天没有考试",
        "周五交电费 也写上",
        "essay due Friday. What a nightmare this term has been",
    ],
)
def test_a_message_with_words_left_over(text):
    assert not writes(text)


@pytest.mark.parametrize(
    ("words", "earlier", "shift"),
    [
        ("a week later", False, "a week later"),
        ("the day before", True, "1 day ago"),
        ("３ヶ月前", True, "3ヶ月前"),
        ("提前两天", True, "两天前"),
        ("前一天", True, "一天前"),
        ("翌週", False, "1週間後"),
        ("a while", False, ""),
        ("2 or 3 days, or a week", False, ""),
    ],
)
def test_a_length_of_time_is_one_that_the_engine_reads(words, earlier, shift):
    assert offsets.shift_in(words, earlier) == shift
    assert not shift or (dates(shift)[0].date < NOW.date()) == earlier


@pytest.mark.parametrize(
    ("said", "due", "days"),
    [
        ("15日", "2027-03-10", ["2027-03-15"]),
        ("the 5th", "2027-03-10", ["2027-03-05"]),
        ("2号", "2027-01-30", ["2027-01-02", "2027-02-02"]),
        ("5日", "2026-12-28", ["2027-01-05"]),
        ("木曜", "2026-12-30", ["2026-12-31"]),
        ("Monday", "2026-12-25", ["2026-12-28"]),
        ("来週の木曜", "2027-03-10", ["2026-12-31"]),
    ],
)
def test_a_bare_day_is_beside_the_deadline(said, due, days):
    when = offsets.beside(dates(said)[0], dt.date.fromisoformat(due), NOW.date())
    assert [str(each.date) for each in when.alternatives or [when]] == days


@pytest.mark.parametrize(
    ("said", "day"),
    [
        ("bring the essay forward to Friday", 15),
        ("move the essay I added earlier to Friday", 22),
        ("早めに言うけど、金曜に変更", 22),
    ],
)
def test_only_words_about_the_deadline_bring_it_forward(said, day):
    assert offsets.beside(dates(said)[-1], dt.date(2027, 1, 18), NOW.date(), said).date == dt.date(2027, 1, day)


@given(
    st.sampled_from(["期限 ", "due ", "の", "by the ", "请", "名前を", "(", "1、", "明日 "]),
    st.sampled_from([30, 120, 900]),
)
def test_a_word_said_over_and_over_is_read_to_the_end(word, times):
    text = word * times + "レポートを金曜までに提出"
    mentions = dates(text)[-30:]
    assert rules.read(text, mentions)
    assert all(task.doubt for task in pasted.read(text, mentions))


@pytest.mark.parametrize(
    ("taken", "texts"),
    [
        ([1, 2], ["yes", "はい、お願いします", "好的", "yes, add them", "保存して", "はい、登録して", "ok save"]),
        ([1, 3], ["1 and 3", "1と3", "1和3", "1,3", "1番と3番だけ", "只要1和3", "yes, only 1 and 3"]),
        ([1, 3, 12], ["#1, #3, #12", "1番、3番、12番", "第1项、第3项、第12项"]),
        ([], ["no", "やめる", "算了"]),
        (
            None,
            [
                "not 2",
                "yes but not 2",
                "2以外",
                "除了2",
                "no, 3",
                "1 and 99",
                "はい、でも2番は来週",
                "what is 2?",
                "好累",
            ],
        ),
    ],
)
def test_the_answer_to_a_preview(taken, texts):
    options = [Option(number=n, edit=Edit(action="add", title=str(n)), ticked=n < 3) for n in range(1, 13)]
    question = Question(kind="preview", task=Task(action="add"), options=options, choices=["Cancel"])
    read = {text: answers.answer(question, text, dates(text), []) for text in texts}
    titles = {text: tasks and [int(task.edit.title) for task in tasks] for text, tasks in read.items()}
    assert titles == dict.fromkeys(texts, taken)
