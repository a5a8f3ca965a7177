"""Imports Open JTalk, which takes a while and may print."""

import sys
import threading
from contextlib import redirect_stdout
from functools import cache
from typing import Any

from .analysis import sudachi

_importing = threading.Lock()


class _Muted:
    """Standard output without one thread's writes. Others may be printing a command's answer meanwhile."""

    def __init__(self) -> None:
        self._stream, self._thread = sys.stdout, threading.current_thread()

    def write(self, text: str) -> int:
        return len(text) if threading.current_thread() is self._thread else self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@cache
def open_jtalk() -> Any:
    """Where onnxruntime has no wheel, it would advise installing it, in the middle of a command's JSON."""
    with _importing, redirect_stdout(_Muted()):
        import pyopenjtalk

    pyopenjtalk.utils._SUDACHI_DICTIONARY = sudachi()  # or it would map the same dictionary again
    return pyopenjtalk
