"""What stands in place of a reply: its stream, an approval, or why there is none."""

from typing import Any

import streamlit as st

from agent.reading.parts import parts_of
from agent.runtime.live import Live
from agent.storage.threads import Thread
from agent.storage.turns import TurnRow

from .. import safe
from ..route import intent_title
from ..session import assistant, t, tr, user_id
from . import approval
from .actions import RETRY, inspect, start, undo_button

POLL_SECONDS = 0.15
_DRAWN = 6000  # characters


def render(thread: Thread, row: TurnRow, last: bool) -> None:
    if row.status == "running":
        live = assistant().live(thread)
        st.fragment(_running, run_every=POLL_SECONDS if live else 1)(thread, row.number, live)
        # By the message box: under the growing text it would move away between a mouse's press and release.
        if live and st.bottom.button(tr("停止", "Stop", "停止"), icon=":material/stop_circle:", key="stop"):
            assistant().stop(thread)
            st.rerun()
        return
    turn = assistant().inspection.turn(thread, row.number)
    if turn["recorded"] and isinstance(output := turn["state"].get("output"), dict):
        _written(thread, output, f"{thread.id[:32]}-{row.number}")
    if row.status == "waiting":
        if turn["approval"]:  # unless another tab has just decided
            approval.render(thread, turn["approval"])
        return
    label = t(RETRY)
    watched: Live | None = st.session_state.get("_watched")
    ended = watched.outcome.result() if watched and watched.outcome.done() else None
    if row.status == "failed":
        safe.alert(t(turn["error"]["message"]) if turn["error"] else tr("失敗しました。", "It failed.", "失败了。"))
    elif row.status == "stopped":
        safe.alert(tr("返事の前に停止しました。", "Stopped before it replied.", "已在回复前停止。"), "warn")
    elif ended and ended.error and (ended.thread_id, ended.turn) == (thread.id, row.number):
        safe.alert(ended.error.phrase)  # the failure itself could not be stored
    else:
        label = tr("再開", "Resume", "继续")
        cause = tr(
            "返事の途中でアプリが止まりました。メッセージは残っています。",
            "The app was interrupted before it replied. Your message is kept.",
            "应用在回复前中断了。你的消息已保留。",
        )
        safe.alert(cause, "warn")
    with st.container(horizontal=True, vertical_alignment="center"):
        key = "retry" if last else f"retry-{thread.id[:32]}-{row.number}"
        again = st.button(label, icon=":material/refresh:", type="primary" if last else "secondary", key=key)
        inspect(thread, row.number)
    if again:
        start(lambda: assistant().retry(thread, row.number))


def _written(thread: Thread, output: dict[str, Any], key: str) -> None:
    """What an earlier request of the same message has saved already."""
    for index, (_, part) in enumerate(parts_of(None, output)):
        if isinstance(undo := part.get("undo"), dict) and (write := assistant().write(user_id(), str(undo.get("id")))):
            safe.alert(write.what, "accent")
            undo_button(thread, write.id, f"{key}-open-{index}")


def _end_of(text: str) -> str:
    """A reply under way is drawn several times a second, in the process that all users share."""
    return text if len(text) <= _DRAWN else f"…{text[-_DRAWN:]}"


def _running(thread: Thread, number: int, live: Live | None) -> None:
    """With no Live, another process is answering."""
    if live.outcome.done() if live else assistant().inspection.row(thread, number).status != "running":
        st.rerun()
    title = intent_title(((live.state or {}).get("route") or {}).get("intent")) if live else ""
    steps = "".join(f"<li>{safe.text(t(step['text']))}</li>" for step in live.progress) if live else ""
    text = safe.markdown(_end_of(so_far), "mg-reply") if live and (so_far := live.text) else ""
    st.html(
        f'<div class="mg-live" aria-busy="true"><div class="mg-kind">{safe.text(title or "Madoguchi")}</div>'
        f'<ol class="mg-steps">{steps}</ol>{text}<span class="mg-dots"><i></i><i></i><i></i></span></div>'
    )
