"""Sentence vectors for routing and recall, from multilingual MiniLM on the embedded runtime."""

import logging
import os
import shutil
import threading
from collections import OrderedDict
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from .. import children
from ..errors import MadoguchiError, ModelError
from ..phrase import Phrase
from ..settings import Settings
from ..text.folding import normal_width
from .downloads import Cancelled, Download, Progress
from .runtime import Runtime, script

log = logging.getLogger(__name__)

REPO = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
FILES = ("config.json", "tokenizer.json", "model.safetensors")
DIMENSIONS = 384
TOKENS = 128  # what the model was trained on
CHARACTERS = 1000
GIST_BYTES = 180  # 60 Japanese characters or 30 English words
REMEMBERED = 1024
RESTARTS = 3

SWITCHED_OFF = Phrase(
    "MADOGUCHI_EMBEDDINGS でオフになっています。",
    "Switched off by MADOGUCHI_EMBEDDINGS.",
    "已由 MADOGUCHI_EMBEDDINGS 关闭。",
)
NOT_DOWNLOADED = Phrase("まだダウンロードされていません。", "Not downloaded yet.", "尚未下载。")
NOT_PREPARED = Phrase(
    "埋め込みモデルを準備できませんでした（{cause}）。{folder} に書き込めるか、空きがあるか確認してください。",
    "The embedding model could not be prepared ({cause}). Check that {folder} is writable and has room.",
    "无法准备嵌入模型（{cause}）。请确认 {folder} 可写且有足够空间。",
)

Vectors = NDArray[np.float32]


def gist(text: str) -> str:
    """The part of a message that a turn waits to have embedded: a long one's beginning and end.

    Time grows with length, and routing and recall still read the whole message by its wording.
    """
    ends = GIST_BYTES // 2
    encoded = text.encode(errors="ignore")
    return text if len(encoded) <= GIST_BYTES else (encoded[:ends] + b" " + encoded[-ends:]).decode(errors="ignore")


class Embedder:
    """Everything that uses it also works without it, so no method raises for a model that is missing or broken."""

    name = "paraphrase-multilingual-MiniLM-L12-v2-Q8_0"
    dimensions = DIMENSIONS

    def __init__(self, settings: Settings, *, background: bool = False) -> None:
        """One in the `background` leaves half of the cores free. Turns wait for the other, so it takes two at least."""
        self.settings = settings
        cores = os.cpu_count() or 2
        self._threads = min(4, cores, max(1 if background else 2, cores // 2))
        self.enabled = settings.flag("MADOGUCHI_EMBEDDINGS", True)
        self.status: Literal["ready", "loading", "unavailable"] = "unavailable"
        self.problem: Phrase | None = NOT_DOWNLOADED if self.enabled else SWITCHED_OFF
        """Why it is unavailable."""
        self._path = settings.cache / "models" / f"{self.name}.gguf"
        self._download = Download(settings)
        self._runtime: Runtime | None = None
        self._recent: OrderedDict[str, Vectors] = OrderedDict()
        self._anticipated: dict[str, threading.Thread] = {}
        self._changed = threading.Condition()

    @property
    def progress(self) -> Progress:
        return self._download.progress

    def start(self, download: bool = True) -> None:
        """Return at once and get ready in the background. After a failure, calling it again tries again."""
        with self._changed:
            if self.status != "unavailable" or not self.enabled or not (download or self._path.is_file()):
                return
            self.status, self.problem, self._download = "loading", None, Download(self.settings)
            threading.Thread(target=self._serve, args=(self._download,), name="embeddings", daemon=True).start()

    def wait(self, timeout: float | None = None) -> bool:
        """Block while it is loading. True if it is then ready."""
        with self._changed:
            self._changed.wait_for(lambda: self.status != "loading", timeout)
            return self.status == "ready"

    def close(self) -> None:
        with self._changed:
            self._download.cancel()
            runtime, self.status = self._runtime, "unavailable"
            self._changed.notify_all()
        if runtime:
            runtime.close()

    def anticipate(self, text: str) -> None:
        """Starts on a text that `embed` is about to be asked for, and returns at once."""
        key = _prepared(text)

        def work() -> None:
            try:
                self._embed([key])
            finally:
                del self._anticipated[key]

        with self._changed:
            if self.status == "ready" and key not in self._anticipated:
                self._anticipated[key] = threading.Thread(target=work, name="embedding", daemon=True)
                self._anticipated[key].start()

    def embed(self, texts: Sequence[str]) -> Vectors | None:
        """One unit vector a text, or None unless ready. Only a long text's beginning counts. Blocks."""
        keys = [_prepared(text) for text in texts]
        with self._changed:
            under_way = list(filter(None, map(self._anticipated.get, keys)))
        for worker in under_way:
            worker.join()
        return self._embed(keys)

    def forget(self) -> None:
        """Drops the texts that were embedded lately."""
        with self._changed:
            self._recent.clear()

    def _embed(self, keys: list[str]) -> Vectors | None:
        with self._changed:
            if self.status != "ready" or (runtime := self._runtime) is None:
                return None
            known = {key: self._recent[key] for key in keys if key in self._recent}
        for key in keys:
            if key not in known:
                if (answer := runtime.ask(key)) is None:
                    return None
                vector = np.frombuffer(bytes.fromhex(answer), np.float32)
                known[key] = vector / max(np.sqrt(np.square(vector).sum()), np.float32(1e-9))
        with self._changed:
            for key in keys[-REMEMBERED:]:
                self._recent[key] = known[key]
                self._recent.move_to_end(key)
            while len(self._recent) > REMEMBERED:
                self._recent.popitem(last=False)
        return np.array([known[key] for key in keys], np.float32).reshape(len(keys), DIMENSIONS)

    def _serve(self, job: Download) -> None:
        try:
            self._prepare(job)
            for _ in range(RESTARTS + 1):
                problem = self._run(job)
        except Cancelled:
            return
        except MadoguchiError as error:
            problem = error.phrase
        except Exception as error:
            problem = NOT_PREPARED.format(cause=error, folder=self._path.parent)
        with self._changed:
            if not job.cancelled:
                log.warning("Working without embeddings: %s", problem.en)
                self.status, self.problem = "unavailable", problem
                self._changed.notify_all()

    def _prepare(self, job: Download) -> None:
        if self._path.is_file() and _is_gguf(self._path):
            return
        with job.lock(self._path):
            if self._path.is_file() and _is_gguf(self._path):
                return
            source = job.fetch(REPO, FILES, self._path.with_suffix(".source"), REVISION)
            draft = self._path.with_suffix(f".{os.getpid()}.draft")
            try:
                command = [*script("convert_minilm"), str(source), str(draft)]
                done = children.run(command, text=True, errors="replace")
                if done.returncode:
                    cause = (done.stderr.strip().splitlines() or [f"exit status {done.returncode}"])[-1]
                    raise ModelError(NOT_PREPARED.format(cause=cause[:200], folder=self._path.parent))
                draft.replace(self._path)
            finally:
                for leftover in self._path.parent.glob(f"{self.name}.*.draft"):
                    leftover.unlink()
            shutil.rmtree(source, ignore_errors=True)

    def _run(self, job: Download) -> Phrase:
        """Serve until the runtime ends, and say why it did."""
        sizes = {"n_ctx": 2 * TOKENS, "n_batch": TOKENS, "n_ubatch": TOKENS, "cache_ram_mib": 0}
        runtime = Runtime(self._path, self._threads, "embed", embedding=True, **sizes)
        with self._changed:
            if job.cancelled:
                raise Cancelled
            self._runtime, self.status = runtime, "loading"
        runtime.start()
        with self._changed:
            if not job.cancelled:
                self.status = "ready"
                self._changed.notify_all()
        runtime.wait()
        return runtime.failure()


def _is_gguf(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"GGUF"


def _prepared(text: str) -> str:
    whole = normal_width(text[:CHARACTERS]).encode(errors="ignore").decode()
    return " ".join(whole.replace("\0", " ").split())[:CHARACTERS] or "."
