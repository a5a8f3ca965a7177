"""A push service and a mail server on loopback."""

import json
import socketserver
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _Served:
    def _serve(self, server):
        self._server, self.host = server, f"127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class Phone(_Served):
    """Takes ntfy's and the JSON webhook's requests, and answers with `status`."""

    def __init__(self):
        self.received, self.status = [], 200
        phone = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                phone.received.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                self.send_response(phone.status)
                self.send_header("Content-Length", "2")
                self.end_headers()
                self.wfile.write(b"{}")

            def log_message(self, *_):
                pass

        self._serve(ThreadingHTTPServer(("127.0.0.1", 0), Handler))


class Mailbox(_Served):
    def __init__(self):
        self.received = received = []

        class Handler(socketserver.StreamRequestHandler):
            def handle(self):
                self.wfile.write(b"220 ready\r\n")
                for line in self.rfile:
                    if line.upper().startswith(b"DATA"):
                        self.wfile.write(b"354 go on\r\n")
                        received.append(b"".join(iter(self.rfile.readline, b".\r\n")))
                    self.wfile.write(b"221 bye\r\n" if line.upper().startswith(b"QUIT") else b"250 ok\r\n")

        self._serve(socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler))
