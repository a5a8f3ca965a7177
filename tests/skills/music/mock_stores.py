"""Loopback stand-ins for Spotify and iTunes. Each path answers with its `replies` in turn; the last one stays."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


def itunes(*tracks, **extra):
    results = [
        {"wrapperType": "track", "kind": "song", "artistName": artist, "trackName": song, "collectionName": "Album"}
        | {"trackViewUrl": f"https://music.test/{number}", "previewUrl": "https://music.test/a.m4a", **extra}
        for number, (artist, song) in enumerate(tracks)
    ]
    return 200, {"resultCount": len(results), "results": results}


def spotify(*tracks):
    items = [
        {"name": song, "artists": [{"name": artist}], "album": {"name": "Album", "images": []}, "preview_url": None}
        | {"external_urls": {"spotify": "https://open.spotify.test/track/1"}}
        for artist, song in tracks
    ]
    return 200, {"tracks": {"items": items, "total": len(items), "next": None}}


LEMON = ("米津玄師", "Lemon")


class Stores(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query or self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()))
        self.server.seen.append((url.path, query, self.headers.get("Authorization")))
        replies = self.server.replies[url.path]
        status, body = replies.pop(0) if len(replies) > 1 else replies[0]
        if status is None:
            return time.sleep(body)
        self.send_response(status)
        self.send_header("Content-Type", "text/javascript")
        self.send_header("Retry-After", "30")
        self.end_headers()
        return self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    do_POST = do_GET

    def log_message(self, *_):
        pass


@contextmanager
def mock_stores():
    with ThreadingHTTPServer(("127.0.0.1", 0), Stores) as server:
        server.seen = []
        server.replies = {"/api/token": [(200, {"access_token": "t", "expires_in": 3600})], "/search": [itunes(LEMON)]}
        url = f"http://127.0.0.1:{server.server_port}"
        server.env = {f"MADOGUCHI_{name}_URL": url for name in ("ITUNES", "SPOTIFY", "SPOTIFY_ACCOUNTS")}
        server.env |= {"MADOGUCHI_WEB": "on", "SPOTIFY_CLIENT_ID": ""}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
