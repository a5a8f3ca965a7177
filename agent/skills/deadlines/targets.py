"""Finds the deadlines that some words name. It would rather ask than guess."""

import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any

from ...text.folding import fold
from ...text.numbers import ENGLISH_NUMBER
from . import cues

Item = dict[str, Any]
_WORD = re.compile(r"[a-z]+|\d+|[ァ-ヺー]+|[㐀-鿿々]+|[ぁ-ゖ]{3,}|[^\W\d\x00-\x7fぁ-鿿]+")
_POINTER = re.compile("(?:のやつ|の件|的?那[个项条]| one)$")
_COUNTS = re.compile(rf"\d|\b(?!one\b){ENGLISH_NUMBER}\b", re.IGNORECASE)
_SMALL_WORDS = {"the", "a", "an", "my", "of", "for", "to", "on", "in", "and"}


def _words(text: str) -> list[str]:
    words = _WORD.findall(fold(text).replace("的", " "))
    return [word.removesuffix("s") if len(word) > 3 else word for word in words if word not in _SMALL_WORDS]


def _has(item: Item, word: str) -> bool:
    """HW 1 is not HW 12, but 経済 is in 経済学."""
    words = _words(f"{item['title']} {item['course']} {item['company']}")
    return word in words if word.isascii() else any(word in each for each in words) or word in "".join(words)


def named(words: str, items: Sequence[Item]) -> list[Item]:
    """Those with exactly that title, else those that have every one of the words."""
    exact = [item for item in items if fold(item["title"]).split() == fold(words).split()]
    wanted = _words(words)
    return exact or [item for item in items if wanted and all(_has(item, word) for word in wanted)]


def pointed_at(words: str, items: Sequence[Item]) -> list[Item]:
    """As `named`, and also "the stats one". But "chapter one" is not chapter two."""
    if found := named(words, items):
        return found
    counted = words.endswith(" one")
    found = named(_POINTER.sub("", words), items)
    return [item for item in found if not (counted and _COUNTS.search(item["title"]))]


def resembling(words: str, items: Sequence[Item]) -> list[Item]:
    """Near misses, to be offered and never acted on unasked."""
    wanted = [word for word in _words(words) if not word.isdecimal()]

    def resembles(item: Item) -> bool:
        title = fold(item["title"])
        shares = any(_has(item, word) for word in wanted) or title in fold(words)
        return shares or SequenceMatcher(None, title, fold(words)).ratio() >= 0.6

    return [item for item in items if resembles(item)]


def within(mention: Mapping[str, Any], items: Sequence[Item]) -> list[Item]:
    """Those on the day or in the period mentioned, or up to it if it was "by Friday"."""
    days = mention["period"] or [each["date"] for each in mention["alternatives"]] or [mention["date"]]
    if not days[0]:
        return []
    if not mention["dated"]:
        return [item for item in items if item["time"] == mention["time"]]
    if mention["period"]:
        return [item for item in items if days[0] <= item["date"] <= days[-1]]
    return [item for item in items if item["date"] in days]


def only_points(words: str) -> bool:
    """ "これ", "that one", or nothing at all."""
    return not _words(cues.GENERAL.sub(" ", cues.THAT.sub(" ", words))) and bool(not words or cues.THAT.search(words))


def parts(words: str) -> list[str]:
    """The names in "the essay and the quiz"."""
    return [part.strip() for part in re.split(r"[と和、,&]|\band\b", words) if part.strip()]


def asked_about(words: str, items: Sequence[Item]) -> list[Item]:
    """Those that a question names, among whatever else it says."""
    return named(words, items) or [
        item for item in items if len(item["title"]) > 1 and fold(item["title"]) in fold(words)
    ]
