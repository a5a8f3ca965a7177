"""The message window, and how its oldest turns fold into the summary. Pure."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from ..text.sentences import split_sentences

WINDOW = 20
FOLD = 10
EXTRACTS = "[Extracts of what the user said earlier]"
_EXTRACT_LENGTH = 100
_CONTENT_WORD = re.compile(r"[㐀-鿿]{1,2}|[ァ-ー]{2,}|[A-Za-z]{4,}|\d+")
_ABOUT_SELF = re.compile(r"私|僕|俺|わたし|我|覚えて|记住|\b(?:I|my|remember)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Said:
    """One message of the transcript."""

    id: str
    role: str
    content: str
    turn: int


def whole_turns(messages: Sequence[Said]) -> list[list[Said]]:
    return [list(group) for _, group in groupby(messages, key=lambda message: message.turn)]


def overflow(messages: Sequence[Said]) -> list[Said]:
    """The oldest whole turns that must leave. The window moves in blocks, so a prompt's beginning stays cached."""
    leaving: list[Said] = []
    if len(messages) > WINDOW:
        for turn in whole_turns(messages):
            if len(leaving) >= FOLD and len(messages) - len(leaving) <= WINDOW:
                break
            leaving += turn
    return leaving


def fold(summary: str, leaving: Sequence[Said], *, model_follows: bool) -> str:
    """The summary with extracts of the turns that leave.

    When a model is about to rewrite it, every turn gets a line, so nothing is missing meanwhile or if that fails.
    Otherwise it is three sentences: the most telling one so far and the two most telling new ones.
    """
    written, _, extracts = summary.partition(EXTRACTS)
    earlier = [line[2:] for line in extracts.splitlines() if line.startswith("- ")]
    spoken = [message for message in leaving if message.role == "user"] or leaving
    new = [extract(message.content) for message in spoken]
    if model_follows:
        lines = (earlier + new)[-2 * FOLD :]
    else:
        kept = _most_telling(earlier, 1)
        lines = kept + _most_telling([line for line in new if line not in kept], 3 - len(kept))
    return "\n".join([written.strip(), EXTRACTS, *(f"- {line}" for line in lines)]).strip()


def extract(text: str) -> str:
    line = " ".join(text.split())
    if len(line) > _EXTRACT_LENGTH:
        line = " ".join(max(split_sentences(text), key=_weight).split()) or line
    return line if len(line) <= _EXTRACT_LENGTH else line[:_EXTRACT_LENGTH] + "…"


def _weight(sentence: str) -> int:
    return len(set(_CONTENT_WORD.findall(sentence[:_EXTRACT_LENGTH]))) + 3 * bool(_ABOUT_SELF.search(sentence))


def _most_telling(lines: Sequence[str], count: int) -> list[str]:
    distinct = list(dict.fromkeys(lines))
    best = sorted(distinct, key=_weight, reverse=True)[:count]
    return [line for line in distinct if line in best]
