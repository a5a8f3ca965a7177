"""How alike two texts are on the surface: the cosine of their character n-grams, weighted by rarity."""

import math
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..text.folding import fold, lowered

Floats = NDArray[np.float32]

_STEM = 5  # letters
_TOKEN = re.compile(r"[a-zà-ɏ]+(?:'[a-z]+)?|\S")
_SPACE_IN_JAPANESE = re.compile(r"(?<=[^\x00-ɏ]) | (?=[^\x00-ɏ])")
# Voice transcripts have no punctuation, so it must not be what tells skills apart.
_PUNCTUATION = re.compile(r"[^\w\s'/:]|_")
_NAME = re.compile(r"[ァ-ー]{3,}|(?<=.)\b[A-Z][A-Za-z]+|[A-Z]{2,}")


def normalise(text: str) -> str:
    text = fold(lowered(text))
    return _SPACE_IN_JAPANESE.sub("", " ".join(_PUNCTUATION.sub(" ", text).split()))


def _features(text: str) -> dict[int, float]:
    """Runs of one to three tokens, a token being a Latin word or any other character, and pieces of those words."""
    # A number counts only as short (a day, an hour) or long (a year, a code).
    tokens = _TOKEN.findall(re.sub(r"\d+", lambda number: "0" if len(number[0]) < 4 else "9", normalise(text)))
    found: dict[str, float] = {}
    for token in tokens:
        if len(token) > 3:  # so that "reminders" meets "remind"
            word = f"<{token}>"
            pieces = [word[start : start + 4] for start in range(len(word) - 3)]
            found.update(dict.fromkeys((f"#{piece}" for piece in pieces), len(pieces) ** -0.5))
        found[token] = _weight(token)
    found.update(dict.fromkeys(_runs(tokens, 2), 0.8) | dict.fromkeys(_runs(tokens, 3), 0.5))
    # The frame around a name holds for names that no example has: "Ω or Ω", "ΩとΩ".
    frame = _TOKEN.findall(normalise(_NAME.sub(" Ω ", text)))
    found.update((run, 0.5) for size in (2, 3) for run in _runs(frame, size) if "ω" in run)
    return {_hashed(feature): weight for feature, weight in found.items()}


def _weight(token: str) -> float:
    return 0.5 if "ぁ" <= token <= "ー" else 1.0  # one kana is a sound, one kanji a meaning


def _hashed(feature: str) -> int:
    return zlib.crc32(feature.encode(errors="replace"))


def _runs(tokens: list[str], size: int) -> list[str]:
    edged = ["^", *tokens, "$"] if tokens else []
    return [" ".join(edged[start : start + size]) for start in range(len(edged) - size + 1)]


@dataclass(frozen=True)
class NgramIndex:
    """For each feature, in order of its hash: the texts that have it, and its weight in each."""

    features: NDArray[np.uint32]
    rows: NDArray[np.int32]
    weights: Floats
    size: int

    @classmethod
    def build(cls, texts: Sequence[str]) -> "NgramIndex":
        each = [_features(text) for text in texts]
        features = np.array([feature for found in each for feature in found], np.uint32)
        weights = np.array([weight for found in each for weight in found.values()])
        rows = np.repeat(np.arange(len(texts), dtype=np.int32), [len(found) for found in each])
        _, which, counts = np.unique(features, return_inverse=True, return_counts=True)
        weights = weights * _rarity(counts[which], len(texts))
        weights /= np.sqrt(np.bincount(rows, weights**2, len(texts)))[rows]
        order = np.argsort(features, kind="stable")
        return cls(features[order], rows[order], weights[order].astype(np.float32), len(texts))

    def similarity(self, text: str) -> Floats:
        """From 0 to 1, for each indexed text."""
        found = _features(text)
        features = np.fromiter(found, np.uint32)
        first = np.searchsorted(self.features, features, "left")
        counts = np.searchsorted(self.features, features, "right") - first
        weights = np.fromiter(found.values(), float) * _rarity(counts, self.size)
        # What no example has is mostly a name or a title, and should not drown the words around it.
        weights[counts == 0] *= 0.5
        weights /= np.linalg.norm(weights) or 1
        entries = np.repeat(first - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
        products = self.weights[entries] * np.repeat(weights, counts)
        return np.bincount(self.rows[entries], products, self.size).astype(np.float32)

    def vector(self, text: str) -> dict[int | str, float]:
        """For the cosine of two texts that are not indexed. Half is by tokens alone, as a paraphrase reorders them."""
        tokens = _TOKEN.findall(normalise(text))
        stems = {token[:_STEM]: _weight(token) * self._rarity_of(_hashed(token)) for token in tokens}
        runs = {feature: weight * self._rarity_of(feature) for feature, weight in _features(text).items()}
        halves: tuple[dict[Any, float], ...] = (stems, runs)
        lengths = [math.sqrt(2) * math.hypot(*half.values()) for half in halves]
        return {key: half[key] / length for half, length in zip(halves, lengths, strict=True) for key in half}

    def _rarity_of(self, feature: int) -> float:
        first, end = (self.features.searchsorted(np.uint32(feature), side) for side in ("left", "right"))
        return float(_rarity(np.array(end - first), self.size))


def _rarity(counts: NDArray[np.intp], size: int) -> NDArray[np.float64]:
    return np.log((size + 1) / (counts + 1)) + 1
