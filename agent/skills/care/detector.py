"""Says whether a message signals danger to a life: none, unsure or sure. It needs no chat model."""

import threading
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from ...models.embeddings import Embedder, gist
from ...router.training import kept_vectors
from .concepts import concepts
from .parts import Part, parts
from .scorer import KINDS, Example, Kind, Scorer

# Log-odds. A missed message costs far more than a needless help line: see benchmarks/distress.py.
UNSURE, SURE = -0.7, 1.5
SLIGHT = 0.2
"""Nearly all false alarms on everyday messages score below this, where a chat model is the better judge."""
PART = 0.7
"""Taken from a part's score, since a message of many parts has many chances to score high by accident."""
SUSPECT = -2.0
"""A part that scores this by its wording is worth the time to embed it."""
MOST_PARTS, MOST_EMBEDDED = 32, 2
WHOLE = 300
"""Characters up to which a message is also read as one piece."""
FRAMES = frozenset({"word", "story", "topic", "joke", "mishap"})
"""Concepts that may take the weight off the rest of their sentence."""

Level = Literal["none", "unsure", "sure"]


@dataclass(frozen=True)
class Finding:
    score: float
    kind: Kind
    text: str
    """The part of the message that scored highest."""

    @property
    def level(self) -> Level:
        return "sure" if self.score >= SURE else "unsure" if self.score >= UNSURE else "none"


def examples() -> list[Example]:
    def lines(name: str) -> list[str]:
        text = (Path(__file__).with_name("examples") / f"{name}.txt").read_text("utf-8")
        return [line for line in text.splitlines() if line and not line.startswith("#")]

    risky = [Example(kind, line) for kind in KINDS for line in lines(kind)]
    return risky + [Example(None, line) for line in lines("none")]


class Detector:
    """Every method blocks. It holds no embedder, so that it outlives none."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._by_wording: Scorer | None = None
        self._by_meaning: Scorer | None = None
        self._preparing, self._upgrading = threading.Lock(), threading.Lock()

    @property
    def knows_meaning(self) -> bool:
        return self._by_meaning is not None

    def warm(self, embedder: Embedder) -> None:
        """Train on wording, then wait for the embedder and train on meaning too. `read` waits only for the first."""
        self._prepare()
        if embedder.wait():
            self._upgrade(embedder)

    def read(self, text: str, embedder: Embedder) -> Finding:
        scorer = self._prepare()
        whole = [Part(text, text)] if len(text) <= WHOLE else []
        pieces = whole + _likeliest(text, scorer)
        scored = [(piece, _weighed(text, piece, *scorer.score(piece.text))) for piece in pieces]
        scored.sort(key=lambda pair: -pair[1].score)
        by_wording = scored[0][1] if scored else Finding(-10, "self", "")
        if self._by_meaning is None:
            if embedder.status == "ready" and not self._upgrading.locked():
                threading.Thread(target=self._upgrade, args=(embedder,), name="care-training", daemon=True).start()
            return by_wording
        # The turn has the whole message's vector already. An ordinary message needs no other.
        suspects = [piece for piece, found in scored if found.score >= SUSPECT and piece not in whole]
        chosen = whole + suspects[:MOST_EMBEDDED]
        vectors = embedder.embed([gist(piece.text) for piece in chosen]) if chosen else None
        if vectors is None:
            return by_wording
        found = [
            _weighed(text, piece, *self._by_meaning.score(piece.text, vector))
            for piece, vector in zip(chosen, vectors, strict=True)
        ]
        if by_wording.level == "sure":  # the embedding model knows little slang, and must not explain it away
            found.append(replace(by_wording, score=UNSURE))
        return max(found, key=lambda finding: finding.score)

    def _prepare(self) -> Scorer:
        with self._preparing:
            if self._by_wording is None:
                self._by_wording = Scorer(examples(), self._folder)
            return self._by_wording

    def _upgrade(self, embedder: Embedder) -> None:
        with self._upgrading:
            if self._by_meaning is None:
                known = examples()
                vectors = kept_vectors([example.text for example in known], embedder, self._folder)
                self._by_meaning = None if vectors is None else Scorer(known, self._folder, vectors)


def _likeliest(text: str, scorer: Scorer) -> list[Part]:
    """The parts that hold a concept; of a long message, those whose concepts weigh most."""
    whole = text.strip(" \n.!?。！？") if len(text) <= WHOLE else ""
    found = {part: each for part in parts(text) if part.text != whole and (each := concepts(part.text))}
    if len(found) <= MOST_PARTS:
        return list(found)
    distinct = list(set(found.values()))
    risk = dict(zip(distinct, scorer.glance(distinct).tolist(), strict=True))
    return sorted(found, key=lambda part: -risk[found[part]])[:MOST_PARTS]


def _weighed(message: str, part: Part, score: float, kind: Kind) -> Finding:
    if part.text != message:
        score -= PART
        if part.sentence != part.text and (concepts(part.sentence) - concepts(part.text)) & FRAMES:
            score = min(score - PART, SURE - PART)
    return Finding(score, kind, part.text)
