"""The thread's turns, a page at a time."""

import streamlit as st

from agent.storage.threads import Thread, title_from
from agent.storage.turns import TurnRow

from ..widgets.options import Option, pick
from ..widgets.session import assistant, tr
from .figures import duration

_PAGE = 10


def status(name: str) -> str:
    return {
        "running": tr("実行中", "running", "运行中"),
        "failed": tr("失敗", "failed", "失败"),
        "stopped": tr("停止", "stopped", "已停止"),
        "waiting": tr("承認待ち", "waiting for approval", "等待批准"),
        "interrupted": tr("中断", "interrupted", "已中断"),
    }.get(name, "")


def render(thread: Thread, number: int) -> None:
    first = (number - 1) // _PAGE * _PAGE + 1
    last = min(first + _PAGE - 1, thread.turn_count)
    openers = {message.turn: message.content for message in reversed(assistant().messages(thread, first, last))}
    options = [
        Option(str(row.number), f"{row.number}. {title_from(openers[row.number])}", _note(row))
        for row in assistant().inspection.rows(thread, first, last)
    ]
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
        st.caption(f"{tr('ターン', 'Turns', '轮次')} {first}–{last} / {thread.turn_count}", width="stretch")
        if st.button("‹", help=tr("前へ", "Earlier turns", "更早"), disabled=first == 1, key="earlier_turns"):
            _show(first - 1)
        if st.button(
            "›", help=tr("次へ", "Later turns", "更晚"), disabled=last == thread.turn_count, key="later_turns"
        ):
            _show(last + 1)
    if picked := pick(options, "timeline", layout="list", selected=str(number)):
        _show(int(picked[0]))
    if thread.turn_count > _PAGE:
        label = tr("ターンへ移動", "Go to turn", "跳转到")
        wanted = st.number_input(label, 1, thread.turn_count, number, key=f"go-{thread.id}-{number}")
        if wanted != number:
            _show(wanted)


def _note(row: TurnRow) -> str:
    return " · ".join(filter(None, [row.intent, status(row.status) or (duration(row.ms) if row.ms else "")]))


def _show(number: int) -> None:
    st.query_params["turn"] = str(number)
    st.rerun()
