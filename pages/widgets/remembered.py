"""Under a reply: the facts that were kept from the user's message, each with Undo."""

import streamlit as st

from agent.runtime.live import Live
from agent.storage.threads import Thread

from . import safe
from .session import assistant, tr, user_id

_POLL_SECONDS = 0.5


def render(thread: Thread, turn: int, key: str) -> None:
    live: Live | None = st.session_state.get("_watched")
    if live and live.remembering and (live.thread_id, live.turn) == (thread.id, turn):
        st.fragment(_wait, run_every=_POLL_SECONDS)(live)
        return
    for fact in assistant().memory.told_in(user_id(), thread.id, turn):
        row = st.container(horizontal=True, gap="small", vertical_alignment="center", key=f"actions-{key}-{fact.id}")
        said = tr("覚えました：", "Remembered: ", "已记住：") + fact.text
        row.html(f'<div class="mg-notice">{safe.text(said)}</div>', width="content")
        if row.button(
            tr("元に戻す", "Undo", "撤销"), f"unsay-{key}-{fact.id}", icon=":material/undo:", type="tertiary"
        ):
            assistant().memory.take_back(user_id(), fact.id)
            st.toast(tr("忘れました。", "Forgotten.", "已忘记。"))
            st.rerun()


def _wait(live: Live) -> None:
    if not live.remembering:
        st.rerun()
