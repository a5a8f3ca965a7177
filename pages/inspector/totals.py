"""Tokens, latency and bytes over the whole thread."""

from collections.abc import Sequence
from statistics import median

import streamlit as st

from agent.inspection.report import TurnReport
from agent.storage.threads import Thread

from ..widgets.session import assistant, tr
from .figures import duration, size, tiles

_BARS = 60


def render(thread: Thread, _: TurnReport) -> None:
    rows = assistant().inspection.rows(thread)
    stored = assistant().inspection.stored_bytes(thread)
    timed = [row.ms for row in rows if row.ms]
    sent, received = tr("入力トークン", "Input tokens", "输入 token"), tr("出力トークン", "Output tokens", "输出 token")
    figures = {
        tr("ターン", "Turns", "轮数"): len(rows),
        sent: f"{sum(row.input_tokens for row in rows):,}",
        received: f"{sum(row.output_tokens for row in rows):,}",
        tr("応答時間の中央値", "Median latency", "延迟中位数"): duration(median(timed)) if timed else "—",
        tr("保存：会話", "Transcript", "存储：对话"): size(stored["transcript"]),
        tr("保存：記録", "Turn records", "存储：记录"): size(stored["records"]),
        tr("保存：チェックポイント", "Checkpoints", "存储：检查点"): size(stored["checkpoints"]),
    }
    st.html(tiles(figures))
    tokens = [(row.number, sent, row.input_tokens) for row in rows]
    tokens += [(row.number, received, row.output_tokens) for row in rows]
    latency = tr("応答時間（ms）", "Latency in ms", "延迟（ms）")
    left, right = st.columns(2)
    with left:
        if any(count for _, _, count in tokens):
            _chart(tokens, tr("トークン", "Tokens", "token"))
        else:
            st.caption(tr("トークンの使用は記録されていません。", "No tokens were counted.", "没有 token 用量记录。"))
    with right:
        _chart([(row.number, latency, round(row.ms)) for row in rows], latency)


def _chart(points: Sequence[tuple[int, str, int]], title: str) -> None:
    """Each point is a turn, its series and its value. The axis starts at 0, and cannot be dragged below it."""
    series = list(dict.fromkeys(name for _, name, _ in points))
    few = len(points) <= _BARS * len(series)
    turn = {
        "type": "ordinal" if few else "quantitative",
        "axis": {"labelAngle": 0, "labelOverlap": True, "format": "d"},
    }
    value = {"type": "quantitative", "scale": {"domainMin": 0}, "axis": {"tickMinStep": 1, "format": ",d"}}
    colours = {"domain": series, "range": ["#5578cc", "#e08a4c"]}
    spec = {
        "data": {"values": [{"turn": number, "series": name, "value": count} for number, name, count in points]},
        "mark": {"type": "bar" if few else "area", "tooltip": True},
        "encoding": {
            "x": {"field": "turn", "title": tr("ターン", "Turn", "轮"), **turn},
            "y": {"field": "value", "title": title, **value},
            "color": {"field": "series", "scale": colours, "legend": {"title": None, "orient": "bottom"}},
        },
        "background": "transparent",
    }
    st.vega_lite_chart(spec=spec, height=320)
