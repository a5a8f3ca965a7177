"""The part of a long message that bears on a question."""

from collections import Counter

from ...text.sentences import split_sentences
from ..tokens import clip, estimate
from .words import terms, weight

_LONGEST_PIECE = 80  # characters, so that a text without full stops has pieces too
_LONGEST_TEXT = 20_000


def excerpt(text: str, question: str, tokens: int) -> str:
    """The run of sentences around the best match that fits. With no match, the beginning."""
    if estimate(text) <= tokens:
        return text
    pieces = [
        sentence[start : start + size]
        for sentence in split_sentences(text[:_LONGEST_TEXT])
        for size in [_LONGEST_PIECE * (3 if sentence.isascii() else 1)]
        for start in range(0, len(sentence), size)
    ]
    wanted = set(terms(question))
    matched = [wanted.intersection(terms(piece)) for piece in pieces]
    holders = Counter(term for found in matched for term in found)
    best = max(range(len(pieces)), key=lambda at: sum(weight(term) / holders[term] for term in sorted(matched[at])))
    first = best - 1 if best and estimate("".join(pieces[best - 1 : best + 2])) < tokens else best
    return clip(("…" if first else "") + "".join(pieces[first:]).lstrip(), tokens)
