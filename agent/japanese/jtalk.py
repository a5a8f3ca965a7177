"""Imports Open JTalk, which takes a while and may print."""

import importlib
import sys
import threading
from contextlib import redirect_stdout
from functools import cache
from types import ModuleType
from typing import Any

from .analysis import sudachi

_NANI = "pyopenjtalk.yomi_model.nani_predict"
_importing = threading.Lock()


class _Muted:
    """Standard output without one thread's writes. Others may be printing a command's answer meanwhile."""

    def __init__(self) -> None:
        self._stream, self._thread = sys.stdout, threading.current_thread()

    def write(self, text: str) -> int:
        return len(text) if threading.current_thread() is self._thread else self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


class _LaterNani(ModuleType):
    """Stands in for the model that reads a doubtful 何 until there is one, since onnxruntime takes 50 MB."""

    @staticmethod
    def predict(following: Any) -> Any:
        return _nani().predict(following)


@cache
def _nani() -> ModuleType:
    """Where onnxruntime has no wheel, it would advise installing it, in the middle of a command's JSON."""
    with _importing, redirect_stdout(_Muted()):
        if isinstance(sys.modules.get(_NANI), _LaterNani):
            del sys.modules[_NANI]
        return importlib.import_module(_NANI)


@cache
def open_jtalk() -> Any:
    with _importing:
        sys.modules.setdefault(_NANI, _LaterNani(_NANI))
        import pyopenjtalk

    pyopenjtalk.utils._SUDACHI_DICTIONARY = sudachi()  # or it would map the same dictionary again
    return pyopenjtalk
