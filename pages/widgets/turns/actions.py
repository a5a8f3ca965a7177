"""What messages and replies share: starting a turn, and the small buttons."""

import math
from collections.abc import Callable

import streamlit as st

from agent.phrase import Phrase
from agent.runtime.live import Live
from agent.storage.threads import Message, Thread

from .. import dialog, safe, session
from ..once import LastAct
from ..session import assistant, tr, user_id

RETRY = Phrase("もう一度", "Retry", "重试")


def start(begin: Callable[[], Live]) -> None:
    """Starts a turn and shows its thread, once for a double click.

    The second click runs the page again while the first run is still in `begin`, and that run can then no longer
    write to the session. So both hold the same press, until one of them has opened the thread.
    """

    def spend_and_begin() -> Live:
        assistant().rate_limit.spend(user_id())
        return begin()

    with safe.errors_shown():
        press: LastAct = st.session_state.setdefault("_pressed", LastAct(seconds=math.inf))
        st.session_state["_watched"] = live = press.once("turn", spend_and_begin)
        session.set_thread(live.thread_id)
        dialog.release()
        st.session_state.pop("_pressed", None)
        session.open_thread(live.thread_id)


def action(label: str, icon: str, key: str) -> bool:
    return st.button(label, icon=f":material/{icon}:", type="tertiary", key=f"{icon}-{key}")


def pin(thread: Thread, message: Message, key: str) -> None:
    if message.pinned:
        clicked = action(tr("固定を外す", "Unpin", "取消置顶"), "keep_off", key)
    else:
        clicked = action(tr("固定", "Pin", "置顶"), "keep", key)
    if clicked:
        assistant().pin(thread, message.id, not message.pinned)
        st.rerun()


def inspect(thread: Thread, turn: int) -> None:
    place = {"thread": thread.id, "turn": str(turn)}
    label = tr("中を見る", "Inspect", "查看过程")
    st.page_link(session.page("inspector"), label=label, icon=":material/frame_inspect:", query_params=place)


def undo_button(thread: Thread, write_id: str, key: str) -> None:
    if not (write := assistant().write(user_id(), write_id)):
        return
    if write.undone_by:
        st.html(safe.chip(tr("元に戻しました", "Undone", "已撤销")))
    elif st.button(tr("元に戻す", "Undo", "撤销"), icon=":material/undo:", key=f"undo-{key}"):
        start(lambda: assistant().undo(thread, write.id, session.language()))
