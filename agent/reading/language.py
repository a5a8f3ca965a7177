"""The language of an explanation, which may hold more Japanese examples than prose, and that of its reader."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from ..phrase import LANGUAGE_NAMES, Language, detect_language

_NO_PROSE = re.compile("「[^「」]{0,200}」|『[^『』]{0,200}』|https?://[!-~]+")
_CLAUSE = re.compile(r"[^\n。，：:（）()|！？!?]+")
_WORD = re.compile("[A-Za-z]+|[ぁ-ヺ㐀-鿿]{1,2}")
_KANA = re.compile("[ぁ-ヺ]")
_SHORTEST = 3
_SHARE = 0.25


def language_of(text: str, asked_in: Language) -> Language:
    """Japanese prose has next to no English or Chinese clauses, so a modest share of them decides."""
    if not _KANA.search(text):
        return detect_language(text) if _WORD.search(text) else asked_in
    words: Counter[Language] = Counter()
    for clause in _CLAUSE.findall(_NO_PROSE.sub(" ", text)):
        if (count := len(_WORD.findall(clause))) >= _SHORTEST:
            words[detect_language(clause)] += count
    other: Language = "zh" if words["zh"] > words["en"] else "en"
    return other if words[other] > words.total() * (_SHARE / 5 if other == asked_in else _SHARE) else "ja"


def reader_of(data: Mapping[str, Any], asked_in: Language) -> Language:
    """The language of a reply's reader. Imported data may hold anything."""
    return next((language for language in LANGUAGE_NAMES if language == data.get("reader")), asked_in)
