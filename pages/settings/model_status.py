"""How the chat model and the embedding model stand, with their downloads."""

from typing import Literal

import streamlit as st

from agent.models.downloads import Progress
from agent.models.status import State
from agent.phrase import Phrase

from ..widgets import safe
from ..widgets.session import assistant, t, tr

_Chip = tuple[Phrase, Literal["", "accent", "good", "warn", "bad"]]
_STATES: dict[State, _Chip] = {
    "ready": (Phrase("使用中", "In use", "使用中"), "good"),
    "downloading": (Phrase("ダウンロード中", "Downloading", "下载中"), "accent"),
    "loading": (Phrase("準備中", "Getting ready", "准备中"), "accent"),
    "paused": (Phrase("未ダウンロード", "Not downloaded", "未下载"), "warn"),
    "failed": (Phrase("使えません", "Not available", "不可用"), "bad"),
    "off": (Phrase("オフ", "Off", "已关闭"), ""),
}
_UNTESTED: _Chip = (Phrase("接続未確認", "Not tested", "未测试"), "warn")


def chat() -> None:
    states = _states()
    st.fragment(_chat_status, run_every=1 if {"downloading", "loading", "listing"} & set(states) else None)(states)


def embeddings() -> None:
    st.fragment(_embeddings_status, run_every=2 if assistant().embedder.status == "loading" else None)()


def _states() -> tuple[str, ...]:
    models = assistant().models
    endpoint = models.current()
    listing = endpoint and not endpoint.embedded and models.catalog.refresh(endpoint)
    return models.status().state, assistant().embedder.status, "listing" if listing else ""


def _has_answered() -> bool:
    """In a chat, or in a connection test: only that fills in `json_schema`."""
    models = assistant().models
    endpoint, stored = models.current(), models.choice()
    tested = stored.kind == "provider" and stored.json_schema is not None
    return not endpoint or endpoint.embedded or tested or models.catalog.has_answered(endpoint)


def _chat_status(drawn_for: tuple[str, ...]) -> None:
    if _states() != drawn_for:
        st.rerun()  # also stops the polling once nothing is under way
    models = assistant().models
    status = models.status()
    untested = status.state == "ready" and not _has_answered()
    label, tone = _UNTESTED if untested else _STATES[status.state]
    st.html(f'<div class="mg-status" role="status">{safe.chip(t(label), tone)}{safe.text(t(status.message))}</div>')
    if status.state != "ready":
        safe.caption(
            tr(
                "チャットモデルがなくても、すべての機能を簡単な形で使えます。",
                "Without a chat model every skill still works, in a simpler form.",
                "没有聊天模型时，所有功能仍可以简化形式使用。",
            )
        )
    with safe.errors_shown():
        if status.progress:
            _progress(status.progress)
            if st.button(tr("ダウンロードを中止", "Cancel download", "取消下载"), icon=":material/close:"):
                models.cancel_download()
                st.rerun()
        elif status.embedded and status.state in ("paused", "failed"):
            again = tr("やり直す", "Try again", "重试")
            resume = tr("ダウンロード・再開", "Download or resume", "下载或继续")
            if st.button(again if status.state == "failed" else resume, icon=":material/download:"):
                models.download()
                st.rerun()


def _progress(progress: Progress) -> None:
    st.progress(
        progress.fraction, f"{progress.done / 1e6:,.0f} / {progress.total / 1e6:,.0f} MB" if progress.total else None
    )


def _embeddings_status() -> None:
    embedder = assistant().embedder
    unavailable: State = "failed" if embedder.enabled else "off"
    label, tone = _STATES[unavailable if embedder.status == "unavailable" else embedder.status]
    title = tr("埋め込みモデル", "Embedding model", "嵌入模型")
    st.html(f'<div class="mg-status">{safe.chip(t(label), tone)}{safe.text(title)}</div>')
    purpose = tr(
        "メッセージの振り分けと過去の会話の検索に、意味を使えるようにします。",
        "Lets routing and memory go by meaning as well as by wording.",
        "让消息分流和记忆检索不仅看字面，也看含义。",
    )
    safe.caption(f"{purpose} {t(embedder.problem) if embedder.problem else ''}")
    if embedder.status == "loading" and 0 < embedder.progress.fraction < 1:
        _progress(embedder.progress)
    retry = tr("やり直す", "Try again", "重试")
    if embedder.status == "unavailable" and embedder.enabled and st.button(retry, key="embeddings-retry"):
        embedder.start()
        st.rerun()
