"""A loopback server that sends exactly the bytes it is given, and the pieces to build them from."""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DONE = "data: [DONE]\n\n"


@dataclass
class Raw:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Flood:
    """`first`, then `again` until the client hangs up."""

    again: str
    first: str = ""
    status: int = 200
    pause: float = 0


def event(value):
    return f"data: {json.dumps(value, ensure_ascii=False)}\n\n"


def chunk(finish=None, **delta):
    return event({"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]})


def stream(*deltas, finish="stop"):
    """Each is a delta, or a piece of content."""
    chunks = [chunk(**({"content": each} if isinstance(each, str) else each)) for each in deltas]
    return "".join(chunks) + chunk(finish) + DONE


def fragment(name=None, arguments=None, **fields):
    return {"tool_calls": [{**fields, "function": {"name": name, "arguments": arguments}}]}


def error(message, status=400, headers=None, **fields):
    return Raw({"error": {"message": message, **fields}}, status, headers or {})


class Server(ThreadingHTTPServer):
    """`answer(path, request)` gives a Raw, or the body of a 200. By default it gives those in `queue`."""

    block_on_close = False

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.reset()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def reset(self):
        self.requests, self.queue = [], []
        self.answer = lambda path, request: self.queue.pop(0)

    def handle_error(self, request, client_address):
        """A client that hangs up is part of the tests."""

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        if self.path.endswith(("/chat/completions", "/responses")):
            self.server.requests.append(request)
            answer = self.server.answer(self.path, request)
        else:
            answer = {"data": [{"id": "m"}]} if self.path.endswith("/models") else error("No such route.", 404)
        if isinstance(answer, Flood):
            return self._flood(answer)
        answer = answer if isinstance(answer, Raw) else Raw(answer)
        body = (answer.body if isinstance(answer.body, str) else json.dumps(answer.body)).encode()
        kind = "text/event-stream" if b"data:" in body else "text/html" if body[:1] == b"<" else "application/json"
        self.send_response_only(answer.status)
        for name, value in {"Content-Type": kind, "Content-Length": len(body), **answer.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)
        return None

    def _flood(self, flood):
        self.close_connection = True
        self.send_response_only(flood.status)
        self.end_headers()
        block = flood.again.encode() * (1 if flood.pause else 1 + 32_000 // len(flood.again))
        with suppress(OSError):
            self.wfile.write(flood.first.encode())
            while True:
                self.wfile.write(block)
                time.sleep(flood.pause)

    do_GET = do_POST
