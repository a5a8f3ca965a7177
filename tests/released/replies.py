"""The fields of real REST replies, from one student's visit to every intent and the routes that read a thread."""

import io
import json
import re

from agent.companies.inbox import handed_in
from fastapi.testclient import TestClient

from agent.api import create_api
from tests.skills.companies.support import employees
from tests.support.endpoint import Answer

SAID = {
    "talk": ["昨日の映画は面白いでした。"],
    "music.recommend": ["おすすめの曲を教えて"],
    "company.rating": ["トヨタの年収は？"],
    "company.comparison": ["トヨタとホンダを比較して"],
    "kadai.reminder": ["2099年1月9日17時までに経済学のレポートを出さなきゃ"],
    "knowledge.research": ["奨学金について保存したメモを見せて"],
    "interview.practice": ["面接の練習をしたいです", "はじめまして。僕はリンです。", "面接を終了する"],
}
# What these hold is read elsewhere (a state, a reply), or is a skill's or a tool's own business.
_CLOSED = {"pending", "output", "diff", "before", "arguments", "result", "parameters", "practice_asked"}
_NOTE = {"query": "奨学金", "title": "奨学金の案内", "url": "https://example.org/", "summary": "奨学金の申請は春です。"}
_ID = re.compile(r"[0-9a-f]{12}")
_TYPES = {bool: "boolean", int: "number", float: "number", str: "string", list: "array", dict: "object"}


def rest_client(assistant):
    return TestClient(create_api(lambda: assistant), base_url="http://127.0.0.1")


def replies(assistant, with_model, endpoint, user):
    found, thread = {}, f"/threads/{user[-8:]}"
    read_already = ("state", "data")

    def ask(route, *, on=assistant, closed=(), name=None, status=200, params=None, **body):
        method, path = route.split()
        path = path.replace("/threads/{id}", thread)
        response = rest_client(on).request(method, path, params={"user_id": user, **(params or {})}, json=body or None)
        assert response.status_code == status, f"{route}: {response.text}"
        if response.headers["content-type"].startswith("text/event-stream"):
            for kind, event in re.findall(r"event: (\w+)\ndata: (.*)", response.text):
                _note(found, json.loads(event), f"{route} {kind}", {"state", "data"})
            return None
        _note(found, response.json(), name or route, _CLOSED | set(closed))
        return response.json()

    with handed_in(assistant.settings.home, "file.csv", io.BytesIO(employees())) as ticket:
        job = assistant.call_tool(user, "import_company_file", ticket=ticket)
        while job["status"] == "running":
            job = assistant.call_tool(user, "company_job", id=job["id"], wait_seconds=10)
    assistant.call_tool(user, "save_search_result", **_NOTE)
    for intent, texts in SAID.items():
        for text in texts:
            assert ask("POST /chat", name=intent, user_input=text, session_id=user[-8:])["type"] == intent
            _note(found, ask("GET /threads/{id}", closed=read_already)["state"], "state", _CLOSED)

    ask("GET /health")
    ask("GET /threads")
    message = ask("GET /threads/{id}", closed=read_already)["messages"][0]
    ask("GET /threads/{id}/turns/2", closed=read_already)
    ask("PATCH /threads/{id}", title="一週間")
    ask("POST /threads/{id}/pins", message_id=message["id"])
    ask("POST /threads/{id}/stop")
    ask("POST /threads/{id}/fork", turn=1)
    ask("POST /threads/{id}/turns/1/replay", closed=read_already)
    ask("POST /threads/{id}/approval", action="approve", status=409)
    ask("GET /threads/{id}/export", closed=(*read_already, "record"))
    ask("POST /threads/import", messages=[{"role": "user", "content": "経済学を勉強しています"}])
    ask("GET /memory/search", params={"q": "経済学"})
    ask("DELETE /threads/{id}")

    # A failed turn, tokens and a model call need a model.
    endpoint.script = lambda request: Answer(status=400)
    ask("POST /chat", on=with_model, name="failed turn", status=502, user_input="こんにちは", session_id=user[-8:])
    endpoint.script = lambda request: {"reply": "やあ"}
    ask("POST /threads/{id}/retry", on=with_model, closed=read_already)
    ask("POST /chat/stream", on=with_model, user_input="こんにちは", session_id=user[-8:])
    ask("GET /threads/{id}/turns/2", on=with_model, closed=read_already)
    return found


def _note(found, value, path, closed):
    """Adds each field's path, with the types seen there."""
    seen = found.setdefault(path, {"gives": []})
    if value is not None:
        seen["gives"] = sorted({*seen["gives"], _TYPES[type(value)]})
    if isinstance(value, list):
        for item in value:
            _note(found, item, f"{path}/[]", closed)
    elif isinstance(value, dict) and path.rpartition("/")[2] not in closed:
        for name, item in value.items():
            _note(found, item, f"{path}/{'*' if _ID.search(name) else name}", closed)
