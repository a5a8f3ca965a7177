"""The state beside its parent's."""

from typing import Any

import streamlit as st

from agent.foreign.conversation import as_text, conversations
from agent.foreign.decode import is_opaque
from agent.foreign.report import Report

from ..inspector.states import differences
from ..widgets import safe
from ..widgets.session import tr
from . import values

_LINES, _CONTEXT = 300, 2


def render(report: Report) -> None:
    old, new = report.before, report.state
    if report.given is not None:
        st.markdown(f"**{tr('入力', 'The input', '输入')}**")
        st.html(values.tree(report.given))
    if old is None or is_opaque(old) or is_opaque(new):
        st.caption(
            tr(
                "このチェックポイントか親の状態が読めないため、比較できません。",
                "There is nothing to compare: this checkpoint or its parent is opaque or gone.",
                "该检查点或其父检查点无法读取或已不存在，无法比较。",
            )
        )
        return
    changed = [key for key in {**old, **new} if key not in old or key not in new or old[key] != new[key]]
    sides = {key: _sides(key, old, new) for key in changed}
    differences(sides, tr("前", "Before", "之前"), tr("後", "After", "之后"))


def _sides(key: str, *states: dict[str, Any]) -> dict[str, str]:
    """Only the part that differs: matching lines takes quadratic time, and a list may have thousands."""
    old, new = (_as_messages(key, state) for state in states)
    if old == new:
        old, new = (_as_json(key, state) for state in states)
    start = max(_shared(old, new) - _CONTEXT, 0)
    end = max(_shared(old[start:][::-1], new[start:][::-1]) - _CONTEXT, 0)

    def side(lines: list[str]) -> str:
        middle = lines[start : len(lines) - end]
        shown = [values.cut(line, 2000) for line in middle[:_LINES]]
        return "\n".join(["…"] * bool(start) + shown + [f"… +{len(middle) - _LINES:,}"] * (len(middle) > _LINES))

    return {"old": side(old), "new": side(new)}


def _shared(old: list[str], new: list[str]) -> int:
    return next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))


def _as_messages(key: str, state: dict[str, Any]) -> list[str]:
    lines = []
    for message in conversations({key: state.get(key)}).get(key, []):
        calls = (f"{call.name}({as_text(call.arguments)})" for call in message.calls)
        lines += f"{message.role}: {' '.join(filter(None, [message.text, *calls]))}".splitlines()
    return lines


def _as_json(key: str, state: dict[str, Any]) -> list[str]:
    if key not in state:
        return []
    return (state[key] if isinstance(state[key], str) and state[key] else safe.pretty(state[key])).splitlines()
