"""The documents that a query is ranked against: all of a short history, and of a long one those that stand a chance.

A first pass reads only the query's rarer terms, and the vectors. So the full ranking costs the same at any length.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .block import IN_NAME, NAMES
from .index import Index, Mask, Positions, Scores
from .words import CONTENT, terms, weight, whole_words

MEANING, NAMED_SPEAKER = 1.25, 4.0
MOST_TERMS = 128
_SUBSTANTIAL = 60  # terms of English, where a term is a word
_TERMS_OF_UNSPACED = 3  # so many stand for one word of Japanese or Chinese
_ALL_UP_TO = 2_000
_BEST, _BEST_OF_A_KIND = 200, 50
_MOST_MATCHES = 40_000
_SAMPLES, _SAMPLE_LENGTH = 24, 32


class Shortlist:
    """Its positions are its own. `at` has each one's document in the index."""

    def __init__(
        self,
        index: Index,
        query: str,
        vector: Scores | None,
        remembered: Mask,
        allowed: Mask,
        lead: str = "",
        least: int = 0,
    ) -> None:
        """`allowed` may be given, and `remembered` count as neighbours too. It has room for the `least` best."""
        self.index = index
        self.wanted, named = _speakers(index, list(dict.fromkeys(terms(query))))
        similarity = index.similarity(vector) * remembered
        chosen = merited = np.ones(index.size, bool)
        if index.size > _ALL_UP_TO:
            merited = _promising(index, self.wanted, similarity, named, allowed, lead, max(_BEST, 2 * least))
            chosen = merited | _sample(index.size)
        self._chosen, self.at = chosen, np.flatnonzero(chosen)
        self._place = np.full(index.size + 1, -1)
        self._place[self.at] = np.arange(len(self.at))
        sampled = ~merited[self.at]
        self.stands_for = np.where(sampled, (index.size - merited.sum()) / max(sampled.sum(), 1), 1)
        """For how many documents each counts in a mean."""
        self.named, self.similarity, self.remembered = named[self.at], similarity[self.at], remembered[self.at]
        self.before, self.after = self.places(index.before[self.at]), self.places(index.after[self.at])

    def __len__(self) -> int:
        return len(self.at)

    def places(self, documents: NDArray[Any]) -> Positions:
        """-1 for those that are not in it."""
        return self._place[documents]

    def column(self, name: str) -> NDArray[Any]:
        return self.index.column(name)[self.at]

    def answers(self) -> Mask:
        """Whether each follows another speaker's question."""
        speaker = self.column("speaker")
        answers: Mask = (self.before >= 0) & self.column("asks")[self.before] & (speaker[self.before] != speaker)
        return answers

    def keywords(self, wanted: Sequence[str]) -> tuple[Scores, Positions, Positions, Scores]:
        rarity, term, found, strength = self.index.keywords(wanted, self._chosen)
        return rarity, term, self._place[found], strength


def own_texts(index: Index) -> Mask:
    """What the user wrote at length."""
    long = (index.column("length") >= _SUBSTANTIAL * _TERMS_OF_UNSPACED) | (index.column("ascii") >= _SUBSTANTIAL)
    own: Mask = index.column("own") & long
    return own


def _speakers(index: Index, wanted: list[str]) -> tuple[list[str], Mask]:
    """A speaker's name in a query points at what they said, not at the messages that greet them."""
    needed = index.column("naming")
    if not needed.any():
        return wanted, needed > 0
    _, _, found, _ = index.matches([NAMES + term for term in wanted])
    named = (np.bincount(found, minlength=index.size) >= needed) & (needed > 0)
    names = np.bincount(index.matches([IN_NAME + term for term in wanted], named)[1], minlength=len(wanted))
    return [term for term, in_name in zip(wanted, names, strict=True) if not in_name] or wanted, named


def _promising(
    index: Index, wanted: list[str], similarity: Scores, named: Mask, allowed: Mask, lead: str, most: int
) -> Mask:
    content = [term for term in wanted if weight(term) >= CONTENT] or wanted
    words = _rough(index, content[:MOST_TERMS])
    score = words / max(words.std(), 0.05) + NAMED_SPEAKER * named
    if (embedded := similarity != 0).any():
        known = similarity[embedded]
        score += MEANING / max(known.std(), 0.05) * (similarity - known.mean()) * embedded
    best = [_best(score, allowed, most), _best(words, allowed & (words > 0), _BEST_OF_A_KIND)]
    chosen = np.zeros(index.size + 1, bool)
    for neighbour in (index.before, index.after):
        near: NDArray[Any] = np.concatenate(best)
        for _ in range(3):  # itself, and the two on that side that ranking reads
            chosen[near] = True
            near = neighbour[near[near >= 0]]
    own = own_texts(index) & allowed
    chosen[_best(score, own, _BEST_OF_A_KIND)] = True
    if lead:
        follows = _rough(index, whole_words(lead)[:MOST_TERMS])
        for among in (allowed, own):
            chosen[_best(follows, among & (follows > 0), _BEST_OF_A_KIND)] = True
    return chosen[:-1]


def _rough(index: Index, wanted: list[str]) -> NDArray[Any]:
    """BM25 by the rarest terms."""
    holders = index.holders(wanted)
    rarest = np.argsort(holders, kind="stable")
    used = [wanted[at] for at in rarest[holders[rarest].cumsum() - holders[rarest] < _MOST_MATCHES]]
    rarity, term, found, strength = index.keywords(used)
    return np.bincount(found, (rarity * np.array([weight(each) for each in used]))[term] * strength, index.size)


def _best(score: NDArray[Any], among: Mask, most: int) -> Positions:
    """Of equals, the newest."""
    found = np.flatnonzero(among)
    if len(found) <= most:
        return found
    scores = score[found]
    bar = np.partition(scores, -most)[-most]
    return np.append(found[scores == bar], found[scores > bar])[-most:]


def _sample(size: int) -> Mask:
    """Runs of messages from all over the history, which tell ranking what is usual."""
    sample = np.zeros(size, bool)
    sample[np.linspace(0, size - _SAMPLE_LENGTH, _SAMPLES, dtype=int)[:, None] + np.arange(_SAMPLE_LENGTH)] = True
    return sample
