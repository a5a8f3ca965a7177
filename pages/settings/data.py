"""Download all of your data, bring in chats from elsewhere, or erase it all."""

from functools import partial

import streamlit as st

from agent.phrase import Phrase

from ..widgets import reading, safe, session
from ..widgets.importer import importer
from ..widgets.session import assistant, t, tr, user_id

_ERASE = Phrase("すべて消去", "Erase everything", "全部清除")
_OUTLASTS = ("_assistant", "_pages", "_path", "_browser_noted")


def render() -> None:
    st.subheader(tr("あなたのデータ", "Your data", "你的数据"), anchor=False)
    if (notes := st.session_state.pop("_erased", None)) is not None:
        safe.alert(tr("データを消去しました。", "Your data has been erased.", "你的数据已清除。"), "good")
        for note in notes:
            safe.alert(note, "warn")
    safe.caption(
        tr(
            "会話、記憶、締切、応募、下書き、メモ、ノート、設定のすべてです。",
            "Threads, memory, deadlines, applications, drafts, notes, the Notebook and settings.",
            "包括全部会话、记忆、截止事项、申请、草稿、笔记、笔记本和设置。",
        )
    )
    row = st.container(horizontal=True)
    with row:
        _download("download-data")
    label = tr("会話を読み込む", "Import chats", "导入会话")
    if row.button(label + "…", "import-chats", icon=":material/upload:"):
        st.dialog(label, width="medium")(importer)()
    if row.button(t(_ERASE) + "…", "erase-data", icon=":material/delete_forever:"):
        st.dialog(tr("すべてのデータを消去しますか？", "Erase all of your data?", "要清除你的全部数据吗？"))(_confirm)()


def _download(key: str) -> None:
    label, zipped = (
        tr("すべてダウンロード", "Download all", "全部下载"),
        partial(assistant().account.download, user_id()),
    )
    st.download_button(
        label, zipped, "madoguchi-data.zip", "application/zip", key, on_click="ignore", icon=":material/download:"
    )


def _confirm() -> None:
    st.write(
        tr(
            "会話、記憶、締切、応募、下書き、メモ、ノート、通知、設定がすべて消えます。元に戻せません。",
            "Every thread, memory, deadline, application, draft, note, Notebook entry, reminder and setting of yours "
            "goes. There is no undo.",
            "你的全部会话、记忆、截止事项、申请、草稿、笔记、笔记本、提醒和设置都会被删除，且无法撤销。",
        )
    )
    safe.caption(
        tr(
            "管理者のバックアップと、モデルの提供元などに送信済みの内容は消せません。",
            "It cannot reach an administrator's backups, or what a model provider or other service was already sent.",
            "管理员的备份，以及已发送给模型提供方等服务的内容无法清除。",
        )
    )
    _download("download-data-first")
    understood = tr("元に戻せないことを理解しました", "I understand that this cannot be undone", "我明白此操作无法撤销")
    sure, row = st.checkbox(understood), st.container(horizontal=True)
    if row.button(t(_ERASE), type="primary", disabled=not sure, icon=":material/delete_forever:") and sure:
        with safe.errors_shown():
            _erase()
    if row.button(tr("キャンセル", "Cancel", "取消")):
        st.rerun()


def _erase() -> None:
    with st.spinner(tr("消去しています…", "Erasing…", "正在清除…")):
        erased = assistant().account.erase(user_id())
    reading.annotated.cache_clear()
    for key in [key for key in st.session_state if key not in _OUTLASTS]:  # unsent text, previews, the open thread
        del st.session_state[key]
    session.set_thread(None)
    st.session_state["_erased"] = erased.out_of_reach
    st.rerun()
