"""`Idempotency-Key`. Real kills are in tests/runtime/test_faults.py."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa
from fastapi.testclient import TestClient

from agent.api import create_api
from agent.assistant import Assistant
from agent.runtime.housekeeping import tidy
from agent.storage.requests import KEPT_SECONDS
from agent.storage.schema import keyed_requests, turns
from tests.skills.research.scripts import diary_config, follow
from tests.support.app import eventually
from tests.support.endpoint import Answer

HELLO = {"user_input": "こんにちは"}
CHAT = {"messages": [{"role": "user", "content": "やあ"}, {"role": "assistant", "content": "はい"}]}


def post(client, path, body=None, key="k", **more):
    return client.post(path, json=body, headers={"Idempotency-Key": key}, **more)


def last_event(response):
    return json.loads(response.text.strip().rpartition("data: ")[2])


def sizes(client):
    return sorted(thread["turn_count"] for thread in client.get("/threads").json()["threads"])


def kept(assistant, user):
    with assistant.db.connect() as connection:
        return connection.execute(keyed_requests.select().filter_by(user_id=user)).all()


def change(assistant, statement):
    with assistant.db.begin() as connection:
        connection.execute(statement)


@pytest.fixture
def replica(model_assistant, user):
    other = Assistant(model_assistant.settings)
    other.wake = lambda: None  # it talks, and needs no tool server
    client = TestClient(create_api(lambda: other), base_url="http://127.0.0.1")
    client.params = {"user_id": user}
    with other:
        yield client


def test_a_deletion_that_is_sent_again_deletes_one_deadline(assistant, user):
    client = TestClient(create_api(lambda: assistant), base_url="http://127.0.0.1")
    for text in ("来月10日までに経済学のレポート", "来月12日までに統計学の宿題", "締切を見せて"):
        assistant.chat(user, text, "repeats")
    body = {"user_input": "1番を削除", "session_id": "repeats"}
    first = post(client, "/chat", body | {"user_id": user})
    again = post(client, "/chat", dict(reversed(body.items())), params={"user_id": user})
    assert first.json() == again.json() and first.json()["data"]["undo"]
    assert [each.headers.get("Idempotent-Replayed") for each in (first, again)] == [None, "true"]
    assert len(assistant.call_tool(user, "list_deadlines")["deadlines"]) == 1
    undone = [post(client, "/threads/repeats/undo", {"user_id": user}, "undo").json() for _ in range(2)]
    assert undone[0] == undone[1] and len(assistant.call_tool(user, "list_deadlines")["deadlines"]) == 2


def test_a_key_in_quotes_is_the_same_key(client):
    assert post(client, "/chat", HELLO, 'a"b').json() == post(client, "/chat", HELLO, r'"a\"b"').json()
    assert post(client, "/chat", HELLO, '""').status_code == 422


def test_a_key_is_for_one_request_of_one_user(client, user):
    assert post(client, "/chat", {"user_input": ""}).status_code == 422
    assert post(client, "/threads/none/fork", {"turn": 1}).status_code == 404
    assert [post(client, "/chat", HELLO, key).status_code for key in ("", "k" * 256)] == [422, 422]
    first = post(client, "/chat", HELLO).json()
    assert last_event(post(client, "/chat/stream", HELLO)) == first
    for path, body in (("/chat", {"user_input": "やあ"}), (f"/threads/{first['session_id']}/stop", None)):
        refused = post(client, path, body)
        assert (refused.status_code, refused.json()["error"]) == (422, "idempotency_key_reused")
    assert post(client, "/chat", HELLO, params={"user_id": f"{user}-2"}).json()["session_id"] != first["session_id"]
    assert sizes(client) == [1]


def test_repeats_on_two_replicas_wait_for_the_turn_that_runs(client, replica, endpoint, model_assistant, user):
    endpoint.queue(Answer({"reply": "一度だけ答えます。"}, hold=(hold := threading.Event())))
    with ThreadPoolExecutor(6) as pool:
        plain = [pool.submit(post, each, "/chat", HELLO) for each in (client, replica) * 2]
        eventually(lambda: endpoint.requests)
        streamed = [pool.submit(post, each, "/chat/stream", HELLO) for each in (client, replica)]
        meanwhile = {"user_input": "まだですか", "session_id": kept(model_assistant, user)[0].thread_id}
        busy = post(replica, "/chat", meanwhile, "next")
        hold.set()
    answers = [each.result().json() for each in plain] + [last_event(each.result()) for each in streamed]
    assert answers == [answers[0]] * 6 and answers[0]["data"]["text"] == "一度だけ答えます。"
    assert len(endpoint.asking_for("reply")) == 1 and sizes(client) == [1]
    assert (busy.status_code, post(client, "/chat", meanwhile, "next").json()["turn"]) == (409, 2)


def test_a_failed_turn_goes_on_unless_the_thread_has(client, endpoint, model_assistant):
    endpoint.script = lambda request: Answer(status=400)
    thread = post(client, "/chat", HELLO, "first").json()["session_id"]
    body = {"user_input": "元気です", "session_id": thread}
    assert post(client, "/chat", body).status_code == 502
    endpoint.script = lambda request: None
    assert post(client, "/chat", body).json()["turn"] == 2
    assert post(client, "/chat", HELLO, "first").status_code == 502
    change(model_assistant, turns.update().filter_by(thread_id=thread, number=1).values(status="running"))
    gone_on = post(client, "/chat", HELLO, "first")
    assert (gone_on.status_code, gone_on.json()["turn"]) == (409, 1)
    branches = [post(client, f"/threads/{thread}/retry", {"turn": 1}, "retry").json() for _ in range(2)]
    assert branches[0] == branches[1] and sizes(client) == [1, 2]


def test_a_repeated_approval_does_not_approve_the_next_call(open_assistant, endpoint, tmp_path):
    env, diary = diary_config(tmp_path)
    assistant = open_assistant(**env, **endpoint.env)
    assistant.run(assistant.toolbox.ready())
    client = TestClient(create_api(lambda: assistant), base_url="http://127.0.0.1")
    follow(endpoint, *([("diary__write_entry", {"text": text})] for text in "一二"), "書きました[1]。")
    for path, body in (
        ("/chat", {"user_input": "diaryサーバーに今日のことを書いて", "session_id": "t"}),
        ("/threads/t/approval", {"action": "approve"}),
    ):
        first, again = (post(client, path, body, path).json() for _ in range(2))
        assert first == again and first["status"] == "waiting"
    assert diary.read_text("utf-8") == "一\n"


def test_every_post_that_acts_takes_a_key(client):
    thread = client.post("/chat", json=HELLO).json()["session_id"]
    message = client.get(f"/threads/{thread}").json()["messages"][0]["id"]
    asked = {"fork": {"turn": 1}, "turns/1/replay": None, "stop": None, "pins": {"message_id": message}}
    asked |= {"turns/1/thumb": {"thumb": "up"}, "turns/1/teach": {"intent": "talk"}}
    for path, body in [*((f"{thread}/{route}", body) for route, body in asked.items()), ("import", CHAT)]:
        first, again = (post(client, f"/threads/{path}", body, path) for _ in range(2))
        assert first.status_code == 200 and first.json() == again.json() and again.headers["Idempotent-Replayed"]
    assert sizes(client) == [1] * 4
    posts = {path: verbs["post"] for path, verbs in client.app.openapi()["paths"].items() if "post" in verbs}
    assert {path for path, each in posts.items() if "Idempotency-Key" not in str(each["parameters"])} == {
        *("/threads/import/list", "/turns/replay", "/turns/replay/stream", "/threads/{thread_id}/turns/{number}/test")
    }


def test_half_an_import_is_replaced_by_the_whole(client, model_assistant, monkeypatch):
    def send():
        return post(client, "/threads/import", [CHAT, CHAT], params=client.params.set("conversations", "all"))

    with monkeypatch.context() as patched:
        patched.setattr(model_assistant.memory, "observe", lambda *_: 1 / 0)
        assert send().status_code == 500 and sizes(client) == [1]
    assert len(send().json()["threads"]) == 2 and sizes(client) == [1, 1]


def test_a_key_leaves_with_its_thread_its_day_and_its_user(client, model_assistant, user):
    threads = [post(client, "/chat", HELLO, key).json()["session_id"] for key in "abcd"]
    client.delete(f"/threads/{threads[0]}")
    assert len(kept(model_assistant, user)) == 3
    old = keyed_requests.update().where(keyed_requests.c.thread_id.in_(threads[1:3]))
    change(model_assistant, old.values(created_at=keyed_requests.c.created_at - KEPT_SECONDS))
    assert post(client, "/chat", {"user_input": "やあ"}, "b").status_code == 200
    model_assistant.run(tidy(model_assistant.engine, 0, 0))
    assert len(kept(model_assistant, user)) == 2
    assert client.request("DELETE", "/data", json={"confirm": True}).json()["rows"]["keyed_requests"] == 2


def test_a_request_with_no_key_asks_nothing_about_keys(client, model_assistant):
    statements = []

    def note(_connection, _cursor, statement, *_):
        statements.append(statement)

    sa.event.listen(model_assistant.db, "before_cursor_execute", note)
    client.post("/chat", json=HELLO)
    sa.event.remove(model_assistant.db, "before_cursor_execute", note)
    assert statements and not any(keyed_requests.name in each for each in statements)
