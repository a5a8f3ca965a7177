"""Settings' "Check this model": a short part of the shipped set, played in a process of its own."""

import os
import subprocess
import sys
import threading
from contextlib import ExitStack, suppress
from typing import Literal

from pydantic import BaseModel

from .. import children
from ..models.endpoint import Endpoint
from ..phrase import Phrase
from ..settings import ROOT, Settings
from .format import Conversation, load

# Corrections, an explanation, dates, figures and two requests in one message, in the three languages.
CONVERSATIONS = ("talk/chat-then-why", "deadlines/plain-en", "companies/a-briefing-zh", "several/deadline-and-word")
USUAL_CALLS = 20
"""About what the recorded run needed. A model that has to be asked again needs more."""
_TO_TIDY = 4  # seconds in which the worker removes its folder, if the app dies
Verdict = Literal["pass", "no_answer", "wrong_write", "missed"]
_BROKE_OFF = Phrase(
    "チェックが途中で止まりました。もう一度試してください。詳細はサーバーのログにあります。",
    "The check broke off. Try again; the details are in the server's log.",
    "检查中途停止了。请重试；详情见服务器日志。",
)


class Order(BaseModel, hide_input_in_errors=True):
    """Sent through a pipe, so that the key is in no file and no command line."""

    env: dict[str, str]
    endpoint: Endpoint


class Checked(BaseModel):
    said: str
    reply: str
    verdict: Verdict
    reasons: list[str]
    calls: int
    seconds: float


class Line(BaseModel):
    turn: Checked | None = None
    problem: Phrase | None = None


def conversations() -> list[Conversation]:
    shipped = {each.name: each for each in load([])}
    return [shipped[name] for name in CONVERSATIONS]


class Checkup:
    """One run, which begins at once. Its fields may be read from any thread."""

    def __init__(self, settings: Settings, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.total = sum(len(each.turns) for each in conversations())
        self.turns: list[Checked] = []
        self.problem: Phrase | None = None
        self.stopped = False
        self.ended = threading.Event()
        path = os.pathsep.join(filter(None, [str(ROOT.absolute()), os.environ.get("PYTHONPATH")]))
        command, pipe = [sys.executable, "-P", "-m", f"{__package__}.checkup_worker"], subprocess.PIPE
        worker = children.child(command, grace=_TO_TIDY, stdin=pipe, stdout=pipe, env=os.environ | {"PYTHONPATH": path})
        self._running = ExitStack()
        self._process = self._running.enter_context(worker)
        assert self._process.stdin
        with suppress(OSError):  # it has died already, which `_follow` reports
            self._process.stdin.write(Order(env=dict(settings.env), endpoint=endpoint).model_dump_json().encode())
            self._process.stdin.write(b"\n")
            self._process.stdin.flush()
        threading.Thread(target=self._follow, name="model-check", daemon=True).start()

    @property
    def running(self) -> bool:
        return not (self.stopped or self.ended.is_set())

    def stop(self) -> None:
        self.stopped = self.running or self.stopped
        self._hang_up()

    def _hang_up(self) -> None:
        """The worker ends, and removes its folder, when its input closes: so also when the app dies."""
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()

    def _follow(self) -> None:
        assert self._process.stdout
        with self._running:
            for text in self._process.stdout:
                with suppress(ValueError):  # a library's own print
                    line = Line.model_validate_json(text)
                    self.turns = [*self.turns, line.turn] if line.turn else self.turns
                    self.problem = line.problem or self.problem
            self._hang_up()
            self._process.wait()
        if len(self.turns) < self.total and not (self.stopped or self.problem):
            self.problem = _BROKE_OFF
        self.ended.set()
