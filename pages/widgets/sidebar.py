"""The thread list: new, switch, search, rename, delete."""

from pathlib import Path

import streamlit as st

from agent.errors import BadInput, NotFound
from agent.storage.threads import Thread

from . import access, dialog, safe, session
from .options import Option, pick
from .session import assistant, tr, user_id

_PAGE = 30


def render() -> None:
    st.logo(Path(__file__).with_name("logo.svg"), size="large")
    new = tr("新しい会話", "New thread", "新会话")
    if st.button(new, icon=":material/add:", type="primary", width="stretch", key="new-thread"):
        session.open_thread(None)
    search = tr("会話を検索", "Search threads", "搜索会话")
    query = st.text_input(
        search, placeholder=search, icon=":material/search:", label_visibility="collapsed", key="thread_search"
    )
    _threads(query)
    if access.sign_in_is_on():
        _account()


def _threads(query: str) -> None:
    limit = st.session_state.setdefault("threads_shown", _PAGE)
    threads = assistant().conversations.page(user_id(), query, limit + 1)
    opened = _open_thread()
    current = next((each for each in threads if opened and each.conversation_id == opened.conversation_id), None)
    if opened and current and not query:  # the chat has yet to note that this is the version last used
        threads, current = [opened if each is current else each for each in threads], opened
    picked = pick(
        [Option(thread.id, thread.title) for thread in threads[:limit]],
        "threads",
        layout="list",
        selected=current.id if current else None,
        actions=[
            ("rename", "edit", tr("名前を変更", "Rename", "重命名")),
            ("delete", "delete", tr("削除", "Delete", "删除")),
        ],
    )
    if not threads:
        nothing = tr("見つかりません。", "No thread matches.", "没有匹配的会话。")
        st.caption(nothing if query else tr("会話はまだありません。", "No threads yet.", "还没有会话。"))
    if len(threads) > limit and st.button(tr("もっと見る", "Show more", "显示更多"), type="tertiary"):
        st.session_state["threads_shown"] += _PAGE
        st.rerun()
    if picked:
        with safe.errors_shown():
            _act(assistant().thread(user_id(), picked[0]), picked[1])


def _open_thread() -> Thread | None:
    try:
        return assistant().thread(user_id(), named) if (named := session.thread_id()) else None
    except (NotFound, BadInput):  # the page says so
        return None


def _act(thread: Thread, action: str) -> None:
    if action == "rename":
        dialog.show(tr("名前を変更", "Rename thread", "重命名会话"), _rename, thread)
    elif action == "delete":
        dialog.show(tr("この会話を削除しますか？", "Delete this thread?", "删除该会话？"), _delete, thread)
    else:
        session.open_thread(thread.id, "inspector" if st.session_state["_path"] == "inspector" else "chat")


def _rename(thread: Thread) -> None:
    with st.form("rename", border=False):
        title = st.text_input(tr("タイトル", "Title", "标题"), thread.title, max_chars=200)
        if st.form_submit_button(tr("保存", "Save", "保存"), type="primary"):
            with safe.errors_shown():
                assistant().conversations.rename(thread, title)
                dialog.close()


def _delete(thread: Thread) -> None:
    st.html(f"<strong>{safe.text(thread.title)}</strong>")
    if (count := len(assistant().conversations.versions(thread))) > 1:
        every = tr(
            f"{count}個のバージョンがすべて削除されます。",
            f"All {count} versions of it will be deleted.",
            f"它的全部 {count} 个版本都会被删除。",
        )
        safe.alert(every, "warn")
    st.write(
        tr(
            "メッセージと、この会話から覚えたことが消えます。締切とノートは残ります。元に戻せません。",
            "Its messages go, and so does what was remembered from them. Deadlines and notes stay. There is no undo.",
            "消息以及从中记住的内容都会被删除，截止日期和笔记会保留。此操作无法撤销。",
        )
    )
    row = st.container(horizontal=True)
    if row.button(tr("削除する", "Delete thread", "删除会话"), type="primary", icon=":material/delete:"):
        with safe.errors_shown():
            if session.thread_id() in assistant().conversations.delete(thread):
                session.set_thread(None)
            dialog.close()
    if row.button(tr("キャンセル", "Cancel", "取消")):
        dialog.close()


def _account() -> None:
    with st.popover(tr("アカウント", "Account", "账户"), icon=":material/account_circle:", width="stretch"):
        st.html(f"<div>{safe.text(st.user.get('email') or st.user.get('name') or '')}</div>")
        safe.caption(user_id())
        if st.button(tr("サインアウト", "Sign out", "退出登录"), icon=":material/logout:"):
            st.logout()
