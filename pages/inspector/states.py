"""The state at each checkpoint, and differences with the old beside the new."""

from collections.abc import Mapping
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any

import streamlit as st

from agent.inspection.report import TurnReport
from agent.state import diff
from agent.storage.threads import Thread

from ..widgets import safe
from ..widgets.options import Option, pick
from ..widgets.session import assistant, tr


def render(thread: Thread, turn: TurnReport) -> None:
    whole = Option("", tr("ターン全体", "Whole turn", "整轮"), tr("前と後", "before and after", "前后对比"))
    steps = [
        Option(str(index), step["node"], f"checkpoint …{(step['checkpoint_id'] or '')[-6:]}")
        for index, step in enumerate(turn["steps"])
    ]
    key = f"step-{thread.id}-{turn['turn']}"
    chosen = st.session_state.get(key, "")
    if picked := pick([whole, *steps], "steps", selected=chosen):
        st.session_state[key] = picked[0]
        st.rerun()
    step = turn["steps"][int(chosen)] if chosen and int(chosen) < len(steps) else turn
    _differences(step["diff"], tr("前", "Old", "之前"), tr("後", "New", "之后"))
    st.markdown(f"**{tr('この時点の状態', 'The state at this point', '此时的状态')}**")
    with st.container(key="whole-state"):
        st.html(safe.code(safe.pretty(step["state"])))


def compare(thread: Thread, turn: TurnReport) -> None:
    number = turn["turn"]
    label = tr("比べるターン", "Compare with turn", "与第几轮比较")
    key = f"compare-{thread.id}-{number}"
    chosen = st.number_input(label, 1, thread.turn_count, max(1, number - 1), key=key, width=220)
    other = assistant().inspection.turn(thread, chosen)
    names = [tr(f"ターン {n}", f"Turn {n}", f"第 {n} 轮") for n in (chosen, number)]
    _differences(diff(_comparable(other), _comparable(turn)), *names)


def _comparable(turn: TurnReport) -> dict[str, Any]:
    prompts = {
        f"{tr('プロンプト', 'prompt', '提示词')} ({call['purpose']})": "\n".join(
            f"[{message['role']}] {message.get('content') or ''}" for message in call["messages"]
        )
        for call in turn["model_calls"]
    }
    return {**turn["state"], **prompts}


def _differences(changes: Mapping[str, Mapping[str, Any]], old_name: str, new_name: str) -> None:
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
    for group in SequenceMatcher(None, old, new, autojunk=False).get_grouped_opcodes(2):
        if group[0][1] or group[0][3]:
            rows.append("<tr><td>…</td><td>…</td></tr>")
        for change, old_from, old_to, new_from, new_to in group:
            tones = ("", "") if change == "equal" else ("bad", "good")
            for pair in zip_longest(old[old_from:old_to], new[new_from:new_to]):
                cells = (
                    "<td></td>" if line is None else f'<td class="{tone}">{safe.text(line)}</td>'
                    for line, tone in zip(pair, tones, strict=True)
                )
                rows.append(f"<tr>{''.join(cells)}</tr>")
    return "".join(rows)
