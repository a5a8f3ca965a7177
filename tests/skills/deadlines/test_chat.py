"""The skill, through the router and the real tool server, with no chat model."""

import datetime as dt
from zoneinfo import ZoneInfo

import pytest

from agent.skills.deadlines.feed_address import HIDDEN_FEED
from tests.skills.deadlines.chat import Chat


@pytest.fixture
def chat(assistant, user):
    return Chat(assistant, user)


def test_a_deadline_is_added_changed_renamed_completed_and_brought_back(chat):
    reply = chat.say("2099年1月9日17時までに経済学のレポートを出さなきゃ")
    assert "2099年1月9日(金) 17:00" in reply["text"]
    assert "Fri 9 Jan 2099 17:00" in reply["translation"]["en"]
    assert chat.assistant.state(chat.thread)["kadai_list"] == reply["kadai_list"] != []
    chat.say("レポートを2099/1/12に変更", "レポートを1週間延長して", "名前を期末レポートに変更")
    assert (chat.open(), chat.open("date"), chat.open("time")) == (["期末レポート"], ["2099-01-19"], ["17:00"])
    assert chat.say("これ終わった")["kadai_list"] == []
    chat.say("元に戻して")
    assert chat.open() == ["期末レポート"]


@pytest.mark.parametrize(
    ("added", "moved", "expected"),
    [
        ("2099年2月3日までにレポート", "レポートを28日に前倒し", "2099-01-28"),
        ("2099年1月19日までにレポート", "レポートを金曜に早めて", "2099-01-16"),
        ("2099年1月19日までにレポート", "レポートを金曜に変更", "2099-01-23"),
        ("2099年1月19日までにレポート", "レポートを3日前倒し", "2099-01-16"),
        ("2099年1月19日までにレポート", "レポートの締切を1週間繰り上げて", "2099-01-12"),
        ("2099年1月19日交论文", "论文提前到周五", "2099-01-16"),
        ("essay due Jan 19, 2099", "move the essay earlier to Friday", "2099-01-16"),
        ("essay due Jan 19, 2099", "move the essay 2 days earlier", "2099-01-17"),
    ],
)
def test_a_deadline_that_is_brought_forward_never_moves_later(chat, added, moved, expected):
    chat.say(added, moved)
    assert chat.open("date") == [expected]


def test_tomorrow_is_tokyos_when_the_server_is_still_on_yesterday(chat):
    utc_evening = dt.datetime(2099, 1, 9, 15, 30, tzinfo=dt.UTC)
    live = chat.assistant._runner.send(
        chat.user, f"night-{chat.user[-8:]}", "明日までにレポート", asked_at=utc_evening.timestamp()
    )
    assert live.outcome.result().data["kadai_list"][0]["date"] == "2099-01-11"


def test_it_asks_for_a_missing_or_impossible_date_and_keeps_the_rest(chat):
    reply = chat.say("レポートは2099年2月30日まで、小テストは2099年1月5日")
    assert "ありません" in reply["text"]
    assert chat.open() == ["小テスト"]
    assert "When is “essay” due?" in chat.say("2099年2月28日", "add an essay to my deadlines")["translation"]["en"]
    chat.say("March 3, 2099")
    assert chat.open() == ["小テスト", "レポート", "essay"]


def test_an_ambiguous_date_is_offered_both_ways(chat):
    reply = chat.say("essay due 03/04/2099 5pm")
    assert (reply["choices"], chat.open()) == (["Wed 4 Mar 2099 17:00", "Fri 3 Apr 2099 17:00", "Cancel"], [])
    chat.say(reply["choices"][1])
    assert (chat.open("date"), chat.open("time")) == (["2099-04-03"], ["17:00"])


def test_a_weekday_answers_which_day_of_next_week(chat):
    chat.say("論文の締め切りは再来週まで", "水曜")
    today = dt.datetime.now(ZoneInfo("Asia/Tokyo")).date()
    assert chat.open("date") == [str(today + dt.timedelta(16 - today.weekday()))]


def test_it_never_guesses_what_to_delete(chat):
    chat.add("数学のレポート", "英語のレポート", "HW 12")
    for text in (
        "2番の課題を削除",
        "レポートを削除して",
        "delete HW 1",
        "物理のレポートを削除して",
        "課題を全部削除して",
    ):
        assert chat.say(text)["choices"]
        chat.say("やめる")
    chat.say("それを削除して", "いいえ", "英語のレポートを削除しないで")
    assert len(chat.open()) == 3
    chat.say("レポートを削除して", "英語のほう")
    assert chat.open() == ["数学のレポート", "HW 12"]


def test_a_number_means_the_line_that_was_shown(chat):
    chat.add("a", "b", "c")
    chat.say("show my deadlines")
    chat.assistant.call_tool(chat.user, "add_deadline", title="from another tab", date="2098-01-01")
    chat.say("2番を削除")
    assert chat.open() == ["from another tab", "a", "c"]


def test_a_list_can_be_narrowed(chat):
    chat.add("论文", "考试", "实验")
    shown = {
        text: [(item["number"], item["title"]) for item in chat.say(text)["shown"]]
        for text in (
            "what's due this week",
            "2099年1月2日までの課題は？",
            "2099年1月2号有什么作业",
            "实验的ddl是什么时候",
        )
    }
    assert list(shown.values()) == [[], [(1, "论文"), (2, "考试")], [(2, "考试")], [(3, "实验")]]


def test_a_replay_writes_nothing_again(chat):
    chat.add("a", "b", "c")
    chat.say("レポートは2099年3月1日まで", "1番を削除", "1番を完了にして", "レポートを1日延長して")
    original = chat.thread_id
    for turn in (1, 2, 3, 4):
        chat.thread_id = original
        assert "実行済み" in chat.replay(turn)["notice"]["ja"]
    assert (chat.open(), chat.open("date")) == (["c", "レポート"], ["2099-01-03", "2099-03-02"])


def test_a_retry_after_the_write_but_before_the_reply_writes_nothing_again(chat, monkeypatch):
    """What a crash at the worst moment leaves behind."""
    chat.add("a", "b")
    chat.say("show my deadlines")
    real_call = chat.assistant.toolbox.call

    async def lose_the_answer(name, *arguments, **named):
        result = await real_call(name, *arguments, **named)
        if name == "change_deadlines":
            raise ConnectionError
        return result

    for text in ("1番を削除", "レポートは2099年3月1日まで"):
        with monkeypatch.context() as patch:
            patch.setattr(chat.assistant.toolbox, "call", lose_the_answer)
            assert chat.assistant.chat(chat.user, text, chat.thread_id).status == "failed"
        assert chat.assistant.retry(chat.thread).outcome.result().status == "done"
    assert chat.open() == ["b", "レポート"]


def test_an_edited_message_replaces_what_it_did(chat):
    chat.add("a", "b")
    chat.say("show my deadlines", "1番を削除", "レポートは2099年3月1日まで")
    chat.replay(3, "期末レポートは2099年3月2日まで")
    assert chat.open() == ["b", "期末レポート"]
    chat.replay(3, "期末レポートは2099年2月31日まで")
    chat.say("2099年3月3日")
    assert chat.open("date") == ["2099-01-02", "2099-03-03"]
    chat.replay(3, "小テストの締め切りは2099年4月1日")
    assert chat.open() == ["b", "期末レポート", "小テスト"]
    chat.replay(2, "2番を削除")
    assert chat.open() == ["a", "期末レポート", "小テスト"]


def test_talk_about_coursework_is_left_to_other_skills(chat):
    chat.say("レポートは2099年3月1日まで")
    for text in ("レポートが終わったら遊びに行きたい", "レポートの書き方を教えて", "レポートやりたくない"):
        assert chat.assistant.chat(chat.user, text, chat.thread_id).intent != "kadai.reminder"
    assert chat.open() == ["レポート"]


def test_a_job_hunting_date_belongs_to_its_company(chat):
    chat.say("トヨタのESの締切は2099年1月20日", "トヨタについてのレポートの締切は2099年1月21日")
    assert chat.open("company") == ["トヨタ自動車株式会社", ""]


def test_a_feed_address_pasted_into_the_chat_is_not_kept(chat):
    reply = chat.say("取り込んで https://lms.example/calendar/export_execute.php?userid=1&authtoken=s3cr3t")
    exported = chat.assistant.export(chat.thread)
    assert "取り込み" in reply["text"]
    assert HIDDEN_FEED in exported
    assert "s3cr3t" not in exported


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("scratch the stats one", ["索尼的ES", "TOEIC申し込み"]),
        ("把索尼那个删了", ["stats problem set", "TOEIC申し込み"]),
        ("TOEICのやつ消して", ["stats problem set", "索尼的ES"]),
        ("mark the first two as done", ["TOEIC申し込み"]),
        ("面接の予定ある？", ["stats problem set", "索尼的ES", "TOEIC申し込み"]),
        ("我还有啥没做", ["stats problem set", "索尼的ES", "TOEIC申し込み"]),
        ("change the thesis draft to 5pm", ["stats problem set", "索尼的ES", "TOEIC申し込み"]),
    ],
)
def test_deadlines_are_named_as_people_point_at_them(chat, text, left):
    chat.add("stats problem set", "索尼的ES", "TOEIC申し込み")
    before = chat.open()
    reply = chat.say("show my deadlines", text)
    if len(left) == 2:  # a deletion of something not named exactly
        assert chat.open() == before
        chat.say(reply["choices"][0])
    assert chat.open() == left


def test_chapter_one_is_not_chapter_two(chat):
    chat.add("chapter two")
    chat.say("show my deadlines", "delete chapter one")
    assert chat.open() == ["chapter two"]


def test_two_tasks_with_one_date_and_both_among_three(chat):
    chat.say("課題1と課題2、どっちも2099年1月9日まで", "在留卡更新别忘了", "2099年2月1日")
    assert sorted(chat.open()) == ["在留卡更新", "課題1", "課題2"]
    assert "どれを" in chat.say("宿題終わった", "両方")["text"]
    chat.say("全部")
    assert chat.open() == []


def test_a_month_answers_which_way_round_a_date_is(chat):
    chat.say("Thesis draft due 03/04/2099", "April 2099")
    assert chat.open("date") == ["2099-04-03"]


def test_a_link_beside_a_deadline_does_not_make_it_research(chat):
    chat.say("https://www.ics.example/cal/ のレポートは2099年1月12日まで", "願書の申し込みも入れといて", "2099年2月1日")
    assert chat.open() == ["https://www.ics.example/cal/ のレポート", "願書の申し込み"]


@pytest.mark.parametrize("text", ["delete the essay", "I guess the lab report is maybe due 3 March 2099 or so"])
def test_a_yes_edited_to_no_is_taken_back(chat, text):
    chat.add("History essay")
    chat.say(text, "yes")
    written = chat.open()
    assert written != ["History essay"]
    assert "before your edit" in chat.replay(2, "no")["translation"]["en"]
    assert "nothing was changed" in chat.replay(2)["translation"]["en"]
    assert chat.open() == ["History essay"]
    chat.replay(2, "yes")
    assert chat.open() == written


def test_an_edit_that_writes_nothing_says_what_stands(chat):
    chat.say("Essay due 5 March 2099")
    reply = chat.replay(1, "show my deadlines")
    assert "still stands" in reply["translation"]["en"] and chat.open() == ["Essay"]
    chat.assistant.undo(chat.thread, reply["undo"]["id"]).outcome.result()
    assert chat.open() == []


def test_a_replay_after_undo_says_that_it_was_undone(chat):
    chat.say("Essay due 5 March 2099", "undo")
    reply = chat.replay(1)
    assert "undone" in reply["translation"]["en"] and "Added" not in reply["translation"]["en"]
    assert "undo" not in reply and chat.open() == []


def test_a_month_an_export_and_an_employer_under_another_name(chat):
    chat.assistant.call_tool(chat.user, "add_deadline", title="面接", date="2099-01-19", company="株式会社日立製作所")
    assert "面接" in chat.say("what is due in January 2099?")["text"]
    for text in ("export my deadlines", "締め切りをエクスポートして", "导出我的截止日期"):
        assert ".ics" in chat.say(text)["text"]
    chat.say("delete the Hitachi one", "yes")
    assert chat.open() == []
