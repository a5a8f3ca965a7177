"""Reads a message without a model. The patterns are in interview.toml."""

import re

from ...phrase import detect_language
from ...text import numbers
from ...text.answers import is_no
from ...text.folding import letters, lowered
from ...text.questions import is_question, is_request
from .bank import bank
from .progress import Interview
from .request import Kind, Move

LONGEST_COMMAND = 120
_VERY_SHORT, _SHORT_BYTES = 12, 36
_POLITE = re.compile("(?:です|でした|ます|ました|ません)[よね]?$")
_NUMBER = rf"(\d{{1,4}}|{numbers.ENGLISH_NUMBER}|{numbers.HAN_NUMBER})"
COUNT = re.compile(
    rf"{_NUMBER} ?(?:[問题道]|[つ個]の?(?:質問|だけ)|个问题|[- ]?(?:\w{{1,20}} )?questions?)"
    rf"|質問[はをが]? ?{_NUMBER}[つ個]"
)
_PACE = re.compile(r"[1一][問つ個]ずつ|(?:一次|每次)只?问?一[个道题]|(?:one|1) (?:question )?at a time")


def request_in(text: str, *, whole: bool = False) -> Kind | None:
    """The command that a message gives. With `whole`, only if it says nothing else."""
    if len(text) > LONGEST_COMMAND:
        return None
    patterns = bank()["requests"]
    clauses = [clause for part in re.split(r"[、。,.!?\n…~/]", lowered(text)) if (clause := part.strip(" 「」“”\"'"))]
    meant = [clause for clause in clauses if not re.fullmatch(patterns["filler"], clause)]
    named = [bool(re.fullmatch(patterns["stop_interview"], clause)) for clause in meant]
    if named and (all if whole else any)(named):
        return "stop"
    kinds: tuple[Kind, ...] = ("stop", "skip", "hint")
    return next((kind for kind in kinds if meant and all(re.fullmatch(patterns[kind], each) for each in meant)), None)


def read_move(text: str, interview: Interview) -> Move:
    """`other` is what may be no answer: a question or an order to us, a short refusal, or too little to tell."""
    if kind := request_in(text):
        return Move(kind=kind)
    if len(text) > LONGEST_COMMAND:
        return Move(kind="answer")
    patterns, asks = bank()["requests"], is_question(text) or is_request(text)
    if asks and re.search(patterns["names_hint"], lowered(text)):
        return Move(kind="hint")
    # The closing question invites questions, and a no.
    odd = interview.asked[-1].topic != "closing" if asks or is_no(text) else _too_little(text)
    refuses = wording("refusal", text) or re.search(patterns["declines"], lowered(text))
    return Move(kind="other" if odd or refuses else "answer")


def _too_little(text: str) -> bool:
    """A few words are taken for an answer only as a polite Japanese sentence."""
    said = letters(text)
    if detect_language(text) != "ja":
        return len(said.encode()) <= _SHORT_BYTES
    return len(said) <= _VERY_SHORT and not _POLITE.search(said)


def wording(name: str, text: str) -> bool:
    """Whether a message outside an interview has this pattern of the bank's `starting`."""
    return bool(re.search(bank()["starting"][name], lowered(text[:600])))


def only_mentions(text: str) -> bool:
    asks_advice = wording("advice", text) and not wording("practice", text)
    return asks_advice or wording("refusal", text) or (wording("mention", text) and not wording("request", text))


def asks_for_practice(text: str) -> bool:
    return wording("practice", text) and wording("job", text) and not only_mentions(text)


def is_plain_start(text: str) -> bool:
    """It names a mock interview, perhaps with a count, and nothing else."""
    if len(text) > 60 or not wording("named", text):
        return False
    rest = re.sub(bank()["starting"]["named"], " ", COUNT.sub(" ", lowered(text)))
    return not letters(re.sub(bank()["starting"]["asking"], "", rest))


def count_in(text: str) -> str:
    return match[0] if (match := COUNT.search(without_pace(text))) else ""


def without_pace(text: str) -> str:
    """One question at a time is no count."""
    return _PACE.sub(" ", lowered(text))


def number_in(words: str) -> int:
    return numbers.number(match[1]) if (match := re.search(_NUMBER, lowered(words))) else 0
