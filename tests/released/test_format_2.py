"""What format 2 added opens whole, from its data folder, its backup and its thread export."""

import pytest

from agent.assistant import Assistant
from agent.settings import Settings
from agent.storage.backup import restore
from tests.released.test_data import unpack
from tests.released.write_home import DRAFT, JOB_HUNT
from tests.storage.test_released import RELEASED
from tests.support.app import environment


@pytest.fixture(scope="module", params=["folder", "backup"])
def opened(request, tmp_path_factory):
    settings = Settings(environment(home := tmp_path_factory.mktemp("released")))
    if request.param == "folder":
        unpack(2, home)
    else:
        restore(settings, RELEASED / "backup-2.zip", replace=False)
    with Assistant(settings) as assistant:
        yield assistant


def test_the_application_the_repeat_and_the_draft_are_there(opened):
    (applied,) = opened.call_tool("lin", "application_list")["applications"]
    assert (applied["company"], applied["stage"], applied["next"]) == ("日立", "final_interview", "2099-01-27 14:00")
    deadlines = {each["title"]: each for each in opened.call_tool("lin", "list_deadlines")["deadlines"]}
    assert deadlines.keys() == {"日立 最終面接", "小テスト"} and deadlines["小テスト"]["repeat"]
    (draft,) = opened.call_tool("lin", "draft_list")["drafts"]
    assert [each["text"] for each in opened.call_tool("lin", "draft_get", id=draft["id"])["versions"]] == DRAFT


def test_two_users_keep_their_threads_of_one_name_with_branch_and_thumb(opened):
    thread = opened.thread("lin", "saved")
    assert thread.id != opened.thread("mei", "saved").id
    assert [message.content for message in opened.messages(thread)[::2]] == JOB_HUNT
    (branch,) = opened.branches(thread)
    assert branch.conversation_id == thread.conversation_id and "海" in opened.messages(branch, 4, 4)[0].content
    assert opened.inspection.row(thread, 1).thumb == "up"


def test_what_was_forgotten_stays_so(opened):
    assert not opened.memory.facts("lin")
    assert not any("札幌" in hit.text for hit in opened.memory.search("lin", "札幌"))


def test_the_lesson_holds(opened):
    assert opened.chat("lin", JOB_HUNT[3]).intent == "music.recommend"


def test_the_export_imports(assistant, user):
    thread, skipped = assistant.import_thread(user, (RELEASED / "thread-2.json").read_bytes())
    assert (thread.turn_count, skipped) == (len(JOB_HUNT), 0) and assistant.inspection.turn(thread, 1)["tool_calls"]
    assert assistant.chat(user, "こんにちは", thread.id).status == "done"
