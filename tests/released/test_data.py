"""A data folder of each release opens whole, and each of its threads goes on.

`write_home.py` wrote each `home-N.zip` on its release: with no chat model, then with the scripted one and the diary
server for the approval. The databases were vacuumed and not otherwise touched. Never write those files again.
"""

import zipfile
from pathlib import Path

import pytest

from agent.assistant import Assistant
from agent.errors import Conflict
from agent.settings import Settings
from tests.released.write_home import INTERVIEW, STEPS, THREADS
from tests.skills.research.scripts import diary_config, follow, loop_requests, results
from tests.support.app import environment


@pytest.fixture(scope="module", params=[1, 2])
def number(request):
    return request.param


def unpack(number, home):
    with zipfile.ZipFile(Path(__file__).with_name(f"home-{number}.zip")) as archive:
        archive.extractall(home)
    return home


@pytest.fixture(scope="module")
def opened(number, tmp_path_factory):
    with Assistant(Settings(environment(unpack(number, tmp_path_factory.mktemp("released"))))) as assistant:
        yield assistant


def say(assistant, thread, text, intent):
    outcome = assistant.chat("mei", text, thread)
    assert (outcome.status, outcome.intent) == ("done", intent), outcome
    return outcome.data


def deadlines(assistant):
    saved = assistant.call_tool("mei", "list_deadlines")["deadlines"]
    return {each["title"]: (each["date"], each["time"]) for each in saved}


def test_what_was_saved_is_there(opened):
    assert deadlines(opened).items() >= {
        ("経済学のレポート", ("2099-01-09", "17:00")),
        ("小テスト", ("2099-01-05", None)),
    }
    assert any("大阪" in fact.text for fact in opened.memory.facts("mei"))
    assert opened.memory.search("mei", "大阪")[0].thread_id == "saved"
    assert {"締切", "昨日の映画は面白いでした。"} <= {note.front for note in opened.notebook.notes("mei")}
    assert opened.preferences("mei").level == "N3"


@pytest.mark.parametrize(("name", "texts"), [*THREADS.items(), ("interview", INTERVIEW)])
def test_a_thread_reads_and_exports_whole(opened, name, texts):
    thread = opened.thread("mei", name)
    messages = opened.messages(thread, 1, len(texts))
    assert [message.content for message in messages[::2]] == texts
    assert [message.role for message in messages] == ["user", "assistant"] * len(texts)
    assert [opened.inspection.turn(thread, n)["state"]["user_input"] for n in range(1, len(texts) + 1)] == texts
    copy, skipped = opened.import_thread("ken", opened.export(thread).encode())
    assert (copy.turn_count, skipped) == (thread.turn_count, 0)


def test_a_turn_replays_dry_and_says_what_was_not_recorded(opened, number):
    for thread in opened.threads("mei"):
        replayed = opened.replays.one(thread, 1)
        assert replayed["status"] != "failed" and ("settings" in replayed["unrecorded"]) == (number == 1), replayed


def test_a_date_answers_the_open_question(opened):
    assert "作文" not in deadlines(opened)
    say(opened, "deadline", "2099年2月28日", "kadai.reminder")
    assert deadlines(opened)["作文"] == ("2099-02-28", None)


def test_a_few_words_settle_which_company(opened):
    assert say(opened, "company", "the real estate one", "company.rating")["company_name"] == "三井不動産株式会社"


def test_yes_takes_the_offer_of_music(opened):
    assert say(opened, "music", "はい、お願いします", "music.recommend")["song"]


def test_the_interview_goes_to_its_next_question(opened):
    answer = "御社の車が好きだからです。"
    asked = say(opened, "interview", answer, "interview.practice")
    assert (asked["number"], asked["finished"], asked["company"]) == (3, False, "トヨタ自動車")
    exchanges = opened.state(opened.thread("mei", "interview"))["interview"]
    assert [each["answer"] for each in exchanges[:2]] == [INTERVIEW[1], answer]


def test_the_approval_runs_its_tool_once_and_the_turn_finishes(number, open_assistant, endpoint, tmp_path):
    """The turn's first write was approved and run before the folder was stored. Its second is waiting."""
    unpack(number, tmp_path / "home")
    servers, diary = diary_config(tmp_path)
    assistant = open_assistant(**servers, **endpoint.env)
    assistant.run(assistant.toolbox.ready())
    follow(endpoint, *STEPS)
    thread = assistant.thread("mei", "approval")
    turn = assistant.inspection.turn(thread, 1)
    assert (turn["status"], turn["approval"]["arguments"]) == ("waiting", {"text": "二"})

    done = assistant.answer(thread, "approve", None, turn["approval"]["id"]).outcome.result()
    assert (done.status, done.data["report"]) == ("done", "書きました[1]。")
    assert diary.read_text("utf-8") == "二\n"
    assert len(loop_requests(endpoint)) == 1
    first, second = results(endpoint)
    assert "Written: 一" in first and "Written: 二" in second
    with pytest.raises(Conflict):
        assistant.answer(thread, "approve", None, turn["approval"]["id"])
