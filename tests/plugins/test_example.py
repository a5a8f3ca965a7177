"""The part-time-hours tracker of `examples/`."""

import pytest


@pytest.fixture(autouse=True)
def example(site):
    site.add_example()


def total(app, user):
    return app.chat(user, "今週あと何時間バイトできる？").data["week"]["total"]


def test_without_a_model(open_assistant):
    app = open_assistant()
    for text in ("今日バイト５時間", "I worked 7.5 hours yesterday.", "我今天打工了4个小时"):
        outcome = app.chat("ann", text, "t")
        assert outcome.intent == "work.hours" and "記録しました" in outcome.data["text"]
    assert outcome.data["translation"]["en"].endswith("16.5 h, which leaves 11.5 of 28.")
    assert [shift["hours"] for shift in app.state(app.thread("ann", "t"))["shifts"]] == [5, 7.5, 4]
    assert total(app, "bob") == 0

    app.travel.replay(app.thread("ann", "t"), 3).outcome.result()
    assert total(app, "ann") == 16.5
    assert app.undo(app.thread("ann", "t"), outcome.data["undo"]["id"]).outcome.result().data["week"]["total"] == 12.5
    assert len(app.state(app.thread("ann", "t"))["shifts"]) == 2
    assert "24時間を超える" in app.chat("ann", "今日バイト20時間").data["text"]
    assert "2 over the limit" in app.chat("ann", "今日バイト17.5時間").data["translation"]["en"]

    unsure = [
        "友達は今日バイト5時間",
        "I worked 5 hours today?",
        "今天没打工5小时",
        "一昨日バイト5時間",
        "今日バイト5時間半",
    ]
    for text in (*unsure, "今日バイト105時間", "I worked 5 hours", "I worked 3 hours today, 4 hours yesterday"):
        assert app.chat("bob", text).status == "done"
    assert total(app, "bob") == 0
    assert app.chat("bob", "今日はバイトが6時間で疲れた", "b").data["choices"] == ["はい", "いいえ"]
    app.chat("bob", "いいえ", "b")
    assert total(app, "bob") == 0
    app.chat("bob", "今日はバイトが6時間で疲れた", "b")
    assert app.chat("bob", "はい", "b").data["week"]["total"] == 6


def test_a_model_points_and_code_checks(open_assistant, endpoint):
    app = open_assistant(**endpoint.env)
    text = "My shift yesterday was meant to be 4 hours but I worked 6 hours"
    endpoint.queue(*[{"day": "yesterday", "hours": "9 hours"}] * 2)
    assert "Nothing was changed" in app.chat("ann", text, "t").data["translation"]["en"]
    endpoint.queue({"day": "yesterday", "hours": "6 hours"})
    assert "record 6 h" in app.chat("ann", text, "t").data["translation"]["en"]
    assert app.chat("ann", "Yes", "t").data["week"]["total"] == 6
