"""What is open, kept in the URL so that a link leads to it. The URL never names a database."""

from typing import NoReturn

import streamlit as st

from agent.foreign.source import Place
from agent.text.characters import storable


def _read(name: str) -> str:
    return storable(st.query_params.get(name, ""))


def thread(default: str | None) -> str | None:
    """The default is kept, so that another thread's activity does not turn the page."""
    if not _read("thread") and default:
        st.query_params["thread"] = default
    return _read("thread") or None


def checkpoint() -> Place | None:
    """None stands for the newest."""
    return (_read("ns"), _read("checkpoint")) if _read("checkpoint") else None


def through() -> str | None:
    """The id at which the tree's page ends. None stands for the last page."""
    return _read("through") or None


def open_thread(name: str) -> NoReturn:
    st.query_params.from_dict({"thread": name})
    st.rerun()


def show(place: Place | None, page_through: str | None = None) -> NoReturn:
    namespace, id = place or ("", "")
    wanted = {"thread": _read("thread"), "ns": namespace, "checkpoint": id, "through": page_through}
    st.query_params.from_dict({name: value for name, value in wanted.items() if value})
    st.rerun()
