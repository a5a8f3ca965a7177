"""The JSON objects in the answer to a stream request, whether or not it is a stream."""

import json
from collections.abc import Iterator
from typing import Any

from .failures import Garbled, Refusal

DONE: dict[str, Any] = {"done": True}
_decode = json.JSONDecoder(strict=False).decode


class Events:
    """Goes by the bytes, since servers mislabel them. The SDK's reader takes a plain body for an empty stream."""

    def __init__(self) -> None:
        self._line = bytearray()
        self._data: list[str] = []
        self._body: list[str] = []
        self._name = ""
        self._streams = False

    def feed(self, received: bytes) -> Iterator[dict[str, Any]]:
        *whole, rest = received.split(b"\n")
        for end in whole:
            if self._line:
                end, self._line = bytes(self._line + end), bytearray()
            if end or self._data or self._name:
                yield from self._read(end.decode(errors="replace").removeprefix("\ufeff").strip())
        self._line += rest

    def close(self) -> Iterator[dict[str, Any]]:
        """What is left at the end. Half an event is dropped: the reply then lacks its end, and is judged by that."""
        yield from self.feed(b"\n")
        if body := "\n".join(self._body).strip():
            try:
                yield from [*_objects(_decode(body)), DONE]
            except ValueError:
                try:
                    yield from [each for line in body.split("\n") if line for each in _objects(_decode(line))]
                except ValueError:
                    if not self._streams:
                        raise Refusal(200, body) from None

    def _read(self, line: str) -> Iterator[dict[str, Any]]:
        field, _, value = line.partition(":")
        value = value.strip()
        if not line:
            yield from self._dispatch()
            if self._data:
                raise Garbled  # to skip it would leave a hole in the text, or in a tool's arguments
            self._name = ""
        elif field == "event":
            self._name = value
        elif field in ("data", "error"):
            self._streams = True
            if value == "[DONE]":
                yield DONE
            elif self._data or value.startswith(("{", "[")):
                self._name = "error" if field == "error" else self._name
                self._data.append(value)
                if len(self._data) == 1:  # some servers put no blank line between events
                    yield from self._dispatch()
            elif "error" in (field, self._name):
                yield {"error": value or "error"}
        elif field not in ("", "id", "retry"):
            self._body.append(line)

    def _dispatch(self) -> Iterator[dict[str, Any]]:
        try:
            value = _decode("\n".join(self._data)) if self._data else []
        except ValueError:
            return
        self._data = []
        for event in _objects(value):
            yield {"error": event} if self._name == "error" and "error" not in event else event


def _objects(value: Any) -> list[dict[str, Any]]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)]
