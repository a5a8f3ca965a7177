"""Regenerate and replay leave alone what has been corrected since."""

import pytest

from tests.skills.deadlines.chat import Chat

REFUSED = "nothing was written"


class Talk(Chat):
    def _answered(self, outcome):
        assert outcome.status == "done", outcome
        self.thread_id = outcome.thread_id
        return outcome.data

    def again(self, thread, turn):
        data = self._answered(self.assistant.travel.replay(thread, turn).outcome.result())
        return data["text"] + data["translation"].get("en", "")

    def call(self, tool, **arguments):
        return self.assistant.call_tool(self.user, tool, **arguments)

    def own(self):
        return [each["figure"]["value"] for each in self.call("list_own_company_figures")["figures"]]


@pytest.fixture
def chat(assistant, user):
    return Talk(assistant, user)


def test_a_deadline_that_was_moved_or_edited(chat):
    chat.say("Essay due 5 March 2099", "move the essay to 9 March 2099")
    first = chat.thread
    assert "has been changed since, and is due Mon 9 Mar" in chat.again(first, 1)
    chat.replay(1, "Essay due 12 March 2099")
    edited = chat.thread_id
    assert REFUSED in chat.again(first, 1) and chat.open("date") == ["2099-03-12"]
    chat.thread_id = edited
    chat.replay(1, "Essay due 5 March 2099")
    assert chat.open("date") == ["2099-03-05"]


def test_a_command_that_found_nothing_then_leaves_a_later_deadline(chat):
    chat.say("delete the essay deadline")
    chat.add("essay")
    chat.again(chat.thread, 1)
    assert chat.open() == ["essay"]


def test_an_application(chat):
    chat.say("楽天の一次面接に通った")
    first = chat.thread
    chat.replay(1, "楽天の一次面接に落ちた")
    assert REFUSED in chat.again(first, 1)
    assert [each["stage"] for each in chat.call("application_list")["applications"]] == ["rejected"]


def test_a_draft_that_was_renamed(chat):
    chat.say("自己PRを添削してください。\n私の強みは続ける力です。毎週帳簿を確認する仕組みを作りました。")
    (draft,) = chat.call("draft_list")["drafts"]
    chat.call("draft_save", edits=[{"id": draft["id"], "title": "mine"}])
    chat.again(chat.thread, 1)
    assert [each["title"] for each in chat.call("draft_list")["drafts"]] == ["mine"]


def test_a_company_figure_that_was_removed_given_again_or_edited(chat):
    chat.say("トヨタの残業は月20時間", "トヨタの残業を削除して")
    first = chat.thread
    chat.again(first, 1)
    assert chat.own() == []
    chat.say("トヨタの残業は月30時間")
    second = chat.thread
    chat.again(first, 2)
    assert chat.own() == [30]
    chat.thread_id = second.id
    chat.replay(2, "トヨタの残業は月35時間")
    assert REFUSED in chat.again(second, 2) and chat.own() == [35]
