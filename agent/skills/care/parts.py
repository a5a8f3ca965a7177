"""Cuts a message into sentences and clauses, so that a few words of distress are not drowned by what surrounds them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

LONGEST = 120
"""Characters. A longer run with no punctuation is read in overlapping windows."""

# A quotation stays whole, with the words that introduce it.
_QUOTED = r'「[^「」]{0,100}」|『[^『』]{0,100}』|“[^“”]{0,100}”|《[^《》]{0,100}》|"[^"]{0,100}"|[:：]\s+'
_SENTENCE_END = re.compile(rf"{_QUOTED}|(?P<cut>[。．!！?？\n]+|\.+(?!\w))")
_CLAUSE_END = re.compile(
    rf"{_QUOTED}|(?P<cut>[,，、;；…—()（）]+|\.{{2,}}|(?<=[^\x00-\x7f])\s(?=[^\x00-\x7f])|けど|ですが"
    r"|\b(?:but|because|since|anyway|btw|(?:and|so)(?= i\b))\b)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Part:
    text: str
    sentence: str
    """The sentence that it stands in, or as much of it as a window holds."""


def parts(text: str) -> list[Part]:
    """Each sentence and clause, and each two short sentences in a row, once."""
    sentences = dict.fromkeys(window for each in _split(text, _SENTENCE_END) for window in _windows(each))
    found = (Part(piece, sentence) for sentence in sentences for piece in (sentence, *_split(sentence, _CLAUSE_END)))
    pairs = (f"{first}. {second}" for first, second in pairwise(sentences) if len(first + second) <= LONGEST // 2)
    return list(dict.fromkeys([*found, *(Part(pair, pair) for pair in pairs)]))


def _split(text: str, pattern: re.Pattern[str]) -> list[str]:
    cuts = [edge for match in pattern.finditer(text) if match["cut"] for edge in match.span()]
    edges = [0, *cuts, len(text)]
    return [piece for start, end in zip(edges[::2], edges[1::2], strict=True) if (piece := text[start:end].strip())]


def _windows(sentence: str) -> Iterator[str]:
    size = LONGEST if sentence.isascii() else LONGEST // 2
    for start in range(0, max(len(sentence) - size // 2, 1), size // 2):
        yield sentence[start : start + size]
