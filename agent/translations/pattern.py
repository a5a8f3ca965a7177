"""Recognises an English sentence that was made from a template, and reads its values back. It never backtracks."""

import re
from dataclasses import dataclass

from ..phrase import Phrase

FIELD = re.compile(r"\{(\d)\}")
_CLAUSE_END = re.compile(r"[.:;] |\.$|\n|$")
_FOLLOWS = re.compile(r"$|[.,:;)\n]| \(")


@dataclass(frozen=True)
class Match:
    pattern: "Pattern"
    values: list[str]
    rest: str


class Pattern:
    def __init__(self, phrase: Phrase) -> None:
        self.phrase = phrase
        self.words: list[str] = FIELD.split(phrase.en)[::2]
        """What stands before, between and after the values."""

    def match(self, text: str, whole: bool = False) -> Match | None:
        """At the beginning of the text. With `whole`, the last value reaches as far as it can."""
        first, *others = self.words
        if not text.startswith(first):
            return None
        values, at = [], len(first)
        for number, words in enumerate(others, 1):
            end = self._last(text, at, whole) if number == len(others) else text.find(words, at)
            if end < at:
                return None
            values.append(text[at:end])
            at = end + len(words)
        if not first and (not values[0] or re.search(r"[.:;] |\n", values[0])):
            return None  # the sentence begins further on
        if not self.phrase.en.endswith(".") and not _FOLLOWS.match(text, at):
            return None  # a clause of ours that merely begins someone else's
        return Match(self, values, text[at:])

    def _last(self, text: str, at: int, whole: bool) -> int:
        """Where the last value ends, or -1."""
        words = self.words[-1]
        if not words:  # after a colon or a full stop it is a whole message, and otherwise the end of a clause
            is_message = self.words[-2].endswith((": ", ". "))
            return len(text) if is_message else next(_CLAUSE_END.finditer(text, at)).start()
        if whole:
            return len(text) - len(words) if text.endswith(words) else -1
        found = re.compile(re.escape(words) + r"(?!\w)").search(text, at)
        return found.start() if found else -1
