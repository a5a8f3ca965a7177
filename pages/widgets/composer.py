"""The chat box."""

import streamlit as st

from .session import tr

_KEY = "composer"


def render() -> str | None:
    """The message to send, if there is one."""
    if "_restored" in st.session_state:
        st.session_state[_KEY] = st.session_state.pop("_restored")
    placeholder = tr(
        "日本語・中文・English でどうぞ", "Write in 日本語, 中文 or English", "可以用日本語、中文或 English"
    )
    return st.chat_input(placeholder, key=_KEY)


def restore(text: str) -> None:
    """Puts a message that could not be sent back in the box, on the next run."""
    st.session_state["_restored"] = text
