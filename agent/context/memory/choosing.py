"""Which facts and messages get the few places in a prompt."""

from collections.abc import Iterable, Iterator

import numpy as np

from .facts import WISH, Fact
from .index import Mask
from .ranking import Ranking
from .recalled import Hit
from .shortlist import Shortlist
from .words import terms

_MOST_REPEATED_TERMS = 3_000  # bounds the time spent skipping repeats
_MINOR = ("likes", "favourite", "avoids", "pet", "hobby", "detail", "note")


def best_first(ranking: Ranking, allowed: Mask) -> list[int]:
    newest_first = np.flatnonzero(allowed)[::-1]
    return list(newest_first[np.argsort(-ranking.score[newest_first], kind="stable")].tolist())


def distinct(hits: Iterable[Hit], query: str) -> Iterator[Hit]:
    """Without repeats, of each other or of the question: they would fill the few places and tell nothing."""
    seen, compared = [set(terms(query))], 0
    for hit in hits:
        words = set(terms(hit.text))
        if all(2 * len(words & other) < 0.9 * (len(words) + len(other)) for other in seen):
            seen.append(words)
            yield hit
        elif (compared := compared + len(words)) > _MOST_REPEATED_TERMS:
            return


def fitting(known: list[Fact], listed: Shortlist, ranking: Ranking, most: int) -> list[Fact]:
    """When there are too many: those asked about, then who the user is, then the newest. Wishes come on top."""
    places = listed.places(listed.index.documents_at([fact.seq for fact in known]))
    scores = np.where((places >= 0) & ranking.relevant[places], ranking.score[places], -np.inf)
    asked = dict(zip((fact.seq for fact in known), scores.tolist(), strict=True))

    def priority(fact: Fact) -> tuple[float, bool]:
        return -asked[fact.seq], ":" in fact.topic and fact.kind in _MINOR

    chosen = {fact.id for fact in sorted((fact for fact in known if fact.kind != WISH), key=priority)[:most]}
    return [fact for fact in reversed(known) if fact.id in chosen or fact.kind == WISH]
