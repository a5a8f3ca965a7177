"""The user's message, and editing it."""

import streamlit as st

from agent.files import NO_WORDS, Attachment
from agent.storage.threads import Message, Thread

from .. import attachment, safe
from ..session import assistant, tr
from .actions import action, pin, start


def render(thread: Thread, message: Message, key: str) -> None:
    speaker = f"<div>{safe.text(message.name, 'mg-muted')}</div>" if message.name else ""
    file = Attachment.of(message.data)
    words = "" if file and message.content == NO_WORDS else safe.text(message.content)
    st.html(f'<div class="mg-asked">{speaker}{attachment.chip(file) if file else ""}{words}</div>')
    with st.container(horizontal=True, horizontal_alignment="right", gap="small", key=f"actions-{key}"):
        pin(thread, message, key)
        if action(tr("編集", "Edit", "编辑"), "edit", key):
            st.dialog(tr("メッセージを編集", "Edit message", "编辑消息"))(_edit)(thread, message)


def _edit(thread: Thread, message: Message) -> None:
    with st.form("edit", border=False):
        text = st.text_area(tr("メッセージ", "Message", "消息"), message.content, height=140)
        st.caption(
            tr(
                "新しい分岐で続けます。元の会話はそのまま残ります。",
                "This goes on in a new branch. The original thread stays as it is.",
                "将在新分支中继续，原会话保持不变。",
            )
        )
        if st.form_submit_button(tr("送信", "Send", "发送"), type="primary"):
            start(lambda: assistant().travel.replay(thread, message.turn, text=text))
