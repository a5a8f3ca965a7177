"""One turn in the chat: the user's message, then the reply or what stands in its place."""

from collections.abc import Sequence

import streamlit as st

from agent.storage.conversations import Fork
from agent.storage.threads import Message, Thread
from agent.storage.turns import TurnRow

from . import asked, reply, unanswered, versions
from .actions import start

__all__ = ["render", "start", "versions"]


def render(thread: Thread, row: TurnRow, messages: Sequence[Message], fork: Fork) -> None:
    last, place = row.number == thread.turn_count, f"{thread.id[:32]}-{row.number}"
    if messages[0].role != "user":  # an imported thread may open with a reply
        versions.apart(thread, row.number, fork.messages, "", f"{place}-start")
    for index, message in enumerate(messages):
        key = f"{place}-{index}"
        if message.role == "user":
            with st.container(key=f"asked-{key}", gap=None):
                asked.render(thread, message, key, () if index else fork.messages)
        else:
            with st.container(key=f"reply-{key}", gap="xsmall"):
                replies = fork.replies if message is messages[-1] else ()
                reply.render(thread, message, messages[0], key, last, replies, row.thumb)
    if row.status != "done":
        with st.container(key=f"reply-{place}-open", gap="xsmall"):
            unanswered.render(thread, row, last)
    if messages[-1].role == "user":
        versions.apart(thread, row.number, fork.replies, "", f"{place}-end")
