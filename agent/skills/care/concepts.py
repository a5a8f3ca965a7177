"""Reads a text as concepts (dying, a wish, an idiom, a story), which are the same in the three languages."""

import itertools
import re
import unicodedata
from functools import cache
from pathlib import Path

LEXICON = Path(__file__).with_name("concepts.txt")

_TOKEN = re.compile(r"[a-z]+|\d+|\S")
_CHOICE = re.compile(r"\(([^()]*)\)")
_FOLDED = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)} | dict.fromkeys(map(ord, "'’\u200b"))

Term = tuple[str, ...]


def fold(text: str) -> str:
    """One spelling for full and half width, both cases and both kana, with no apostrophes."""
    return unicodedata.normalize("NFKC", text).casefold().translate(_FOLDED)


def concepts(text: str) -> frozenset[str]:
    """Those of the lexicon's terms in the text. Of terms that overlap, the first and longest counts."""
    terms, beginnings = _lexicon()
    tokens = tuple(_slips().get(token, token) for token in _TOKEN.findall(fold(text)))
    found: set[str] = set()
    start = 0
    while start < len(tokens):
        end = longest = start
        while end < len(tokens) and tokens[start : end + 1] in beginnings:
            end += 1
            if tokens[start:end] in terms:
                longest = end
        if longest > start:
            found |= terms[tokens[start:longest]]
        start = max(longest, start + 1)
    return frozenset(found)


@cache
def _slips() -> dict[str, str]:
    """Each Latin word of the lexicon with two of its inner letters swapped, the commonest slip of the fingers."""
    words = {word for term in _lexicon()[0] for word in term}
    swapped = {w[:at] + w[at + 1] + w[at] + w[at + 2 :]: w for w in sorted(words) for at in range(1, len(w) - 2)}
    return {slip: word for slip, word in swapped.items() if slip not in words}


@cache
def _lexicon() -> tuple[dict[Term, frozenset[str]], set[Term]]:
    terms: dict[Term, frozenset[str]] = {}
    heading: frozenset[str] = frozenset()
    for line in LEXICON.read_text("utf-8").splitlines():
        if line.startswith("["):
            heading = frozenset(line.strip("[]").split())
        elif line and not line.startswith("#"):
            for entry in line.split(","):
                for spelling in itertools.product(*(part.split("|") for part in _CHOICE.split(entry))):
                    term = tuple(_TOKEN.findall(fold("".join(spelling))))
                    terms[term] = terms.get(term, frozenset()) | heading
    return terms, {term[:size] for term in terms for size in range(1, len(term) + 1)}
