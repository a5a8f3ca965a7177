"""A Japanese reply, to read and to listen to."""

import streamlit as st

from . import safe


def japanese(text: str, key: str) -> None:
    st.html(safe.markdown(text, "mg-reply"))


def listen(text: str, key: str, fresh: bool) -> None:
    """Drawn in the reply's row of actions. `fresh` is true for the reply that this session last asked for."""
