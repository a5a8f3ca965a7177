"""The nodes around a checkpoint: their writes, interrupts and errors."""

from typing import Any

import streamlit as st

from agent.foreign.report import Report

from ..widgets import safe
from ..widgets.session import tr
from . import values, words

_MOST = 50


def alerts(report: Report) -> None:
    """Above every view: an interrupt or an error, on the way here or out of here."""
    notable = [task for task in report.led_here if task["status"] in ("answered", "retried")]
    notable += [task for task in report.from_here if task["interrupts"] or task["errors"]]
    for task in notable[:3]:
        said, tone = words.status(task["status"])
        title = f"<b>{safe.text(words.node(task['node']))}</b> {safe.chip(said, tone)}"
        st.html(f'<div class="mg-alert {tone}" role="status">{title}{values.tree(_events(task))}</div>')
    if notable[3:]:
        left = len(notable) - 3
        safe.caption(tr(f"ほか {left} 件は「ノード」に", f"{left} more under Nodes", f"另有 {left} 项，见“节点”"))


def render(report: Report) -> None:
    groups = {
        tr("ここまでに実行", "Ran to get here", "到此为止运行的"): report.led_here,
        tr("ここから実行", "Start from here", "从此处运行的"): report.from_here,
    }
    if not any(groups.values()):
        st.caption(tr("前後にノードはありません。", "No node leads here or starts here.", "前后都没有节点。"))
    for title, tasks in groups.items():
        if tasks:
            more = safe.text(f"… +{len(tasks) - _MOST:,}", "mg-muted") * (len(tasks) > _MOST)
            st.html(f'<div class="mg-tasks"><h4>{title}</h4>{"".join(map(_card, tasks[:_MOST]))}{more}</div>')


def _events(task: dict[str, Any]) -> dict[str, Any]:
    earlier = tr("前の質問への回答", "earlier answers", "之前的回答")  # only a node's last question is stored
    events = {
        tr("質問", "asked", "询问"): task["interrupts"],
        earlier if task["status"] in ("waiting", "unanswered") else tr("回答", "answer", "回答"): task["answers"],
        tr("エラー", "error", "错误"): task["errors"],
    }
    return {name: found[0] if len(found) == 1 else found for name, found in events.items() if found}


def _card(task: dict[str, Any]) -> str:
    goes = safe.text(f"→ {values.cut(', '.join(task['goes_to']), 200)}", "mg-muted") * bool(task["goes_to"])
    title = f"<b>{safe.text(words.node(task['node']))}</b> {safe.chip(*words.status(task['status']))} {goes}"
    sent = {} if task["argument"] is None else {"Send": task["argument"]}
    parts = "".join(values.tree(part) for part in [sent, _events(task), *task["writes"]] if part)
    return f'<div class="mg-card">{title}{parts}</div>'
