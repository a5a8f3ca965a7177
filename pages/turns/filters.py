"""The filters. They last for the session, so that the list is the same after a look at the inspector."""

from collections.abc import Callable, Iterable
from typing import Any, get_args

import streamlit as st

from agent.inspection.finding import Status, TurnFilter

from ..inspector.timeline import status
from ..widgets.route import decider
from ..widgets.session import assistant, tr, user_id

_WIDTH = 146


def render() -> TurnFilter:
    known = assistant().turns.choices(user_id())
    thumbs = {"up": tr("良い", "up", "赞"), "down": tr("悪い", "down", "踩"), "none": tr("なし", "none", "无")}
    given: dict[str, Any] = {}
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        label = tr("メッセージや返事の言葉", "Words in the message or reply", "消息或回复中的词")
        given["q"] = st.text_input(label, max_chars=500, width=2 * _WIDTH + 8, **_kept("q"))
        given["status"] = _choice("status", tr("状態", "Status", "状态"), get_args(Status), _status)
        given["intent"] = _choice("intent", tr("意図", "Intent", "意图"), known["intent"])
        given["thumb"] = _choice("thumb", tr("評価", "Thumb", "评价"), thumbs, thumbs.__getitem__)
        label = tr("判断したもの", "Decider", "决定方")
        given["decided_by"] = _choice("decided_by", label, known["decided_by"], decider)
        given["model"] = _choice("model", tr("モデル", "Model", "模型"), known["model"])
        given["min_ms"] = _ms("min_ms", tr("最短（秒）", "Seconds, at least", "至少（秒）"))
        given["max_ms"] = _ms("max_ms", tr("最長（秒）", "Seconds, at most", "至多（秒）"))
        for name, label in (("since", tr("開始日", "From", "开始日期")), ("until", tr("終了日", "To", "结束日期"))):
            given[name] = st.date_input(label, None, format="YYYY-MM-DD", width=_WIDTH, **_kept(name))
        given["retried"] = st.checkbox(tr("再試行あり", "Retried", "重试过"), **_kept("retried")) or None
    return TurnFilter.of(**given)


def _kept(name: str) -> dict[str, Any]:
    return {"key": f"turns-{name}", "persist_state": "session"}


def _status(name: str) -> str:
    return status(name) or tr("完了", "done", "已完成")


def _choice(name: str, label: str, options: Iterable[str], shown: Callable[[str], str] = str) -> str | None:
    everything = tr("すべて", "All", "全部")
    chosen: str | None = st.selectbox(label, options, None, shown, placeholder=everything, width=_WIDTH, **_kept(name))
    return chosen


def _ms(name: str, label: str) -> float | None:
    seconds = st.number_input(label, 0.0, 1e6, None, 0.5, "%g", width=_WIDTH, **_kept(name))
    return None if seconds is None else seconds * 1000
