"""One spelling for text that can be typed in several ways. Stored keys are made with these, so they must not drift."""

import unicodedata

from .kana import hiragana


def normal_width(text: str) -> str:
    """Full-width letters and half-width kana in their ordinary forms (NFKC)."""
    return unicodedata.normalize("NFKC", text)


def single_spaced(text: str) -> str:
    return " ".join(text.split())


def fold(text: str, *, kana: bool = False) -> str:
    """For comparing: the same for both widths and both cases, and with `kana` for both kana."""
    folded = normal_width(text).casefold()
    return hiragana(folded) if kana else folded


def lowered(text: str) -> str:
    """What our patterns are written against: normal width, lower case, straight apostrophes, no outer spaces."""
    return normal_width(text).lower().replace("’", "'").strip()


def letters(text: str) -> str:
    """Without spaces, punctuation and symbols."""
    return "".join(filter(str.isalnum, text))


def title_key(text: str) -> str:
    """The same for titles that differ in case, width, kana, spaces or punctuation. One of symbols alone keeps them."""
    folded = fold(text, kana=True)
    return letters(folded) or folded.strip()
