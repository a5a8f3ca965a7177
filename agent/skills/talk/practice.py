"""The guided practice's question bank: which topic a message is near, and which question comes next."""

import re
import threading
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path

import numpy as np

from ...models.embeddings import Embedder
from ...phrase import Phrase
from ...router.products import dots
from ...router.training import kept_vectors

LEVELS = ("N5", "N4", "N3", "N2", "N1")
_BANK = Path(__file__).with_name("questions.txt")
# Below this a message is about nothing in the bank, like はい.
_NEAR = 0.24
_KEYWORD_BONUS = 0.25

Asked = Mapping[str, Sequence[int]]
"""Topic → the places of the questions that a conversation has had."""


@dataclass(frozen=True)
class Question:
    topic: str
    place: int
    level: str
    text: Phrase


@dataclass
class Topic:
    id: str
    name: Phrase
    words: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)


@cache
def topics() -> dict[str, Topic]:
    bank: list[Topic] = []
    for line in _BANK.read_text("utf-8").splitlines():
        if header := re.match(r"\[(\w+)\](.*)", line):
            bank.append(Topic(header[1], Phrase(*map(str.strip, header[2].split("|")))))
        elif line.startswith("words:"):
            bank[-1].words = [word.strip() for word in line.removeprefix("words:").split(",")]
        elif line.startswith(LEVELS):
            level, *texts = map(str.strip, line.split("|"))
            bank[-1].questions.append(Question(bank[-1].id, len(bank[-1].questions), level, Phrase(*texts)))
    return {topic.id: topic for topic in bank}


def question_in(reply: str) -> Question | None:
    """The question that a reply ends with, even when it was spaced out to be easier."""
    joined = reply.replace(" ", "")
    return next((q for topic in topics().values() for q in topic.questions if joined.endswith(q.text.ja)), None)


@cache
def _keywords(topic: str) -> re.Pattern[str]:
    def pattern(word: str) -> str:
        # A short English word must stand whole: "cat" is not in "catch".
        ending = r"(?:s|es|ed|ing)?\b" if len(word) < 6 else ""
        return rf"\b{re.escape(word)}{ending}" if word.isascii() else re.escape(word)

    return re.compile("|".join(map(pattern, topics()[topic].words)), re.IGNORECASE | re.ASCII)


@lru_cache(maxsize=1)
def _topic_vectors(embedder: Embedder) -> np.ndarray:
    """Each topic's English words, averaged, less what all topics share. The model carries them across languages."""
    words = [[topic.name.en, *filter(str.isascii, topic.words)] for topic in topics().values()]
    vectors = kept_vectors(list(chain(*words)), embedder, embedder.settings.cache / "talk")
    if vectors is None:
        raise LookupError  # which, unlike None, is not cached
    centres = _unit(np.array([each.mean(axis=0) for each in np.split(vectors, np.cumsum(list(map(len, words)))[:-1])]))
    return _unit(centres - centres.mean(axis=0))


def warm(embedder: Embedder) -> None:
    """The topics' words take seconds to embed, once for each installation."""

    def prepare() -> None:
        with suppress(LookupError):
            if embedder.wait():
                _topic_vectors(embedder)

    threading.Thread(target=prepare, name="talk-topics", daemon=True).start()


def _unit(rows: np.ndarray) -> np.ndarray:
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))


def nearest_topic(text: str, embedder: Embedder) -> str | None:
    """By keywords, and by meaning where they name no topic or several and embeddings are ready. It blocks."""
    found = [set(_keywords(topic).findall(text[:2000])) for topic in topics()]
    # A longer keyword says more: 日本語 against 勉強.
    scores = np.array([sum(1 + min(len(word), 5) / 10 for word in words) for words in found], float)
    if np.count_nonzero(scores) != 1 and (vector := embedder.embed([text])) is not None:
        with suppress(LookupError):
            scores = dots(vector[0], _topic_vectors(embedder)) + _KEYWORD_BONUS * np.minimum(scores, 2)
    return list(topics())[int(scores.argmax())] if scores.max() >= _NEAR else None


def next_question(topic: str | None, level: str, asked: Asked, seed: str) -> Question | None:
    """A question not yet asked, never above the level: on the topic if it can be, at most one level down."""

    def preference(question: Question) -> tuple[bool, bool, int, int]:
        below = LEVELS.index(level) - LEVELS.index(question.level)
        # The seed gives each conversation its own order, and a replay the same one.
        return below > 1, question.topic != topic, below, zlib.crc32(f"{question.text.ja}{seed}".encode())

    fresh = (
        question
        for each in topics().values()
        for question in each.questions
        if question.place not in asked.get(each.id, ()) and LEVELS.index(question.level) <= LEVELS.index(level)
    )
    return min(fresh, key=preference, default=None)
