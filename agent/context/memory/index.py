"""All of one user's blocks as one. Apart from vectors that arrive, it never changes: new messages make a new one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...models.embeddings import DIMENSIONS
from .block import Block, Columns, Keys, Mask, digest, key, keys

__all__ = ["VECTOR", "Index", "Mask", "Part", "Positions", "Scores", "digest", "pack"]

Scores = NDArray[np.float32]
Positions = NDArray[np.intp]
VECTOR = np.dtype([("scale", "<f4"), ("values", "i1", DIMENSIONS)])
"""`scale` makes it a unit vector, and is 0 where there is none yet."""
_K1, _B = 1.2, 0.4


def pack(vector: Scores) -> bytes:
    return bytes(np.round(vector * (127 / (np.abs(vector).max() or 1))).astype(np.int8).tobytes())


@dataclass(eq=False)
class Part:
    """A block, with its documents' vectors."""

    block: Block
    vectors: NDArray[Any]
    embedded: Mask
    """Whether each row's vector is in the database."""
    stamp: str = ""
    """Of the stored block. The newest messages are in none yet."""
    vectors_stored: bool = False

    def set_vectors(self, documents: Any, packed: bytes) -> None:
        values = np.frombuffer(packed, np.int8).reshape(-1, DIMENSIONS)
        self.vectors["values"][documents] = values
        squares = np.einsum("ij,ij->i", values, values, dtype=np.int32)
        self.vectors["scale"][documents] = 1 / np.sqrt(np.maximum(squares, 1))


class Index:
    """Rows are messages in the order of `seq`, and documents are those that are no copy of an earlier one."""

    def __init__(self, parts: Sequence[Part], earlier: "Index | None" = None) -> None:
        """What `earlier` has worked out is not worked out again."""
        self.parts = parts
        self._offsets = np.cumsum([0, *(part.block.size for part in parts)])
        self.size = int(self._offsets[-1])
        self._rows: Columns = {}
        self._documents: Columns = {}
        self.document_of = np.full(len(self.row("seq")), -1, np.int32)
        # The neighbouring document in the conversation, or -1.
        self.before = np.full(self.size, -1, np.int32)
        self._link(self._inherit(earlier) if earlier else 0)

    def row(self, name: str) -> NDArray[Any]:
        if name not in self._rows:
            self._rows[name] = np.concatenate([part.block.rows[name] for part in self.parts])
        return self._rows[name]

    def column(self, name: str) -> NDArray[Any]:
        """A value for each document."""
        if name not in self._documents:
            if name in self.parts[0].block.rows:
                self._documents[name] = self.row(name)[self.row("first")]
            else:
                self._documents[name] = np.concatenate([part.block.documents[name] for part in self.parts])
        return self._documents[name]

    @cached_property
    def after(self) -> NDArray[np.int32]:
        after = np.full(self.size + 1, self.size, np.int32)
        np.minimum.at(after, self.before, np.arange(self.size, dtype=np.int32))
        after[after == self.size] = -1
        return after[:-1]

    @cached_property
    def bytes_held(self) -> int:
        """Its columns are the blocks' once more."""
        return sum(part.block.bytes_held + part.vectors.nbytes for part in self.parts) + 120 * len(self.document_of)

    def documents_at(self, seqs: Sequence[int]) -> Positions:
        """-1 for a message that is not the user's."""
        known, wanted = self.row("seq"), np.array(seqs, np.int64)
        if not len(known):
            return np.full(len(wanted), -1)
        rows = known.searchsorted(wanted).clip(max=len(known) - 1)
        return np.where(known[rows] == wanted, self.document_of[rows], -1).astype(np.intp)

    def turns_of(self, seqs: Sequence[int]) -> Positions:
        """The documents of these messages and of the replies to them."""
        said = self.documents_at(seqs)
        said = said[said >= 0]
        replies, turn = self.after[said], self.column("turn")
        return np.append(said, replies[(replies >= 0) & (turn[replies] == turn[said])])

    def saying(self, text: str) -> list[int]:
        """The `seq` of each message that is just this text."""
        return list(self.row("seq")[self.row("text") == np.uint64(key(text))].tolist())

    def unembedded(self) -> NDArray[np.int64]:
        return self.row("seq")[~np.concatenate([part.embedded for part in self.parts])]

    def vector(self, seq: int) -> bytes | None:
        """Of the message or of a copy of it."""
        if (at := self.documents_at([seq])[0]) < 0:
            return None
        part, at = self._part_of(at)
        return bytes(part.vectors["values"][at].tobytes()) if part.vectors["scale"][at] else None

    def set_vector(self, seq: int, packed: bytes) -> None:
        if (at := self.documents_at([seq])[0]) >= 0:
            part, at = self._part_of(at)
            if not part.vectors["scale"][at]:
                part.set_vectors([at], packed)
        for part in self.parts:
            part.embedded |= part.block.rows["seq"] == seq

    def similarity(self, query: Scores | None) -> Scores:
        """Each document's cosine with the query; exactly 0 where it has no vector yet."""
        if query is None:
            return np.zeros(self.size, np.float32)
        # Not `@`: BLAS would wake a thread a core, which then spin while the chat model needs them.
        each = [np.einsum("ij,j->i", part.vectors["values"], query) * part.vectors["scale"] for part in self.parts]
        return np.concatenate(each)

    def holders(self, wanted: Sequence[str]) -> NDArray[np.int64]:
        """How many documents have each term."""
        looked_for = keys(wanted)
        spans = [part.block.spans(looked_for) for part in self.parts]
        return np.array([ends - starts for starts, ends in spans], np.int64).sum(axis=0)

    def keywords(self, wanted: Sequence[str], among: Mask | None = None) -> tuple[Scores, Positions, Positions, Scores]:
        """Each term's rarity; then for each match, in the terms' order, its term, document and BM25 strength."""
        holders, term, found, counts = self.matches(wanted, among)
        lengths = self.column("length")
        damping = _K1 * (1 - _B + _B * lengths[found].astype(np.float32) / self._mean_length)
        rarity = np.log1p((self.size + 1) / (holders + 1)).astype(np.float32)
        order = np.argsort(term, kind="stable")
        strength: Scores = (counts * np.float32(_K1 + 1) / (counts + damping))[order]
        return rarity, term[order], found[order], strength

    def matches(self, wanted: Sequence[str], among: Mask | None = None) -> tuple[NDArray[Any], ...]:
        """How many documents have each term; then each match's term, document and count."""
        looked_for, holders = keys(wanted), np.zeros(len(wanted), np.int64)
        terms, documents, counts = [], [], []
        for part, offset in zip(self.parts, self._offsets, strict=False):
            postings, (starts, ends) = part.block.postings, part.block.spans(looked_for)
            holders += ends - starts
            held = postings["holders"].data
            found = np.frombuffer(
                b"".join(held[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True)), "u2"
            )
            chosen = np.arange(len(found)) if among is None else np.flatnonzero(among[offset:].take(found))
            limits = (ends - starts).cumsum()
            term = limits.searchsorted(chosen, "right")
            terms.append(term)
            documents.append(found[chosen] + offset)
            counts.append(postings["counts"][chosen + (ends - limits)[term]])
        return holders, np.concatenate(terms), np.concatenate(documents), np.concatenate(counts)

    @cached_property
    def _mean_length(self) -> float:
        return float(self.column("length").sum() / max(self.size, 1)) or 1

    def _part_of(self, document: int) -> tuple[Part, int]:
        number = int(self._offsets.searchsorted(document, "right")) - 1
        return self.parts[number], document - int(self._offsets[number])

    def _inherit(self, earlier: "Index") -> int:
        """How many rows that settles."""
        known = len(earlier.document_of)
        if not all(np.array_equal(earlier.row(name), self.row(name)[:known]) for name in ("seq", "digest", "first")):
            return 0
        self.document_of[:known], self.before[: earlier.size] = earlier.document_of, earlier.before
        return known

    def _link(self, start: int) -> None:
        first, digests, threads = self.row("first"), self.row("digest"), self.row("thread")
        new = start + np.flatnonzero(first[start:])
        self.document_of[new] = np.arange(self.size - len(new), self.size)
        copies = start + np.flatnonzero(~first[start:])
        # While a deletion is being worked in, a copy may have no original.
        if len(copies) and len(originals := _grouped(digests, first & np.isin(digests, digests[copies]))):
            found = originals[digests[originals].searchsorted(digests[copies]).clip(max=len(originals) - 1)]
            self.document_of[copies] = np.where(digests[found] == digests[copies], self.document_of[found], -1)
        order = _grouped(threads, np.isin(threads, np.unique(threads[start:])) if start else np.ones_like(first))
        later = np.flatnonzero(order[1:] >= start)
        previous, row = order[later], order[later + 1]
        follows = first[row] & (threads[row] == threads[previous])
        self.before[self.document_of[row[follows]]] = self.document_of[previous[follows]]


def _grouped(values: Keys, which: Mask) -> Positions:
    """Those places, by value and then in order."""
    places = np.flatnonzero(which)
    return places[np.argsort(values[places], kind="stable")]
