"""A turn under way, as any thread may watch it."""

import threading
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any, cast

from ..errors import MadoguchiError
from ..storage.record import Listener
from ..storage.record_types import Progress


@dataclass(frozen=True)
class Outcome:
    thread_id: str
    turn: int
    status: str
    """done, failed, stopped, or waiting for an approval."""
    intent: str | None = None
    data: dict[str, Any] = field(default_factory=dict)
    error: MadoguchiError | None = None


class Live:
    """Poll its attributes, subscribe to its events, or wait for `outcome`."""

    def __init__(self, user_id: str, thread_id: str, turn: int) -> None:
        self.user_id, self.thread_id, self.turn = user_id, thread_id, turn
        self.node: str | None = None
        self.loop: dict[str, Any] | None = None
        """Within a tool loop: its `node` that is running, and the `step`."""
        self._pieces: list[str] = []
        self.progress: list[Progress] = []
        self.before: dict[str, Any] | None = None
        self.state: dict[str, Any] | None = None
        self.outcome: Future[Outcome] = Future()
        self.outcome.set_running_or_notify_cancel()  # so a watcher that gives up cannot cancel it
        self.remembering = False
        """The reply is out, and the model is still reading the message for lasting facts."""
        self.settled = threading.Event()
        """Set once what follows a reply, such as the summary, has ended too."""
        self._events: list[tuple[str, dict[str, Any]]] = []
        self._listeners: list[Listener] = []
        self._lock = threading.Lock()

    @property
    def text(self) -> str:
        """The reply so far."""
        return "".join(self._pieces)

    def emit(self, kind: str, event: dict[str, Any]) -> None:
        """Kinds: node, state, token, reset (the text so far is only this), progress, and end, which comes last."""
        with self._lock:
            if kind == "token":
                self._pieces.append(event["text"])
            elif kind == "reset":
                self._pieces = [event["text"]]
            elif kind == "node":
                self.node, self.loop = event["node"], event.get("loop")
            elif kind == "state":
                self.state = event["state"]
            elif kind == "progress":
                self.progress = [*self.progress, cast(Progress, event)]
            self._events.append((kind, event))
            for listener in self._listeners:
                listener(kind, event)

    def subscribe(self, listener: Listener) -> None:
        """The listener gets the events so far, then each new one. It must not block or raise."""
        with self._lock:
            for kind, event in self._events:
                listener(kind, event)
            self._listeners.append(listener)

    def events(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """Blocks for each event, until the turn ends."""
        queue: SimpleQueue[tuple[str, dict[str, Any]]] = SimpleQueue()
        self.subscribe(lambda kind, event: queue.put((kind, event)))
        return iter(queue.get, ("end", {}))

    def end(self, outcome: Outcome) -> None:
        self.outcome.set_result(outcome)
        self.emit("end", {})
