"""The user's message, and editing it."""

from collections.abc import Sequence

import streamlit as st

from agent.files import NO_WORDS, Attachment
from agent.storage.threads import Message, Thread

from .. import attachment, dialog, safe
from ..session import assistant, tr
from . import versions
from .actions import pin, start


def render(thread: Thread, message: Message, key: str, wordings: Sequence[str]) -> None:
    speaker = f"<div>{safe.text(message.name, 'mg-muted')}</div>" if message.name else ""
    file = Attachment.of(message.data)
    words = "" if file and message.content == NO_WORDS else safe.text(message.content)
    st.html(f'<div class="mg-asked">{speaker}{attachment.chip(file) if file else ""}{words}</div>')
    with st.container(horizontal=True, horizontal_alignment="right", gap="small", key=f"actions-{key}"):
        versions.pager(thread, message.turn, wordings, key)
        pin(thread, message, key)
        editor = tr("メッセージを編集", "Edit message", "编辑消息"), _edit, thread, message
        label = tr("編集", "Edit", "编辑")
        st.button(label, f"edit-{key}", icon=":material/edit:", type="tertiary", on_click=dialog.hold, args=editor)


def _edit(thread: Thread, message: Message) -> None:
    with st.form("edit", border=False):
        text = st.text_area(tr("メッセージ", "Message", "消息"), message.content, height=140)
        st.caption(
            tr(
                "新しいバージョンとして続けます。いまのバージョンには ‹ › で戻れます。",
                "This goes on as a new version. ‹ › brings you back to this one.",
                "将作为新版本继续，可用 ‹ › 回到当前版本。",
            )
        )
        if st.form_submit_button(tr("送信", "Send", "发送"), type="primary"):
            start(lambda: assistant().travel.replay(thread, message.turn, text=text))
