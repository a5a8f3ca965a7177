"""Kernel logistic regression: each example votes for its skill, by how alike it is in wording and in meaning."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .ngrams import Floats, NgramIndex
from .products import dots

PENALTY = 0.03
STEPS = 120
SHARPNESS = 2.0
"""How quickly an example's say fades as its meaning grows distant."""


@dataclass(frozen=True)
class Example:
    intent: str
    text: str


@dataclass(frozen=True)
class Verdict:
    scores: dict[str, float]
    """A probability for each intent that has examples."""
    closest: dict[str, Example]
    overlap: dict[str, float]
    """How much of its wording the text shares with any one example of each intent, from 0 to 1."""


class Classifier:
    """Without `vectors` it goes by wording alone. `votes` are those of an earlier one on the same examples."""

    def __init__(
        self, examples: Sequence[Example], index: NgramIndex, vectors: Floats | None = None, votes: Floats | None = None
    ) -> None:
        self._examples, self._index = examples, index
        self._intents = list(dict.fromkeys(example.intent for example in examples))
        self._members = np.array([[example.intent == intent for intent in self._intents] for example in examples])
        self._centre = np.float32(0) if vectors is None else vectors.mean(axis=0)
        self._vectors = None if vectors is None else self._centred(vectors)
        self.votes = self._train() if votes is None else votes

    def classify(self, text: str, vector: Floats | None = None) -> Verdict:
        wording = self._index.similarity(text)
        alike = wording if vector is None else wording + self._meaning(self._centred(vector))
        scores = _softmax(dots(alike, self.votes.T))
        closest = np.where(self._members.T, alike, -np.inf).argmax(axis=1)
        overlap = (self._members.T * wording).max(axis=1)
        return Verdict(
            dict(zip(self._intents, scores.tolist(), strict=True)),
            {intent: self._examples[row] for intent, row in zip(self._intents, closest, strict=True)},
            dict(zip(self._intents, overlap.tolist(), strict=True)),
        )

    def _centred(self, vectors: Floats) -> Floats:
        """All sentences share one direction, which says nothing about any of them."""
        moved = vectors - self._centre
        return moved / np.maximum(np.linalg.norm(moved, axis=-1, keepdims=True), 1e-9)

    def _meaning(self, vectors: Floats) -> Floats:
        assert self._vectors is not None
        return np.exp(SHARPNESS * (dots(vectors, self._vectors) - 1)) - np.float32(np.exp(-SHARPNESS))

    def _train(self) -> Floats:
        kernel = np.array([self._index.similarity(example.text) for example in self._examples])
        if self._vectors is not None:
            kernel += self._meaning(self._vectors)
        truth = self._members.astype(np.float32)
        sizes = truth @ truth.sum(axis=0)
        # Every skill weighs the same in all, so that one with three examples is not outvoted by one with hundreds.
        weights = (sizes.max() / sizes)[:, None]
        # Nesterov's method. The row sums bound the curvature, so each example gets a step that is safe for it.
        step = 1 / (weights * np.abs(kernel).sum(axis=1, keepdims=True) / 4 + PENALTY)
        votes = ahead = np.zeros_like(truth)
        for count in range(STEPS):
            moved = ahead - step * (weights * (_softmax(kernel @ ahead) - truth) + PENALTY * ahead)
            votes, ahead = moved, moved + count / (count + 3) * (moved - votes)
        return votes


def _softmax(logits: Floats) -> Floats:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return raised / raised.sum(axis=-1, keepdims=True)
