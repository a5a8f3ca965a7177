"""What is said in a role-play or a mock interview is not said in earnest."""

from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa

from ...storage.schema import messages

_REPLIES = sa.select(messages.c.data).where(
    messages.c.thread_id == sa.bindparam("thread"),
    messages.c.turn.between(sa.bindparam("before"), sa.bindparam("after")),
    messages.c.role == "assistant",
)


def in_role(*replies: Mapping[str, Any] | None) -> bool:
    """Give it the data of the replies before and after a message. A skill that plays someone sets `role`."""
    return any(data and data.get("role") for data in replies)


def acted(connection: sa.Connection, thread_id: str, turn: int) -> bool:
    return in_role(*connection.scalars(_REPLIES, {"thread": thread_id, "before": turn - 1, "after": turn}))
