"""Which of a user's lessons, if any, a message falls under. The classifier itself is everyone's, and stays as it is."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache

from ..models.embeddings import Embedder, gist
from ..storage.lessons import Lesson
from ..text.answers import read_answer
from .decide import Route
from .ngrams import Floats, NgramIndex, normalise
from .wording import is_bare

# Cosines, tuned with benchmarks/lessons.py.
CLOSE = 0.6
"""In wording, when that is all there is to go by."""
CLOSE_IN_BOTH = 0.7
"""The mean of wording and meaning."""
SAME_WORDING, SAME_MEANING = 0.75, 0.93
"""Either is enough alone."""
_CACHED = 4096
_QUOTED = 80


def lesson_id(text: str) -> str:
    return hashlib.sha256((normalise(text) or text.strip()).encode(errors="replace")).hexdigest()[:32]


class Matcher:
    def __init__(self, index: NgramIndex, embedder: Embedder) -> None:
        self._embedder = embedder
        self._wording = lru_cache(_CACHED)(index.vector)
        self._meaning = lru_cache(_CACHED)(self._embed)

    def forget(self) -> None:
        self._wording.cache_clear()
        self._meaning.cache_clear()

    def route(self, text: str, lessons: Sequence[Lesson], awaited: str | None, local: Route) -> Route | None:
        """Blocks. `local` is where the message would go, and `awaited` the skill whose question is open."""
        wanted, said = lesson_id(text), read_answer(text)
        if said.stance and not said.rest:  # a yes or a no means nothing without its question
            lessons = [lesson for lesson in lessons if lesson.awaited == awaited]
        answers = awaited == local.intent and local.decided_by == "context"
        if same := next((lesson for lesson in lessons if lesson.id == wanted), None):
            # A bare name or date belongs to whoever has asked for one, unless that is what the lesson is about.
            if answers and is_bare(said.rest) and awaited not in (same.was, same.awaited):
                return None
            return Route(same.intent, "Taught by the user, for this message.", local.scores, "lesson")
        # Nor does mere likeness take an answer away, such as one in a mock interview.
        near = [lesson for lesson in lessons if not answers or awaited in (lesson.was, lesson.awaited)]
        if not (lesson := self.closest(text, near)):
            return None
        quoted = lesson.text if len(lesson.text) <= _QUOTED else f"{lesson.text[:_QUOTED]}…"
        return Route(lesson.intent, f"Taught by the user, for a message like it: “{quoted}”.", local.scores, "lesson")

    def closest(self, text: str, lessons: Sequence[Lesson]) -> Lesson | None:
        """Blocks. None if none is close."""
        ranked = ((self._likeness(text, lesson.text), lesson) for lesson in lessons)
        likeness, lesson = max(ranked, key=lambda pair: pair[0], default=(0, None))
        return lesson if likeness else None

    def _likeness(self, text: str, taught: str) -> float:
        """0 unless they are close."""
        ours, theirs = self._wording(text), self._wording(taught)
        wording = sum(ours[feature] * theirs[feature] for feature in ours.keys() & theirs.keys())
        try:
            meaning = float(self._meaning(text) @ self._meaning(taught))
        except LookupError:
            return wording if wording >= CLOSE else 0
        both = (wording + meaning) / 2
        return both if both >= CLOSE_IN_BOTH or wording >= SAME_WORDING or meaning >= SAME_MEANING else 0

    def _embed(self, text: str) -> Floats:
        """It raises, so that the lack of an embedder is not cached."""
        if (vectors := self._embedder.embed([gist(text)])) is None:
            raise LookupError
        vector: Floats = vectors[0]
        return vector
