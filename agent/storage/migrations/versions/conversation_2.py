"""What turns are found by, filled in from their records."""

import json
import uuid
import zlib
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "conversation_2"
down_revision = "conversation_1"

_BATCH = 200
# Each thread after those that it may have been forked from.
_TURNS = """
    SELECT t.thread_id, t.number, t.key, t.asked_at, h.user_id, h.parent_turn, m.id, m.created_at,
        (SELECT max(r.id) FROM messages r WHERE r.thread_id = t.thread_id AND r.turn = t.number AND r.role != 'user')
    FROM turns t JOIN threads h ON h.id = t.thread_id
    LEFT JOIN messages m ON m.thread_id = t.thread_id AND m.turn = t.number AND m.role = 'user'
    ORDER BY h.parent_id IS NOT NULL, h.created_at, t.thread_id, t.number"""
_RECORD = "SELECT record FROM turns WHERE thread_id = :thread_id AND number = :number"
_FILL = """
    UPDATE turns SET uid = :uid, ran_in = :ran_in, ran_at = :ran_at, decided_by = :decided_by, models = :models,
        cost = :cost
    WHERE thread_id = :thread_id AND number = :number"""


def upgrade() -> None:
    op.add_column("turns", sa.Column("uid", sa.String(32)))
    op.add_column("turns", sa.Column("ran_in", sa.String(128)))
    op.add_column("turns", sa.Column("ran_at", sa.Double, nullable=False, server_default="0"))
    op.add_column("turns", sa.Column("decided_by", sa.Text))
    op.add_column("turns", sa.Column("models", sa.Text, nullable=False, server_default=""))
    op.add_column("turns", sa.Column("cost", sa.Double))
    op.add_column("turns", sa.Column("retries", sa.Integer, nullable=False, server_default="0"))
    op.add_column("turns", sa.Column("thumb", sa.String(8)))
    op.add_column("turns", sa.Column("tracebacks", sa.JSON))
    connection = op.get_bind()
    rows = list(_identities(connection))
    for first in range(0, len(rows), _BATCH):
        batch = rows[first : first + _BATCH]
        connection.execute(sa.text(_FILL), [row | _read(connection.scalar(sa.text(_RECORD), row)) for row in batch])
    op.create_index("turns_by_uid", "turns", ["uid", "thread_id", "ran_in"])
    found_by = "thread_id number uid ran_in ran_at asked_at status intent decided_by models thumb retries"
    op.create_index("turns_found_by", "turns", [*found_by.split(), "ms", "input_tokens", "output_tokens", "cost"])


def _identities(connection: sa.Connection) -> Iterator[dict[str, Any]]:
    """A fork's copy has the original's key and message ids. One that has a reply of its own was retried there."""
    known: dict[tuple[Any, ...], tuple[str, str]] = {}
    for thread_id, number, key, asked_at, user_id, forked_at, asked, said_at, reply in connection.execute(
        sa.text(_TURNS)
    ).all():
        turn = (user_id, number, key, asked)
        copy_of = known.get((*turn, reply)) if number <= (forked_at or 0) else None
        uid, ran_in = identity = copy_of or (uuid.uuid4().hex, thread_id)
        known.setdefault((*turn, reply), identity)
        known.setdefault((*turn, None), identity)
        yield {"thread_id": thread_id, "number": number, "uid": uid, "ran_in": ran_in, "ran_at": said_at or asked_at}


def _read(packed: bytes | None) -> dict[str, Any]:
    try:
        record = json.loads(zlib.decompress(packed or b""))
        routes = [step["changes"]["route"] for step in record["steps"] if "route" in step["changes"]]
        models = dict.fromkeys(" ".join(call["model"].split())[:100] for call in record["model_calls"])
        costs = [call["cost"] for call in record["model_calls"] if call["cost"] is not None]
        return {
            "decided_by": str(routes[-1]["decided_by"])[:32] if routes and routes[-1] else None,
            "models": "\n".join(list(models)[:4]),
            "cost": sum(costs) if costs else None,
        }
    except (zlib.error, ValueError, LookupError, TypeError):  # no record, or a damaged one, must not stop the start
        return {"decided_by": None, "models": "", "cost": None}
