"""Trains the classifiers, keeping example vectors and votes on disk under a hash of what they came from."""

import hashlib
import logging
import os
import tempfile
import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..models.embeddings import Embedder
from .classifier import Classifier, Example
from .ngrams import Floats, NgramIndex

log = logging.getLogger(__name__)

KEPT_FILES = 16
SAVE_EVERY = 256


class Trainer:
    def __init__(self, examples: Sequence[Example], folder: Path) -> None:
        self._examples, self._folder = examples, folder
        self.index = NgramIndex.build([example.text for example in examples])

    def by_wording(self) -> Classifier:
        return self._classifier(None)

    def by_meaning(self, embedder: Embedder) -> Classifier | None:
        """None if the embedder stops meanwhile. What it had done by then is kept."""
        vectors = kept_vectors([example.text for example in self._examples], embedder, self._folder)
        return None if vectors is None else self._classifier(vectors, embedder.name)

    def _classifier(self, vectors: Floats | None, model: str = "") -> Classifier:
        # The method's source is part of the key, so that no release reads votes trained by another.
        method = [(Path(__file__).parent / name).read_bytes() for name in ("classifier.py", "ngrams.py")]
        build = partial(Classifier, self._examples, self.index, vectors)
        return build(kept_votes((method, model, self._examples), lambda: build().votes, self._folder))


def kept_votes(source: object, train: Callable[[], Floats], folder: Path) -> Floats:
    """What `train` gives, which is called only if no votes were kept for the same `source`."""
    path = folder / f"votes-{_digest(repr(source))}.npz"
    votes: Floats | None = _read(path).get("votes")
    if votes is None:
        votes = train()
        _write(path, votes=votes)
        with suppress(OSError):
            for old in sorted(folder.glob("votes-*.npz"), key=os.path.getmtime)[:-KEPT_FILES]:
                old.unlink()
    return votes


def kept_vectors(sentences: Sequence[str], embedder: Embedder, folder: Path) -> Floats | None:
    """Kept for each sentence, so a new skill costs only its own examples."""
    path = folder / f"vectors-{embedder.name}.npz"
    stored = _read(path)
    known = dict(zip(stored.get("keys", ()), stored.get("vectors", ()), strict=False))
    texts = {_digest(text): text for text in sentences}
    missing = [key for key in texts if key not in known]
    for first in range(0, len(missing), SAVE_EVERY):
        keys = missing[first : first + SAVE_EVERY]
        vectors = embedder.embed([texts[key] for key in keys])
        if vectors is None:
            return None
        known.update(zip(keys, vectors.astype(np.float16), strict=True))
        _write(path, keys=np.array(list(known)), vectors=np.array(list(known.values())))
    return np.array([known[_digest(text)] for text in sentences], np.float32)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:20]


def _read(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file, np.load(file) as arrays:
            return dict(arrays)
    except (OSError, ValueError, EOFError, zipfile.BadZipFile):
        return {}


def _write(path: Path, **arrays: Any) -> None:
    """Whole or not at all, since processes share the folder. Without a cache the next start is only slower."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            draft = Path(scratch) / path.name
            np.savez(draft, **arrays)
            draft.replace(path)
    except OSError as error:
        log.warning("The router cannot keep its cache in %s: %s", path.parent, error.strerror)
