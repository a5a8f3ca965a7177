"""Tokens, latency and bytes over the whole thread."""

from statistics import median

import streamlit as st

from agent.inspection.report import TurnReport
from agent.storage.threads import Thread

from ..widgets.session import assistant, tr
from .figures import duration, size, tiles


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
    turn, latency = tr("ターン", "Turn", "轮"), tr("応答時間（ms）", "Latency in ms", "延迟（ms）")
    data = {
        turn: [row.number for row in rows],
        sent: [row.input_tokens for row in rows],
        received: [row.output_tokens for row in rows],
        latency: [row.ms for row in rows],
    }
    chart = st.bar_chart if len(rows) <= 60 else st.area_chart
    left, right = st.columns(2)
    with left:
        chart(data, x=turn, y=[sent, received], y_label=tr("トークン", "Tokens", "token"), color=["#5578cc", "#e08a4c"])
    with right:
        chart(data, x=turn, y=latency, color="#5578cc")
