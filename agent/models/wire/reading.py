"""From the bytes of an answer to its text, within limits that no real reply reaches."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from ... import allowance
from . import responses
from .arriving import Arriving
from .events import Events
from .failures import Endless

MOST_TEXT = 200_000  # characters
MOST_OUTPUT = 1_000_000  # with reasoning, tool calls and whatever is attached
MOST_BYTES = 40_000_000  # each token has an envelope of about 300 bytes
MOST_SPACES = 2_000
MOST_IDLE_LINES, MOST_IDLE_BYTES = 50_000, 4_000_000
IDLE_SECONDS, _FEW_IDLE = 120, 200
_SINGLY = 300  # pieces of text. Later ones that arrive together are passed on together.


class Reading:
    """An event with nothing in it is a sign of life, since a model may think unseen, but only for so long."""

    def __init__(self, reply: Arriving, fields: Mapping[str, Any], on_events: Callable[[list[str]], None]) -> None:
        self._reply, self._events, self._on_events = reply, Events(), on_events
        self._translate: Callable[[dict[str, Any]], Iterable[dict[str, Any]]] = (
            responses.Translator().chunks if "api" in fields else lambda event: (event,)
        )
        self._bytes = self._pieces = self._spaces = 0
        self._idle_events = self._idle_bytes = self._idle_lines = 0
        self._idle_since = 0.0

    @property
    def is_over(self) -> bool:
        """JSON mode can write spaces without end. What came before them is judged as a stream that just stopped."""
        return self._reply.done or self._spaces > MOST_SPACES

    def feed(self, received: bytes) -> str:
        """The text that it brought. Raises Endless."""
        self._bytes += len(received)
        self._idle_bytes += len(received)
        self._idle_lines += received.count(b"\n")
        text = self._take(self._events.feed(received))
        if self._bytes > MOST_BYTES or self._idle_bytes > MOST_IDLE_BYTES or self._idle_lines > MOST_IDLE_LINES:
            raise Endless
        if self._idle_events > _FEW_IDLE and time.monotonic() - self._idle_since > IDLE_SECONDS:
            raise Endless
        return text

    def close(self) -> str:
        return "" if self._spaces > MOST_SPACES else self._take(self._events.close())

    def _take(self, events: Iterator[dict[str, Any]]) -> str:
        pieces: list[str] = []
        before = self._reply.size
        try:
            for event in events:
                pieces.append(self._add(event))
                if self._spaces > MOST_SPACES:
                    break
        finally:  # what came before an error counts, wherever the bytes were cut
            allowance.spend(self._reply.size - before)
            text = "".join(pieces)
            if pieces:
                self._pieces += sum(map(bool, pieces))
                self._on_events(pieces if self._pieces <= _SINGLY else [text])
        return text

    def _add(self, event: dict[str, Any]) -> str:
        reply, before = self._reply, self._reply.size
        piece = "".join(map(reply.add, self._translate(event)))
        if blank := piece.isspace():
            self._spaces += len(piece)
        elif piece:
            self._spaces = len(piece) - len(piece.rstrip())
        elif isinstance(unkept := event.get("delta"), str):  # Responses' reasoning and arguments come again whole
            reply.size += len(unkept)
        if reply.size - before > (len(piece) if blank else 0):
            self._idle_events = self._idle_bytes = self._idle_lines = 0
        else:
            self._idle_since = self._idle_since if self._idle_events else time.monotonic()
            self._idle_events += 1
        if reply.length > MOST_TEXT or reply.size > MOST_OUTPUT or self._idle_events > MOST_IDLE_LINES:
            raise Endless
        return piece
