"""Says that the chat model has ended or is about to, and lets an admin take its successor."""

import streamlit as st

from agent.errors import MadoguchiError
from agent.models.lifetime import Notice
from agent.phrase import Phrase

from . import safe
from .session import assistant, is_admin, t

_SWITCH = Phrase("これに切り替える", "Switch to it", "切换到该模型")
_OFFER = Phrase("代わりに {name} を使えます。", "{name} can take its place.", "可以改用 {name}。")
_CHOOSE = Phrase("設定で別のモデルを選んでください。", "Choose another model in Settings.", "请在设置中选择其他模型。")
_ASK = Phrase("管理者に知らせてください。", "Tell an administrator.", "请告知管理员。")
_SWITCHED = Phrase("{name} に切り替えました。", "Switched to {name}.", "已切换到 {name}。")


def render(in_chat: bool = False) -> None:
    """In the chat, only what presses; and for those who cannot act on it, only what has happened."""
    models = assistant().models
    notice = models.catalog.notice(models.current())
    if outcome := st.session_state.pop("_model_switched", None):
        safe.alert(*outcome)
    if not notice or (in_chat and not notice.pressing) or not (notice.gone or is_admin()):
        return
    advice = _ASK if not is_admin() else _OFFER.format(name=notice.successor) if notice.successor else _CHOOSE
    safe.alert(notice.message + advice, "bad" if notice.gone else "warn")
    if is_admin() and notice.successor:
        st.button(t(_SWITCH), icon=":material/swap_horiz:", key="model-successor", on_click=_switch, args=(notice,))


def _switch(notice: Notice) -> None:
    try:
        if is_admin() and assistant().models.succeed(notice):
            st.session_state["_model_switched"] = _SWITCHED.format(name=notice.successor), "good"
    except MadoguchiError as error:
        st.session_state["_model_switched"] = error.phrase, "bad"
