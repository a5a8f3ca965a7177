"""A provider's address, model and key."""

import uuid
from contextlib import suppress
from datetime import date

import streamlit as st

from agent.errors import BadInput
from agent.models.choice import MIN_CONTEXT, Choice
from agent.models.lifetime import end_of
from agent.models.providers import Provider, clean_url, provider_at
from agent.phrase import Phrase

from ..widgets import safe
from ..widgets.session import assistant, t, tr

SAVE = Phrase("保存", "Save", "保存")
_CONNECTING = Phrase("接続しています…", "Connecting…", "正在连接…")
_SHOW_RESULT = (
    "setTimeout(() => document.querySelector('.st-key-model-result')?.scrollIntoView({block: 'nearest'}), 100)"
)


def render(provider: Provider, stored: Choice) -> None:
    models = assistant().models
    known = stored.base_url and provider_at(stored.base_url) is provider
    shown = stored if known else Choice(base_url=provider.base_url, model=provider.model)
    if not known and (used := models.current()) and not used.embedded and provider_at(used.base_url) is provider:
        shown = Choice(base_url=used.base_url, model=used.name)  # the environment's
    # New fields after each save, so that a typed key does not stay in the page.
    form = f"model-{provider.id}-{st.session_state.get('_model_form', 0)}-{shown.model}"
    entered = _fields(provider, shown, form)
    with st.container(horizontal=True):
        save = st.button(t(SAVE), type="primary")
        test = st.button(tr("接続テスト", "Test connection", "测试连接"), icon=":material/network_check:")
        ask = st.button(tr("モデル一覧を取得", "List models", "获取模型列表"), icon=":material/list:")
        forget = known and models.stores_key and st.button(tr("キーを削除", "Forget key", "删除密钥"))
    target = (entered.base_url, entered.model)
    if ask or test:
        with st.container(key="model-result"):
            with safe.errors_shown():
                (_list_models if ask else _test)(entered)
            # The buttons may stand at the window's lower edge. A new script each time, or it would not run again.
            st.html(f"<script>{_SHOW_RESULT} // {uuid.uuid4().hex}</script>", unsafe_allow_javascript=True)
    if save:
        found = {(shown.base_url, shown.model): shown.json_schema} | st.session_state.get("_model_tested", {})
        choose(entered.model_copy(update={"json_schema": found.get(target)}))
    if forget:
        models.forget_key()
        _saved()


def _list_models(entered: Choice) -> None:
    with st.spinner(t(_CONNECTING)):
        found_any = assistant().models.list_models(entered)
    if found_any:
        st.rerun()
    safe.alert(tr("チャットモデルがありません。", "It lists no chat model.", "列表中没有聊天模型。"), "warn")


def _test(entered: Choice) -> None:
    models = assistant().models
    st.session_state["_model_tested"] = {}
    with st.spinner(t(_CONNECTING)):
        endpoint = models.test(entered)
    st.session_state["_model_tested"] = {(entered.base_url, entered.model): endpoint.json_schema}
    models.catalog.answered(endpoint)
    works = Phrase("{name} が応答しました。", "{name} answered.", "{name} 已响应。").format(name=endpoint.name)
    json_mode = Phrase("JSON モードで使います。", "It will be used in JSON mode.", "将以 JSON 模式使用。")
    safe.alert(works if endpoint.json_schema else works + json_mode, "good")


def _fields(provider: Provider, shown: Choice, form: str) -> Choice:
    url = st.text_input(
        tr("ベース URL", "Base URL", "基础 URL"), shown.base_url, placeholder="https://…/v1", key=f"{form}-url"
    )
    first = tr("空欄ならサーバーの最初のモデル", "Empty: the server's first model", "留空则使用服务器上的第一个模型")
    st.session_state.setdefault(f"{form}-name", shown.model)
    name = st.text_input(tr("モデル", "Model", "模型"), placeholder=provider.model or first, key=f"{form}-name")
    with st.container(), suppress(BadInput):
        _listed(clean_url(url), form)
    if assistant().models.has_key(url):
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


def _listed(url: str, form: str) -> None:
    """The provider's own list, once it has been asked. A pick fills in the name."""

    def pick() -> None:
        st.session_state[f"{form}-name"] = st.session_state[f"{form}-listed"] or st.session_state[f"{form}-name"]
        st.session_state[f"{form}-listed"] = None

    listing = assistant().models.catalog.listing(url) or {}
    ends = {name: end_of(provider_at(url), name, listing) for name in listing}
    until = tr("{}（{} に終了）", "{} (ends {})", "{}（{} 停止服务）")
    labels = {name: until.format(name, day) if day else name for name, day in ends.items()}
    current = [name for name, day in ends.items() if not day or day > date.today()]
    if current:
        st.selectbox(
            tr("モデル一覧", "Listed models", "模型列表"),
            sorted(current, key=lambda name: (bool(ends[name]), name)),
            index=None,
            format_func=lambda name: labels.get(name, name),
            placeholder=tr("{}件から選ぶ", "Choose from {} listed", "从 {} 个模型中选择").format(len(current)),
            label_visibility="collapsed",
            key=f"{form}-listed",
            on_change=pick,
        )


def choose(choice: Choice) -> None:
    assistant().models.choose(choice)
    _saved()


def _saved() -> None:
    st.session_state["_model_saved"] = True
    st.session_state["_model_form"] = st.session_state.get("_model_form", 0) + 1
    st.rerun()
