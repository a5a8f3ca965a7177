"""Messages and tool calls as a conversation."""

import streamlit as st

from agent.foreign.checkpoint import mapping
from agent.foreign.conversation import Call, Message, as_text, conversations, paired
from agent.foreign.decode import is_opaque
from agent.foreign.report import Report
from agent.foreign.state import DELTA

from ..widgets import safe
from ..widgets.session import tr
from . import values

_PAGE = 40
_ROLES = ("user", "assistant", "system", "tool")


def render(report: Report, talk: dict[str, list[Message]]) -> None:
    if not talk:
        st.caption(tr("この状態にメッセージはありません。", "This state has no messages.", "该状态中没有消息。"))
    known = report.before is not None and not is_opaque(report.before)
    earlier = conversations(report.before or {})
    for key, messages in talk.items():
        if len(talk) > 1 or key != "messages":
            safe.caption(key)
        if DELTA in mapping(report.state.get(key)):
            safe.caption(values.delta_note())
        old = {message.identity for message in (earlier.get(key, []) if known else messages)}
        rows, counter = paired(messages), f"_messages-{key}"
        shown = st.session_state.get(counter, _PAGE)
        if (left := len(rows) - shown) > 0:
            more = tr(f"前の {left:,} 件", f"Earlier messages ({left:,})", f"更早的 {left:,} 条")
            st.button(more, key=f"more{counter}", on_click=st.session_state.update, args=({counter: shown * 3},))
        # The outer box lays its one child out from the bottom, so it opens at the newest message.
        st.html(f'<div class="mg-talk"><div>{"".join(_message(message, old) for message in rows[-shown:])}</div></div>')


def _message(message: Message, old: set[tuple[str, ...]]) -> str:
    tokens = "{} → {} tokens".format(*message.tokens) if message.tokens else ""
    about = safe.text(values.cut(" · ".join(filter(None, [message.name, message.model, tokens])), 200), "mg-muted")
    parts = [f"<header>{safe.text(message.role[:40], 'role')}{about}{_marks(message, old)}</header>"]
    if message.reasoning:
        summary = f"<summary>{tr('推論', 'Reasoning', '推理')}</summary>"
        parts.append(f'<details class="mg-fold">{summary}{safe.text(values.cut(message.reasoning))}</details>')
    if message.text:
        parts.append(safe.text(values.cut(message.text)))
    parts += [_call(call, old) for call in message.calls]
    return f'<article class="{message.role if message.role in _ROLES else ""}">{"".join(parts)}</article>'


def _marks(message: Message, old: set[tuple[str, ...]]) -> str:
    failed = safe.chip(tr("エラー", "error", "错误"), "bad") * message.failed
    return failed + safe.chip(tr("このステップ", "this step", "本步新增"), "accent") * (message.identity not in old)


def _call(call: Call, old: set[tuple[str, ...]]) -> str:
    asked = safe.text(call.name[:200], "name") + safe.text(values.cut(as_text(call.arguments), 2000))
    if not call.result:
        return f'<div class="mg-call"><p>{asked}{safe.chip(tr("結果なし", "no result", "没有结果"), "warn")}</p></div>'
    result = safe.text(values.cut(call.result.text))
    return f'<div class="mg-call"><p>{asked}{_marks(call.result, old)}</p><div>{result}</div></div>'
