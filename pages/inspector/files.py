"""Export and import of a thread."""

import re
from functools import partial

import streamlit as st

from agent.storage.threads import Thread

from ..widgets.importer import importer
from ..widgets.session import assistant, tr


def render(thread: Thread) -> None:
    name = "madoguchi-" + re.sub(r"[^A-Za-z0-9-]", "", thread.id)[:12]
    with st.popover(tr("書き出し", "Export", "导出"), icon=":material/download:", width="stretch"):
        as_json = tr("JSON（ターンの記録つき）", "JSON, with turn records", "JSON（含各轮记录）")
        export = partial(assistant().export, thread)
        st.download_button(as_json, partial(export, "json"), f"{name}.json", "application/json", on_click="ignore")
        st.download_button("Markdown", partial(export, "markdown"), f"{name}.md", "text/markdown", on_click="ignore")
    if st.button(tr("読み込み", "Import", "导入"), icon=":material/upload:", width="stretch"):
        st.dialog(tr("会話を読み込む", "Import a thread", "导入会话"), width="medium")(importer)()
