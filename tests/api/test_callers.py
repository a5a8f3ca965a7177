"""Whose request it is, and the fields that are not read."""

import io
import json
import zipfile

import pytest

from agent.api import chat
from agent.runtime.live import Live, Outcome
from agent.storage.thread_ids import tag_of, untagged
from tests.api.test_repeats import CHAT, HELLO, last_event, post


def routes(client):
    for route, verbs in client.app.openapi()["paths"].items():
        yield from ((verb, route.format(thread_id="t", number=1, fact_id="f", lesson_id="l")) for verb in verbs)


def test_every_route_refuses_a_user_that_it_would_not_read(client):
    client.params = {}
    for verb, path in routes(client):
        for request in ({"params": {"userId": "ann"}}, {"json": CHAT | {"userId": "ann"}}):
            refused = client.request(verb, path, **request)
            assert refused.status_code == 422 and "`userId`" in refused.json()["detail"], (verb, path)
        for request in ({"json": {"user_id": "ann"}}, {"data": {"user_id": "ann"}}) if verb == "get" else ():
            assert "in the query" in client.request(verb, path, **request).json()["detail"], path
    assert client.request("DELETE", "/threads/t", data={"user_id": "ann"}).status_code == 422
    assert client.get("/threads?user_id=ann&user_id=bob").status_code == 422
    nested = client.post("/chat", json=HELLO | {"file": {"content_base64": "YQ==", "user_id": "ann"}})
    assert "`file.user_id`" in nested.json()["detail"]


@pytest.mark.parametrize(
    ("names", "status"),
    [
        (
            ["userid", "UserID", "user-id", " user_id", "user_id[]", "ｕｓｅｒ＿ｉｄ", "usr_id", "uesr_id"],
            422,
        ),
        (["user", "user_ip", "user_name", "id", "user_agent", ""], 200),
    ],
)
def test_what_counts_as_misspelt(client, names, status):
    assert {client.get("/lessons", params={name: "ann"}).status_code for name in names} == {status}


def test_a_user_within_an_unknown_field_is_refused_unless_one_is_named(client, user):
    client.params = {}
    for path, field in {
        "config.user_id": {"config": {"user_id": "ann"}},
        "config.configurable.userId": {"config": {"configurable": {"userId": "ann"}}},
        "runs.user_id": {"runs": [1, [{"user_id": "ann"}]]},
    }.items():
        for verb, route in (("POST", "/chat"), ("GET", "/lessons"), ("DELETE", "/data?confirm=true")):
            refused = client.request(verb, route, json=HELLO | field)
            assert refused.status_code == 422 and f"`{path}`" in refused.json()["detail"]
        assert client.request("GET", "/lessons", json=field, params={"user_id": user}).json()["ignored"] == [*field]
    assert {client.get(f"/lessons?{name}=ann").status_code for name in ("config.user_id", "a[b][user_id]")} == {422}
    data = {"user_id": "ann"}
    assert client.post("/threads/none/fork", json={"turn": 1, "state": {"a": data}}).status_code == 404
    assert client.post("/threads/none/approval", json={"action": "edit", "arguments": data}).status_code == 404
    assert client.post("/threads/import/list", json=CHAT | {"meta": data}).is_success
    assert client.post("/threads/none/stop", json={"user": "ann"}).status_code == 404


def test_a_deletion_for_nobody_refuses_what_seems_to_name_somebody(client, user):
    client.params = {}
    for name in ("user", "uid", "username", "user_name", "User", "account_id", "email"):
        for request in ({"params": {name: "ann"}}, {"json": {name: "ann"}}, {"json": {"who": {name: "ann"}}}):
            for path in (path for verb, path in routes(client) if verb == "delete"):
                assert f"{name}` is not read" in client.request("DELETE", path, **request).json()["detail"]
    assert client.delete("/threads/none?user_agent=curl").status_code == 404
    erased = client.request("DELETE", "/data?user=ann&confirm=true", json={"user_id": user})
    assert erased.json()["ignored"] == ["user"]


def test_a_refusal_says_where_the_docs_are(client):
    for body in ({}, dict.fromkeys(map(str, range(1001)))):
        assert "See /api/langgraph/docs " in client.post("/chat", json=body).json()["detail"]


def test_other_fields_are_accepted_and_named(client, user):
    assert "ignored" not in client.post("/chat", json=HELLO).json()
    odd = HELLO | {"session_id": "named", "色": 1, "user_id": user}
    answer = client.post("/chat", json=odd, params={"trace": "1", "user_id": "other"})
    assert answer.json()["ignored"] == ["trace", "色", "?user_id"]
    assert answer.headers["Ignored-Fields"] == "trace, %E8%89%B2, ?user_id"
    assert answer.json().keys() == client.app.openapi()["components"]["schemas"]["Answer"]["properties"].keys()
    for _ in range(2):  # the repeat has all of its events in one write
        assert last_event(post(client, "/chat/stream", odd))["ignored"] == ["色"]
    assert client.get("/turns", params={"stauts": "done", "status": "done"}).json()["ignored"] == ["stauts"]
    assert client.post("/threads/import", json=CHAT | {"userId": "theirs"}).json()["ignored"] == ["userId"]
    export = client.get("/threads/named/export", params={"user_id": user, "format": "markdown", "pretty": "", "": ""})
    assert export.headers["Ignored-Fields"] == "pretty" and export.text.startswith("# ")
    assert client.post("/chat", json=HELLO | {"list": [0] * 1_100_000}).status_code == 413


def test_two_users_each_have_their_own_thread_of_one_name(client, user, shared_model_assistant):
    name, ann, bob = user[-8:].ljust(128, "長"), {"user_id": f"{user}-ann"}, {"user_id": user}
    path = f"/threads/{name}"
    client.post("/chat", json={"user_input": "私はパン屋で働いています", "session_id": name}, params=ann)
    replies = [
        client.post(route, json={"user_input": "私は神戸に住んでいます", "session_id": name})
        for route in ("/chat", "/chat/stream")
    ]
    assert [(each["session_id"], each["turn"]) for each in (replies[0].json(), last_event(replies[1]))] == [
        (name, 1),
        (name, 2),
    ]
    fork = client.post(f"{path}/fork", json={"turn": 1}).json()["thread_id"]
    reads = ["/threads", f"/threads/{fork}", path, f"{path}/turns/2", f"{path}/versions", "/memory/facts"]
    replies += [client.get(each, params=bob | {"q": "神戸"}) for each in (*reads, "/memory/search")]
    replies += [client.get("/turns", params=bob | {"thread_id": name})]
    replies += [client.post(f"{path}/turns/2/replay", json={"dry": True})]
    with zipfile.ZipFile(io.BytesIO(client.get("/data").content)) as archive:
        downloaded = "".join(archive.read(each).decode() for each in archive.namelist())
    exported = shared_model_assistant.export(shared_model_assistant.thread(user, name))
    for text in (*(each.text for each in replies), downloaded, exported):
        assert f'"{name}"' in text and "u0001" not in text and "パン屋" not in text

    assert len(client.get(path, params=ann).json()["messages"]) == 2
    assert client.delete(path, params=ann).is_success and client.get(path, params=ann).status_code == 404
    assert client.post("/chat", json=HELLO | {"session_id": name}).json()["turn"] == 3
    assert client.delete(path).json()["thread_id"] == name and client.get(path).status_code == 404


@pytest.mark.parametrize("before", ["", "\\"])
def test_a_tag_that_a_user_pasted_as_json_stays_as_it_was(before):
    pasted = json.dumps(thread_id := f"main{before}{tag_of('ann')}")
    assert json.loads(untagged("ann", json.dumps([thread_id, pasted]))) == [f"main{before}", pasted]


async def test_a_stream_ends_with_its_turn_whatever_a_stopped_worker_reports_later():
    live = Live("ann", "main", 1)
    live.end(Outcome("main", 1, "stopped"))
    live.emit("progress", {"text": "late"})
    events = chat._events(live)
    assert (await anext(events)).count("event: ") == 1 and await anext(events, None) is None
