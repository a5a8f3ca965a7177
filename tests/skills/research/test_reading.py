"""Reading a request, answering with no source, and Undo."""

import pytest

from tests.skills.research.scripts import diary_config, follow, loop_requests
from tests.skills.research.test_research import ASK, SEARCH, no_model, notes, online, research, shared, web
from tests.support.endpoint import Answer, fields_of

__all__ = ["no_model", "online", "shared", "web"]  # fixtures
MADE_UP = "Apply at the **city office** [1]. See [this](https://made-up.example/a) or www.made-up.com"


def test_with_the_web_off_one_call_reads_and_answers_unverified(model_assistant, endpoint, user):
    endpoint.queue({"topic": "health insurance", "answer": MADE_UP})
    outcome = research(model_assistant, user, "Look up how to join national health insurance")
    data = outcome.data
    assert (data["unverified"], data["sources"], data["language"]) == (True, [], "en")
    assert data["text"].startswith("Apply at the **city office**.") and "made-up" not in data["text"]
    assert "Unverified" in data["notice"]["en"] and "web is off" in data["notice"]["en"]
    assert len(endpoint.requests) == 1
    (leg,) = model_assistant.state(model_assistant.thread(user, outcome.thread_id))["path"]
    assert (leg["request"], leg["read_by"]) == ({"kind": "question", "topic": "health insurance"}, "model")


def test_a_failed_search_ends_in_the_unverified_answer_with_its_cause(online, endpoint, web, user):
    web.replies |= dict.fromkeys(["keyless", "wikipedia"], (503, "", {}))
    follow(endpoint, [SEARCH], "分かりません。", answer="許可が必要です[1]。", answer_translation="You need a permit.")
    data = research(online, user).data
    assert (data["text"], data["translation"]) == ("許可が必要です。", {"en": "You need a permit."})
    assert data["unverified"] and "HTTP 503" in data["notice"]["en"] and "undo" not in data


@pytest.mark.parametrize("text", ["What have I saved about 面接?", "Look up https://example.com/rules"])
def test_the_model_does_not_answer_for_a_note_or_a_page(model_assistant, endpoint, user, text):
    follow(endpoint, "あります。", answer="It says 28 hours.")
    data = research(model_assistant, user, text).data
    assert "unverified" not in data and "28" not in data["text"]


def test_what_is_no_research_is_handed_on(model_assistant, endpoint, user):
    endpoint.queue({"kind": "question", "answer": "", "nothing_for_me": True})
    outcome = model_assistant.chat(user, ASK)
    path = model_assistant.state(model_assistant.thread(user, outcome.thread_id))["path"]
    assert [(leg["intent"], leg["status"]) for leg in path] == [
        ("knowledge.research", "handed_on"),
        ("talk", "answered"),
    ]


def test_a_reading_that_fails_leaves_the_fixed_steps(online, endpoint, user):
    endpoint.script = lambda request: Answer(status=401) if "topic" in fields_of(request) else None
    data = research(online, user, f"すみません。{ASK}").data
    assert data["sources"] and "no usable answer" in data["notice"]["en"] and not loop_requests(endpoint)


def test_a_request_that_was_split_off_outlasts_an_approval(open_assistant, endpoint, tmp_path):
    env, diary = diary_config(tmp_path)
    app = open_assistant(**env, **endpoint.env)
    app.run(app.toolbox.ready())
    follow(endpoint, [("diary__write_entry", {"text": "一"})], "書きました。")
    endpoint.queue({"kind": "tool", "topic": "", "for_other_skills": [{"skill": "talk", "words": "敬語も教えて"}]})
    assert app.chat("mei", "diaryサーバーに今日のことを書いて。敬語も教えて", "t").status == "waiting"
    done = app.answer(app.thread("mei", "t"), "approve").outcome.result()
    assert [part["type"] for part in done.data["parts"]] == ["knowledge.research", "talk"]
    assert diary.read_text("utf-8") == "一\n"


def test_undo_deletes_only_the_notes_that_the_turn_added(no_model, user):
    no_model.call_tool(user, "save_search_result", title="留学生のアルバイト", summary="先輩の話")
    outcome = research(no_model, user)
    assert len(notes(no_model, user)) == 2
    assert "undo" not in research(no_model, user).data
    undone = no_model.undo(no_model.thread(user, outcome.thread_id), outcome.data["undo"]["id"]).outcome.result()
    assert undone.intent == "knowledge.research"
    assert [note["summary"] for note in notes(no_model, user)] == ["先輩の話"]
