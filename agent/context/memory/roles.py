"""What is said in a role-play or a mock interview is not said in earnest."""

from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa

from ...storage.schema import messages


def in_role(*replies: Mapping[str, Any] | None) -> bool:
    """Give it the data of the replies before and after a message. A skill that plays someone sets `role`."""
    return any(data and data.get("role") for data in replies)


def acted(connection: sa.Connection, thread_id: str, turn: int) -> bool:
    around = (messages.c.thread_id == thread_id, messages.c.turn.in_((turn - 1, turn)), messages.c.role == "assistant")
    return in_role(*connection.scalars(sa.select(messages.c.data).where(*around)))
