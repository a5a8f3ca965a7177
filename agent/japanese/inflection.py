"""From a word as it stands in a sentence to the form that a dictionary lists."""

import re

from ..text.kana import hiragana
from .morphs import KANJI

_KANJI = re.compile(f"[{KANJI}]")
_POTENTIAL = dict(zip("えけげせてねべめれ", "うくぐすつぬぶむる", strict=True))


def base_reading(text: str, base: str, reading: str) -> str:
    """The reading of `base`: the stem as it is read in `text`, with the dictionary form's ending."""
    if base == text:
        return reading
    if base.endswith("来る") and base != "出来る":
        return reading[: len(reading) - len(text.rpartition("来")[2]) - 1] + "くる"
    shared = next((i for i, (a, b) in enumerate(zip(text, base, strict=False)) if a != b), None)
    shared = min(len(text), len(base)) if shared is None else shared
    if _KANJI.search(text[shared:] + base[shared:]):
        return reading
    return reading[: len(reading) - len(text) + shared] + hiragana(base[shared:])


def without_potential(base: str, reading: str) -> list[tuple[str, str]]:
    """書く for 書ける, which dictionaries do not list. Empty if the verb cannot be a potential."""
    if len(base) > 2 and base[-1] == "る" and (ending := _POTENTIAL.get(base[-2])):
        return [(base[:-2] + ending, reading[:-2] + ending)]
    return []
