"""What a message asks for. Read on Tuesday 2026-12-22."""

import datetime as dt
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.phrase import Phrase
from agent.skills.deadlines import wording
from agent.skills.deadlines.rules import read
from mcp_server.deadlines import refusals
from mcp_server.deadlines.dates import find_mentions
from pages.widgets.markdown import to_html


def tasks(text):
    mentions = find_mentions(text, dt.datetime(2026, 12, 22, 10), ZoneInfo("Asia/Tokyo"))
    return read(text, mentions)


@pytest.mark.parametrize(
    ("text", "expected"),
    {
        "金曜日に経済学のレポートを提出しなきゃ": {"経済学のレポート": "12-25"},
        "卒論の締め切りは1月20日です": {"卒論": "01-20"},
        "えーと明後日の午後五時までに実験レポートを提出します": {"実験レポート": "12-24"},
        "図書館に本を明日返さなきゃ": {"図書館に本を返す": "12-23"},
        "今日の授業のレポートは金曜まで": {"今日の授業のレポート": "12-25"},
        "今日は疲れた、レポートは金曜まで": {"レポート": "12-25"},
        "「明日の神話」の感想文 金曜まで": {"「明日の神話」の感想文": "12-25"},
        "問題1-3を明日までに解く": {"問題1-3を解く": "12-23"},
        "金曜までに履修をキャンセル": {"履修をキャンセル": "12-25"},
        "はがきを明日までに出す": {"はがき": "12-23"},
        "明日までにレポート金曜までに発表資料": {"レポート": "12-23", "発表資料": "12-25"},
        "レポートは明日でテストは金曜": {"レポート": "12-23", "テスト": "12-25"},
        "- 1/8 統計\n- 1/12 23:59 英語エッセイ": {"統計": "01-08", "英語エッセイ": "01-12"},
        "明天要交论文了": {"论文": "12-23"},
        "周五交论文，下周一考试": {"论文": "12-25", "考试": "12-28"},
        "提醒我明天晚上八点给妈妈打电话": {"给妈妈打电话": "12-23"},
        "1月8号提醒我取消健身房会员": {"取消健身房会员": "01-08"},
        "I have an essay. It's due Friday.": {"essay": "12-25"},
        "tomorrow I need to hand in my essay by 5pm": {"essay": "12-23"},
        "remind me to cancel Netflix on Friday": {"cancel Netflix": "12-25"},
        "Show and tell slides due Friday": {"Show and tell slides": "12-25"},
        "essay due Friday, quiz on Monday and the lab by Jan 8": {"essay": "12-25", "quiz": "12-28", "lab": "01-08"},
    }.items(),
)
def test_titles_and_dates_of_new_deadlines(text, expected):
    found = tasks(text)
    assert {task.action for task in found} == {"add"}
    assert {task.words: f"{task.when.date:%m-%d}" for task in found} == expected


@pytest.mark.parametrize(
    ("action", "target", "texts"),
    [
        ("delete", [2], ["2番を削除", "二つ目を消して", "delete #2", "remove the second one", "删除第2个"]),
        ("complete", [1, 3], ["1番と3番終わった", "done with 1 and 3"]),
        ("complete", "レポート", ["レポート終わった", "レポートは提出しました", "レポートを完了にして"]),
        ("complete", "essay", ["I handed in my essay", "mark the essay as done", "the essay is done"]),
        ("update", "essay", ["move the essay from Friday to Monday", "the essay is due Jan 5 now"]),
        ("update", "论文", ["把论文的ddl改成周五", "论文延期到下周一", "论文推迟两天"]),
        ("reopen", "レポート", ["レポートを未完了に戻して"]),
    ],
)
def test_what_is_to_be_done_to_which(action, target, texts):
    assert [(t.action, t.numbers or t.words) for text in texts for t in tasks(text)] == [(action, target)] * len(texts)


@pytest.mark.parametrize(
    "text",
    [
        "レポート終わった？",
        "レポートまだ終わってない",
        "レポートを削除しないで",
        "don't delete the essay",
        "论文还没写完",
        "did I submit the essay",
        "what have I finished",
        "今週の締め切り",
        "明日の課題",
        "課題やりたくない",
    ],
)
def test_a_question_or_a_denial_writes_nothing(text):
    assert [task.action for task in tasks(text)] == ["list"]


WORDS = (
    "明日|金曜|17時|まで|に|を|レポート|削除|終わった|変更|2番|、|。|\n"
    "| |and |due |1/8|「|」|名前を|延長|1日|\ue000|3号|rename it to |?"
)


@settings(max_examples=400)
@given(st.lists(st.sampled_from(WORDS.split("|")), max_size=9).map("".join))
def test_any_message_gives_tasks_with_no_placeholder_left(text):
    found = tasks(text)
    assert found
    assert not [letter for task in found for letter in task.words + task.new_title if "\ue000" <= letter <= "\uf8ff"]


@given(st.text("ab_*`\\[]()&;#<>:@ ", max_size=12))
def test_a_title_stands_as_typed_in_a_reply(title):
    assert to_html(wording.literal(Phrase.same(f"「{title}」")).ja, str) == f"<p>「{title}」</p>\n"


def test_every_refusal_that_a_user_can_meet_is_translated():
    untranslated = [code for code in refusals._MESSAGES if wording.refusal(refusals.message(code), code).ja.isascii()]
    assert untranslated == ["bad_now", "long_text", "long_count"]
