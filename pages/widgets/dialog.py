"""A dialog that stays open, with what is typed in it, when the page runs again, as it does when a reply ends."""

from collections.abc import Callable
from typing import NoReturn

import streamlit as st

from . import session

_KEY = "_dialog"


def hold(title: str, draw: Callable[..., None], *arguments: object) -> None:
    """Opens it on the next run: for a callback. Elsewhere, use `show`."""
    st.session_state[_KEY] = st.session_state["_path"], title, draw, arguments


def show(title: str, draw: Callable[..., None], *arguments: object) -> NoReturn:
    hold(title, draw, *arguments)
    st.rerun()


def release() -> None:
    """It closes on the next run of the whole page."""
    st.session_state.pop(_KEY, None)


def close() -> NoReturn:
    release()
    st.rerun()


def render() -> None:
    """The shell calls it at the same point of every run: a dialog that moved would be drawn afresh."""
    if not (held := st.session_state.get(_KEY)):
        return
    path, title, draw, arguments = held
    if path != st.session_state["_path"] or session.by_history():
        release()
    else:
        st.dialog(title, on_dismiss=release)(_content)(draw, arguments)


def _content(draw: Callable[..., None], arguments: tuple[object, ...]) -> None:
    if _KEY not in st.session_state:  # the second half of a double click
        st.rerun()
    draw(*arguments)
