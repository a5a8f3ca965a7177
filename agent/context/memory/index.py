"""One user's messages, held in memory in the form that ranking needs."""

import hashlib
import math
import sys
from array import array
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .words import terms

Scores = NDArray[np.float32]
Positions = NDArray[np.intp]
_K1, _B = 1.2, 0.4


def digest(message: Any) -> str:
    """The same for a fork's copy of a message, and different for another import's message of the same id."""
    identity = f"{message.id}\n{message.created_at!r}\n{message.role}\n{message.content}"
    return hashlib.blake2b(identity.encode(errors="replace"), digest_size=16).hexdigest()


def pack(vector: Scores) -> bytes:
    return bytes(np.round(vector * (127 / (np.abs(vector).max() or 1))).astype(np.int8).tobytes())


@dataclass(slots=True)
class Entry:
    """A row of the transcript."""

    seq: int
    id: str
    digest: str
    thread_id: str
    turn: int
    role: str
    name: str
    created_at: float
    asks: bool
    terms: tuple[str, ...]
    vector: bytes | None

    @classmethod
    def of(cls, row: Any) -> "Entry":
        return cls(
            row.seq,
            row.id,
            digest(row),
            sys.intern(row.thread_id),
            row.turn,
            sys.intern(row.role),
            sys.intern(row.name or ""),
            row.created_at,
            row.content.rstrip().endswith(("?", "？")),
            tuple(map(sys.intern, terms(row.content))),
            row.vector,
        )


@dataclass
class Index:
    """A document is a message with all its copies. Entries are added in the order of `seq`."""

    entries: dict[int, Entry] = field(default_factory=dict)
    seq_sum: int = 0
    documents: list[Entry] = field(default_factory=list)
    position: dict[str, int] = field(default_factory=dict)
    by_id: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    by_name: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    unembedded: dict[int, Entry] = field(default_factory=dict)
    # The neighbouring document in the conversation, or -1.
    before: "array[int]" = field(default_factory=lambda: array("i"))
    after: "array[int]" = field(default_factory=lambda: array("i"))
    lengths: "array[int]" = field(default_factory=lambda: array("i"))
    asks: "array[int]" = field(default_factory=lambda: array("b"))
    answers: "array[int]" = field(default_factory=lambda: array("b"))  # it follows another speaker's question
    _postings: dict[str, "array[int]"] = field(default_factory=lambda: defaultdict(lambda: array("i")))
    _last_of_thread: dict[str, int] = field(default_factory=dict)
    _matrix: Scores = field(default_factory=lambda: np.zeros((0, 0), np.float32))

    def add(self, entry: Entry) -> None:
        self.entries[entry.seq] = entry
        self.seq_sum += entry.seq
        at = self.position.get(entry.digest)
        if at is None:
            at = self.position[entry.digest] = len(self.documents)
            self.documents.append(entry)
            self.by_id[entry.id].append(at)
            if entry.name:
                self.by_name[entry.name].append(at)
            self.lengths.append(len(entry.terms))
            self.asks.append(entry.asks)
            for term, count in Counter(entry.terms).items():
                self._postings[term].extend((at, count))
            previous = self._last_of_thread.get(entry.thread_id, -1)
            asker = self.documents[previous]
            self.answers.append(previous >= 0 and asker.asks and (asker.role, asker.name) != (entry.role, entry.name))
            self.before.append(previous)
            self.after.append(-1)
            if previous >= 0 and self.after[previous] < 0:
                self.after[previous] = at
        self._last_of_thread[entry.thread_id] = at
        if entry.vector:
            self.set_vector(entry.seq, entry.vector)
        else:
            self.unembedded[entry.seq] = entry

    def original(self, entry: Entry) -> Entry:
        return self.documents[self.position[entry.digest]]

    def turn_of(self, seq: int) -> list[int]:
        """The documents of a message and of the reply to it."""
        if not (entry := self.entries.get(seq)):
            return []
        at = self.position[entry.digest]
        reply = self.after[at]
        return [at, reply] if reply >= 0 and self.documents[reply].turn == entry.turn else [at]

    def set_vector(self, seq: int, packed: bytes) -> None:
        if not (entry := self.entries.get(seq)):
            return
        entry.vector = packed
        self.unembedded.pop(seq, None)
        at = self.position[entry.digest]
        self.documents[at].vector = packed
        if at >= len(self._matrix):
            grown = np.zeros((len(self.documents) * 5 // 4 + 16, len(packed)), np.float32)
            grown[: len(self._matrix), : self._matrix.shape[1]] = self._matrix
            self._matrix = grown
        vector = np.frombuffer(packed, np.int8).astype(np.float32)
        self._matrix[at] = vector / (math.sqrt(vector @ vector) or 1)

    def similarity(self, query: Scores) -> Scores:
        """Each document's cosine with the query; exactly 0 where it has no vector yet."""
        scores = np.zeros(len(self.documents), np.float32)
        if known := min(len(scores), len(self._matrix)):
            # Not `@`: BLAS would wake a thread a core, which then spin while the chat model needs them.
            scores[:known] = np.einsum("ij,j->i", self._matrix[:known], query)
        return scores

    def keywords(self, wanted: list[str]) -> tuple[Scores, Positions, Positions, Scores]:
        """Each term's rarity; then for each match, in the terms' order, its term, document and BM25 strength."""
        postings = [self._postings.get(term, b"") for term in wanted]
        holders = np.array([len(posting) // 2 for posting in postings], np.intp)
        pairs = np.frombuffer(b"".join(postings), np.intc).reshape(-1, 2)
        found, counts = pairs[:, 0].astype(np.intp), pairs[:, 1].astype(np.float32)
        lengths = np.array(self.lengths, np.float32)
        damping = _K1 * (1 - _B + _B * lengths / (lengths.mean() or 1))
        rarity = np.log1p((len(lengths) + 1) / (holders + 1)).astype(np.float32)
        strength: Scores = counts * (_K1 + 1) / (counts + damping[found])
        return rarity, np.repeat(np.arange(len(wanted), dtype=np.intp), holders), found, strength
