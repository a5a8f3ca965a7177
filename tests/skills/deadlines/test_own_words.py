"""With no model: pasted mail, and second thoughts about a date."""

import pytest

from tests.skills.deadlines.chat import Chat


@pytest.fixture
def chat(assistant, user):
    return Chat(assistant, user)


@pytest.mark.parametrize(
    ("mail", "expected"),
    [
        (
            "Add these deadlines\nThe final paper for Linguistics II is due January 18, 2099 at 17:00. The quiz on "
            "January 8, 2099 has been cancelled. Scholarship applications must be submitted by Jan. 25, 2099. "
            "The office is closed until March 3, 2099. Orientation will be held on April 2, 2099.",
            {
                "final paper for Linguistics II": True,
                "quiz has been cancelled": False,
                "Scholarship applications": True,
                "office is closed": False,
                "Orientation": True,
            },
        ),
        (
            "締め切りを登録して\n奨学金の申請書は2099年1月25日までに提出してください。説明会は2099年1月10日に行います。"
            "2099年2月3日に健康診断を実施します。2099年2月5日の小テストは中止です。",
            {"奨学金の申請書": True, "説明会": True, "健康診断": True, "小テストは中止": False},
        ),
    ],
)
def test_each_pasted_date_is_named_and_ticked_by_its_own_sentence(chat, mail, expected):
    assert {tick["title"]: tick["ticked"] for tick in chat.say(mail)["ticks"]} == expected


@pytest.mark.parametrize(
    ("text", "date", "time"),
    [
        ("ごめん間違えた、金曜じゃなくて木曜", "2099-03-12", "15:00"),
        ("不对，是下午四点", "2099-03-13", "16:00"),
        ("oops I meant March 11, 2099, not Friday", "2099-03-11", "15:00"),
    ],
)
def test_a_date_taken_back_at_once_moves_the_deadline(chat, text, date, time):
    chat.say("report due March 13, 2099 at 15:00", text)
    assert (chat.open("date"), chat.open("time")) == ([date], [time])


def test_a_bare_date_is_asked_about_and_a_new_task_is_no_correction(chat):
    assert chat.say("report due March 13, 2099", "March 14, 2099")["choices"]
    assert chat.open("date") == ["2099-03-13"]
    chat.say("yes", "quiz due March 20, 2099")
    assert chat.open("date") == ["2099-03-14", "2099-03-20"]


def test_a_move_to_the_same_date_is_no_change(chat):
    reply = chat.say("report due March 13, 2099", "move the report to March 13, 2099")
    assert "undo" not in reply and "Changed" not in str(reply)
