"""Checks a request before any route sees it: host, origin, token and size."""

import secrets
from collections.abc import Callable, Sequence
from fnmatch import fnmatch
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..assistant import Assistant
from ..errors import Forbidden, MadoguchiError, TooLarge, explain
from ..settings import Settings
from .errors import respond

MAX_BODY = 1_000_000
_WITH_A_FILE = 15_000_000  # 10 MB in base64, and the message
_CHAT = ("/chat", "/chat/stream")
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_PUBLIC = ("/docs", "/openapi.json")  # a browser cannot send the token for these, and they hold no data


class BadHost(MadoguchiError):
    status = 400
    code = "bad_host"


class Unauthorized(MadoguchiError):
    status = 401
    code = "unauthorized"


class Guard:
    def __init__(
        self, app: ASGIApp, assistant: Callable[[], Assistant], allowed_hosts: Callable[[], Sequence[str]]
    ) -> None:
        self._app, self._assistant, self._allowed_hosts = app, assistant, allowed_hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        headers, settings = Headers(scope=scope), self._assistant().settings
        path = scope["path"].removeprefix(scope.get("root_path", ""))
        begun = False

        async def sending(message: Message) -> None:
            nonlocal begun
            begun = True
            await send(message)

        try:
            self._check_site(headers)
            if path not in _PUBLIC:
                _check_token(headers, settings)
            limit = settings.max_import_bytes if path in ("/threads/import", "/threads/import/list") else MAX_BODY
            limit = _WITH_A_FILE if path in _CHAT else limit
            body = await _read_within(limit, headers, receive)
            if path in _CHAT and sum(map(body.count, b",[{")) > MAX_BODY:  # base64 has none of these
                raise TooLarge(
                    f"Apart from its file, the request is over {MAX_BODY / 10**6:g} MB. Send less at a time."
                )
            await self._app(scope, _replaying(body, receive), sending)
        except Exception as error:
            failure = explain(error)
            if not begun:
                await respond(failure)(scope, receive, send)

    def _check_site(self, headers: Headers) -> None:
        """A web page must not reach this API, by DNS rebinding or by posting across sites."""
        host = _hostname(f"//{headers.get('host', '')}")
        allowed = [pattern.lower().strip("[]") for pattern in (*_LOOPBACK, *self._allowed_hosts())]
        if not any(fnmatch(host, pattern) for pattern in allowed):
            raise BadHost("This Host header is not allowed. Add the name to Streamlit's server.allowedHosts.")
        origin = headers.get("origin")
        if origin and origin.partition("://")[2] != headers["host"]:
            raise Forbidden("Requests from another site's pages are refused. Call the API from a server.")


def _hostname(address: str) -> str:
    try:
        parts = urlsplit(address)
        return "" if parts.username is not None or parts.path else parts.hostname or ""
    except ValueError:
        return ""


def _check_token(headers: Headers, settings: Settings) -> None:
    if token := settings.text("MADOGUCHI_API_TOKEN"):
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not secrets.compare_digest(given.strip().encode("latin-1"), token.encode()):
            raise Unauthorized("Send the header `Authorization: Bearer <MADOGUCHI_API_TOKEN>`.")
    elif settings.flag("MADOGUCHI_MULTI_USER", False):
        raise Forbidden("Sign-in is on, so REST is closed. Set MADOGUCHI_API_TOKEN to open it to a trusted service.")


async def _read_within(limit: int, headers: Headers, receive: Receive) -> bytes:
    too_large = f"The request is over {limit / 10**6:g} MB, the limit for this route. Send less at a time."
    length = headers.get("content-length", "")
    if length.isdecimal() and int(length) > limit:
        raise TooLarge(too_large)
    body = bytearray()
    while True:
        message = await receive()
        body += message.get("body", b"")
        if len(body) > limit:
            raise TooLarge(too_large)
        if not message.get("more_body"):
            return bytes(body)


def _replaying(body: bytes, receive: Receive) -> Receive:
    waiting: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return waiting.pop() if waiting else await receive()

    return replay
