"""Limits on the size of a server's message, applied before it is parsed."""

import re
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress
from typing import Any

import httpx
from mcp import types
from mcp.shared._httpx_utils import create_mcp_http_client

TOO_LARGE = -32413
"""The code of the error that stands in for such a message."""
_EDGE = 120  # bytes at either end of a message, in one of which the SDKs put its id
_VERSION = rb'"jsonrpc": ?"2\.0"'
_ID_FIRST = re.compile(rb'\{(?:%b, ?)?"id": ?(\d{1,18}),' % _VERSION)
_ID_LAST = re.compile(rb'"id": ?(\d{1,18})(?:, ?%b)?\}\r?$' % _VERSION)


def most_bytes(own: bool) -> int:
    """Ours also sends exports of all of a user's rows."""
    return (64 if own else 8) * 10**6


def too_large(most: int) -> str:
    return f"Its answer was over {most / 10**6:g} MB. Ask for less at a time."


class Lines:
    """The messages in a program's output. One that is too long becomes an error for the request that it answers."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._line = bytearray()
        self._over = False

    def feed(self, chunk: bytes) -> Iterator[types.JSONRPCMessage]:
        *whole, rest = chunk.split(b"\n")
        for end in whole:
            self._add(end)
            line, over, self._line, self._over = self._line, self._over, bytearray(), False
            if over:
                yield from self._refusal(line)
            elif line.lstrip().startswith(b"{"):  # many a server prints its log here too
                with suppress(ValueError):
                    yield types.JSONRPCMessage.model_validate_json(line.decode(errors="replace"))
        self._add(rest)

    def _add(self, piece: bytes) -> None:
        self._line += piece
        if self._over or len(self._line) > self._most:
            self._over = True
            del self._line[_EDGE:-_EDGE]

    def _refusal(self, edges: bytearray) -> Iterator[types.JSONRPCMessage]:
        if found := _ID_FIRST.match(edges) or _ID_LAST.search(edges):
            error = types.ErrorData(code=TOO_LARGE, message=too_large(self._most))
            yield types.JSONRPCMessage(types.JSONRPCError(jsonrpc="2.0", id=int(found[1]), error=error))


def limited_clients(most: int, on_excess: Callable[[str], None]) -> Callable[..., httpx.AsyncClient]:
    """For a server at an address. The SDK swallows a failed read, so `on_excess` is told the cause."""

    async def limit(response: httpx.Response) -> None:
        read, is_stream = response.aiter_bytes, "event-stream" in response.headers.get("content-type", "")

        async def counted(chunk_size: int | None = None) -> AsyncIterator[bytes]:
            size, last = 0, b""
            async for chunk in read(chunk_size):
                ends_an_event = is_stream and b"\n\n" in (last + chunk).replace(b"\r", b"")
                size, last = len(chunk) + (0 if ends_an_event else size), chunk[-2:]
                if size > most:
                    on_excess(too_large(most))
                    raise httpx.ReadError(too_large(most))
                yield chunk

        response.aiter_bytes = counted  # type: ignore[method-assign]

    def client(*arguments: Any, **options: Any) -> httpx.AsyncClient:
        made = create_mcp_http_client(*arguments, **options)
        made.event_hooks["response"].append(limit)
        return made

    return client
