"""The admin's part of Settings: which chat model answers."""

from typing import Literal

import streamlit as st

from agent.models.choice import Choice
from agent.models.providers import CUSTOM, PROVIDERS, provider_at

from ..widgets import model_notice, safe
from ..widgets.session import assistant, language, t, tr
from . import model_check, model_status, provider_form
from .provider_form import SAVE, choose


def render() -> None:
    stored = assistant().models.choice()
    status = st.container()
    with st.container():
        model_notice.render()

    titles = {
        "auto": tr("自動", "Automatic", "自动"),
        "embedded": tr("内蔵モデル", "Embedded model", "内置模型"),
        **{provider.id: provider.title for provider in PROVIDERS.values()},
        CUSTOM.id: tr("その他（OpenAI 互換）", "Other (OpenAI-compatible)", "其他（兼容 OpenAI）"),
        "none": tr("チャットモデルなし", "No chat model", "不使用聊天模型"),
    }
    current = provider_at(stored.base_url).id if stored.kind == "provider" else stored.kind
    # A box keeps showing its old label until its key changes, so each language has one, and the pick is carried over.
    keys = {each: f"model-provider-{current}-{each}" for each in ("ja", "en", "zh")}
    picked = next(filter(None, map(st.session_state.get, keys.values())), current)
    chosen = st.selectbox(
        tr("プロバイダー", "Provider", "服务商"),
        list(titles),
        list(titles).index(picked),
        format_func=titles.__getitem__,
        key=keys[language()],
    )
    with safe.errors_shown():
        if chosen == "embedded":
            _embedded(stored)
        elif chosen in ("auto", "none"):
            _plain("auto" if chosen == "auto" else "none", stored)
        else:
            provider_form.render(PROVIDERS.get(chosen, CUSTOM), stored)
    with status:  # after the form, since a connection test changes it
        model_status.chat()
    if st.session_state.pop("_model_saved", False):
        safe.alert(tr("保存しました。", "Saved.", "已保存。"), "good")
    with st.container():
        model_check.render(assistant().models.current())
    st.divider()
    model_status.embeddings()


def _plain(kind: Literal["auto", "none"], stored: Choice) -> None:
    if kind == "auto":
        safe.caption(
            tr(
                "MADOGUCHI_MODEL や OPENAI_API_KEY があればそれを使い、なければ内蔵モデルを使います。",
                "Uses MADOGUCHI_MODEL or OPENAI_API_KEY if they are set, and otherwise the embedded model.",
                "如果设置了 MADOGUCHI_MODEL 或 OPENAI_API_KEY 就使用它们，否则使用内置模型。",
            )
        )
    if stored.kind != kind and st.button(t(SAVE), type="primary"):
        choose(Choice(kind=kind))


def _embedded(stored: Choice) -> None:
    with st.form("model-embedded", border=False):
        safe.caption(
            tr(
                "このコンピューターで動くので、キーは要りません。空欄なら標準の Gemma 4 E2B（3.3 GB）を使います。",
                "Runs on this computer and needs no key. Leave the field empty for the default, Gemma 4 E2B (3.3 GB).",
                "在本机运行，无需密钥。留空则使用默认的 Gemma 4 E2B（3.3 GB）。",
            )
        )
        gguf = st.text_input(
            tr("GGUF のリポジトリまたはファイル", "GGUF repository or file", "GGUF 仓库或文件"),
            stored.gguf,
            placeholder=assistant().settings.text("MADOGUCHI_GGUF", "owner/repo, owner/repo/file.gguf, ~/model.gguf"),
        )
        if st.form_submit_button(tr("ダウンロードして使う", "Download and use", "下载并使用"), type="primary"):
            choose(Choice(kind="embedded", gguf=gguf))
