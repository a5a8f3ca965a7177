"""An OpenID Connect provider on loopback. Whoever types a name is signed in under it."""

import json
import threading
import time
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

CLIENT = "madoguchi"


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = RSAKey.generate_key(2048, {"kid": "test"})
        self.grants = {}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def secrets(self, app_url):
        return f"""[auth]
redirect_uri = "{app_url}/oauth2callback"
cookie_secret = "a-cookie-secret-for-tests-only-0123456789"
client_id = "{CLIENT}"
client_secret = "test"
server_metadata_url = "{self.url}/.well-known/openid-configuration"
"""


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        provider, address = self.server, urlsplit(self.path)
        query = dict(parse_qsl(address.query))
        if address.path == "/authorize" and "name" in query:
            code = f"code-{len(provider.grants)}"
            provider.grants[code] = query
            self._send(
                "", 302, Location=f"{query['redirect_uri']}?{urlencode({'code': code, 'state': query['state']})}"
            )
        elif address.path == "/authorize":
            hidden = "".join(f'<input type=hidden name="{escape(k)}" value="{escape(v)}">' for k, v in query.items())
            self._send(f'<form>{hidden}<input name="name" aria-label="Name"></form>', kind="text/html")
        elif address.path == "/keys":
            self._send(json.dumps({"keys": [provider.key.as_dict(private=False)]}))
        else:
            places = {"authorization_endpoint": "/authorize", "token_endpoint": "/token", "jwks_uri": "/keys"}
            self._send(json.dumps({"issuer": provider.url} | {k: provider.url + v for k, v in places.items()}))

    def do_POST(self):
        provider = self.server
        grant = provider.grants[dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))["code"]]
        name, now = grant["name"], int(time.time())
        claims = {
            "iss": provider.url,
            "aud": CLIENT,
            "sub": name,
            "nonce": grant["nonce"],
            "iat": now,
            "exp": now + 900,
        }
        claims |= {"email": f"{name}@university.example", "email_verified": True}
        token = jwt.encode({"alg": "RS256", "kid": "test"}, claims, provider.key)
        self._send(json.dumps({"access_token": "test", "token_type": "Bearer", "id_token": token}))

    def _send(self, body, status=200, kind="application/json", **headers):
        self.send_response(status)
        for name, value in {"Content-Type": kind, "Content-Length": len(body.encode()), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())
