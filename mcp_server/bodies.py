"""Limits an outside service's reply. httpx alone unpacks each chunk whole, and a kilobyte can hold a gigabyte."""

import zlib
from collections.abc import AsyncIterator, Iterator
from typing import Any

import httpx

ACCEPT = {"Accept-Encoding": "gzip"}
_PIECE = 2**20


class Oversized(httpx.DecodingError):
    pass


class _Limited(httpx.SyncByteStream, httpx.AsyncByteStream):
    def __init__(self, stream: Any, encoding: str, most: int) -> None:
        self._stream, self._most, self._received, self._given = stream, most, 0, 0
        # 47 takes gzip's header or zlib's.
        self._unpack = zlib.decompressobj(wbits=47) if encoding in ("gzip", "x-gzip", "deflate") else None

    def _pieces(self, chunk: bytes) -> Iterator[bytes]:
        self._received += len(chunk)
        while True:
            try:
                piece = self._unpack.decompress(chunk, _PIECE) if self._unpack and not self._unpack.eof else b""
            except zlib.error:
                raise httpx.DecodingError("The reply is not the gzip that it claims to be.") from None
            piece = piece if self._unpack else chunk
            self._given += len(piece)
            if max(self._received, self._given) > self._most:
                raise Oversized(f"The reply is over {self._most:,} bytes.")
            yield piece
            if not self._unpack or len(piece) < _PIECE:
                return
            chunk = self._unpack.unconsumed_tail

    def __iter__(self) -> Iterator[bytes]:
        for chunk in self._stream:
            yield from self._pieces(chunk)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for chunk in self._stream:
            for piece in self._pieces(chunk):
                yield piece

    def close(self) -> None:
        self._stream.close()

    async def aclose(self) -> None:
        await self._stream.aclose()


def limit(response: httpx.Response, most: int) -> None:
    """Before it is read. Reading then raises Oversized past `most` bytes, packed or unpacked."""
    response.stream = _Limited(response.stream, response.headers.pop("Content-Encoding", "").strip().lower(), most)


def hooks(most: int) -> dict[str, list[Any]]:
    """The `event_hooks` of a Client. They cover redirects too."""
    return {"request": [lambda request: request.headers.update(ACCEPT)], "response": [lambda r: limit(r, most)]}


def async_hooks(most: int) -> dict[str, list[Any]]:
    """Those of an AsyncClient."""

    async def sending(request: httpx.Request) -> None:
        request.headers.update(ACCEPT)

    async def answered(response: httpx.Response) -> None:
        limit(response, most)

    return {"request": [sending], "response": [answered]}
