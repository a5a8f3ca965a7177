"""Every route names the schema of its reply, and real replies fit it."""

import json
import re

import pytest
from fastapi.testclient import TestClient
from jsonschema import Draft202012Validator

from agent.api import create_api
from tests.skills.research.scripts import diary_config, follow
from tests.support.endpoint import Answer


def client_for(assistant):
    return TestClient(create_api(lambda: assistant), base_url="http://127.0.0.1")


@pytest.fixture(scope="module")
def document():
    """With every object closed, so that a field which its schema omits fails too."""
    document = create_api(lambda: None).openapi()
    for schema in document["components"]["schemas"].values():
        if "properties" in schema:
            schema.setdefault("additionalProperties", False)
    return document


def operations(document):
    return {f"{verb.upper()} {path}": each for path, verbs in document["paths"].items() for verb, each in verbs.items()}


def test_every_reply_has_a_named_schema(document):
    for route, operation in operations(document).items():
        for status, response in operation["responses"].items():
            assert status == "200" or list(response["content"]) == ["application/json"], route
            for media_type, content in response["content"].items():
                if media_type not in ("text/markdown", "application/zip"):
                    assert list(content["schema"]) == ["$ref"], (route, status)
                    named = document["components"]["schemas"][content["schema"]["$ref"].rpartition("/")[2]]
                    assert named.get("properties") or named.get("oneOf"), (route, status)


def test_real_replies_fit_their_schemas(document, open_assistant, endpoint, tmp_path):
    assistant = open_assistant(**diary_config(tmp_path)[0], **endpoint.env)
    assistant.run(assistant.toolbox.ready())
    client, asked, events = client_for(assistant), set(), set()

    def ask(route, status=200, thread="t", number=1, params=None, **body):
        verb, path = route.format(thread_id=thread, lesson_id=thread, fact_id=thread, number=number).split()
        response = client.request(verb, path, params=params, json=body or None)
        assert response.status_code == status, response.text
        media_type = response.headers["content-type"].partition(";")[0]
        schema = operations(document)[route]["responses"][str(status)]["content"][media_type]["schema"]
        if media_type == "text/event-stream":
            sent = re.findall(r"event: (\w+)\ndata: (.*)", response.text)
            replies = [{"event": kind, "data": json.loads(data)} for kind, data in sent]
            events.update(kind for kind, _ in sent)
        else:
            replies = [response.json() if media_type == "application/json" else response.text]
        for reply in replies:
            Draft202012Validator({**schema, "components": document["components"]}).validate(reply)
        asked.add(route)
        return replies[-1]

    def read(thread="t", number=1):
        ask("GET /threads/{thread_id}", thread=thread)
        ask("GET /threads/{thread_id}/export", thread=thread)
        return ask("GET /threads/{thread_id}/turns/{number}", thread=thread, number=number)

    follow(endpoint, [("diary__write_entry", {"text": "一"})], "書きました[1]。")
    waiting = ask("POST /chat/stream", user_input="diaryサーバーに今日のことを書いて", session_id="t")["data"]
    assert read()["approval"] == waiting["data"]["approval"]
    assert ask("POST /threads/{thread_id}/turns/{number}/replay", dry=True)["status"] == "waiting"
    ask("POST /threads/{thread_id}/approval", action="edit", arguments={"text": "壱"})
    turn = read()
    assert all(turn[part] for part in ("decisions", "tool_calls", "model_calls", "progress", "steps"))

    dry = ask("POST /threads/{thread_id}/turns/{number}/replay", dry=True)
    assert not dry["changed"] and {call["source"] for call in dry["tool_calls"]} == {"recorded"}
    follow(endpoint, [("diary__write_entry", {"text": "二"}), ("diary__read_all", {})], "書けません。")
    dry = ask("POST /threads/{thread_id}/turns/{number}/replay", dry=True)
    assert [call["tool"] for call in dry["not_run"]] == ["write_entry", "read_all"] and "prompt" in dry["changed"]
    assert (tmp_path / "diary.txt").read_text("utf-8") == "壱\n"

    endpoint.script = lambda request: Answer(status=400)
    ask("POST /chat/stream", user_input="こんにちは", session_id="t")
    assert ask("POST /threads/{thread_id}/retry", 502)["turn"] == 2
    assert read(number=2)["error"]
    endpoint.script = lambda request: {"reply": "やあ"}
    ask("POST /threads/{thread_id}/retry")
    assert len(read(number=2)["attempts"]) == 2
    ask("POST /threads/{thread_id}/turns/{number}/thumb", thumb="up")
    assert ask("GET /turns", params={"limit": 1})["next_offset"] == 1
    lesson = ask("POST /threads/{thread_id}/turns/{number}/teach", intent="talk")
    assert ask("GET /lessons")["lessons"] == [lesson]
    ask("DELETE /lessons/{lesson_id}", thread=lesson["id"])
    ask("POST /chat", user_input="こんばんは", session_id="t")
    ask("POST /threads/{thread_id}/undo", 404, undo_id="none")
    ask("POST /chat/stream", 422, user_input="")
    ask("POST /threads/{thread_id}/turns/{number}/replay", number=2)
    dry = ask("POST /threads/{thread_id}/turns/{number}/replay", number=3, dry=True, model="other", input_price=1)
    assert dry["model_calls"][0]["model"] == "other" and not dry["changed"]
    assert ask("POST /turns/replay", filter={"q": "こんばんは"})["totals"]["same"] == 1
    assert ask("POST /turns/replay/stream", limit=1)["data"]["totals"]["replayed"] == 1
    assert "こんばんは" in ask("POST /threads/{thread_id}/turns/{number}/test", number=3)["yaml"]
    ask("POST /threads/{thread_id}/turns/{number}/test", 422, number=3, expected={"intnet": "talk"})

    plain = ask("POST /threads/import", messages=[{"role": "user", "content": "経済学を勉強しています", "id": "m"}])
    assert ask("POST /threads/import/list", messages=[{"role": "user", "content": "やあ"}])["conversations"]
    assert not read(plain["thread_id"])["recorded"]
    ask("POST /threads/{thread_id}/pins", thread=plain["thread_id"], message_id="m")
    assert ask("GET /memory/search", params={"q": "経済学"})["results"]
    assert ask("GET /health")["servers"]["diary"]["tools"]
    ask("POST /threads/{thread_id}/fork", turn=1)
    assert ask("GET /threads", params={"limit": 2})["next_offset"] == 2
    ask("GET /threads/{thread_id}/export", params={"format": "markdown"})
    ask("PATCH /threads/{thread_id}", title="日記")
    assert len(ask("GET /conversations", params={"q": "こんにちは"})["threads"]) == 1
    assert [fork["turn"] for fork in ask("GET /threads/{thread_id}/versions")["forks"]] == [2]
    assert {each["title"] for each in ask("PATCH /threads/{thread_id}/versions", title="記")["threads"]} == {"記"}
    ask("DELETE /threads/{thread_id}/versions", thread=plain["thread_id"])
    ask("POST /threads/{thread_id}/stop")
    ask("DELETE /threads/{thread_id}")
    ask("GET /threads/{thread_id}", 404)

    ask("POST /threads/import", messages=[{"role": "user", "content": "I live in Kobe"}])
    fact = ask("GET /memory/facts")["facts"][0]["id"]
    ask("PATCH /memory/facts/{fact_id}", 404, thread=fact, text="x", user_id="other")
    ask("DELETE /memory/facts/{fact_id}", 404, thread=fact, user_id="other")
    ask("PATCH /memory/facts/{fact_id}", thread=fact, text="I live in Nara")
    ask("DELETE /memory/facts/{fact_id}", thread=fact)
    assert ask("GET /data").startswith("PK")
    ask("DELETE /data", 422)
    assert ask("DELETE /data", confirm=True)["rows"]["threads"] and not ask("GET /threads")["threads"]

    assert asked == set(operations(document))
    assert events == {"token", "state", "progress", "done", "error"}


def test_an_imported_record_of_an_odd_shape_is_returned_as_it_is(model_assistant, endpoint, user):
    client, who = client_for(model_assistant), {"user_id": user}
    endpoint.script = lambda request: {"reply": "やあ"}
    thread = client.post("/chat", json={"user_input": "こんにちは", **who}).json()["session_id"]
    export = client.get(f"/threads/{thread}/export", params=who).json()
    odd = {"approval": {"tool": 7}, "decisions": "none"}
    odd_call = {"finish_reason": [1], "requested_tools": 3, "vendor": {"region": "jp"}}
    export["turns"][0]["record"].update(odd)
    export["turns"][0]["record"]["model_calls"][-1].update(odd_call)
    export["messages"][-1]["data"]["score"] = "INFINITE"
    body = json.dumps(export).replace('"INFINITE"', "1e999")
    path = (
        "/threads/"
        + client.post("/threads/import", params=who, content=body, headers={"Content-Type": "application/json"}).json()[
            "thread_id"
        ]
    )

    turn = client.get(f"{path}/turns/1", params=who).json()
    assert odd.items() <= turn.items() and odd_call.items() <= turn["model_calls"][-1].items()
    assert client.post(f"{path}/turns/1/replay", json={"dry": True, **who}).json()["status"] == "done"
    assert client.get(path, params=who).json()["last_turn"]["approval"] == odd["approval"]
    assert client.get(f"{path}/export", params=who).json()["turns"][0]["record"]["decisions"] == "none"
