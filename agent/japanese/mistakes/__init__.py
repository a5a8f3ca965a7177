"""Rules for the classic mistakes of learners. Each keeps silent when a correct reading of the sentence exists."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from operator import add

from ...phrase import Language, Phrase
from ...text.sentences import sentences
from . import adjectives, clauses, copula, existence, honorifics, negatives, particles, tense, verbs, written
from .doubts import changed_phrases, is_doubtful
from .register import casual_forms
from .sentence import Fix, Sentence

__all__ = ["Correction", "casual_forms", "check", "corrections"]

# Word forms come first: the rules after them need a sentence that parses.
_FORMS = (*adjectives.RULES, *verbs.RULES, *negatives.RULES, *clauses.RULES, *copula.RULES)
_RULES = (*_FORMS, *honorifics.RULES, *particles.RULES, *existence.RULES, *tense.RULES)
_MOST_FIXES = 6
_LONGEST_SENTENCE = 400
_HIRAGANA = re.compile("[ぁ-ん]")
_QUOTED = re.compile(r"[「『“\"]([^「」『』“”\"]*)[」』”\"]")
_ASKS_IF_RIGHT = re.compile(
    r"正しい|合って|あってます|自然|おかしい|変です|間違って|直して|添削|correct|right|natural|wrong|对吗|对不对|正确",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Correction:
    original: str
    corrected: str
    """The whole sentence, with every mistake found in it mended."""
    reason: Phrase
    sentence: str = ""
    """Set when the rest of the sentence may be wrong too. `original` and `corrected` are then only a phrase of it."""

    def to_json(self, language: Language) -> dict[str, str]:
        """An item of a reply's `data.corrections`."""
        item = {"original": self.original, "corrected": self.corrected, "reason": self.reason[language]}
        return item | ({"part_of": self.sentence} if self.sentence else {})


def check(text: str, *, formal: bool = False) -> list[Correction]:
    """One correction for each sentence with a mistake, or for each phrase if it stays doubtful.

    It blocks while the dictionary opens.
    `formal` is for a document to a professor or an employer, where 御社 or 了解です is a mistake too.
    """
    return list(corrections(text, formal=formal))


def corrections(text: str, *, formal: bool = False) -> Iterator[Correction]:
    """Those of `check`, each found only when it is asked for."""
    candidates = sentences(text)
    if _ASKS_IF_RIGHT.search(text):
        candidates += _QUOTED.findall(text)
    checkable = (each for each in candidates if len(each) <= _LONGEST_SENTENCE and (formal or _HIRAGANA.search(each)))
    return (correction for each in dict.fromkeys(checkable) for correction in _correct(each, formal))


def _correct(original: str, formal: bool) -> list[Correction]:
    text = original
    fixes: list[Fix] = []
    while len(fixes) < _MOST_FIXES and (fix := _first_fix(text, formal)):
        text = text[: fix.start] + fix.text + text[fix.end :]
        fixes = [*(_moved(each, fix) for each in fixes), replace(fix, end=fix.start + len(fix.text))]
    if text == original:
        return []
    if len(fixes) < _MOST_FIXES and not is_doubtful(_own_words(text), fixes, lambda part: _first_fix(part, formal)):
        return [Correction(original, text, _reasons(fixes))]
    found = []
    for a, b, c, d in changed_phrases(original, text):
        own = [fix for fix in fixes if fix.start <= d and fix.end >= c]
        found.append(Correction(original[a:b], text[c:d], _reasons(own or fixes), original))
    return found


def _moved(made: Fix, by: Fix) -> Fix:
    """Where an earlier fix stands after another."""
    shift = len(by.text) - (by.end - by.start) if by.end <= made.start else 0
    return replace(made, start=made.start + shift, end=made.end + shift)


def _reasons(fixes: list[Fix]) -> Phrase:
    return reduce(add, dict.fromkeys(fix.reason for fix in fixes))


def _own_words(text: str) -> Sentence:
    """What is quoted is somebody else's wording, or a title."""
    return Sentence(_QUOTED.sub(lambda quote: f"「{'＿' * len(quote[1])}」", text))


def _first_fix(text: str, formal: bool) -> Fix | None:
    sentence = _own_words(text)
    rules = (*_RULES, *written.RULES) if formal else _RULES
    return next((fix for rule in rules for fix in rule(sentence)), None)
