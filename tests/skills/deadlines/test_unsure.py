"""With no model, rules write only what they explain word for word."""

import pytest

from tests.skills.deadlines.chat import Chat

MAIL = """\
インターン選考のご案内
2020年4月1日の説明会へのご参加、ありがとうございました。
・履歴書の提出締切：2099年3月2日
・適性テスト：2099年3月9日 13:00
2099年3月20日は休業日です。"""


@pytest.fixture
def chat(assistant, user):
    return Chat(assistant, user)


def test_words_left_over_are_shown_first_and_a_yes_writes_them(chat):
    reply = chat.say("I think the essay is due March 3, 2099")
    assert (reply["choices"], chat.open(), "undo" in reply) == (["Yes", "Cancel"], [], False)
    assert "undo" in chat.say("yes")
    assert chat.open("date") == ["2099-03-03"]


def test_a_verb_inside_a_title_is_part_of_it(chat):
    chat.say("科目登録は2099年1月20日まで", "科目取消の期限は2099年1月20日", "住所変更の書類は2099年1月21日まで")
    assert sorted(chat.open()) == ["住所変更の書類", "科目取消", "科目登録"]


def test_a_shift_and_a_bare_day_count_from_the_deadline(chat):
    chat.say("report due March 10, 2099", "move the report two weeks later")
    assert chat.open("date") == ["2099-03-24"]
    chat.say("reportを26日に変更")
    assert chat.open("date") == ["2099-03-26"]
    chat.say("move it to Friday")
    assert chat.open("date") == ["2099-03-27"]
    assert len(chat.say("move it to Monday")["choices"]) == 3


def test_a_rejected_date_is_not_saved(chat):
    chat.add("quiz")
    chat.say("the quiz is due March 5 2099, not March 4 2099")
    assert chat.open("date") == ["2099-01-01"]
    chat.say("yes")
    assert chat.open("date") == ["2099-03-05"]


def test_a_known_title_with_another_date_is_moved_or_added_as_the_user_says(chat):
    chat.add("quiz")
    chat.say("quiz due March 5, 2099", "Move it", "quiz due March 6, 2099", "Add another")
    assert chat.open("date") == ["2099-03-05", "2099-03-06"]


def test_the_first_one_is_the_first_line_last_shown(chat):
    chat.add("a", "b", "c")
    chat.say("what's due on January 3, 2099", "delete the first one")
    assert chat.open() == ["a", "b"]
    assert chat.say("what's due on January 2, 2099", "delete #1")["choices"]
    assert chat.open() == ["a", "b"]


def test_a_question_is_answered_in_its_first_sentence(chat):
    chat.add("quiz", "essay")
    assert chat.say("when is the essay due?")["translation"]["en"].startswith("“essay” is due Fri 2 Jan 2099")


@pytest.mark.parametrize(
    ("answer", "saved"),
    [("yes", ["03-02", "03-09"]), ("1 and 3", ["03-02", "03-20"]), ("#2", ["03-09"]), ("no", [])],
)
def test_a_pasted_text_gives_a_preview_to_tick(chat, answer, saved):
    ticks = chat.say(f"締め切りを登録して\n{MAIL}")["ticks"]
    assert [(tick["date"][5:], tick["ticked"]) for tick in ticks] == [
        ("03-02", True),
        ("03-09", True),
        ("03-20", False),
    ]
    assert chat.open() == []
    chat.say(answer)
    assert [date[5:] for date in chat.open("date")] == saved


def test_undo_takes_back_that_reply_s_write_and_no_later_one(chat):
    first = chat.say("quiz due March 5, 2099")
    chat.say("essay due March 6, 2099")
    undone = chat.assistant.undo(chat.thread, first["undo"]["id"], "en").outcome.result().data
    assert [item["title"] for item in undone["kadai_list"]] == chat.open() == ["essay"]


@pytest.mark.parametrize("command", ["undo", "元に戻して", "撤销"])
def test_undo_reaches_a_change_made_on_the_page(chat, command):
    chat.add("a", "b")
    chat.say(command)
    assert chat.open() == ["a"]
