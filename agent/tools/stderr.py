"""The end of a program's stderr, which says why it failed."""

import logging
import os
import re
import threading
from collections import deque
from typing import TextIO

from .server_config import MASK, ServerConfig

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_PASSWORD = re.compile(r"(://[^\s/:@]*:)[^\s/]+(?=@)")  # as in the address of our server's database
_ALARM = re.compile("error|missing|required|not found", re.I)

logger = logging.getLogger(__name__)


class Stderr:
    """Our own server's lines also go to our log. Another program's do not, since they may hold keys unknown to us."""

    def __init__(self, config: ServerConfig) -> None:
        self._config = config
        self._tail: deque[str] = deque(maxlen=100)

    def pipe(self) -> TextIO:
        """For the program to write to. Reading ends once the program and the caller have closed it."""
        reader, writer = os.pipe()
        threading.Thread(target=self._drain, args=(reader,), daemon=True).start()
        return os.fdopen(writer, "w")

    def last_message(self) -> str:
        """The exception that ends a Python traceback, else the last line that sounds like a cause, else the last."""
        lines = [self._masked(line) for line in list(self._tail)]
        frames = [at for at, line in enumerate(lines) if line.startswith('  File "')]
        raised = [line for line in lines[frames[-1] :] if not line[:1].isspace()][:1] if frames else []
        said = raised or [line for line in lines if _ALARM.search(line)] or lines
        return said[-1].strip()[:300] if said else ""

    def _drain(self, descriptor: int) -> None:
        with os.fdopen(descriptor, encoding="utf-8", errors="replace") as pipe:
            while line := pipe.readline(4000):
                if line := line.rstrip():
                    self._tail.append(line)
                    if self._config.own:
                        logger.warning("%s", self._masked(line))

    def _masked(self, line: str) -> str:
        return _PASSWORD.sub(rf"\1{MASK}", self._config.mask(_COLOUR.sub("", line)))
