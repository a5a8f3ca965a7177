"""The graph's state beside the chat, as it changes."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from agent.context.window import WINDOW
from agent.runtime.live import Live
from agent.skill import StateKey
from agent.storage.threads import Thread

from . import requests, safe, terms
from .route import decider, intent_title, reason
from .session import assistant, t, tr

State = Mapping[str, Any]
_POLL_SECONDS = 0.3
_PREVIEW = 80


def render(thread: Thread | None) -> None:
    live = assistant().live(thread) if thread else None
    st.fragment(_panel, run_every=_POLL_SECONDS if live else None)(thread, live)


def _panel(thread: Thread | None, live: Live | None) -> None:
    before = state = assistant().initial_state()
    if live and live.state:
        before, state = live.before or before, live.state
    elif thread:
        before, state = assistant().inspection.state_before(thread), assistant().state(thread)

    def section(name: str, title: str, body: str, changed: bool | None = None) -> str:
        changed = before.get(name) != state.get(name) if changed is None else changed
        mark = safe.chip(tr("変更", "changed", "已变化"), "warn") if changed else ""
        empty = '<span class="mg-muted">—</span>'
        return (
            f'<section data-key="{name}" class="{"changed" if changed else ""}">'
            f"<h4>{safe.text(title)}{mark}</h4>{body or empty}</section>"
        )

    window = f"{tr('メッセージ', 'Messages', '消息窗口')} {len(state['messages'])}/{WINDOW}"
    context = [state["context"].get(name) for name in ("last_emotion", "awaiting")]
    was = [before["context"].get(name) for name in ("last_emotion", "awaiting")]
    sections = [
        section("intent", tr("意図", "Intent", "意图"), _intent(state), before["intent"] != state["intent"]),
        section(
            "context", tr("気持ちと文脈", "Emotion and context", "情绪与上下文"), _context(*context), was != context
        ),
        section("messages", window, _messages(before, state)),
    ]
    if read := requests.html(state.get("path", ())):
        sections.insert(1, section("path", tr("読み取った依頼", "Request as read", "读到的请求"), read, False))
    if state["history_summary"]:
        sections.append(section("history_summary", tr("要約", "Summary", "摘要"), _summary(state)))
    for key in {key.name: key for skill in assistant().skills for key in skill.state}.values():
        sections.append(section(key.name, t(key.title), _items(key, before.get(key.name), state.get(key.name))))
    if state["error"]:
        sections.insert(0, section("error", tr("エラー", "Error", "错误"), safe.text(t(state["error"]["message"]))))
    st.html(f'<div class="mg-state" tabindex="0">{_path(state, live)}{"".join(sections)}</div>')
    raw = st.expander(tr("生のJSON", "Raw JSON", "原始 JSON"), key="raw_state", on_change="rerun", type="compact")
    if raw.open:
        raw.html(safe.code(safe.pretty(state)))


def _path(state: State, live: Live | None) -> str:
    running = live.node if live else None
    skill = (state["route"] or {}).get("intent") or tr("スキル", "skill", "技能")
    skills = [leg["intent"] for leg in state.get("path", ())] or [skill]
    loop = live.loop if live else None

    def chip(node: str) -> str:
        if node != running or not loop:
            return safe.chip(node, "accent" if node == running else "")
        inner = (safe.chip(name, "accent" if name == loop["node"] else "") for name in ("model", "tools"))
        return f'{safe.chip(node, "accent")}<span class="mg-subgraph">{" ⇄ ".join(inner)}</span>'

    nodes = map(chip, ("route", *skills, "remember"))
    status = f"{tr('実行中', 'running', '运行中')}: {running}" if running else tr("待機中", "idle", "空闲")
    status += f" / {loop['node']} {loop['step']}" if loop else ""
    return f'<div class="mg-path">{" → ".join(nodes)}{safe.text(status, "mg-muted")}</div>'


def _intent(state: State) -> str:
    if not (route := state["route"]):
        return safe.chip(state["intent"]) if state["intent"] else ""
    chosen = f"{safe.chip(state['intent'], 'accent')} {safe.text(decider(route['decided_by']), 'mg-muted')}"
    return f"{chosen}<p>{reason(route)}</p>"


def _context(emotion: str | None, awaiting: str | None) -> str:
    title = intent_title(awaiting)
    waits = safe.chip(tr(f"返事待ち：{title}", f"awaiting: {awaiting}", f"等待回答：{title}")) if awaiting else ""
    return f"{safe.chip(terms.value('emotion', emotion)) if emotion else ''} {waits}".strip()


def _messages(before: State, state: State) -> str:
    known = {message["id"] for message in before["messages"]}
    rows = [
        f'<li class="{message["role"]} {"" if message["id"] in known else "new"}"><b>{message["turn"]}</b>'
        f"{safe.text(' '.join(message['content'].split())[:_PREVIEW])}</li>"
        for message in reversed(state["messages"])
    ]
    return f'<ol class="mg-window">{"".join(rows)}</ol>' if rows else ""


def _summary(state: State) -> str:
    written_by = {
        "model": tr("モデルが作成", "written by the model", "由模型撰写"),
        "user": tr("手で編集", "edited by hand", "手动编辑"),
    }.get(state["summary_scope"]["written_by"], tr("抜粋", "extracts", "摘录"))
    return f"{safe.chip(written_by)}<p>{safe.text(state['history_summary'])}</p>"


def _items(key: StateKey, old: Any, new: Any) -> str:
    if new in (None, "", [], {}):
        return ""
    if isinstance(new, dict):
        shown = {name: item for name, item in new.items() if not key.show or name in key.show}
        return safe.value(
            {terms.field(name): _brief(name, item) for name, item in shown.items() if item not in ("", [])}
        )
    if not isinstance(new, list):
        return safe.value(new)

    def line(item: Any) -> str:
        fields = {name: item.get(name) for name in key.show or item} if isinstance(item, dict) else {"": item}
        values = [terms.value(name, value) for name, value in fields.items() if value]
        fresh = not isinstance(old, list) or item not in old
        return f'<li class="{"new" if fresh else ""}">{safe.text(" · ".join(values))}</li>'

    earlier = f'<li class="mg-muted">+{len(new) - WINDOW}</li>' if len(new) > WINDOW else ""
    return f"<ul>{''.join(map(line, new[:WINDOW]))}{earlier}</ul>"


def _brief(name: str, item: Any) -> Any:
    if isinstance(item, list):
        return ", ".join(terms.value(name, each) for each in item) if name in terms.ENUMERATED else f"×{len(item)}"
    return terms.value(name, item) if isinstance(item, str | bool) else item
