"""Open JTalk's analysis of a text: the pieces that both furigana and the voice are made from."""

import re
import threading
from dataclasses import dataclass
from typing import Any

from ..text.kana import hiragana, katakana
from .jtalk import open_jtalk

KANJI = "㐀-鿿豈-﫿々〆\U00020000-\U0002fa1f"
_INSIDE = r"[^。！？!?\x00-\x1f\x7f\ud800-\udfff]"
# It takes the 今 of 今日本にいます for half of 今日, so a piece ends there. 今日本を買った is about a book.
_NOW_IN_JAPAN = "(?<=今)日本(?:[にへは]|で(?!読|調べ)|の(?![続整返感貸])|から|人[のとは]|時間|国内|料理|企業)"
# Open JTalk works in a fixed buffer and stops at control characters, so it gets a sentence at a time.
_PIECE = re.compile(f"{_INSIDE}(?:(?!{_NOW_IN_JAPAN}){_INSIDE}){{0,299}}[。！？!?]?")
_LONG_VOWEL = re.compile("(?<=[オコソトノホモヨロゴゾドボポョュ])ウ|(?<=[ケセテネヘメレゲゼデベペ])イ")
_loaded = threading.Event()


@dataclass
class Morph:
    start: int
    end: int
    text: str
    reading: str
    """In hiragana, as it is spelled."""
    node: dict[str, Any]
    """Open JTalk's own record, which also holds the sound and the accent."""

    @property
    def base(self) -> str:
        return str(self.node["orig"])

    def is_a(self, *kinds: str) -> bool:
        """Whether any level of its part of speech is one of these."""
        return any(self.node[level] in kinds for level in ("pos", "pos_group1", "pos_group2"))

    def read_as(self, reading: str) -> None:
        """Change the furigana and the sound together."""
        if reading == self.reading:
            return
        self.reading = reading
        sound = katakana(reading) if self.is_a("動詞") else _LONG_VOWEL.sub("ー", katakana(reading))
        moras = len(re.sub("[ャュョァィゥェォ]", "", sound))
        shorter_by = max(0, self.node["mora_count"] - moras)
        accent = self.node["accent_nucleus"]
        self.node.update(read=katakana(reading), pron=sound, mora_count=moras)
        self.node["accent_nucleus"] = max(1, accent - shorter_by) if accent else 0


def loaded() -> bool:
    """Whether `sentences` would answer without first loading the dictionary."""
    return _loaded.is_set()


def sentences(text: str) -> list[list[Morph]]:
    """The dictionary's own reading of each sentence. Offsets count from the start of `text`."""
    pyopenjtalk = open_jtalk()
    found = []
    for piece in _PIECE.finditer(text):
        try:
            nodes = pyopenjtalk.g2p_mapping(piece[0])
        except (RuntimeError, ValueError):
            continue  # It cannot line its analysis up with some runs of symbols; these go without readings.
        found.append([_morph(text, piece.start(), dict(node)) for node in nodes])
    _loaded.set()
    return found


def _morph(text: str, offset: int, node: dict[str, Any]) -> Morph:
    start, end = (offset + index for index in node["char_span"])
    morph = Morph(start, end, text[start:end], "", node)
    if not morph.is_a("記号"):
        counted = morph.is_a("数", "接尾")
        morph.reading = hiragana(_with_sound_changes(node["read"], node["pron"]) if counted else node["read"])
    return morph


def _with_sound_changes(spelling: str, sound: str) -> str:
    """The ぼん of 三本 is only in the sound, and the う of 十 only in the spelling."""
    sound = sound.replace("’", "")
    if len(sound) != len(spelling):
        return sound.replace("ー", "ウ")
    return "".join(s if heard == "ー" or s in "ヂヅ" else heard for s, heard in zip(spelling, sound, strict=True))
