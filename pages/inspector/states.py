"""The state at each checkpoint, and differences with the old beside the new."""

from collections.abc import Mapping
from html import escape
from itertools import zip_longest
from typing import Any

import streamlit as st

from agent.inspection.report import StepReport, TurnReport
from agent.storage.threads import Thread
from agent.text.matching import Matcher

from ..widgets import safe
from ..widgets.options import Option, pick
from ..widgets.session import tr
from .timeline import status


def render(thread: Thread, turn: TurnReport) -> None:
    steps = _in_order(turn)
    whole = Option("", tr("ターン全体", "Whole turn", "整轮"), tr("前と後", "before and after", "前后对比"))
    key = f"step-{thread.id}-{turn['turn']}"
    chosen = st.session_state.get(key, "")
    if picked := pick([whole, *(option for option, _ in steps)], "steps", selected=chosen):
        st.session_state[key] = picked[0]
        st.rerun()
    step = next((step for option, step in steps if option.id == chosen), turn)
    if chosen.startswith("loop"):
        st.caption(
            tr(
                "ツールループ（サブグラフ）の状態です。結果の全文は「ツール」にあります。",
                "This is the state of the tool loop's subgraph. Tool calls has each result in full.",
                "这是工具循环（子图）的状态。完整结果见“工具调用”。",
            )
        )
    differences(step["diff"], tr("前", "Old", "之前"), tr("後", "New", "之后"))
    st.markdown(f"**{tr('この時点の状態', 'The state at this point', '此时的状态')}**")
    with st.container(key="whole-state"):
        st.html(safe.code(safe.pretty(step["state"])))


def _in_order(turn: TurnReport) -> list[tuple[Option, StepReport]]:
    """A subgraph's steps come before the step of the node that they ran in."""

    def checkpoint(step: StepReport) -> str:
        return f"checkpoint …{step['checkpoint_id'][-6:]}" if step["checkpoint_id"] else ""

    placed: list[tuple[int, Option, StepReport]] = []
    for index, inner in enumerate(turn["loop_steps"]):
        unfinished = status("failed" if inner["error"] else "waiting" if turn["approval"] else "interrupted")
        note = tr("前の試行から", "from an earlier attempt", "来自上一次尝试") if inner["reused"] else checkpoint(inner)
        name = f"↳ {inner['node']} {inner['step']}"
        placed.append((inner["after"], Option(f"loop{index}", name, note if inner["finished"] else unfinished), inner))
    placed += [(n, Option(str(n), step["node"], checkpoint(step)), step) for n, step in enumerate(turn["steps"])]
    return [(option, step) for _, option, step in sorted(placed, key=lambda each: each[0])]


def differences(changes: Mapping[str, Mapping[str, Any]], old_name: str, new_name: str) -> None:
    """The names are HTML."""
    if not changes:
        st.caption(tr("違いはありません。", "Nothing differs.", "没有差异。"))
        return
    rows = "".join(
        f'<tr><th colspan="2">{safe.text(key)}</th></tr>{_side_by_side(_lines(change["old"]), _lines(change["new"]))}'
        for key, change in changes.items()
    )
    st.html(f'<table class="mg-diff"><thead><tr><td>{old_name}</td><td>{new_name}</td></tr></thead>{rows}</table>')


def _lines(value: Any) -> list[str]:
    if isinstance(value, str):
        return value.splitlines()
    if isinstance(value, list) and all(isinstance(item, dict) and {"role", "content"} <= item.keys() for item in value):
        return [f"{item['role']}: {item['content']}" for item in value]
    return safe.pretty(value).splitlines()


def _side_by_side(old: list[str], new: list[str]) -> str:
    rows = []
    for group in Matcher(old, new, autojunk=False).get_grouped_opcodes(2):
        if group[0][1] or group[0][3]:
            rows.append("<tr><td>…</td><td>…</td></tr>")
        for change, old_from, old_to, new_from, new_to in group:
            tones = ("", "") if change == "equal" else ("bad", "good")
            for pair in zip_longest(old[old_from:old_to], new[new_from:new_to]):
                cells = (
                    "<td></td>" if line is None else f'<td class="{tone}">{_marked(line, other)}</td>'
                    for line, other, tone in zip(pair, pair[::-1], tones, strict=True)
                )
                rows.append(f"<tr>{''.join(cells)}</tr>")
    return "".join(rows)


def _marked(line: str, other: str | None) -> str:
    """A paragraph of Japanese is one line, so the part that differs is marked within it."""
    start = _shared(line, other or "")
    end = len(line) - _shared(line[start:][::-1], (other or "")[start:][::-1])
    if start == end or end - start > len(line) * 0.7:
        return safe.text(line)
    inner = f"{escape(line[:start])}<mark>{escape(line[start:end])}</mark>{escape(line[end:])}"
    return f'<span class="mg-text" {safe.lang(line)}>{inner}</span>'


def _shared(one: str, other: str) -> int:
    """The length of their common beginning."""
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
