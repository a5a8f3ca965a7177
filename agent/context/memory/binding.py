"""Makes blocks from the transcript, and keeps them in the database so that no process has to make them again.

A stored block covers the user's messages with `after_seq < seq <= last_seq`, and the next begins where it ends.
A link is such a block's row without its arrays, and a user's links in order are their chain.
"""

import uuid
from collections.abc import Sequence
from typing import Any

import numpy as np
import sqlalchemy as sa

from ...storage.schema import messages
from .block import EMPTY, FORMAT, Block, Keys, Mask, digest, digest_keys
from .facts import insert_new
from .index import VECTOR, Part
from .schema import blocks, vectors

Listing = Sequence[Any]
"""The `seq` and `created_at` of messages, in order."""

END = 2**31 - 1
_READ_AT_ONCE = 128

_RANGE = (
    messages.c.user_id == sa.bindparam("user"),
    messages.c.seq > sa.bindparam("after"),
    messages.c.seq <= sa.bindparam("last"),
)
_LISTED = sa.select(messages.c.seq, messages.c.created_at).where(*_RANGE).limit(sa.bindparam("most"))
_OLDEST, _NEWEST = _LISTED.order_by(messages.c.seq), _LISTED.order_by(messages.c.seq.desc())
# On Postgres a lower seq can commit after a higher one, so the highest alone would miss it.
_TOTALS = sa.select(sa.func.count(), sa.func.sum(messages.c.seq)).where(*_RANGE)
_MESSAGES = sa.select(*messages.c["seq", "id", "thread_id", "turn", "role", "name", "content", "created_at"]).where(
    messages.c.seq.in_(sa.bindparam("seqs", expanding=True))
)
_VECTORS = sa.select(vectors.c.seq, vectors.c.vector).where(
    vectors.c.user_id == sa.bindparam("user"), vectors.c.seq.between(sa.bindparam("first"), sa.bindparam("last"))
)
_STORED = sa.select(*blocks.c["after_seq", "last_seq", "stamp", "format"]).where(
    blocks.c.user_id == sa.bindparam("user")
)


class Binding:
    """One user's, on one connection."""

    def __init__(self, connection: sa.Connection, user_id: str) -> None:
        self.connection, self.user_id = connection, user_id

    def chain(self) -> tuple[list[Any], list[Any]]:
        """The stored blocks that follow each other from the start, and the strays."""
        stored = {row.after_seq: row for row in self.connection.execute(_STORED, {"user": self.user_id})}
        chain, after = [], 0
        while after in stored and stored[after].format == FORMAT:
            chain.append(stored.pop(after))
            after = chain[-1].last_seq
        return chain, list(stored.values())

    def oldest(self, after: int, last: int = END, most: int = END) -> Listing:
        return self.connection.execute(_OLDEST, self._range(after, last) | {"most": most}).all()

    def newest(self, after: int, most: int) -> Listing:
        return self.connection.execute(_NEWEST, self._range(after, END) | {"most": most}).all()[::-1]

    def is_true(self, block: Block, after: int, last: int) -> bool:
        count, total = self.connection.execute(_TOTALS, self._range(after, last)).one()
        return bool((count, total or 0) == (len(block), block.rows["seq"].sum()))

    def revised(self, old: Block, listing: Listing, earlier: Sequence[Block]) -> Block:
        """A block of the listed messages. Only those are read that `old` lacks, or has as copies of what is gone."""
        # A message with another time is another one: a backup has been restored.
        listed, known = (
            set(map(tuple, listing)),
            zip(old.rows["seq"].tolist(), old.rows["created_at"].tolist(), strict=True),
        )
        kept = np.array([pair in listed for pair in known], bool)
        new = self._read(sorted({seq for seq, _ in listed}.difference(old.rows["seq"][kept].tolist())))
        seqs = np.append(old.rows["seq"][kept], np.array([message.seq for message in new], np.int64))
        order = np.argsort(seqs)
        digests = np.append(old.rows["digest"][kept], digest_keys(map(digest, new)))
        documents = seqs[order][firsts(digests[order], earlier)]
        first = np.isin(old.rows["seq"], documents)
        promoted = kept & first & ~old.rows["first"]
        new += self._read(old.rows["seq"][promoted].tolist())
        block = old.only(kept & ~promoted, first)
        return Block.joined([block, Block.of(new, set(documents.tolist()))]) if new else block

    def with_vectors(self, block: Block, stamp: str = "") -> Part:
        part, seqs = Part(block, np.zeros(block.size, VECTOR), np.zeros(len(block), bool), stamp), block.rows["seq"]
        span = {"user": self.user_id, "first": int(seqs[0]), "last": int(seqs[-1])} if len(block) else None
        if span and (found := dict(self.connection.execute(_VECTORS, span).all())):
            part.embedded = np.isin(seqs, list(found))
            packed = b"".join(map(found.__getitem__, seqs[part.embedded & block.rows["first"]].tolist()))
            part.set_vectors(part.embedded[block.rows["first"]], packed)
        return part

    def load(self, link: Any) -> Part | None:
        """None if it has been replaced meanwhile."""
        row = self.connection.execute(sa.select(blocks.c.words, blocks.c.vectors).where(*self._this(link))).first()
        if not row:
            return None
        block = Block.unpacked(row.words)
        if row.vectors is None:
            return self.with_vectors(block, link.stamp)
        return Part(block, np.frombuffer(row.vectors, VECTOR), np.ones(len(block), bool), link.stamp, True)

    def store(self, block: Block, after: int, last: int, replacing: Any = None) -> None:
        """Does nothing if another process was first, or if the messages have changed meanwhile."""
        row = {"last_seq": last, "message_count": len(block), "stamp": uuid.uuid4().hex, "format": FORMAT}
        row |= {"words": block.packed(), "vectors": None}
        self.connection.rollback()
        if replacing:
            self.connection.execute(blocks.update().where(*self._this(replacing)).values(row))
        else:
            self.connection.execute(
                insert_new(self.connection, blocks), row | {"user_id": self.user_id, "after_seq": after}
            )
        # After the write, which holds off a deletion on SQLite: nothing of an erased user may be stored again.
        (self.connection.commit if self.is_true(block, after, last) else self.connection.rollback)()

    def store_vectors(self, part: Part) -> None:
        """One value is read much faster than a row for each message."""
        self.connection.execute(blocks.update().where(*self._this(part)).values(vectors=part.vectors.tobytes()))
        self.connection.commit()
        part.vectors_stored = True

    def remove(self, link: Any) -> None:
        self.connection.execute(blocks.delete().where(*self._this(link)))
        self.connection.commit()

    def _read(self, seqs: list[int]) -> list[Any]:
        pages = (seqs[start : start + _READ_AT_ONCE] for start in range(0, len(seqs), _READ_AT_ONCE))
        return [row for page in pages for row in self.connection.execute(_MESSAGES, {"seqs": page}).all()]

    def _this(self, link: Any) -> tuple[sa.ColumnElement[bool], ...]:
        return blocks.c.user_id == self.user_id, blocks.c.stamp == link.stamp

    def _range(self, after: int, last: int) -> dict[str, Any]:
        return {"user": self.user_id, "after": after, "last": last}


def outdated_users(connection: sa.Connection) -> list[str]:
    """Those with a stored block that has more messages than the transcript has in its range, or fewer."""
    covered = (messages.c.seq > blocks.c.after_seq, messages.c.seq <= blocks.c.last_seq)
    count = sa.select(sa.func.count()).where(messages.c.user_id == blocks.c.user_id, *covered).scalar_subquery()
    return list(connection.scalars(sa.select(blocks.c.user_id).where(blocks.c.message_count != count).distinct()))


def firsts(digests: Keys, earlier: Sequence[Block]) -> Mask:
    """Which are no copy of one before them."""
    first = np.zeros(len(digests), bool)
    first[np.unique(digests, return_index=True)[1]] = True
    known = np.concatenate([block.rows["digest"] for block in (EMPTY, *earlier)])
    # Their last bits rule out nearly all, which saves sorting the history.
    endings = np.zeros(1 << 16, bool)
    endings[digests.astype(np.uint16)] = True
    return first & ~np.isin(digests, known[endings[known.astype(np.uint16)]])
