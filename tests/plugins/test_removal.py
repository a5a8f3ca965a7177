"""Threads that hold a removed skill's state key, question, approval and replies stay usable."""

import pytest

from agent.errors import BadInput

from .conftest import skill

RUN = """if "approve" in turn.text:
        turn.approve("files", "write_file", {})
    state = {"visits": [*turn.state["visits"], {"name": turn.text}]}
    undo = Undo(Phrase.same("A visit"), {"key": turn.key})
    return Reply("どこですか。", {"place": 1}, undo=undo, state=state, awaiting="gym", pending={"what": "place"})"""
MORE = "undo=run, state=[StateKey('visits', Phrase.same('Visits'), show=['name'])]"
GYM = {"skill.py": skill("gym", MORE, RUN)}


def test_threads_go_on_without_the_skill_and_with_it_again(site, open_assistant):
    site.add("gym", GYM)
    app = open_assistant()
    assert app.chat("ann", "gym today", "asked").intent == "gym"
    assert app.chat("ann", "gym approve", "waiting").status == "waiting"
    chosen = app.travel.replay(app.thread("ann", "asked"), 1, intent="gym").outcome.result().thread_id
    exported = app.export(app.thread("ann", "asked"))
    app.close()

    site.remove("gym")
    app = open_assistant()
    thread = app.thread("ann", "asked")
    assert app.messages(thread)[-1].data["place"] == 1
    assert app.inspection.turn(thread, 1)["state"]["visits"] == [{"name": "gym today"}]
    assert "どこですか" in app.export(thread, "markdown")
    copies = [
        app.travel.fork(thread, 1),
        app.travel.fork(thread, 1, {"history_summary": "Edited."}),
        app.import_thread("ann", exported.encode())[0],
        app.import_thread("ann", app.export(thread).encode())[0],
    ]
    for each in (thread, *copies):
        outcome = app.chat("ann", "はい", each.id)
        assert (outcome.status, outcome.intent) == ("done", "talk")
        assert len(app.state(app.thread("ann", each.id))["messages"]) == 4
    assert app.undo(thread, app.messages(thread)[1].data["undo"]["id"]).outcome.result().status == "done"
    with pytest.raises(BadInput, match="pool"):
        app.travel.fork(thread, 1, {"intent": "pool"})
    assert app.travel.replay(app.thread("ann", chosen), 1).outcome.result().status == "done"
    assert app.answer(app.thread("ann", "waiting"), "approve").outcome.result().status == "done"
    assert app.chat("ann", "こんにちは", "waiting").status == "done"
    app.close()

    site.add("gym", GYM)
    app = open_assistant()
    assert app.chat("ann", "gym again", "asked").intent == "gym"
    assert app.state(app.thread("ann", "asked"))["visits"][-1] == {"name": "gym again"}
