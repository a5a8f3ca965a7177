"""What a model with room is given beyond the best matches: texts that the user wrote, and what a follow-up is about.

"Tie it to my research" shares one word with a pasted essay, and "a model answer for the second" shares none.
"""

import numpy as np

from ..tokens import estimate
from .index import Mask, Scores
from .ranking import Ranking
from .shortlist import MOST_TERMS, Shortlist, own_texts
from .words import whole_words

OWN_TEXTS = 2
_SHORT_MESSAGE = 40  # tokens
_LONGEST_LEAD = 1500
_SHARED_WITH_LEAD = 4


def leading(text: str, lead: str) -> str:
    """What counts of `lead`, said before `text`: nothing, unless that is short."""
    return lead[-_LONGEST_LEAD:] if estimate(text) <= _SHORT_MESSAGE else ""


def further(listed: Shortlist, ranking: Ranking, allowed: Mask, text: str, lead: str) -> list[int]:
    """The user's own long texts that touch on `text`, and what goes with `lead`."""
    written = own_texts(listed.index)[listed.at]
    if not (lead or (written & allowed).any()):
        return []
    score, shared = _overlap(listed, text)
    touches = (shared > 0) | ranking.relevant
    lead_score, shared = _overlap(listed, lead)
    follows = shared >= _SHARED_WITH_LEAD
    score[follows] += lead_score[follows] / _SHARED_WITH_LEAD

    def in_order(mask: Mask) -> list[int]:
        found = np.flatnonzero(mask & allowed)
        return [int(at) for at in found[np.argsort(-score[found], kind="stable")[: OWN_TEXTS + 1]]]

    own = in_order((touches | follows) & written)[:OWN_TEXTS]
    return own + [at for at in in_order(follows) if at not in own][:1]


def _overlap(listed: Shortlist, text: str) -> tuple[Scores, Scores]:
    """Each message's BM25 score for the text's whole words, and how many of them it has."""
    size = len(listed)
    if not (words := whole_words(text)[:MOST_TERMS]):
        return np.zeros(size, np.float32), np.zeros(size, np.float32)
    rarity, term, found, strength = listed.keywords(words)
    score = np.bincount(found, rarity[term] * strength, size)
    return score.astype(np.float32), np.bincount(found, minlength=size).astype(np.float32)
