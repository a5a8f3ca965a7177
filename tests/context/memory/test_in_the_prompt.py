"""What was told long ago reaches the model, as the endpoint itself saw it."""

import json

import pytest

TOLD = "I study economics. Yesterday the landlord lent me a green kettle."
ASKED = "What colour was the kettle that the landlord lent me?"


@pytest.mark.parametrize("embeddings", ["off", "on"])
def test_turn_1_reaches_turn_101_and_another_thread_but_never_another_user(open_assistant, endpoint, embeddings):
    app = open_assistant(**endpoint.env, MADOGUCHI_EMBEDDINGS=embeddings)
    if embeddings == "on" and not app.embedder.wait():
        pytest.skip("the embedding model cannot be downloaded here")
    endpoint.script = lambda request: (
        {"summary": "Small talk."} if "summary" in str(request.get("response_format")) else None
    )

    def prompt(user, text, thread=None):
        outcome = app.chat(user, text, thread)
        record = app.inspection.turn(app.thread(user, outcome.thread_id), outcome.turn)
        sent = [call for call in record["model_calls"] if call["purpose"] != "memory"][-1]["messages"]
        assert sent in [request["messages"] for request in endpoint.requests]
        return json.dumps(sent, ensure_ascii=False)

    app.chat("ann", TOLD, "long")
    for day in range(99):
        app.chat("ann", f"今日はいい天気ですね。{day}", "long")
    assert "kettle" not in prompt("ann", "おはようございます", "long")
    for thread in ("long", None):
        assert TOLD in prompt("ann", ASKED, thread)
    assert "I study economics" in prompt("ann", "私の専攻を覚えていますか")
    stranger = prompt("bob", ASKED)
    assert "green" not in stranger
    assert "economics" not in stranger

    if embeddings == "on":
        app.chat("ann", "うちの猫は雷をとても怖がります")
        app.memory.index("ann", wait=True)
        assert "うちの猫は雷" in prompt("ann", "My cat is scared of thunder again")


ESSAY = (
    "作文を見てください。大学の研究では、畑の土の水分を測るセンサーを作りました。"
    + "農家の方に何度も話を聞き、設置する場所と電池の持ちを少しずつ見直しました。" * 7
    + "最後には収穫が二割増えました。"
)


@pytest.mark.parametrize(("context", "whole"), [("8000", False), ("64000", True)])
def test_a_model_with_room_gets_the_users_own_text_whole(open_assistant, endpoint, context, whole):
    app = open_assistant(**endpoint.env | {"MADOGUCHI_CONTEXT_TOKENS": context})

    def has_essay(text, thread):
        outcome = app.chat("ann", text, thread)
        calls = app.inspection.turn(app.thread("ann", outcome.thread_id), outcome.turn)["model_calls"]
        return ESSAY in [call for call in calls if call["purpose"] != "memory"][-1]["messages"][-1]["content"]

    app.chat("ann", ESSAY, "essay")
    assert not has_essay("おはようございます", "morning")
    assert has_essay("自己紹介の文を考えたいな。趣味や性格と、私の研究も入れて", "one") == whole
    app.chat("ann", "畑の水分センサーの設置は大変でしたよ", "two")
    assert has_essay("もっとくわしく", "two") == whole
    app.memory.forget_message("ann", app.memory.search("ann", "収穫が二割")[0].seq)
    assert not has_essay("私の研究はどうでしたか", "three")
