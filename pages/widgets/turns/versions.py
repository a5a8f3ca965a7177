"""‹ 2/3 › between the versions of a message or a reply, and deleting one of them."""

from collections.abc import Sequence

import streamlit as st

from agent.storage.threads import Thread

from .. import dialog, safe, session
from ..session import assistant, tr, user_id

_MOST_OPENED = 30  # turns that are drawn so that the place of the switch stays on the page


def pager(thread: Thread, turn: int, versions: Sequence[str], key: str) -> None:
    """Nothing, unless there are several."""
    if len(versions) < 2:
        return
    at = versions.index(thread.id)
    with st.container(horizontal=True, gap=None, vertical_alignment="center", width="content", key=f"versions-{key}"):
        before = _icon(tr("前のバージョン", "Previous version", "上一个版本"), "chevron_left", key, at == 0)
        st.html(f'<span class="mg-version">{at + 1}/{len(versions)}</span>', width="content")
        after = _icon(tr("次のバージョン", "Next version", "下一个版本"), "chevron_right", key, at + 1 == len(versions))
        if _icon(tr("このバージョンを削除", "Delete this version", "删除此版本"), "delete", key):
            title = tr("このバージョンを削除しますか？", "Delete this version?", "删除此版本？")
            dialog.show(title, _delete, thread, turn, versions[at - 1 if at else 1])
    if before or after:
        _open(versions[(at + (1 if after else -1)) % len(versions)], turn)


def apart(thread: Thread, turn: int, versions: Sequence[str], words: str, key: str) -> None:
    """A pager in a row of its own, where there is no message to carry it."""
    if len(versions) > 1:
        with st.container(horizontal=True, gap="small", vertical_alignment="center", key=f"actions-{key}"):
            pager(thread, turn, versions, key)
            if words:
                safe.caption(words)


def _icon(label: str, icon: str, key: str, disabled: bool = False) -> bool:
    """The label is for screen readers: chat.css hides it."""
    return st.button(label, icon=f":material/{icon}:", type="tertiary", disabled=disabled, key=f"{icon}-{key}")


def _open(thread_id: str, turn: int) -> None:
    with safe.errors_shown():
        if (needed := assistant().thread(user_id(), thread_id).turn_count - turn + 1) <= _MOST_OPENED:
            st.session_state[f"shown-{thread_id}"] = needed
        dialog.release()
        session.open_thread(thread_id)


def _delete(thread: Thread, turn: int, neighbour: str) -> None:
    st.write(
        tr(
            "いま開いているバージョンにだけあるメッセージと、そこから覚えたことが消えます。"
            "ほかのバージョン、締切、ノートは残ります。元に戻せません。",
            "The messages that only the open version has go, and so does what was remembered from them. "
            "The other versions, deadlines and notes stay. There is no undo.",
            "仅属于当前版本的消息以及从中记住的内容都会被删除，其他版本、截止日期和笔记会保留。此操作无法撤销。",
        )
    )
    row = st.container(horizontal=True)
    if row.button(tr("削除する", "Delete version", "删除版本"), type="primary", icon=":material/delete:"):
        with safe.errors_shown():
            assistant().delete(thread)
            _open(neighbour, turn)
    if row.button(tr("キャンセル", "Cancel", "取消")):
        dialog.close()
