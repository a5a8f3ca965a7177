"""Any two turns side by side, of one thread or of two: their prompts, the model's replies, and their states."""

from datetime import datetime

import streamlit as st

from agent.inspection.labels import paired
from agent.inspection.report import TurnReport
from agent.state import diff
from agent.storage.record_types import ModelCall
from agent.storage.threads import Thread

from ..widgets import safe
from ..widgets.session import assistant, tr
from .labels import label
from .states import differences

_THREADS = 200


def render(thread: Thread, turn: TurnReport) -> None:
    other_thread, number = _choose(thread, turn["turn"])
    other = assistant().inspection.turn(other_thread, number)
    old, new = (tr(f"ターン {n}", f"Turn {n}", f"第 {n} 轮") for n in (number, turn["turn"]))
    if other_thread.id != thread.id:
        old, new = f"{old} · {safe.text(other_thread.title)}", f"{new} · {tr('この会話', 'this thread', '本会话')}"
    _calls(other["model_calls"], turn["model_calls"], old, new)
    st.markdown(f"**{tr('状態', 'State', '状态')}**")
    differences(diff(other["state"], turn["state"]), old, new)


def _choose(thread: Thread, number: int) -> tuple[Thread, int]:
    """At first the turn before; on the turn where a branch began, the same turn of its original."""
    app, key = assistant(), f"compare-{thread.id}-{number}"
    parent = app.parent(thread)
    near = [thread, *filter(None, [parent]), *app.branches(thread)]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        menus = st.container(horizontal=True, vertical_alignment="bottom", width=510)
        query = st.text_input(tr("会話を探す", "Find a thread", "查找会话"), key=f"{key}-query", width=190)
    found = app.threads(thread.user_id, query, _THREADS)
    if query and not found:
        st.caption(tr("一致する会話はありません。", "No thread matches.", "没有匹配的会话。"))
    choices = {each.id: each for each in ([*found, thread] if query else [*near, *found]) if each.turn_count}
    zone = app.preferences(thread.user_id).zone(app.settings.timezone)
    kin = {each.id: tr("分岐", "branch", "分支") for each in near}
    kin |= {parent.id: tr("元の会話", "original", "原会话")} if parent else {}
    kin[thread.id] = tr("この会話", "this thread", "本会话")

    def name(thread_id: str) -> str:
        each = choices[thread_id]
        begun = f"{datetime.fromtimestamp(each.created_at, zone):%m-%d %H:%M:%S}"
        return " · ".join(filter(None, [kin.get(thread_id), each.title, begun]))

    split_here = parent and not query and thread.parent_turn == number - 1 and parent.turn_count >= number
    with menus:
        title = tr("比べる会話", "Compare with thread", "与哪个会话比较")
        chosen = choices[st.selectbox(title, choices, 1 if split_here else 0, name, key=f"{key}-thread-{query}")]
        first = min(max(1, number - 1) if chosen.id == thread.id else number, chosen.turn_count)
        title = tr("比べるターン", "Compare with turn", "与第几轮比较")
        return chosen, st.number_input(title, 1, chosen.turn_count, first, key=f"{key}-{chosen.id}", width=150)


def _calls(old: list[ModelCall], new: list[ModelCall], old_name: str, new_name: str) -> None:
    prompt, reply = tr("プロンプト", "prompt", "提示词"), tr("モデルの返事", "model's reply", "模型的回复")
    texts: tuple[dict[str, str], dict[str, str]] = ({}, {})
    for places in paired(old, new):
        calls = [None if place is None else each[place] for each, place in zip((old, new), places, strict=True)]
        numbers = " ↔ ".join("—" if place is None else str(place + 1) for place in places)
        names = " ↔ ".join(dict.fromkeys(label(call) for call in calls if call))
        for side, call in zip(texts, calls, strict=True):
            side[f"{prompt} {numbers} ({names})"] = _prompt(call) if call else ""
            side[f"{reply} {numbers} ({names})"] = _reply(call) if call else ""
    if not texts[0]:
        return
    st.markdown(f"**{tr('モデルの呼び出し', 'Model calls', '模型调用')}**")
    changes = diff(*texts)
    if same := [name for name in texts[0] if name not in changes]:
        safe.caption(f"{tr('同じ', 'The same in both', '两边相同')}: {'; '.join(same)}")
    if changes:
        differences(changes, old_name, new_name)


def _prompt(call: ModelCall) -> str:
    lines = []
    last = max((place for place, message in enumerate(call["messages"]) if message["role"] == "user"), default=0)
    for place, message in enumerate(call["messages"]):
        # With a heading of its own, the message being answered lines up with the other turn's.
        lines += [f"[{message['role']}{', last' * (place == last)}]", message.get("content") or ""]
        if message.get("tool_calls"):
            lines.append(safe.pretty(message["tool_calls"]))
    return "\n".join(lines)


def _reply(call: ModelCall) -> str:
    asked = safe.pretty(call["requested_tools"]) if call.get("requested_tools") else ""
    return "\n".join(filter(None, [call["reply"], asked, call["error"]]))
