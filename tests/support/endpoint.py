"""A scripted OpenAI-compatible endpoint on loopback. It records what it is sent."""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Answer:
    """A reply in full. A script may also give a dict (fields of the structured reply) or a string."""

    content: str | dict | None = None
    tool_calls: list = field(default_factory=list)
    """(name, arguments) pairs."""
    status: int = 200
    finish_reason: str | None = None
    hold: threading.Event | None = None
    """Half the reply is sent, and the rest once this is set."""
    hang_up: bool = False
    attached: dict = field(default_factory=dict)
    """Further fields of the message, such as `reasoning_content`."""


def schema_of(request):
    return request.get("response_format", {}).get("json_schema", {}).get("schema")


def fields_of(request):
    """The names of the fields that a request asks for: how a script tells calls apart."""
    return set((schema_of(request) or {}).get("properties", ()))


def said(request):
    """The user's own message, without the context put before it."""
    content = next(message["content"] for message in reversed(request["messages"]) if message["role"] == "user")
    return content.rpartition("The user's message:\n")[2]


def fill(schema, name=""):
    """Some value that fits a schema."""
    if "anyOf" in schema:
        return fill(schema["anyOf"][0], name)
    if "enum" in schema:
        return next((value for value in ("talk", "neutral") if value in schema["enum"]), schema["enum"][0])
    if schema.get("type") == "object":
        return {key: fill(value, key) for key, value in schema.get("properties", {}).items()}
    text = "A translation." if "translation" in name else "はい、そうですね。"
    return {"array": [], "integer": 1, "number": 0.5, "boolean": False, "null": None}.get(schema.get("type"), text)


def _in_the_asked_language(filled, request):
    chinese = "Write translations in Simplified Chinese" in str(request["messages"])
    return {key: "这是译文。" if chinese and value == "A translation." else value for key, value in filled.items()}


class Endpoint:
    """`endpoint.queue({"reply": "…"})` scripts the next calls; `endpoint.script = lambda request: …` all others.

    Fields that a dict leaves out are filled from the request's schema. A queued dict waits for a call that asks
    for its fields, so a router, summary or memory call in between does not take it.
    """

    def __init__(self, delay=0.0):
        self.requests = []
        self.memory_requests = []
        """Kept apart: they follow a reply at no fixed time, even into the next test."""
        self.script = lambda request: None
        self.delay = delay
        self._queue = []
        self._lock = threading.Lock()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.endpoint = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        self.env = {"MADOGUCHI_MODEL": "scripted", "OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": "test-key-0123456789"}
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def queue(self, *answers):
        self._queue += map(_answer, answers)

    def asking_for(self, name):
        """The requests so far whose schema has this field."""
        return [request for request in self.requests + self.memory_requests if name in fields_of(request)]

    def reset(self):
        self.requests, self.memory_requests, self._queue, self.script = [], [], [], lambda request: None

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, request):
        with self._lock:
            (self.memory_requests if "lasting_facts" in fields_of(request) else self.requests).append(request)
            for answer in self._queue:
                if _suits(answer, request):
                    self._queue.remove(answer)
                    return answer
        return _answer(self.script(request))


def _answer(value):
    return value if isinstance(value, Answer) else Answer(value)


def _suits(answer, request):
    if answer.tool_calls:
        return "tools" in request
    if isinstance(answer.content, dict) and schema_of(request):
        return set(answer.content) <= fields_of(request)
    return not fields_of(request) & {"intent", "lasting_facts"} and fields_of(request) != {"summary"}


def _unpaired(messages):
    calls = [call["id"] for message in messages for call in message.get("tool_calls") or ()]
    return sorted(calls) != sorted(message["tool_call_id"] for message in messages if message["role"] == "tool")


class _Server(ThreadingHTTPServer):
    request_queue_size = 256
    block_on_close = False

    def handle_error(self, request, client_address):
        """A client that hangs up is part of the tests."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_GET(self):
        self._json(200, {"data": [{"id": "scripted"}]})

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not self.path.endswith("/chat/completions"):
            return self._json(404, {"error": {"message": "No such route."}})
        request, endpoint = json.loads(body), self.server.endpoint
        answer = endpoint.answer(request)
        time.sleep(endpoint.delay)
        if _unpaired(request["messages"]):
            answer = Answer("Each tool call needs its result.", status=400)
        if answer.status != 200:
            return self._json(answer.status, {"error": {"message": answer.content or "Scripted failure."}})
        content = answer.content
        if not isinstance(content, str) and (schema := schema_of(request)):
            content = _in_the_asked_language(fill(schema), request) | (content or {})
        if isinstance(content, dict):
            content = json.dumps(content, ensure_ascii=False)
        content = content if content is not None else "" if answer.tool_calls else "はい、そうですね。"
        calls = [
            {
                "index": index,
                "id": f"call_{len(endpoint.requests)}_{index}",
                "type": "function",
                "function": {"name": name, "arguments": args if isinstance(args, str) else json.dumps(args)},
            }
            for index, (name, args) in enumerate(answer.tool_calls)
        ]
        finish = answer.finish_reason or ("tool_calls" if calls else "stop")
        sent = sum(len(message.get("content") or "") for message in request["messages"]) // 2
        usage = {"prompt_tokens": sent, "completion_tokens": len(content), "total_tokens": sent + len(content)}
        if request.get("stream"):
            with suppress(OSError):
                self._stream(answer, content, calls, finish, usage)
            return None
        message = {"role": "assistant", "content": content, "tool_calls": calls or None}
        choice = {"index": 0, "message": message, "finish_reason": finish}
        return self._json(200, {**_ENVELOPE, "object": "chat.completion", "choices": [choice], "usage": usage})

    def _stream(self, answer, content, calls, finish, usage):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        pieces = [content[start : start + 12] for start in range(0, len(content), 12)]
        for index, piece in enumerate(pieces):
            if index == len(pieces) // 2:
                if answer.hold:
                    answer.hold.wait(120)
                if answer.hang_up:
                    self.close_connection = True
                    return
            self._delta({"role": "assistant", "content": piece})
        self._delta({"role": "assistant", **answer.attached, **({"tool_calls": calls} if calls else {})}, finish)
        self._event(json.dumps({**_ENVELOPE, "choices": [], "usage": usage}))
        self._event("[DONE]")
        self.wfile.write(b"0\r\n\r\n")

    def _delta(self, delta, finish=None):
        self._event(json.dumps({**_ENVELOPE, "choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}))

    def _event(self, data):
        payload = f"data: {data}\n\n".encode()
        self.wfile.write(b"%x\r\n%s\r\n" % (len(payload), payload))

    def _json(self, status, value):
        payload = json.dumps(value).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(payload)))
        self.send_header("X-Should-Retry", "false")  # a scripted failure is the call's outcome, with no pause
        self.end_headers()
        self.wfile.write(payload)


_ENVELOPE = {"id": "scripted", "object": "chat.completion.chunk", "created": 0, "model": "scripted"}
