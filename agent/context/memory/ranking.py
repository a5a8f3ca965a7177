"""Scores every message of an index against a query, by keywords and embeddings together.

The weights were chosen on the first three conversations of `benchmarks/memory.py`; the others are held out.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .index import Index, Positions, Scores
from .words import CONTENT, terms, weight

Mask = NDArray[np.bool_]

# An answer seldom repeats the question's words, so a word also counts, less, for the messages around it.
_FROM_BEFORE, _FROM_AFTER = (0.8, 0.5), (0.5, 0.3)
_MEANING = 1.25
_SCORE_BEFORE, _SCORE_AFTER = 0.1, 0.2
_NAMED_SPEAKER = 4.0
_EVERY_TERM = 3.0
_LENGTH, _QUESTION = 0.5, 0.5
_SHORT_QUERY, _MOST_TERMS = 24, 128
_SOMEWHAT_SIMILAR = 0.15
_RELEVANT, _RELEVANT_BY_KEYWORDS = 0.55, 0.22


@dataclass(frozen=True)
class Ranking:
    score: Scores
    """Orders the messages for this query; not comparable between queries."""
    related: Mask
    """It, or a message next to it, has something to do with the query."""
    relevant: Mask
    """It is about the query itself."""


def rank(index: Index, query: str, vector: Scores | None, remembered: Mask) -> Ranking:
    """Each array has one spare zero at its end, where the "no neighbour" of -1 points."""
    size = len(index.documents)
    before, after = np.append(index.before, -1), np.append(index.after, -1)
    asks = np.append(index.asks, 0)
    present = np.append(remembered, False)
    wanted, named = _speakers(index, list(dict.fromkeys(terms(query))))

    keywords, coverage = _keywords(index, wanted, present, before, after)

    similarity = np.zeros(size + 1, np.float32)
    if vector is not None:
        similarity[:size] = index.similarity(vector) * remembered
    embedded = similarity != 0

    own = _standard(keywords, present) + _MEANING * _standard(similarity, embedded)
    score = own + _SCORE_BEFORE * own[before] + _SCORE_AFTER * own[after] + _EVERY_TERM * (coverage > 0.999)
    # Longer statements hold more answers than short questions. Among few messages that must not outweigh a match.
    prior = _LENGTH * _standard(np.log1p(np.append(index.lengths, 0)), present) - _QUESTION * asks
    score += min(1, size / 200) * prior + _NAMED_SPEAKER * named

    answering = np.maximum(coverage, coverage[before] * np.append(index.answers, 0)) * any(
        weight(term) >= CONTENT for term in wanted
    )
    relevant = np.where(embedded, answering + similarity >= _RELEVANT, answering >= _RELEVANT_BY_KEYWORDS)
    related = (keywords > 0) | (similarity > _SOMEWHAT_SIMILAR) | named
    return Ranking(score[:size], related[:size] & remembered, relevant[:size] & remembered)


def _speakers(index: Index, wanted: list[str]) -> tuple[list[str], Mask]:
    """A speaker's name in a query points at what they said, not at the messages that greet them."""
    named = np.zeros(len(index.documents) + 1, bool)
    asked, names = set(wanted), set()
    for name, said in index.by_name.items():
        parts = terms(name)
        if parts and asked.issuperset(parts[:1] if name.isascii() else parts) and weight(parts[0]) >= CONTENT:
            named[said] = True
            names.update(parts)
    return [term for term in wanted if term not in names] or wanted, named


def _keywords(
    index: Index, wanted: list[str], present: Mask, before: Positions, after: Positions
) -> tuple[Scores, Scores]:
    """BM25, and the share of what the query is about that each message has."""
    content = [term for term in wanted if weight(term) >= CONTENT][:_MOST_TERMS] or wanted[:_MOST_TERMS]
    # A long message brings its own context, and is on a turn's critical path.
    short = len(content) <= _SHORT_QUERY
    used = list(dict.fromkeys([*content, *(wanted[:_MOST_TERMS] if short else ())]))
    rarity, term, found, strength = index.keywords(used)
    importance = rarity * np.array([weight(each) for each in used], np.float32)
    share = importance[term] * present[found]
    starts = np.searchsorted(term, np.arange(len(content) + 1))

    def total(matches: slice, values: Scores) -> Scores:
        return np.bincount(found[matches], values[matches], len(present)).astype(np.float32)

    coverage = total(slice(starts[-1]), share) / (importance[: len(content)].sum() or 1)
    scores = share * strength
    keywords = total(slice(starts[-1] if short else 0, None), scores)
    for start, end in pairwise(starts if short else ()):
        if start < end:
            keywords += _spread(total(slice(start, end), scores), before, after)
    return keywords, coverage


def _spread(own: Scores, before: Positions, after: Positions) -> Scores:
    spread = own
    for neighbour, shares in ((before, _FROM_BEFORE), (after, _FROM_AFTER)):
        borrowed = own
        for share in shares:
            borrowed = borrowed[neighbour]
            spread = np.maximum(spread, share * borrowed)
    return spread


def _standard(scores: NDArray[np.floating], among: Mask) -> Scores:
    """Z-scores, so that unlike measures can be added. Outside `among` they are 0: no better or worse than usual."""
    standard = np.zeros(len(scores), np.float32)
    if among.any():
        known = scores[among]
        standard[among] = (known - known.mean()) / max(float(known.std()), 0.05)
    return standard
