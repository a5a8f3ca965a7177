"""The admin's part of Settings: which chat model answers, and how the downloads stand."""

from typing import Literal

import streamlit as st

from agent.models.choice import MIN_CONTEXT, Choice
from agent.models.downloads import Progress
from agent.models.providers import CUSTOM, PROVIDERS, Provider, provider_at
from agent.models.status import State
from agent.phrase import Phrase

from ..widgets import safe
from ..widgets.session import assistant, t, tr

_STATES: dict[State, tuple[Phrase, Literal["", "accent", "good", "warn", "bad"]]] = {
    "ready": (Phrase("使用中", "In use", "使用中"), "good"),
    "downloading": (Phrase("ダウンロード中", "Downloading", "下载中"), "accent"),
    "loading": (Phrase("準備中", "Getting ready", "准备中"), "accent"),
    "paused": (Phrase("未ダウンロード", "Not downloaded", "未下载"), "warn"),
    "failed": (Phrase("使えません", "Not available", "不可用"), "bad"),
    "off": (Phrase("オフ", "Off", "已关闭"), ""),
}
_SAVE = Phrase("保存", "Save", "保存")


def render() -> None:
    stored = assistant().models.choice()
    states = _states()
    busy = {"downloading", "loading"} & set(states)
    st.fragment(_chat_status, run_every=1 if busy else None)(states)

    titles = {
        "auto": tr("自動", "Automatic", "自动"),
        "embedded": tr("内蔵モデル", "Embedded model", "内置模型"),
        **{provider.id: provider.title for provider in PROVIDERS.values()},
        CUSTOM.id: tr("その他（OpenAI 互換）", "Other (OpenAI-compatible)", "其他（兼容 OpenAI）"),
        "none": tr("チャットモデルなし", "No chat model", "不使用聊天模型"),
    }
    current = provider_at(stored.base_url).id if stored.kind == "provider" else stored.kind
    chosen = st.selectbox(
        tr("プロバイダー", "Provider", "服务商"),
        list(titles),
        list(titles).index(current),
        format_func=titles.__getitem__,
        key="model-provider",
    )
    with safe.errors_shown():
        if chosen == "embedded":
            _embedded(stored)
        elif chosen in ("auto", "none"):
            _plain("auto" if chosen == "auto" else "none", stored)
        else:
            _provider(PROVIDERS.get(chosen, CUSTOM), stored)
    if st.session_state.pop("_model_saved", False):
        safe.alert(tr("保存しました。", "Saved.", "已保存。"), "good")
    st.divider()
    st.fragment(_embeddings_status, run_every=2 if states[1] == "loading" else None)()


def _states() -> tuple[str, str]:
    return assistant().models.status().state, assistant().embedder.status


def _chat_status(drawn_for: tuple[str, str]) -> None:
    if _states() != drawn_for:
        st.rerun()  # also stops the polling once nothing is under way
    models = assistant().models
    status = models.status()
    label, tone = _STATES[status.state]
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


def _plain(kind: Literal["auto", "none"], stored: Choice) -> None:
    if kind == "auto":
        safe.caption(
            tr(
                "MADOGUCHI_MODEL や OPENAI_API_KEY があればそれを使い、なければ内蔵モデルを使います。",
                "Uses MADOGUCHI_MODEL or OPENAI_API_KEY if they are set, and otherwise the embedded model.",
                "如果设置了 MADOGUCHI_MODEL 或 OPENAI_API_KEY 就使用它们，否则使用内置模型。",
            )
        )
    if stored.kind != kind and st.button(t(_SAVE), type="primary"):
        _choose(Choice(kind=kind))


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
            _choose(Choice(kind="embedded", gguf=gguf))


def _provider(provider: Provider, stored: Choice) -> None:
    models = assistant().models
    known = stored.base_url and provider_at(stored.base_url) is provider
    shown = stored if known else Choice(base_url=provider.base_url, model=provider.model)
    # A new form after each save, so that a typed key does not stay in the page.
    form = f"model-{provider.id}-{st.session_state.get('_model_form', 0)}"
    with st.form(form, border=False, enter_to_submit=False):
        entered = _fields(provider, shown, form)
        with st.container(horizontal=True):
            save = st.form_submit_button(t(_SAVE), type="primary")
            test = st.form_submit_button(
                tr("接続テスト", "Test connection", "测试连接"), icon=":material/network_check:"
            )
            forget = known and models.stores_key and st.form_submit_button(tr("キーを削除", "Forget key", "删除密钥"))
    target = (entered.base_url, entered.model)
    if test:
        with st.spinner(tr("接続しています…", "Connecting…", "正在连接…")):
            endpoint = models.test(entered)
        st.session_state["_model_tested"] = {target: endpoint.json_schema}
        works = Phrase("{name} が応答しました。", "{name} answered.", "{name} 已响应。").format(name=endpoint.name)
        json_mode = Phrase("JSON モードで使います。", "It will be used in JSON mode.", "将以 JSON 模式使用。")
        safe.alert(works if endpoint.json_schema else works + json_mode, "good")
    if save:
        found = {(shown.base_url, shown.model): shown.json_schema} | st.session_state.get("_model_tested", {})
        _choose(entered.model_copy(update={"json_schema": found.get(target)}))
    if forget:
        models.forget_key()
        _saved()


def _fields(provider: Provider, shown: Choice, form: str) -> Choice:
    url = st.text_input(
        tr("ベース URL", "Base URL", "基础 URL"), shown.base_url, placeholder="https://…/v1", key=f"{form}-url"
    )
    first = tr("空欄ならサーバーの最初のモデル", "Empty: the server's first model", "留空则使用服务器上的第一个模型")
    name = st.text_input(
        tr("モデル", "Model", "模型"), shown.model, placeholder=provider.model or first, key=f"{form}-name"
    )
    if assistant().models.has_key(shown.base_url):
        hint = tr("設定済み（空欄ならそのまま）", "Set. Leave empty to keep it", "已设置，留空则保持不变")
    else:
        hint = "" if provider.needs_key else tr("不要なら空欄", "Empty if the server needs none", "不需要则留空")
    key = st.text_input(
        tr("API キー", "API key", "API 密钥"),
        type="password",
        placeholder=hint,
        autocomplete="off",
        key=f"{form}-key",
        help=tr(
            "キーはこのベース URL にだけ送られます。URL を変えたら入力し直してください。",
            "The key is sent to this base URL only. If you change the URL, enter the key again.",
            "密钥只会发送到此基础 URL。更改 URL 后请重新输入。",
        ),
    )
    with st.expander(tr("コンテキストと料金", "Context and prices", "上下文和价格")):
        context = st.number_input(
            tr("コンテキスト（トークン）", "Context (tokens)", "上下文（token）"),
            min_value=MIN_CONTEXT,
            value=shown.context_tokens,
            step=1024,
            placeholder=tr("自動", "Automatic", "自动"),
            key=f"{form}-context",
        )
        labels = (tr("入力", "Input", "输入"), tr("出力", "Output", "输出"))
        unit = tr("（100万トークンあたりの米ドル）", " (USD a million tokens)", "（美元/百万 token）")
        input_price, output_price = (
            st.number_input(label + unit, min_value=0.0, value=price, step=0.05, format="%.3f", key=f"{form}-price{n}")
            for n, (label, price) in enumerate(zip(labels, (shown.input_price, shown.output_price), strict=True))
        )
    return Choice(
        kind="provider",
        base_url=url,
        model=name,
        api_key=key,
        context_tokens=context,
        input_price=input_price,
        output_price=output_price,
    )


def _choose(choice: Choice) -> None:
    assistant().models.choose(choice)
    _saved()


def _saved() -> None:
    st.session_state["_model_saved"] = True
    st.session_state["_model_form"] = st.session_state.get("_model_form", 0) + 1
    st.rerun()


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
