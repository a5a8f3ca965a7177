"""Scores every message of an index against a query, by keywords and embeddings together."""

from dataclasses import dataclass

import numpy as np

from .index import Index, Scores
from .words import terms


@dataclass(frozen=True)
class Ranking:
    """`score` orders the messages. The other two are absolute, and say whether a message is relevant at all."""

    score: Scores
    coverage: Scores  # the share of the query's terms that a message has, by importance
    similarity: Scores


def rank(index: Index, query: str, vector: Scores | None) -> Ranking:
    size = len(index.documents)
    keywords, coverage = np.zeros(size, np.float32), np.zeros(size, np.float32)
    matches = index.keywords(terms(query))
    for importance, found, strength in matches:
        keywords[found] += importance * strength
        coverage[found] += importance
    coverage /= max(sum(importance for importance, _, _ in matches), 1.0)
    similarity = np.zeros(size, np.float32) if vector is None else index.similarity(vector)
    own = np.append(_standard(keywords) + _standard(similarity), 0)
    return Ranking(own[:-1] + 0.4 * own[index.before] + 0.2 * own[index.after], coverage, similarity)


def _standard(scores: Scores) -> Scores:
    return (scores - scores.mean()) / (scores.std() or 1)
