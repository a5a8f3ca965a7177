"""A model hub on loopback that can refuse, drop the connection, or hold a download half-way."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote


class Hub:
    def __init__(self):
        self.files = {}
        """For each owner/repo/name, its bytes, or the Path of a real model."""
        self.requests = []
        self.status = 200
        self.drops = 0
        self.ranges = True
        self.corrupt = False
        self.hold = None
        """Half of a file is sent, and the rest once this event is set."""
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.hub = self
        self.env = {"HF_ENDPOINT": f"http://127.0.0.1:{self._server.server_port}"}
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def downloads(self):
        """The Range header of each download so far."""
        return [headers["Range"] for method, path, headers in self.requests if method == "GET" and "/resolve/" in path]

    def close(self):
        if self.hold:
            self.hold.set()
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingHTTPServer):
    block_on_close = False

    def handle_error(self, request, client_address):
        """A client that hangs up is part of the tests."""


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        hub, path = self.server.hub, unquote(self.path)
        hub.requests.append((self.command, path, self.headers))
        if hub.status != 200:
            return self.send_error(hub.status)
        if path.startswith("/api/models/"):
            repo = path.removeprefix("/api/models/").split("/tree/")[0] + "/"
            listing = [{"type": "file", "path": name.removeprefix(repo)} for name in hub.files if name.startswith(repo)]
            return self._send(json.dumps(listing).encode())
        repo, _, rest = path[1:].partition("/resolve/")
        content = hub.files.get(f"{repo}/{rest.partition('/')[2]}")
        if content is None:
            return self.send_error(404)
        return self._send(content.read_bytes() if isinstance(content, Path) else content)

    do_HEAD = do_GET

    def _send(self, content):
        hub = self.server.hub
        start = int(self.headers["Range"][6:-1]) if self.headers["Range"] and hub.ranges else 0
        body = content[::-1] if hub.corrupt else content[start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
        self.end_headers()
        if self.command == "HEAD":
            return
        self.wfile.write(body[: len(body) // 2])
        if hub.drops:
            hub.drops -= 1
            return
        if hub.hold and "/resolve/" in self.path:
            hub.hold.wait(600)
        self.wfile.write(body[len(body) // 2 :])
