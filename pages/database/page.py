"""Threads in the sidebar, the open one's checkpoints as a tree, and one checkpoint in full."""

import time
from contextlib import suppress
from functools import cache
from html import escape
from pathlib import Path

import streamlit as st

from agent.errors import MadoguchiError, explain
from agent.foreign import Source
from agent.foreign.report import read_report
from agent.foreign.tree import read_tree

from ..widgets import safe
from ..widgets.session import tr
from . import address, detail, outline, threads

_HERE = Path(__file__).parent
_WIDGETS = _HERE.parent / "widgets"
_LOOK_EVERY = 1.5


@cache
def _styles() -> str:
    files = [_WIDGETS / "styles" / "base.css", _WIDGETS / "styles" / "inspector.css", _HERE / "database.css"]
    return "<style>" + "\n".join(file.read_text("utf-8") for file in files) + "</style>"


def render(source: Source) -> None:
    st.set_page_config(page_title="Madoguchi inspect", page_icon=_WIDGETS / "logo.svg", layout="wide")
    st.html(_styles())
    st.logo(_WIDGETS / "logo.svg", size="large")
    began = time.monotonic()
    with st.sidebar:
        st.html(f'<p class="mg-source" title="{escape(source.name)}">{safe.text(source.short_name)}</p>')
        following = st.toggle(tr("アプリに追従", "Follow the app", "跟随应用"), True, key="follow")
    st.session_state["_version"] = None  # after an error, the next look draws the page again
    with safe.errors_shown():
        version = source.version()
        with st.sidebar:
            newest = threads.render(source)
        if thread := address.thread(newest):
            _thread(source, thread)
        else:
            st.title(tr("インスペクター", "Inspector", "检查器"), anchor=False)
            st.write(tr("表示するスレッドがありません。", "There is no thread to show yet.", "还没有可显示的会话。"))
        st.session_state["_version"] = version
    # A busy app and a slow database must leave time to read and click.
    st.session_state["_rest_until"] = time.monotonic() + max(2 * (time.monotonic() - began), 1)
    if following:
        with st.sidebar:
            _follow(source)


def show_error(error: Exception) -> bool:
    safe.alert(explain(error).phrase)
    return True


def _thread(source: Source, thread: str) -> None:
    chosen, through = address.checkpoint(), address.through()
    tree = source.read(lambda tables: read_tree(tables, thread, through))
    if not tree.places and through:
        address.show(None)
    if not tree.places:
        safe.alert(tr("そのスレッドはありません。", "This database has no such thread.", "没有该会话。"), "warn")
        return
    # With none chosen, the root's newest: it has the whole conversation while a subgraph runs.
    place = chosen or next((place for place in tree.places if not place[0]), tree.places[0])
    report = source.read(lambda tables: read_report(tables, thread, place))
    with st.container(key="database"):
        left, right = st.columns([2, 5], gap="medium")
    with left:
        outline.render(source, thread, tree, place)
    with right:
        if report:
            detail.render(source, thread, report)
        else:
            gone = "There is no such checkpoint. The app may have pruned it."
            safe.alert(tr("そのチェックポイントはありません。", gone, "没有该检查点，可能已被应用清理。"), "warn")


@st.fragment(run_every=_LOOK_EVERY)
def _follow(source: Source) -> None:
    if time.monotonic() < st.session_state["_rest_until"]:
        return
    with suppress(MadoguchiError):  # the whole page says why
        if source.version() == st.session_state["_version"]:
            return
    st.rerun()
