"""A text as words with their readings, and each reading placed over its kanji."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from ..text.kana import hiragana
from . import homographs, morphs
from .analysis import tokenize
from .inflection import base_reading
from .morphs import KANJI, Morph
from .second_opinion import reconsider

Kind = Literal["word", "name", "number", "affix", "grammar"]

_KANJI = re.compile(f"[{KANJI}]")
_JAPANESE = re.compile(f"[{KANJI}ぁ-ゖァ-ヺ]")
_NUMERAL = re.compile("[0-9０-９一二三四五六七八九十百千万億何]")
# ヶ and the か of 六か月 belong to the counter; the digits of 3本 are read with it.
_RUNS = re.compile("([ぁ-ゖァ-ヴー]+)")
_COUNTED = re.compile("[0-9０-９]|[一二三四五六七八九十]+(?:[年月日時分回]|時間|日間)$")
_SHORT_WEEKDAY = re.compile("[(（][月火水木金土日][)）]")
# Open JTalk's tags. The first that a word has counts.
_PARTS = {
    "人名": "person",
    "動詞": "verb",
    "形容詞": "adjective",
    "接尾": "suffix",
    "接頭詞": "prefix",
    "名詞": "noun",
    "副詞": "adverb",
    "接続詞": "connective",
    "連体詞": "connective",
    "感動詞": "exclamation",
}


@dataclass(frozen=True)
class Word:
    start: int
    text: str
    reading: str
    base: str
    """The form that a dictionary lists."""
    kind: Kind
    part: str = ""
    """Its part of speech, one of `_PARTS`, where that is known."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def has_kanji(self) -> bool:
        return bool(_KANJI.search(self.text))

    @property
    def base_reading(self) -> str:
        return self.reading if self.kind == "number" else base_reading(self.text, self.base, self.reading)

    def ruby(self) -> list[tuple[str, str]]:
        """The word in parts, each with what stands over it: 取り扱う is 取(と) り 扱(あつか) う."""
        if not (self.has_kanji or self.kind == "number") or not self.reading:
            return [(self.text, "")]
        parts = [part for part in _RUNS.split(self.text) if part]
        kana = [bool(_RUNS.fullmatch(part)) for part in parts]
        pattern = "".join(f"({hiragana(p)})" if is_kana else "(.+?)" for p, is_kana in zip(parts, kana, strict=True))
        match = re.fullmatch(pattern, self.reading)
        if not match:
            return [(self.text, self.reading)]
        return [(p, "" if is_kana else read) for p, is_kana, read in zip(parts, kana, match.groups(), strict=True)]


def sentences(text: str) -> list[list[Morph]]:
    """The dictionary's analysis with our corrections. The voice speaks from this too."""
    found = [reconsider(sentence, text) for sentence in morphs.sentences(text)]
    for sentence in found:
        homographs.correct(sentence, text)
    return found


@lru_cache(maxsize=1024)
def words(text: str) -> tuple[Word, ...]:
    """The Japanese words of `text`, in order and never overlapping. The first call loads the dictionary."""
    return group(text, sentences(text)) if _JAPANESE.search(text) else ()


def group(text: str, analysed: list[list[Morph]]) -> tuple[Word, ...]:
    """Morphs as words. A number and its counter are one, because each changes the other's sound."""
    groups: list[list[Morph]] = []
    for sentence in analysed:
        previous = None
        for morph in sentence:
            if previous and _continues(previous, morph):
                groups[-1].append(morph)
            else:
                groups.append([morph])
            previous = morph
    found: list[Word] = []
    for members in groups:
        word = _word(text, members)
        if word.reading and _JAPANESE.search(word.text) and (not found or found[-1].end <= word.start):
            found.append(word)
    return tuple(found)


def _continues(previous: Morph, morph: Morph) -> bool:
    if not morph.reading or not previous.reading:
        return False
    if not morph.text or not previous.text or morph.start < previous.end or morph.text[0] == "々":
        return True
    if previous.text == "時" and morph.text == "間":
        return True
    counting = previous.is_a("数") or bool(re.fullmatch(f"{_NUMERAL.pattern}+|[.．]", previous.text))
    return counting and (morph.is_a("数", "助数詞") or bool(re.match(f"{_NUMERAL.pattern}|[.．]", morph.text)))


def _word(text: str, members: list[Morph]) -> Word:
    head = members[0]
    spans = [morph for morph in members if morph.text] or members
    start, end = min(morph.start for morph in spans), max(morph.end for morph in spans)
    surface, reading = text[start:end], "".join(morph.reading for morph in members)
    if _SHORT_WEEKDAY.fullmatch(surface):
        return Word(start + 1, surface[1], reading.removesuffix("ようび"), surface[1], "grammar")
    kind: Kind = "word"
    counted = _COUNTED.match(surface) and reading != "じゅうぶん"
    if head.is_a("数") or counted or (len(members) > 1 and _NUMERAL.match(surface)):
        kind = "number"
    elif head.is_a("固有名詞"):
        kind = "name"
    elif head.is_a("助詞", "助動詞", "フィラー") or (
        head.is_a("非自立", "接尾", "接頭詞") and not _KANJI.search(surface)
    ):
        kind = "grammar"
    elif head.is_a("接尾", "接頭詞"):
        kind = "affix"
    part = next((part for tag, part in _PARTS.items() if head.is_a(tag)), "") if len(members) == 1 else ""
    if part == "person" and kind != "name":  # さん and 様 have the same tag
        part = "suffix"
    inflects = len(members) == 1 and head.is_a("動詞", "形容詞") and surface != "いい"
    base = head.base if inflects else surface
    if _KANJI.match(surface) and base[0] != surface[0]:  # it calls the 申し上げ of お願い申し上げます a form of する
        base = tokenize(surface + "ます")[0].lemma
    return Word(start, surface, reading, base, kind, part)
