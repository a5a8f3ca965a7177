"""REST and the command line, on the real app."""

import base64
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.app import ROOT, App, environment
from tests.support.endpoint import Answer


@pytest.fixture(scope="module")
def running(tmp_path_factory, shared_endpoint):
    app = App(tmp_path_factory.mktemp("api"), [sys.executable, str(ROOT / "app.py")], **shared_endpoint.env).start()
    yield app
    app.stop()
    assert "Traceback" not in app.log and "test-key" not in app.log, app.log


@pytest.fixture
def app(running, endpoint):
    return running


def events(response):
    blocks = (block.splitlines() for block in response.text.strip().split("\n\n") if block.startswith("event"))
    return [(lines[0].removeprefix("event: "), json.loads(lines[1].removeprefix("data: "))) for lines in blocks]


def test_health_and_docs(app):
    health = app.api.get("/health").json()
    assert (health["status"], health["model"], health["embeddings"]) == ("ok", "scripted", "unavailable")
    assert "madoguchi" in health["servers"]
    assert "/chat/stream" in app.api.get("/openapi.json").json()["paths"] and app.api.get("/docs").is_success


def test_a_file_with_a_message(app, endpoint, user):
    def send(content):
        file = {"name": "案内.txt", "content_base64": content}
        return app.api.post("/chat", json={"user_input": "Summarise this", "file": file, "user_id": user})

    endpoint.queue({"answer_from_file": "It is about the curfew."})
    answer = send(base64.encodebytes("門限は23時".encode() + b" " * 1_000_000).decode()).json()
    message = app.api.get(f"/threads/{answer['session_id']}", params={"user_id": user}).json()["messages"][0]
    assert (answer["data"]["text"], message["data"]["file"]["text"]) == ("It is about the curfew.", "門限は23時")
    refused = [send("not base64!"), send(base64.b64encode(bytes(10 * 2**20 + 1)).decode())]
    assert [(each.status_code, each.json()["error"]) for each in refused] == [
        (422, "bad_input"),
        (413, "file_too_large"),
    ]


def test_a_thread_from_first_message_to_delete(app, endpoint, user):
    endpoint.queue({"reply": "やあ"})
    answer = app.chat("こんにちは", "私の 会話", user_id=user)
    assert (answer["type"], answer["data"]["text"], answer["session_id"]) == ("talk", "やあ", "私の 会話")
    app.chat("元気です", "私の 会話", user_id=user)
    path, who = "/threads/私の 会話", {"user_id": user}

    thread = app.api.get(path, params=who).json()
    assert (thread["status"], thread["state"]["intent"], len(thread["messages"])) == ("restored", "talk", 4)
    turn = app.api.get(f"{path}/turns/2", params=who).json()
    *_, call = (call for call in turn["model_calls"] if call["purpose"] != "memory")
    assert call["messages"] == endpoint.requests[-1]["messages"] and "messages" in turn["diff"]

    fork = app.api.post(f"{path}/fork", json={"turn": 1, "state": {"history_summary": "要約"}, **who}).json()
    assert app.api.get(f"/threads/{fork['thread_id']}", params=who).json()["state"]["history_summary"] == "要約"
    page = app.api.get("/threads", params={"limit": 1, **who}).json()
    assert ([t["thread_id"] for t in page["threads"]], page["next_offset"]) == ([fork["thread_id"]], 1)

    assert app.api.patch(path, json={"title": "挨拶", **who}).json()["title"] == "挨拶"
    assert app.api.delete(path, params=who).is_success
    assert app.api.get(path, params=who).status_code == 404


def test_an_import_is_searchable_when_it_returns(app, user):
    messages = [{"role": "user", "content": "明日の面接対策", "id": "a1"}, {"role": "assistant", "content": "はい"}]
    thread = app.api.post("/threads/import", json={"messages": messages, "user_id": user}).json()["thread_id"]
    results = app.api.get("/memory/search", params={"q": "面接", "k": 1, "user_id": user}).json()["results"]
    assert [(hit["id"], hit["text"], hit["thread_id"]) for hit in results] == [("a1", "明日の面接対策", thread)]


def test_the_stream_has_tokens_and_states_then_done(app, endpoint):
    endpoint.queue({"reply": "こんにちは。\u2028今日はどうでしたか。"})
    stream = events(app.api.post("/chat/stream", json={"user_input": "こんにちは"}))
    assert stream[-1][0] == "done" and {kind for kind, _ in stream} == {"token", "state", "done"}
    assert "".join(event["text"] for kind, event in stream if kind == "token") == stream[-1][1]["data"]["text"]


def test_a_failure_is_json_and_can_be_retried(app, endpoint):
    endpoint.queue(Answer(status=429), Answer(status=429))
    kind, event = events(app.api.post("/chat/stream", json={"user_input": "こんにちは"}))[-1]
    assert kind == "error" and "rate limit" in event["detail"]
    again = app.api.post(f"/threads/{event['session_id']}/retry")
    assert again.status_code == 502 and again.json()["session_id"] == event["session_id"]
    assert app.api.post(f"/threads/{event['session_id']}/retry").json()["status"] == "done"

    endpoint.queue(Answer(status=401), {"artist": "Aimer", "song": "カタオモイ", "description": "静かな曲です。"})
    listed = app.api.post("/chat", json={"user_input": "落ち着く曲を教えて"}).json()
    again = app.api.post(f"/threads/{listed['session_id']}/retry").json()
    assert listed["data"]["retry"] and again["data"]["song"] == "カタオモイ" and "retry" not in again["data"]


@pytest.mark.parametrize(
    ("request_", "status"),
    [
        ({"json": {"user_input": ""}}, 422),
        ({"json": {"user_input": "あ" * 20_001}}, 422),
        ({"json": {"user_input": 5}}, 422),
        ({"json": {"user_input": "a", "session_id": "a/b"}}, 422),
        ({"json": {"user_input": "a", "user_id": ""}}, 422),
        ({"content": b"{", "headers": {"Content-Type": "application/json"}}, 422),
        ({"json": {"user_input": "a" * 1_000_001}}, 413),
        ({"json": {"user_input": "a"}, "headers": {"Host": "rebound.example"}}, 400),
        ({"json": {"user_input": "a"}, "headers": {"Origin": "https://other.example"}}, 403),
    ],
    ids=range(9),
)
def test_a_bad_request_is_refused_before_any_model_call(app, endpoint, request_, status):
    for route in ("/chat", "/chat/stream"):
        response = app.api.post(route, **request_)
        assert response.status_code == status and 10 < len(response.json()["detail"]) < 400
    assert endpoint.requests == []


def test_no_route_shows_one_user_anothers_thread(app, user):
    thread = app.chat("私は秘密のパン屋で働いています", user_id=user)["session_id"]
    body = {"turn": 1, "title": "x", "message_id": "x", "action": "approve", "user_id": "other"}
    tried = 0
    for route, methods in app.api.get("/openapi.json").json()["paths"].items():
        for method in methods if "{thread_id}" in route else ():
            path = route.format(thread_id=thread, number=1)
            assert app.api.request(method, path, params={"user_id": "other"}, json=body).status_code == 404, route
            tried += 1
    assert tried > 10
    assert app.chat("こんにちは", thread, user_id="other")["turn"] == 1
    assert app.api.get("/threads", params={"user_id": "other", "q": "パン"}).json()["threads"] == []
    assert app.api.get("/memory/search", params={"user_id": "other", "q": "パン屋"}).json()["results"] == []
    assert len(app.api.get(f"/threads/{thread}", params={"user_id": user}).json()["messages"]) == 2


def test_many_people_at_once_lose_no_turn(app):
    def two_turns(number):
        who = {"user_id": f"person-{number}"}
        thread = app.chat("元気です", app.chat("こんにちは", **who)["session_id"], **who)["session_id"]
        return len(app.api.get(f"/threads/{thread}", params=who).json()["messages"])

    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(two_turns, range(20))) == [4] * 20


def madoguchi(env, *arguments, typed=""):
    command = [sys.executable, "-m", "agent", *arguments]
    return subprocess.run(command, cwd=ROOT, env=env, input=typed, capture_output=True, text=True)


def test_the_command_line_shares_threads_with_the_running_app(app, endpoint):
    endpoint.queue({"reply": "一つ目です。"}, Answer(status=401), {"reply": "二つ目\x1b[2Jです。"})
    asked = madoguchi(app.env, "ask", "こんにちは", "--thread-id", "terminal")
    assert asked.returncode == 0 and asked.stdout.startswith("一つ目です。\n"), asked.stderr
    chatted = madoguchi(app.env, "chat", "--thread-id", "terminal", typed="元気です\n\n/retry\n/exit\nnever\n")
    assert "二つ目[2Jです。" in chatted.stdout and "API key" in chatted.stderr
    assert len(app.api.get("/threads/terminal").json()["messages"]) == 4


@pytest.mark.parametrize(
    ("text", "env", "cause"), [(" ", {}, "empty"), ("a", {"MADOGUCHI_TIMEZONE": "Mars/Olympus"}, "MADOGUCHI_TIMEZONE")]
)
def test_the_command_line_names_a_fault_without_a_traceback(tmp_path, text, env, cause):
    run = madoguchi(environment(tmp_path, **env), "ask", text)
    assert run.returncode == 1 and cause in run.stderr and "Traceback" not in run.stderr


def test_schemathesis_finds_no_server_error(app, tmp_path):
    app.chat("こんにちは", "known")
    # Half of the requests name a thread that exists; the others all end at 404.
    (tmp_path / "schemathesis.toml").write_text(
        '[dictionaries.threads]\nvalues = ["known"]\n\n'
        '[parameters]\n"path.thread_id" = { dictionary = "threads", probability = 0.5 }\n'
    )
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{app.url}/api/langgraph/openapi.json"]
    options = "--checks not_a_server_error --max-examples 6 --seed 1 --phases examples,fuzzing --exclude-method DELETE"
    run = subprocess.run([*command, *options.split()], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-4000:] + run.stderr
