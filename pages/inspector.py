"""Why did it say that? Everything recorded about one turn."""

import streamlit as st

from agent.phrase import Phrase

from .widgets import safe, session
from .widgets.page import Page
from .widgets.session import assistant, user_id


def render() -> None:
    if thread_id := session.thread_id():
        thread = assistant().thread(user_id(), thread_id)
        st.html(safe.code(safe.pretty(assistant().inspection.turn(thread, thread.turn_count))))


PAGE = Page(Phrase("インスペクター", "Inspector", "检查器"), ":material/frame_inspect:", "inspector", 1, render)
