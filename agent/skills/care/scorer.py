"""Kernel logistic regression: each example votes, by how alike it is in wording, in concepts and in meaning."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from ...router import ngrams
from ...router.ngrams import Floats, NgramIndex
from ...router.products import dots
from ...router.training import kept_votes
from .concepts import concepts, fold

Kind = Literal["self", "other", "danger"]
"""The writer may harm themselves; someone they know may; or the writer is in danger from outside."""
KINDS: tuple[Kind, ...] = ("self", "other", "danger")

# The weights in the likeness of two texts, where their wording counts 1: see benchmarks/distress.py.
CONCEPT, PAIRS, MEANING, BIAS = 0.15, 0.7, 1.5, 0.3
PENALTY = 0.05


@dataclass(frozen=True)
class Example:
    kind: Kind | None
    text: str


class Scorer:
    """Without `vectors` it goes by wording and concepts alone. Its votes are kept in `folder`."""

    def __init__(self, examples: Sequence[Example], folder: Path, vectors: Floats | None = None) -> None:
        self._examples = examples
        self._index = NgramIndex.build([fold(example.text) for example in examples])
        found = [concepts(example.text) for example in examples]
        self._names = sorted(set().union(*found))
        self._concepts = self._marks(found)
        self._spread = _spread(self._concepts)
        self._centre = np.float32(0) if vectors is None else vectors.mean(axis=0)
        self._vectors = None if vectors is None else self._centred(vectors)
        method = [Path(file).read_bytes() for file in (__file__, ngrams.__file__)]
        source = (method, examples, [sorted(each) for each in found], vectors is None or vectors[0].tolist())
        self._votes = kept_votes(source, self._train, folder)

    def score(self, text: str, vector: Floats | None = None) -> tuple[float, Kind]:
        """The log-odds that the text signals danger, and whose danger it would be."""
        alike = self._index.similarity(fold(text)) + self._by_concepts(self._marks([concepts(text)]))[0]
        if vector is not None:
            alike += self._by_meaning(self._centred(vector))
        risk, other, danger = dots(alike, self._votes.T).tolist()
        # In doubt it is the writer's own: to be told how to help a friend would hurt most.
        return risk, "self" if max(other, danger) < 0.5 else "other" if other > danger else "danger"

    def glance(self, found: Sequence[frozenset[str]]) -> Floats:
        """The risk that each set of concepts carries alone: a quick way to rank a long message's parts."""
        return dots(self._votes[:, 0], self._by_concepts(self._marks(found)))

    def _marks(self, found: Sequence[frozenset[str]]) -> Floats:
        return np.array([[name in each for name in self._names] for each in found], np.float32)

    def _by_concepts(self, marks: Floats) -> Floats:
        """The concepts that two texts share, and the share of their pairs of concepts."""
        shared = dots(marks, self._concepts)
        return BIAS + CONCEPT * shared + PAIRS * _pairs(shared) / np.outer(_spread(marks), self._spread)

    def _centred(self, vectors: Floats) -> Floats:
        moved = vectors - self._centre
        return moved / np.maximum(np.linalg.norm(moved, axis=-1, keepdims=True), 1e-9)

    def _by_meaning(self, vectors: Floats) -> Floats:
        assert self._vectors is not None
        near: Floats = np.exp(2 * (dots(vectors, self._vectors) - 1))
        return MEANING * near

    def _train(self) -> Floats:
        kernel = np.array([self._index.similarity(fold(example.text)) for example in self._examples])
        kernel += self._by_concepts(self._concepts)
        if self._vectors is not None:
            kernel += self._by_meaning(self._vectors)
        kinds = np.array([example.kind or "" for example in self._examples])
        risky = kinds != ""
        votes = np.zeros((len(kinds), 3), np.float32)
        votes[:, 0] = _fit(kernel, risky.astype(np.float32))
        for column, kind in enumerate(("other", "danger"), 1):
            votes[risky, column] = _fit(kernel[np.ix_(risky, risky)], (kinds[risky] == kind).astype(np.float32))
        return votes


def _pairs(counts: Floats) -> Floats:
    return counts * (counts - 1) / 2


def _spread(marks: Floats) -> Floats:
    return np.sqrt(np.maximum(_pairs(marks.sum(axis=1)), 1))


def _fit(kernel: Floats, truth: Floats) -> Floats:
    """Newton's method. The router's gradient steps stop far short on a kernel whose rows are this large."""
    votes = np.zeros_like(truth)
    for _ in range(6):
        odds = kernel @ votes
        chance = (1 + np.tanh(odds / 2)) / 2
        weight = np.maximum(chance * (1 - chance), 1e-3)
        votes = np.linalg.solve(kernel + np.diag(PENALTY / weight), odds + (truth - chance) / weight).astype(np.float32)
    return votes
