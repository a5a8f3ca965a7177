"""A double click runs the page twice, and the second run may begin while the first still works."""

import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

import streamlit as st

from agent.runtime.live import Live
from agent.storage.threads import Thread

from . import session

Value = TypeVar("Value")
_LEAVING_SECONDS = 1.5  # less than it takes to reach the chat and click a link back


@dataclass
class LastAct:
    seconds: float = 3
    """For so long after it has ended, the same act gives the same result."""
    what: Hashable = None
    result: Any = None
    ended: float = 0
    lock: threading.Lock = field(default_factory=threading.Lock)

    def once(self, what: Hashable, act: Callable[[], Value]) -> Value:
        """`act` must not touch Streamlit, which ends a run at the next touch after a click."""
        with self.lock:
            if what != self.what or time.monotonic() - self.ended > self.seconds:
                self.result, self.what, self.ended = act(), what, time.monotonic()
            return cast(Value, self.result)


def last_act() -> LastAct:
    """Call it when the buttons are drawn, so that both clicks find the same one."""
    kept: LastAct = st.session_state.setdefault("_last_act", LastAct())
    return kept


def keep_leaving() -> None:
    """The second click asks for this page again, after the first has left it for a new branch."""
    last = last_act()
    if isinstance(last.result, Thread | Live) and time.monotonic() - last.ended < _LEAVING_SECONDS:
        session.open_thread(last.result.id if isinstance(last.result, Thread) else last.result.thread_id)
