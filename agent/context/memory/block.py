"""A run of one user's messages as arrays, in the form that ranking needs. It holds checksums and no text. Pure."""

import hashlib
import time
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from .words import CONTENT, terms, weight

Keys = NDArray[np.uint64]
Mask = NDArray[np.bool_]
Columns = dict[str, NDArray[Any]]

FORMAT = 1
"""Stored blocks of another are built again. Raise it when these arrays or `words.terms` change."""
NAMES, IN_NAME = "@", "@@"
"""Before a term: a query needs it to name the speaker, and it is any part of their name."""

_ROW = {"seq": "<i8", "created_at": "<f8", "digest": "<u8", "text": "<u8", "thread": "<u8", "turn": "<i4", "first": "?"}
_DOCUMENT = {"id": "<u8", "speaker": "<u8", "length": "<i4", "ascii": "<i4", "naming": "u1", "own": "?", "asks": "?"}
_POSTINGS = {"terms": "<u8", "starts": "<i4", "holders": "<u2", "counts": "u1"}
_LONGEST_NAME = 100


def digest(message: Any) -> str:
    """The same for a fork's copy of a message, and different for another import's message of the same id."""
    identity = f"{message.id}\n{message.created_at!r}\n{message.role}\n{message.content}"
    return hashlib.blake2b(identity.encode(errors="replace"), digest_size=16).hexdigest()


def key(text: str) -> int:
    return xxh3_64_intdigest(text.encode(errors="replace"))


def keys(texts: Iterable[str]) -> Keys:
    return np.fromiter(map(key, texts), np.uint64)


def digest_keys(digests: Iterable[str]) -> Keys:
    return np.fromiter((int(each[:16], 16) for each in digests), np.uint64)


@dataclass(frozen=True, eq=False)
class Block:
    """A document is the `first` of a message's copies. Only documents have terms."""

    rows: Columns
    documents: Columns
    postings: Columns
    """The documents that hold `terms[i]` are `holders[starts[i] : starts[i + 1]]`."""

    @classmethod
    def of(cls, messages: Sequence[Any], first: Collection[int]) -> "Block":
        """`first` has the `seq` of those that are documents."""
        rows, documents, found, counts, sizes = [], [], list[int](), list[int](), []
        for message, identity in zip(messages, digest_keys(map(digest, messages)), strict=True):
            place = (key(message.content), key(message.thread_id), message.turn, message.seq in first)
            rows.append((message.seq, message.created_at, identity, *place))
            if message.seq in first:
                document, counted = _read(message)
                documents.append(document)
                found += map(key, counted)
                counts += counted.values()
                sizes.append(len(counted))
                if len(sizes) % 4 == 0:
                    time.sleep(0)  # or each step of another user's turn would wait 5 ms for the GIL
        holders = np.repeat(np.arange(len(sizes)), sizes)
        postings = _inverted(np.array(found, np.uint64), holders, np.minimum(counts, 255))
        return cls(_columns(rows, _ROW), _columns(documents, _DOCUMENT), postings)

    @classmethod
    def joined(cls, blocks: Sequence["Block"]) -> "Block":
        rows = {name: np.concatenate([block.rows[name] for block in blocks]) for name in _ROW}
        by_row, by_document = np.argsort(rows["seq"]), np.argsort(rows["seq"][rows["first"]])
        place, offsets = np.argsort(by_document), np.cumsum([0, *(block.size for block in blocks)])
        postings = _inverted(
            np.concatenate([block._terms() for block in blocks]),
            np.concatenate([place[at:][block.postings["holders"]] for block, at in zip(blocks, offsets, strict=False)]),
            np.concatenate([block.postings["counts"] for block in blocks]),
        )
        documents = {name: np.concatenate([block.documents[name] for block in blocks]) for name in _DOCUMENT}
        return cls(_taken(rows, by_row), _taken(documents, by_document), postings)

    @classmethod
    def unpacked(cls, packed: bytes) -> "Block":
        parts: tuple[Columns, Columns, Columns] = ({}, {}, {})
        at = 0
        for columns, kinds in zip(parts, (_ROW, _DOCUMENT, _POSTINGS), strict=True):
            for name, kind in kinds.items():
                columns[name] = np.frombuffer(packed, kind, int.from_bytes(packed[at : at + 8], "little"), at + 8)
                at += 8 + columns[name].nbytes + -columns[name].nbytes % 8
        return cls(*parts)

    def packed(self) -> bytes:
        """Each column's length, and its values padded to eight bytes."""
        columns = map((self.rows | self.documents | self.postings).__getitem__, _ROW | _DOCUMENT | _POSTINGS)
        return b"".join(len(c).to_bytes(8, "little") + c.tobytes() + bytes(-c.nbytes % 8) for c in columns)

    def __len__(self) -> int:
        return len(self.rows["seq"])

    @property
    def size(self) -> int:
        """In documents."""
        return len(self.documents["id"])

    @property
    def bytes_held(self) -> int:
        return sum(array.nbytes for part in (self.rows, self.documents, self.postings) for array in part.values())

    def only(self, kept: Mask, first: Mask) -> "Block":
        """The rows that are `kept`. A document that is no longer `first` becomes a copy."""
        staying = (kept & first)[self.rows["first"]]
        if kept.all() and staying.all():
            return self
        holders, held = self.postings["holders"], staying[self.postings["holders"]]
        postings = _inverted(self._terms()[held], np.cumsum(staying)[holders[held]] - 1, self.postings["counts"][held])
        rows = self.rows | {"first": self.rows["first"] & first}
        return Block(_taken(rows, kept), _taken(self.documents, staying), postings)

    def spans(self, wanted: Keys) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """Where each term's postings start, and end."""
        known, starts = self.postings["terms"], self.postings["starts"]
        return starts[known.searchsorted(wanted)], starts[known.searchsorted(wanted, "right")]

    def _terms(self) -> Keys:
        return np.repeat(self.postings["terms"], np.diff(self.postings["starts"]))


def _read(message: Any) -> tuple[tuple[Any, ...], Counter[str]]:
    found, name = terms(message.content), (message.name or "")[:_LONGEST_NAME]
    parts = terms(name)
    naming = set(parts[:1] if name.isascii() else parts) if parts and weight(parts[0]) >= CONTENT else set()
    document = (
        *(key(message.id), key(f"{message.role}\n{name}"), len(found), sum(map(str.isascii, found))),
        *(min(len(naming), 255), message.role == "user", message.content.rstrip().endswith(("?", "？"))),
    )
    return document, Counter([*found, *(NAMES + part for part in naming), *{IN_NAME + part for part in parts}])


def _inverted(found: Keys, holders: NDArray[Any], counts: NDArray[Any]) -> Columns:
    order = np.argsort(found, kind="stable")
    found = found[order]
    starts = np.flatnonzero(np.append(True, found[1:] != found[:-1])[: len(found)])
    columns = (found[starts], np.append(starts, len(found)), holders[order], counts[order])
    return {name: column.astype(kind) for (name, kind), column in zip(_POSTINGS.items(), columns, strict=True)}


def _columns(rows: list[Any], kinds: dict[str, str]) -> Columns:
    table = np.array(rows, list(kinds.items()))
    return {name: table[name].copy() for name in kinds}


def _taken(columns: Columns, which: NDArray[Any]) -> Columns:
    return {name: column[which] for name, column in columns.items()}


EMPTY = Block.of([], ())
