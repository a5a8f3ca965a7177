"""One turn in the chat: the user's message, then the reply or what stands in its place."""

from collections.abc import Sequence

import streamlit as st

from agent.storage.threads import Message, Thread
from agent.storage.turns import TurnRow

from . import asked, reply, unanswered
from .actions import start

__all__ = ["render", "start"]


def render(thread: Thread, row: TurnRow, messages: Sequence[Message]) -> None:
    last = row.number == thread.turn_count
    for index, message in enumerate(messages):
        key = f"{thread.id[:32]}-{row.number}-{index}"
        if message.role == "user":
            with st.container(key=f"asked-{key}", gap=None):
                asked.render(thread, message, key)
        else:
            with st.container(key=f"reply-{key}", gap="xsmall"):
                reply.render(thread, message, messages[0], key, last)
    if row.status != "done":
        with st.container(key=f"reply-{thread.id[:32]}-{row.number}-open", gap="xsmall"):
            unanswered.render(thread, row, last)
