"""Export and import of a thread."""

import re
from functools import partial

import streamlit as st

from agent.storage.threads import Thread

from ..widgets import safe, session
from ..widgets.session import assistant, tr, user_id


def render(thread: Thread) -> None:
    name = "madoguchi-" + re.sub(r"[^A-Za-z0-9-]", "", thread.id)[:12]
    with st.popover(tr("書き出し", "Export", "导出"), icon=":material/download:", width="stretch"):
        as_json = tr("JSON（ターンの記録つき）", "JSON, with turn records", "JSON（含各轮记录）")
        export = partial(assistant().export, thread)
        st.download_button(as_json, partial(export, "json"), f"{name}.json", "application/json", on_click="ignore")
        st.download_button("Markdown", partial(export, "markdown"), f"{name}.md", "text/markdown", on_click="ignore")
    if st.button(tr("読み込み", "Import", "导入"), icon=":material/upload:", width="stretch"):
        st.dialog(tr("会話を読み込む", "Import a thread", "导入会话"))(importer)()


def importer() -> None:
    label = tr(
        "Madoguchi の JSON、または OpenAI 形式のメッセージ一覧",
        "A Madoguchi JSON export, or an OpenAI-style list of messages",
        "Madoguchi 导出的 JSON，或 OpenAI 格式的消息列表",
    )
    limit = max(1, assistant().settings.max_import_bytes // 10**6)
    file = st.file_uploader(label, max_upload_size=limit)
    if file and st.button(tr("読み込む", "Import thread", "导入会话"), type="primary"):
        with safe.errors_shown(), st.spinner(""):
            thread, skipped = assistant().import_thread(user_id(), file.getvalue())
            if skipped:
                st.session_state["_toast"] = tr(
                    f"システム・ツール・空のメッセージ {skipped} 件は読み込んでいません。",
                    f"{skipped} system, tool or empty messages were left out.",
                    f"已略过 {skipped} 条系统、工具或空消息。",
                )
            session.open_thread(thread.id)
