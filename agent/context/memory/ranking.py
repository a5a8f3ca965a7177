"""Scores the messages of a shortlist against a query, by keywords and embeddings together.

The weights were chosen on the first three conversations of `benchmarks/memory.py`; the others are held out.
"""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .index import Mask, Positions, Scores
from .shortlist import MEANING, MOST_TERMS, NAMED_SPEAKER, Shortlist
from .words import CONTENT, weight

# An answer seldom repeats the question's words, so a word also counts, less, for the messages around it.
_FROM_BEFORE, _FROM_AFTER = (0.8, 0.5), (0.5, 0.3)
_SCORE_BEFORE, _SCORE_AFTER = 0.1, 0.2
_EVERY_TERM = 3.0
_LENGTH, _QUESTION = 0.5, 0.5
_SHORT_QUERY = 24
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


def rank(listed: Shortlist) -> Ranking:
    """Each array has one spare zero at its end, where the "no neighbour" of -1 points."""
    size, wanted, remembered = len(listed), listed.wanted, listed.remembered
    before, after = np.append(listed.before, -1), np.append(listed.after, -1)
    asks, named = np.append(listed.column("asks"), False), np.append(listed.named, False)
    present, similarity = np.append(remembered, False), np.append(listed.similarity, np.float32(0))
    embedded = similarity != 0
    standard = partial(_standard, np.append(listed.stands_for, 0))

    keywords, coverage = _keywords(listed, wanted, present, before, after)

    own = standard(keywords, present) + MEANING * standard(similarity, embedded)
    score = own + _SCORE_BEFORE * own[before] + _SCORE_AFTER * own[after] + _EVERY_TERM * (coverage > 0.999)
    # Longer statements hold more answers than short questions. Among few messages that must not outweigh a match.
    prior = _LENGTH * standard(np.log1p(np.append(listed.column("length"), 0)), present) - _QUESTION * asks
    score += min(1, listed.index.size / 200) * prior + NAMED_SPEAKER * named

    answering = np.maximum(coverage, coverage[before] * np.append(listed.answers(), False)) * any(
        weight(term) >= CONTENT for term in wanted
    )
    relevant = np.where(embedded, answering + similarity >= _RELEVANT, answering >= _RELEVANT_BY_KEYWORDS)
    related = (keywords > 0) | (similarity > _SOMEWHAT_SIMILAR) | named
    return Ranking(score[:size], related[:size] & remembered, relevant[:size] & remembered)


def _keywords(
    listed: Shortlist, wanted: list[str], present: Mask, before: Positions, after: Positions
) -> tuple[Scores, Scores]:
    """BM25, and the share of what the query is about that each message has."""
    content = [term for term in wanted if weight(term) >= CONTENT][:MOST_TERMS] or wanted[:MOST_TERMS]
    # A long message brings its own context, and is on a turn's critical path.
    short = len(content) <= _SHORT_QUERY
    used = list(dict.fromkeys([*content, *(wanted[:MOST_TERMS] if short else ())]))
    rarity, term, found, strength = listed.keywords(used)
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


def _standard(stands_for: NDArray[np.floating], scores: NDArray[np.floating], among: Mask) -> Scores:
    """Z-scores, so that unlike measures can be added. Outside `among` they are 0: no better or worse than usual."""
    standard = np.zeros(len(scores), np.float32)
    if among.any():
        shares = stands_for[among] / stands_for[among].sum()
        apart = scores[among] - (scores[among] * shares).sum()
        standard[among] = apart / max(float(np.sqrt((apart * apart * shares).sum())), 0.05)
    return standard
