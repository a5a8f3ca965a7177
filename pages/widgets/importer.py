"""Import of conversations, ours or another app's, with a choice where a file holds several."""

from datetime import datetime

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from agent.inspection.transfer.apps import NAMES
from agent.inspection.transfer.importing import Offered

from . import safe, session
from .session import assistant, preferences, tr, user_id


def importer() -> None:
    label = tr(
        f"{NAMES} の書き出し（JSON か zip）、または OpenAI 形式のメッセージ一覧",
        f"An export of {NAMES} (JSON or zip), or an OpenAI-style list of messages",
        f"{NAMES} 的导出文件（JSON 或 zip），或 OpenAI 格式的消息列表",
    )
    file = st.file_uploader(label, max_upload_size=max(1, assistant().settings.max_import_bytes // 10**6))
    if not file:
        return
    with safe.errors_shown():
        offered = _offered(file)
        numbers = _choose(offered, file.file_id) if len(offered) > 1 else [1]
        count = len(numbers)
        several = tr(f"{count} 件を読み込む", f"Import {count} threads", f"导入 {count} 个会话")
        label = several if count > 1 else tr("読み込む", "Import thread", "导入会话")
        if st.button(label, type="primary", disabled=not numbers, key="import-threads"):
            _take(file, numbers)


def _offered(file: UploadedFile) -> list[Offered]:
    if st.session_state.get("_offered", ("", []))[0] != file.file_id:
        st.session_state["_offered"] = file.file_id, assistant().imports.offered(file.getvalue(), user_id())
    offered: list[Offered] = st.session_state["_offered"][1]
    return offered


def _choose(offered: list[Offered], key: str) -> list[int]:
    app, count, zone = offered[0].app, len(offered), preferences().zone(assistant().settings.timezone)
    safe.caption(
        tr(
            f"{app} の会話が {count} 件あります。読み込む会話にチェックを入れてください。",
            f"{count} conversations from {app}. Tick those to import.",
            f"共有 {count} 个 {app} 会话。请勾选要导入的会话。",
        )
    )
    table = {
        tr("タイトル", "Title", "标题"): [each.title for each in offered],
        tr("日付", "Date", "日期"): [
            f"{datetime.fromtimestamp(each.began_at, zone):%Y-%m-%d}" if each.began_at else "" for each in offered
        ],
        tr("件数", "Messages", "消息数"): [each.messages for each in offered],
    }
    event = st.dataframe(table, hide_index=True, on_select="rerun", selection_mode="multi-row", key=f"offered-{key}")
    return [offered[row].number for row in sorted(event["selection"]["rows"])]


def _take(file: UploadedFile, numbers: list[int]) -> None:
    # A Streamlit call in between would let a second click stop the work half way, so there is no progress bar.
    with st.spinner(tr("読み込み中…", "Importing…", "正在导入…")):
        done = st.session_state.setdefault("_imported", {})
        if (choice := (file.file_id, *numbers)) not in done:
            done[choice] = assistant().imports.take(user_id(), file.getvalue(), numbers)
    count, skipped = len(done[choice]), sum(left_out for _, left_out in done[choice])
    said = tr(f"会話を {count} 件読み込みました。", f"Threads imported: {count}. ", f"已导入 {count} 个会话。")
    rest = tr(
        f"システム・ツール・画像だけのメッセージや、別の版の {skipped} 件は読み込んでいません。",
        f"Left out: {skipped} system, tool or empty messages and other versions.",
        f"已略过 {skipped} 条系统、工具、空消息或其他版本。",
    )
    st.session_state["_toast"] = said + rest if skipped else said
    session.open_thread(done[choice][0][0].id)
