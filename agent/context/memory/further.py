"""What a model with room is given beyond the best matches: texts that the user wrote, and what a follow-up is about.

"Tie it to my research" shares one word with a pasted essay, and "a model answer for the second" shares none.
"""

import numpy as np

from ..tokens import estimate
from .index import Index, Scores
from .ranking import Mask, Ranking
from .words import whole_words

OWN_TEXTS = 2
_SHORT_MESSAGE = 40  # tokens
_SUBSTANTIAL = 60  # terms of English, where a term is a word
_TERMS_OF_UNSPACED = 3  # so many stand for one word of Japanese or Chinese
_MOST_WORDS, _LONGEST_LEAD = 128, 1500
_SHARED_WITH_LEAD = 4


def further(index: Index, ranking: Ranking, allowed: Mask, text: str, lead: str) -> list[int]:
    """The user's own long texts that touch on `text`. If that is short, also what goes with `lead`, said before it."""
    score, shared = _overlap(index, text)
    touches = (shared > 0) | ranking.relevant
    follows = np.zeros_like(allowed)
    if lead and estimate(text) <= _SHORT_MESSAGE:
        lead_score, shared = _overlap(index, lead[-_LONGEST_LEAD:])
        follows = shared >= _SHARED_WITH_LEAD
        score[follows] += lead_score[follows] / _SHARED_WITH_LEAD

    def in_order(mask: Mask) -> list[int]:
        found = np.flatnonzero(mask & allowed)
        return [int(at) for at in found[np.argsort(-score[found], kind="stable")[:200]]]

    long = np.array(index.lengths) >= _SUBSTANTIAL
    own = [at for at in in_order((touches | follows) & long) if _is_own_text(index, at)][:OWN_TEXTS]
    return own + [at for at in in_order(follows) if at not in own][:1]


def _is_own_text(index: Index, at: int) -> bool:
    said = index.documents[at]
    return said.role == "user" and (
        len(said.terms) >= _SUBSTANTIAL * _TERMS_OF_UNSPACED or sum(map(str.isascii, said.terms)) >= _SUBSTANTIAL
    )


def _overlap(index: Index, text: str) -> tuple[Scores, Scores]:
    """Each message's BM25 score for the text's whole words, and how many of them it has."""
    size = len(index.documents)
    if not (words := whole_words(text)[:_MOST_WORDS]):
        return np.zeros(size, np.float32), np.zeros(size, np.float32)
    rarity, term, found, strength = index.keywords(words)
    score = np.bincount(found, rarity[term] * strength, size)
    return score.astype(np.float32), np.bincount(found, minlength=size).astype(np.float32)
