"""Reads one line of JSON (path, key, threads, parameters), then answers each text with a line that holds its vector."""

import json
import mmap
import os
import sys
import tempfile
import time
from array import array
from contextlib import suppress
from pathlib import Path
from typing import Any

from .layout import Model
from .unigram import Unigram

_PREFIX = "madoguchi-embedding-"
_LOADED_WITHIN = 600  # seconds


class Encoder:
    """llama.cpp maps a copy of the model whose table has a row for each place in a text. The rows are filled anew."""

    def __init__(self, model: Model, request: dict[str, Any]) -> None:
        self._model, self._unigram, self._most = model, Unigram(model), request["parameters"]["n_batch"]
        _sweep()
        descriptor, path = tempfile.mkstemp(".gguf", _PREFIX)
        try:
            with os.fdopen(descriptor, "r+b") as copy:
                self._table = model.copy(copy, self._most)
                copy.flush()
                self._copy = mmap.mmap(descriptor, 0)
            self._server = _serve(path, request)
        finally:
            with suppress(OSError):
                Path(path).unlink()
        if self.embed("a") == self.embed("b"):
            raise RuntimeError("llama.cpp did not map the model's file")

    def embed(self, text: str) -> "array[float]":
        tokens = self._unigram.tokens(text, self._most)
        rows = slice(self._table, self._table + len(tokens) * self._model.row_size)
        self._copy[rows] = b"".join(map(self._model.row, tokens))
        try:
            answer = self._server.handle_embeddings({"input": [list(range(len(tokens)))]})
        finally:
            self._copy[rows] = bytes(rows.stop - rows.start)  # they spell the text, and are in a file
        return array("f", answer["data"][0]["embedding"])


def _sweep() -> None:
    """Windows deletes no file that is in use, so there a copy outlives its process."""
    for path in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*.gguf"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _LOADED_WITHIN:
                path.unlink()


def _serve(path: str, request: dict[str, Any]) -> Any:
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = path
    params.hostnames, params.port, params.api_keys = ["127.0.0.1"], 0, [request["key"]]
    params.ui = params.endpoint_slots = False
    params.verbosity = 1
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = request["threads"]
    for name, value in request["parameters"].items():
        setattr(params, name, value)
    return xllamacpp.Server(params)


def main() -> None:
    request = json.loads(sys.stdin.readline())
    with Path(request["path"]).open("rb") as file:
        encoder = Encoder(Model(file), request)
        print("\nlistening stdin", flush=True)
        for line in sys.stdin:
            print(f"\nanswer {encoder.embed(json.loads(line)).tobytes().hex()}", flush=True)
    os._exit(0)
