"""The page's tool calls."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import streamlit as st

from agent.errors import ToolError
from agent.phrase import Phrase
from agent.skill import Undo
from agent.skills.drafts import wording
from agent.skills.drafts.tools import Change
from agent.tools.contract import Result, Tool

from ..widgets import safe
from ..widgets.session import assistant, user_id

OPEN, UNDO = "_draft-open", "_draft-undo"


def call(tool: Tool[Result], **arguments: Any) -> Result:
    return assistant().call_tool(user_id(), tool, **arguments)


def write(what: Phrase, tool: Tool[Change], **arguments: Any) -> NoReturn:
    """Shows the draft that was written, and offers Undo."""
    change = call(tool, **arguments)
    if change.id:
        # Or "undo" in the chat would take back an earlier write in its place.
        assistant().note_write(user_id(), wording.INTENT, Undo(what, {"change": change.id}))
        st.session_state[UNDO] = {"change": change.id, "what": what.to_json()}
    if change.drafts:
        st.session_state[OPEN] = change.drafts[0].id
    st.rerun()


@contextmanager
def shown_errors() -> Iterator[None]:
    with safe.errors_shown():
        try:
            yield
        except ToolError as error:
            if error.refusal not in wording.REFUSALS:
                raise
            safe.alert(wording.REFUSALS[error.refusal])
