"""Which of a thread's messages give a retired fact away, and what is left of them. Pure.

What the user wrote is judged by its words. A model can put a fact into any words, so a reply is also judged by what it
was written from: whether its prompt had the fact, and whether its question invited it.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np

from ...phrase import detect_language
from ...text.folding import lowered
from ...text.questions import is_question, is_request
from ..withholding import GAP
from .retired import Retired, mark
from .rules import topics_asked
from .wording import Terms, digests, is_blank, without

_ALIKE, _SAME = 0.45, 0.75  # cosines: on the fact's subject, and the fact in other words
_FOLLOW_UP = 80  # characters
_MYSELF = re.compile(r"\b(?:i|me|my|mine|myself)\b|私|わたし|僕|俺|自分|我")
_LOOKS_BACK = re.compile(
    r"\b(?:about me|who am i|remember|recall|remind me|sum(?: up|mar)|(?:i|you)(?:'ve| have)? (?:said|told|mentioned))"
    r"|(?:私|わたし|僕)(?:のこと|について)|覚えて|おっしゃって|言って(?:い?まし|い?た)|っけ|まとめて|关于我|记得|[你我](?:说|提到)过|来着"
)
_POINTS_BACK = re.compile(
    r"\b(?:it|that|this|there|again|more|why|sure|really|translate|in (?:english|chinese|japanese))\b"
    r"|そ[れこの]|もう一|もっと|なぜ|どうして|本当|語で|訳して|[那这再]|为什么|真的|翻译|用[中英日]"
)


@dataclass
class Line:
    """A message, with what its turn tells of it."""

    id: str
    turn: int
    role: str
    content: str
    data: dict[str, Any] | None
    created_at: float
    asked_at: float
    """Regenerate keeps this, and gives the message a new `created_at`."""
    imported: bool
    """With no record, so its time says nothing of when it was written."""
    forgotten: bool = False
    vector: bytes | None = None

    @cached_property
    def terms(self) -> Terms:
        return digests(self.content)

    @cached_property
    def text_mark(self) -> str:
        return mark(self.content)

    @cached_property
    def marks(self) -> set[str]:
        return {mark(self.id), self.text_mark}

    @cached_property
    def renderings(self) -> list[str]:
        return [self.content, *filter(None, strings((self.data or {}).get("translation")))]

    @cached_property
    def shown(self) -> list[Terms]:
        """The text, its translations and its cards."""
        return [self.terms, *(digests(text) for text in strings(self.data) if text != self.content)]


def strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


def judge(
    lines: Sequence[Line],
    retired: Sequence[Retired],
    current: Collection[str],
    by_model: Callable[[int], bool],
    midway: bool = False,
) -> dict[str, str]:
    """Message id → what is left of it, which may be nothing. `current` are the ids of messages whose facts stand.

    Lines that begin `midway` through a thread may follow up on a withheld reply.
    """
    left: dict[str, str] = {}
    after = list(retired) if midway else []
    for _, group in groupby(lines, lambda line: line.turn):
        turn = list(group)
        asked = turn[0] if turn[0].role == "user" else None
        hit = []
        if asked:
            text = asked.content
            for gone in retired:
                if not (gone.replaced and asked.id in current and mark(asked.id) not in gone.sources):
                    text, before = left_of(asked, text, gone), text
                    hit += [gone] * (text != before)
            if hit or asked.forgotten:
                left[asked.id] = text if hit and not is_blank(text) else ""
        replies = turn[1:] if asked else turn
        after = [
            gone
            for gone in retired
            if gone in hit or any(_betrays(reply, asked or reply, gone, gone in after, by_model) for reply in replies)
        ]
        left |= {reply.id: "" for reply in replies if after or reply.forgotten or (asked and asked.forgotten)}
    return left


def left_of(said: Line, text: str, gone: Retired) -> str:
    """`text` is the user's message, or what other retired facts have left of it."""
    if not (said.asked_at < gone.at or said.imported or mark(said.id) in gone.sources):
        return text
    if gone.replaced and said.asked_at < gone.since and not said.imported:
        return text
    wording = gone.wording
    # Two imports may use one id, and Regenerate keeps only the time.
    told = said.marks & gone.sources or (said.asked_at == gone.since and not said.imported)
    if told and wording.touches(said.terms):
        return without(text, wording, lambda sentence: wording.touches(digests(sentence)))
    if said.text_mark in gone.sources:
        return GAP
    if gone.stands_in(said.terms):
        return without(text, wording, lambda sentence: gone.stands_in(digests(sentence)))
    restated = _cosine(said.vector, gone.vector) >= _SAME and detect_language(said.content) != gone.language
    return GAP if restated and not is_question(said.content) else text


def _betrays(reply: Line, asked: Line, gone: Retired, follows: bool, by_model: Callable[[int], bool]) -> bool:
    """`follows`: the reply before it was withheld for this fact."""
    if not (asked.created_at <= gone.at or reply.imported):
        return False
    untold = reply.created_at < gone.since and not reply.imported
    if untold and gone.replaced:
        return False
    if reply.text_mark in gone.sources or any(map(gone.stands_in, reply.shown)):
        return True
    if untold or not gone.wording.words:
        return False
    question = lowered(asked.content)
    if gone.kind in topics_asked(asked.content) or (follows and _leans_on_the_last(question)):
        return True
    return _may_use(reply, asked, question, gone) and (reply.imported or by_model(reply.turn))


def _may_use(reply: Line, asked: Line, question: str, gone: Retired) -> bool:
    wording = gone.wording
    if not wording.touches(asked.terms) and any(wording.touches(digests(text)) for text in reply.renderings):
        return True
    asks = is_question(question, loosely=True) or is_request(question)
    if asks and (_LOOKS_BACK.search(question) or not wording.frame.isdisjoint(asked.terms)):
        return True
    if gone.replaced:
        return False
    if (asks and _MYSELF.search(question)) or any(_LOOKS_BACK.search(lowered(text)) for text in reply.renderings):
        return True
    if reply.vector and gone.vector:
        return max(_cosine(line.vector, gone.vector) for line in (reply, asked)) >= _ALIKE
    # In no language of the fact's, so its words could not have been seen.
    return all(detect_language(text) != gone.language for text in reply.renderings)


def _leans_on_the_last(question: str) -> bool:
    return len(question) <= _FOLLOW_UP and (bool(_POINTS_BACK.search(question)) or is_blank(question))


def _cosine(one: bytes | None, other: bytes | None) -> float:
    if not one or not other or len(one) != len(other):
        return 0
    a, b = (np.frombuffer(packed, np.int8).astype(np.float32) for packed in (one, other))
    return float(a @ b / (np.sqrt((a @ a) * (b @ b)) or 1))
