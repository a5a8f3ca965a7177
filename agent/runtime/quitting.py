"""Ends the app soon after SIGTERM or Ctrl-C. Left alone, the web server would wait for each open request for ever."""

import logging
import os
import signal
import threading
import time
from collections.abc import Callable
from functools import partial
from types import FrameType

TO_FINISH = 2.0  # seconds for the turns under way
TO_CLOSE = 6.0  # and for the rest. Docker kills after ten.

logger = logging.getLogger(__name__)


def quit_promptly(stop_turns: Callable[[], None]) -> None:
    """Call it once the server has set its own handlers, which still run."""

    def on_signal(servers: Callable[[int, FrameType | None], object], number: int, frame: FrameType | None) -> None:
        threading.Thread(target=_hurry, args=(stop_turns, number), name="madoguchi-quit", daemon=True).start()
        servers(number, frame)

    if threading.current_thread() is threading.main_thread():
        for number in (signal.SIGTERM, signal.SIGINT):
            if callable(handler := signal.getsignal(number)):
                signal.signal(number, partial(on_signal, handler))


def _hurry(stop_turns: Callable[[], None], number: int) -> None:
    time.sleep(TO_FINISH)
    threading.Thread(target=stop_turns, daemon=True).start()
    time.sleep(TO_CLOSE)
    logger.warning("A request or a job did not end in time, so the app ends without it.")
    os._exit(128 + number)
