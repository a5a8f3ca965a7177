"""Repeats, working days and what to do first, in the chat: by rules, and with a scripted model."""

import datetime as dt

import pytest

from agent.phrase import Phrase
from agent.skills.deadlines import listing, pasted, ranking, series_rules
from agent.skills.deadlines.card import Item
from agent.skills.deadlines.repeat import Repeat
from agent.skills.deadlines.request import Task
from agent.skills.deadlines.tools import Repeating
from mcp_server.deadlines.dates import find_mentions
from tests.skills.deadlines.chat import Chat
from tests.skills.deadlines.test_reading import Reading, add
from tests.skills.deadlines.test_repeat_dates import NOW, TOKYO

SERIES = Repeating(series="s", rule=Repeat(unit="week"), time=None, coming=[], more=True, missed=0)


def item(title, day, **more):
    values = {"id": title, "number": 1, "time": None, "course": "", "company": "", "done": False}
    return Item(title=title, date=day, overdue=day < NOW.date(), **values, **more)


def read(text):
    items = [item(title, NOW.date(), repeat=SERIES) for title in ("quiz", "小テスト", "周报")]
    task = series_rules.read(text, find_mentions(text, NOW, TOKYO), items, [])
    return task and not task.doubt and (task.action, task.scope, task.on and task.on.text, task.when and task.when.text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("skip next week's quiz", ("skip", None, "next week", None)),
        ("no quiz on Jan 7", ("skip", None, "Jan 7", None)),
        ("来週の小テストは休み", ("skip", None, "来週", None)),
        ("跳过下一次周报", ("skip", "one", None, None)),
        ("skip all the missed quiz", ("skip", "missed", None, None)),
        ("stop repeating the quiz", ("end", None, None, None)),
        ("小テストは1月21日で終わり", ("end", None, None, "1月21日")),
        ("周报到1月底结束", ("end", None, None, "1月底")),
        ("小テストを今回だけ金曜に変更", ("update", "one", None, "金曜")),
        ("周报以后都改到周五", ("update", "series", None, "周五")),
        ("delete the whole quiz series", ("delete", "series", None, None)),
    ],
)
def test_rules_read_a_command_about_a_series(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "can I skip the quiz?",
        "don't skip the quiz",
        "小テストをスキップしたい",
        "my friend will skip the quiz",
        "skip this song",
        "别跳过周报",
    ],
)
def test_a_question_a_wish_or_another_matter_writes_nothing(text):
    assert not read(text)


def test_weekly_homework_in_a_syllabus_is_one_repeating_line():
    text = (
        "経済学入門\n毎回の課題は翌週の火曜18時までに提出すること。\nEvery Friday a quiz is due, until 29 January.\n"
        "期末レポートは2月5日締切。"
    )
    tasks = pasted.read(text, find_mentions(text, NOW, TOKYO))
    rules = [task.when.repeat and (task.when.repeat.weekdays, task.when.repeat.until) for task in tasks]
    assert rules == [((1,), None), ((4,), dt.date(2027, 1, 29)), None]


def test_the_ranking_has_the_overdue_first_and_looks_past_sunday():
    days = {"form": -2, "essay": 7, "exam": 7}
    said = ranking.ranked([item(title, NOW.date() + dt.timedelta(n)) for title, n in days.items()], NOW.date())
    assert "“form” (Sun 20 Dec, 2 days late)" in said[0].en and "“essay” (Tue 29 Dec, in 7 days)" in said[1].en
    assert said[2].en.startswith("2 fall on Tue 29 Dec")


def test_a_series_from_start_to_end_with_no_model(assistant, user):
    chat = Chat(assistant, user)
    said = chat.say("Quiz due every Thursday from 2099-01-01 until 2099-01-31")["translation"]["en"]
    assert "every Thursday, until Sat 31 Jan 2099" in said and "Thu 29 Jan" in said
    chat.say("quiz done")
    chat.replay(2)
    assert chat.open("date") == ["2099-01-08"]
    assert [line["date"] for line in chat.say("what's due on January 22, 2099")["shown"]] == ["2099-01-22"]
    assert (len(chat.say("delete the quiz")["choices"]), chat.open()) == (3, ["Quiz"])
    assert "Skipped" in chat.say("just this once")["translation"]["en"]
    assert "Start with “Quiz”" in chat.say("which deadline should I do first?")["translation"]["en"]


def test_a_model_quotes_the_words_of_a_rule(model_assistant, user, endpoint):
    chat = Reading(model_assistant, user, endpoint)
    step = add("ゼミ", "2099年1月2日", repeats=True, every="隔週", until="4回")
    said = chat.read("ゼミの初回が2099年1月2日らしい。たしか先生は隔週でやると言っていて、たぶん4回だと思う", step)[
        "text"
    ]
    assert "隔週金曜、全4回" in said and "2月13日" in said
    chat.read("2099年1月16日は先生が出張だって", {"action": "skip", "number": 1, "on": "2099年1月16日"})
    asked = chat.read("ゼミ、もういらないかな", {"action": "delete", "number": 1, "scope": "series"})
    listed = chat.assistant.call_tool(user, "list_deadlines", end="2099-12-31")["deadlines"]
    assert ([each["date"][5:] for each in listed], len(asked["choices"])) == (["01-02", "01-30", "02-13"], 3)


@pytest.mark.parametrize(("at_once", "left"), [(False, ["2099-01-01"]), (True, [])])
def test_an_end_takes_a_moved_one_with_it_unasked(model_assistant, user, endpoint, at_once, left):
    chat = Reading(model_assistant, user, endpoint)
    chat.read("たしか日誌は2099年1月1日から毎週だったと思う", add("日誌", "2099年1月1日", repeats=True, every="毎週"))
    move = {"action": "update", "number": 1, "on": "2099年1月8日", "date": "2099年1月9日"}
    chat.read("2099年1月8日は先生が出張で、2099年1月9日に出すことになった", move)
    end, drop = (
        {"action": "end", "number": 1, "at_once": at_once},
        {"action": "delete", "number": 1, "on": "2099年1月9日"},
    )
    said = chat.read("あれはおしまいだそうで、2099年1月9日のも消えたよ", end, drop)
    assert (chat.open("date"), said.get("choices", [])) == (left, []), said["text"]
    assert said["text"].count("この先") == 1


def test_what_an_opening_has_said_is_not_said_again():
    items = [item("作文", dt.date(2099, 1, 5)), item("会費", dt.date(2099, 1, 20), repeat=SERIES)]
    rank, look = Task(action="list", show="ranked"), Task(action="list", ids=["会費"])

    def said(opening):
        return "".join(listing.answer(task, items, NOW.date(), Phrase.same(opening))[0].ja for task in (rank, look))

    assert "1月" not in said("まず作文です。会費は1月20日です。")
    assert "まず「作文」" in (whole := said("どちらも間に合います。")) and "「会費」の締め切りは" in whole
    assert "この先" not in whole


def test_code_counts_working_days_and_names_holidays(model_assistant, user, endpoint):
    chat = Reading(model_assistant, user, endpoint)
    chat.assistant.call_tool(user, "add_deadline", title="Viva", date="2030-01-18")
    count = {"action": "count_days", "date": "Jan 9, 2030"}
    for text, step in (("the viva", {"number": 1}), ("Jan 18, 2030", {"until": "Jan 18, 2030"})):
        said = chat.read(f"how many working days lie between Jan 9, 2030 and {text}?", count | step)["translation"][
            "en"
        ]
        assert "5 counting neither end, 7 counting both" in said and "Coming of Age Day" in said
    move = {"action": "update", "number": 1, "date": "Jan 15, 2030"}
    said = chat.read("is Jan 14, 2030 a holiday? then the viva is on Jan 15, 2030", move)["text"]
    assert said.startswith("2030年1月14日(月)は祝日（成人の日）です。") and chat.open("date") == ["2030-01-15"]
    assert "2030-01-14 成人の日" in str(chat.calls[-1])
