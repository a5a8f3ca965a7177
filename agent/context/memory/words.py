"""Splits text into search terms: English stems, and characters and their pairs in Japanese and Chinese."""

import re
from functools import lru_cache

from ...text.folding import fold

_HAN = "㐀-鿿豈-﫿々"
_RUNS = re.compile(rf"([{_HAN}ぁ-ゖァ-ヺー가-힣]+)|([^\W_{_HAN}ぁ-ゖァ-ヺー가-힣]+)")
_IS_HAN = re.compile(f"[{_HAN}]").match
_HIRAGANA_ONLY = re.compile("[ぁ-ゖ]+").fullmatch
_HAN_AND_KANA = re.compile(f"[{_HAN}][ぁ-ゖ]|[ぁ-ゖ][^ぁ-ゖ]|[ァ-ヺー][ぁ-ゖ]").fullmatch

_STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being both but by can could d did
    didn do does doesn doing don during each for from had has have having he her hers him his how i if in into is isn
    it its just ll m me more most my no nor not now of off on once only or other our out over own re s same she should
    so some such t than that the their them then there these they this those through to too until up us ve very was
    wasn we were what when where which while who whom whose why will with would you your yours""".split()  # noqa: SIM905
)
_STOP_CHARACTERS = frozenset("私僕俺何我你您他她它的了是在吗呢吧啊么什这那个们有和也都就很哪怎")
# Words with which people ask about the past: "the cafe I mentioned earlier" is about a cafe.
_ASKING = frozenset(
    ["rememb", "recal", "remind", "mention", "told", "tell", "said", "say", "earlier", "pleas", *"覚记说言"]
)
_ASKING |= {"记得", "上次", "之前", "以前"}
_LONGEST = 20_000

CONTENT = 0.5
"""The least weight of a term that is about something."""


def terms(text: str) -> list[str]:
    """Indexes of these are stored, so a change needs a new `block.FORMAT`."""
    found: list[str] = []
    for unspaced, word in _RUNS.findall(fold(text[:_LONGEST])):
        if word:
            found.append(_stem(word))
        elif len(unspaced) == 1:
            found.append(unspaced)
        else:
            found += filter(_IS_HAN, unspaced)
            found += (unspaced[i : i + 2] for i in range(len(unspaced) - 1))
    return found


@lru_cache(maxsize=50_000)
def weight(term: str) -> float:
    """How much a term says about the subject. Grammar counts for little, but still finds a message on its own."""
    if term in _STOP_WORDS or term in _STOP_CHARACTERS:
        return 0.02
    if term in _ASKING:
        return 0.15
    if term.isascii():
        return 1.0
    if _HIRAGANA_ONLY(term) or _HAN_AND_KANA(term) or not _STOP_CHARACTERS.isdisjoint(term):
        return 0.15
    return CONTENT if len(term) == 1 else 1.0


def whole_words(text: str) -> list[str]:
    """The distinct terms that say most: no grammar, no lone character and no small number."""
    return [t for t in dict.fromkeys(terms(text)) if weight(t) > CONTENT and not (t.isdigit() and len(t) < 2)]


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    if word in _STOP_WORDS or not word.isascii() or len(word) > 40:
        return word
    from snowballstemmer.english_stemmer import EnglishStemmer

    return str(EnglishStemmer().stemWord(word))  # a stemmer holds state, so threads cannot share one


def matches(query: str, text: str) -> bool:
    """Whether the text has every word of the query, or the query as typed."""
    wanted = {term for term in terms(query) if weight(term) >= CONTENT}
    return query.casefold() in text.casefold() or (bool(wanted) and wanted <= set(terms(text)))


def clear_caches() -> None:
    """They hold words of every user."""
    weight.cache_clear()
    _stem.cache_clear()
