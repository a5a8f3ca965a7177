"""Japanese text as words, from Sudachi. The dictionary opens on first use (0.2 s), so call from a worker thread."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from ..text.characters import replace_unstorable
from ..text.sentences import sentences as sentences

# Sudachi refuses input over about 48 KB, or 64 KB once normalised, and one character can normalise to 33 bytes.
_CHUNK = 1500
_BREAKS = "\n。！？!?、 "

# A tokenizer cannot be used by two threads at once.
_lock = threading.Lock()


@dataclass(frozen=True, slots=True)
class Token:
    surface: str
    start: int
    lemma: str
    """The dictionary form, spelled as it was written: わかる for わかり."""
    normal: str
    """The dictionary form in its standard spelling: 分かる for わかり."""
    reading: str
    """In katakana."""
    pos: tuple[str, ...]
    """UniDic's four levels of part of speech, then the conjugation class and form."""

    @property
    def end(self) -> int:
        return self.start + len(self.surface)

    @property
    def kind(self) -> str:
        return self.pos[0]

    @property
    def conjugation(self) -> str:
        return self.pos[4]

    @property
    def form(self) -> str:
        return self.pos[5]


@cache
def sudachi() -> Any:
    from sudachipy import Dictionary

    return Dictionary()


@cache
def _tokenizer() -> Any:
    return sudachi().tokenizer()


def _chunks(text: str) -> Iterator[tuple[int, str]]:
    start = 0
    while start < len(text):
        end = start + _CHUNK
        if end < len(text):
            end = next((at + 1 for mark in _BREAKS if (at := text.rfind(mark, start, end)) > start), end)
        yield start, text[start:end]
        start = end


def tokenize(text: str, mode: Literal["A", "B", "C"] = "C", *, start: int = 0) -> list[Token]:
    """The words of a text of any length; their surfaces join up to it. Mode A splits compounds, C keeps them.

    `start` is where the text stands in a longer one.
    """
    tokens = []
    for offset, chunk in _chunks(replace_unstorable(text)):
        with _lock:
            for word in _tokenizer().tokenize(chunk, mode):
                begin, end = offset + word.begin(), offset + word.end()
                if begin < end:
                    forms = word.dictionary_form(), word.normalized_form(), word.reading_form()
                    tokens.append(Token(text[begin:end], start + begin, *forms, word.part_of_speech()))
    return tokens
