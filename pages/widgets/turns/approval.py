"""A tool call that waits for the user."""

import json
from typing import Literal

import streamlit as st

from agent.errors import BadInput
from agent.runtime.validation import check_typed_json
from agent.storage.record_types import Approval
from agent.storage.threads import Thread

from .. import safe
from ..session import assistant, tr
from .actions import start


def render(thread: Thread, request: Approval) -> None:
    key = request["id"]
    question = tr("このツールを実行してもいいですか？", "May this tool run?", "可以运行这个工具吗？")
    st.html(f'<div class="mg-alert warn">{question} {safe.chip(request["server"])} {safe.chip(request["tool"])}</div>')
    shown = safe.pretty(request["arguments"])
    label = tr("引数", "Arguments", "参数")
    edited = st.text_area(label, shown, height="content", key=f"arguments-{key}", persist_state="session")
    always = st.checkbox(
        tr("今後は確認しない", "Always allow this tool", "始终允许此工具"), key=f"always-{key}", persist_state="session"
    )
    row = st.container(horizontal=True)
    if row.button(tr("許可", "Approve", "批准"), type="primary", icon=":material/check:", key=f"approve-{key}"):
        try:
            check_typed_json(edited)
            arguments = json.loads(edited)
        except (ValueError, RecursionError, BadInput) as error:
            safe.alert(tr("引数がJSONではありません：", "The arguments are not JSON: ", "参数不是 JSON：") + str(error))
            return
        action: Literal["approve", "edit"] = "approve" if arguments == request["arguments"] else "edit"
        start(lambda: assistant().answer(thread, action, arguments, key, always=always))
    if row.button(tr("拒否", "Reject", "拒绝"), icon=":material/close:", key=f"reject-{key}"):
        start(lambda: assistant().answer(thread, "reject", None, key))
