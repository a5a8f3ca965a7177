"""Tavily and Wikipedia on a loopback port, with the replies that their clients document. All pages are made up."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

OFFICIAL = "https://www.example.go.jp/permit"
BLOG = "https://note.com/example/n/1"
ARTICLE = "https://ja.wikipedia.org/wiki/%E8%B3%87%E6%A0%BC%E5%A4%96%E6%B4%BB%E5%8B%95"
RULE = "留学生のアルバイトは、資格外活動の許可があれば週28時間までできます。"
PAGES = {
    OFFICIAL: ("資格外活動の許可", "ホーム\nお知らせ\n" + "窓口は平日に開いています。\n" * 40 + RULE),
    BLOG: ("アルバイト体験記", "私は留学生で、コンビニでアルバイトをしています。"),
}
KEY_LIMIT = (429, {"detail": {"error": "Too many requests"}}, {"Retry-After": "30"})
KEYLESS_LIMIT = {"error": {"code": "limit", "message": "…", "window": "hour", "retry_after_seconds": 900}}


class Web:
    """Set `replies[rung]` to (status, body, headers) to replace the answer of "key", "keyless" or "wikipedia"."""

    def __init__(self):
        self.reset()
        web = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                if self.headers.get("X-Tavily-Access-Mode") == "keyless":
                    self.answer("keyless", body, (200, web.tavily(self.path, body), {}))
                elif self.headers.get("Authorization") == "Bearer tvly-good":
                    self.answer("key", body, (200, web.tavily(self.path, body), {}))
                else:
                    self.answer("key", body, (401, {"detail": {"error": "Unauthorized"}}, {}))

            def do_GET(self):
                query = dict(parse_qsl(urlsplit(self.path).query))
                self.answer("wikipedia", query, (200, web.wikipedia(query), {}))

            def answer(self, rung, body, usual):
                web.requests.append({"rung": rung, "path": self.path, "body": body, "headers": dict(self.headers)})
                web.before_reply(rung, body)
                status, reply, headers = web.replies.get(rung, usual)
                data = (reply if isinstance(reply, str) else json.dumps(reply)).encode()
                self.send_response(status)
                for name, value in {"Content-Length": str(len(data)), **headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(data)

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.handle_error = lambda *_: None  # A stopped turn hangs up in mid-reply.
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{self.server.server_port}"
        self.env = {"MADOGUCHI_WEB": "on", "MADOGUCHI_TAVILY_URL": url, "MADOGUCHI_WIKIPEDIA_URL": url + "/{language}"}

    def reset(self):
        self.requests, self.replies, self.pages = [], {}, dict(PAGES)
        self.before_reply = lambda rung, body: None

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    def rungs(self):
        return [request["rung"] for request in self.requests]

    def tavily(self, path, body):
        if path == "/extract":
            return {
                "results": [{"url": u, "raw_content": self.pages[u][1]} for u in body["urls"] if u in self.pages],
                "failed_results": [{"url": u, "error": "Failed"} for u in body["urls"] if u not in self.pages],
            }
        results = [
            {"title": title, "url": url, "content": text[-45:], "score": 0.8, "raw_content": None}
            for url, (title, text) in self.pages.items()
        ]
        return {"query": body["query"], "answer": None, "follow_up_questions": None, "images": [], "results": results}

    def wikipedia(self, query):
        if query.get("prop") == "extracts":
            page = {"pageid": 1, "title": query["titles"], "extract": "資格外活動とは、在留資格の外の活動である。"}
            return {"query": {"pages": {"1": page}}}
        hit = {
            "pageid": 1,
            "title": "資格外活動",
            "snippet": '<span class="searchmatch">資格外</span>活動 &amp; 許可',
            "timestamp": "2024-05-01T00:00:00Z",
        }
        return {"query": {"searchinfo": {"totalhits": 1}, "search": [hit]}}
