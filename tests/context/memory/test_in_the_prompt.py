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
