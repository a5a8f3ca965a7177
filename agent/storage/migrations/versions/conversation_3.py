"""Branches as versions of one conversation, and the folded text that thread search reads."""

import unicodedata
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import takewhile
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "conversation_3"
down_revision = "conversation_2"

_BATCH = 500
_threads = sa.table(
    "threads", *map(sa.column, ("id", "title", "conversation_id", "searchable")), sa.column("lineage", sa.JSON)
)
_messages = sa.table("messages", *map(sa.column, ("seq", "content", "searchable")), sa.column("data", sa.JSON))
_OLDEST_FIRST = """
    SELECT h.id, h.user_id, h.created_at, h.parent_id, h.parent_turn, t.key AS first_key
    FROM threads h LEFT JOIN turns t ON t.thread_id = h.id AND t.number = 1
    ORDER BY h.created_at, h.parent_id IS NOT NULL"""
_OPENINGS = """
    SELECT id FROM messages WHERE seq IN (SELECT min(seq) FROM messages WHERE thread_id = :id GROUP BY turn)
    ORDER BY turn"""


def upgrade() -> None:
    op.add_column("threads", sa.Column("conversation_id", sa.String(32), nullable=False, server_default=""))
    op.add_column("threads", sa.Column("lineage", sa.JSON))
    op.add_column("threads", sa.Column("opened_at", sa.Double, nullable=False, server_default="0"))
    op.add_column("threads", sa.Column("searchable", sa.Text, nullable=False, server_default=""))
    op.add_column("messages", sa.Column("searchable", sa.Text, nullable=False, server_default=""))
    connection = op.get_bind()
    if placed := list(_conversations(connection)):
        connection.execute(_threads.update().where(_threads.c.id == sa.bindparam("which")), placed)
    op.create_index("threads_by_conversation", "threads", ["conversation_id", "updated_at", "id"])
    _fold(connection, _threads.c.id, lambda row: row["title"])
    _fold(connection, _messages.c.seq, _with_translations)


def _conversations(connection: sa.Connection) -> Iterator[dict[str, Any]]:
    """A branch whose parent is gone joins an older thread that had that parent too, or the same first turn."""

    def openings(thread_id: str) -> list[str]:
        return list(connection.scalars(sa.text(_OPENINGS), {"id": thread_id}))

    def shared(own: list[str], other_id: str) -> int:
        pairs = zip(own, openings(other_id), strict=False)
        return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))

    placed: dict[tuple[str, str], dict[str, Any]] = {}  # older ones only: a client may have reused a parent's id
    kin: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for row in connection.execute(sa.text(_OLDEST_FIRST)).all():
        signs = [(row.user_id, name, value) for name in ("parent_id", "first_key") if (value := getattr(row, name))]
        parent, turn = placed.get((row.user_id, row.parent_id)), row.parent_turn or 0
        if row.parent_id and not parent and (older := [each for sign in signs for each in kin[sign]]):
            own = openings(row.id)
            turn, nearest = max(((shared(own, each), each) for each in older), key=lambda found: found[0])
            parent = placed[row.user_id, nearest]
        place: dict[str, Any] = {"which": row.id, "conversation_id": uuid.uuid4().hex, "lineage": []}
        if parent:
            inherited = [split for split in parent["lineage"] if split[0] <= turn]
            place["conversation_id"] = parent["conversation_id"]
            place["lineage"] = [*inherited, [turn + 1, row.created_at, row.id]]
        placed[row.user_id, row.id] = place
        for sign in signs:
            kin[sign].append(row.id)
        yield place


def _fold(connection: sa.Connection, key: sa.ColumnClause[Any], text_of: Callable[[Mapping[Any, Any]], str]) -> None:
    table: Any = key.table
    select = batch = sa.select(table).order_by(key).limit(_BATCH)
    while rows := connection.execute(batch).mappings().all():
        folded = [{"which": row[key.name], "searchable": _folded(text_of(row))} for row in rows]
        connection.execute(table.update().where(key == sa.bindparam("which")), folded)
        batch = select.where(key > rows[-1][key.name])


def _with_translations(row: Mapping[Any, Any]) -> str:
    translation = row["data"].get("translation") if isinstance(row["data"], dict) else None
    translations = translation.values() if isinstance(translation, dict) else ()
    return "\n".join([row["content"], *(text for text in translations if isinstance(text, str))])


def _folded(text: str) -> str:
    """Its own copy: Alembic loads this file alone, and in a program `agent` may be another package."""
    return unicodedata.normalize("NFKC", text).casefold()
