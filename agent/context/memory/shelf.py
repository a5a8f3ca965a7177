"""Keeps the indexes of recent users in memory, and true to the database whoever writes to it.

A turn only loads stored blocks and reads the few messages after them. All else is `settle`, which no turn waits for.
"""

import threading
from collections import OrderedDict, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import sqlalchemy as sa

from ...storage.schema import messages
from . import facts
from .binding import Binding, firsts
from .block import EMPTY, FORMAT, Block, digest_keys
from .index import Index, Part
from .schema import blocks, forgotten
from .veil import Judged

MOST_BYTES = 160_000_000
_MOST_USERS = 500
_BLOCK, _BLOCK_POSTINGS = 4096, 600_000  # a block is full at so many messages, or terms of messages
_LOOSE, _LOOSE_POSTINGS = 128, 40_000  # so many are worth storing
_STEP = 512  # messages read at a time, and the most that a turn reads
_PREPARED = 4
_TRIES = 5


@dataclass
class _Slot:
    index: Index | None = None
    listing: Any = None
    """The stamps and loose messages that `index` was made from."""
    copies: int = 0
    """The sum of the `seq` of forks' copies, which get their originals' facts whenever it changes."""
    judged: Judged = field(default_factory=dict)
    reading: threading.Lock = field(default_factory=threading.Lock)
    writing: threading.Lock = field(default_factory=threading.Lock)


class Shelf:
    def __init__(self, db: sa.Engine) -> None:
        self._db = db
        self._slots: OrderedDict[str, _Slot] = OrderedDict()
        self._lock = threading.Lock()

    def index(self, connection: sa.Connection, user_id: str) -> Index:
        """With the newest messages. It may lack some of a bulk, or have deleted ones, until it is settled."""
        return self._current(Binding(connection, user_id), self._slot(user_id))[0]

    def settle(self, user_id: str) -> Index:
        """Brings the stored blocks in line with the transcript. It takes as long as there are changes."""
        slot = self._slot(user_id)
        with slot.writing, self._db.connect() as connection:
            binding = Binding(connection, user_id)
            marks = list(connection.scalars(sa.select(forgotten.c.digest).filter_by(user_id=user_id)))
            for _ in range(_TRIES):
                index, chain = self._current(binding, slot)
                if not any(step(binding, index, chain) for step in (_mend, _trim, _extend)):
                    _drop_unused(binding, index, marks)
                    break
            else:
                index, _ = self._current(binding, slot)
            self.store_vectors(connection, user_id, index)
            return index

    def worth_preparing(self) -> list[str]:
        """At a start: the long histories that an earlier release left without blocks, and the last ones in use."""
        bound = sa.select(blocks.c.user_id).filter_by(format=FORMAT)
        long = sa.select(messages.c.user_id, messages.c.user_id.in_(bound)).group_by(messages.c.user_id)
        with self._db.connect() as connection:
            found = connection.execute(
                long.having(sa.func.count() > _STEP).order_by(sa.func.max(messages.c.seq).desc())
            )
            return [user_id for at, (user_id, is_bound) in enumerate(found) if at < _PREPARED or not is_bound]

    def store_vectors(self, connection: sa.Connection, user_id: str, index: Index) -> None:
        for part in index.parts[:-2]:  # the last stored block is still growing
            if not part.vectors_stored and part.embedded.all():
                Binding(connection, user_id).store_vectors(part)

    def judged(self, user_id: str) -> Judged:
        return self._slot(user_id).judged

    def drop(self, user_id: str) -> None:
        with self._lock:
            self._slots.pop(user_id, None)

    def _slot(self, user_id: str) -> _Slot:
        with self._lock:
            slot = self._slots.setdefault(user_id, _Slot())
            self._slots.move_to_end(user_id)
            if len(self._slots) > _MOST_USERS:
                self._slots.popitem(last=False)
            return slot

    def _make_room(self, keeping: _Slot) -> None:
        with self._lock:
            held = [(slot, index.bytes_held) for slot in self._slots.values() if (index := slot.index)]
            excess = sum(size for _, size in held) - MOST_BYTES
            for slot, size in held:
                if excess > 0 and slot is not keeping:
                    slot.index, excess = None, excess - size

    def _current(self, binding: Binding, slot: _Slot) -> tuple[Index, list[Any]]:
        """The index has a part for each link of the chain, and one more for the loose messages after them."""
        with slot.reading:
            old, chain = slot.index, binding.chain()[0]
            parts = _loaded(binding, chain, old)
            del chain[len(parts) :]
            loose = binding.newest(chain[-1].last_seq if chain else 0, _STEP)
            listing = ([part.stamp for part in parts], loose)
            if old and listing == slot.listing:
                return old, chain
            tail = binding.revised(old.parts[-1].block if old else EMPTY, loose, [part.block for part in parts])
            index = Index([*parts, binding.with_vectors(tail)], old)
            if old and not np.array_equal(old.row("seq"), index.row("seq")[: len(old.row("seq"))]):
                slot.judged.clear()  # a thread may be gone
            if (copies := int(index.row("seq")[~index.row("first")].sum())) != slot.copies:
                _share_facts(binding, index)
            slot.index, slot.listing, slot.copies = index, listing, copies
        self._make_room(slot)
        return index, chain


def unsettled(index: Index) -> bool:
    """Whether enough messages are in no stored block."""
    return _holds(index.parts[-1].block, _LOOSE, _LOOSE_POSTINGS)


def _holds(block: Block, messages: int, postings: int) -> bool:
    return len(block) >= messages or len(block.postings["holders"]) >= postings


def _loaded(binding: Binding, chain: list[Any], old: Index | None) -> list[Part]:
    known, parts = {part.stamp: part for part in old.parts} if old else {}, []
    for link in chain:
        if not (part := known.get(link.stamp) or binding.load(link) or _successor(binding, link)):
            break
        parts.append(part)
    return parts


def _successor(binding: Binding, replaced: Any) -> Part | None:
    """The block that another thread or process has just stored in its place."""
    span = (replaced.after_seq, replaced.last_seq)
    same = (link for link in binding.chain()[0] if (link.after_seq, link.last_seq) == span)
    return next(map(binding.load, same), None)


def _mend(binding: Binding, index: Index, chain: list[Any]) -> bool:
    """Works deletions and late commits into the stored blocks. True if there were any."""
    earlier, changed = list[Block](), False
    for link in binding.chain()[1]:
        binding.remove(link)
    for link, part in zip(chain, index.parts, strict=False):
        block = part.block
        true = binding.is_true(block, link.after_seq, link.last_seq)
        if not (true and np.array_equal(block.rows["first"], firsts(block.rows["digest"], earlier))):
            listing, changed = binding.oldest(link.after_seq, link.last_seq, 2 * _BLOCK + 1), True
            if len(listing) > 2 * _BLOCK:  # an import committed late, so it is all bound anew from here
                binding.remove(link)
                break
            block = binding.revised(block, listing, earlier)
            binding.store(block, link.after_seq, link.last_seq, link)
        earlier.append(block)
    return changed


def _trim(binding: Binding, index: Index, chain: list[Any]) -> bool:
    """Ends the chain at its last message. True if it reached further.

    After a restore, the numbers above the highest are handed out again, and a turn looks only beyond the chain.
    """
    for link, part in reversed(list(zip(chain, index.parts, strict=False))):
        if len(part.block):
            if (last := int(part.block.rows["seq"][-1])) < link.last_seq:
                binding.store(part.block, link.after_seq, last, link)
            return bool(last < chain[-1].last_seq)
        binding.remove(link)
    return bool(chain)


def _extend(binding: Binding, index: Index, chain: list[Any]) -> bool:
    """Stores the loose messages, if there are enough. True if so."""
    if not unsettled(index):
        return False
    earlier, last = [part.block for part in index.parts[:-1]], chain[-1].last_seq if chain else 0
    growing = chain[-1] if chain and not _holds(earlier[-1], _BLOCK, _BLOCK_POSTINGS) else None
    after, pieces = (growing.after_seq, [earlier.pop()]) if growing else (last, [])
    listing = binding.oldest(last, most=_STEP)
    while listing:
        pieces.append(binding.revised(index.parts[-1].block, listing, [*earlier, *pieces]))
        last = listing[-1].seq
        listing = binding.oldest(last, most=_STEP) if len(listing) == _STEP else []
        postings = sum(len(piece.postings["holders"]) for piece in pieces)
        if not listing or sum(map(len, pieces)) >= _BLOCK or postings >= _BLOCK_POSTINGS:
            earlier.append(Block.joined(pieces))
            binding.store(earlier[-1], after, last, growing)
            after, pieces, growing = last, [], None
    return True


def _drop_unused(binding: Binding, index: Index, marks: list[str]) -> None:
    """A message's mark as forgotten goes with its last copy."""
    used = np.isin(digest_keys(marks), index.row("digest"))
    if unused := [mark for mark, there in zip(marks, used, strict=True) if not there]:
        binding.connection.execute(
            forgotten.delete().filter_by(user_id=binding.user_id).where(forgotten.c.digest.in_(unused))
        )
        binding.connection.commit()


def _share_facts(binding: Binding, index: Index) -> None:
    connection, copies = binding.connection, defaultdict(list)
    told = index.documents_at(facts.sources(connection, binding.user_id))
    rows = np.flatnonzero(~index.row("first") & np.isin(index.document_of, told[told >= 0]))
    originals = index.column("seq")[index.document_of[rows]]
    for original, copy in zip(originals.tolist(), index.row("seq")[rows].tolist(), strict=True):
        copies[original].append(copy)
    if copies:
        with suppress(sa.exc.IntegrityError):  # the fork is already deleted
            facts.copy(connection, binding.user_id, copies)
            connection.commit()
        connection.rollback()
