"""What went wrong: a bug's traceback, and the attempts before the one that the tabs show."""

from collections.abc import Sequence

import streamlit as st

from agent.inspection.labels import labelled
from agent.inspection.report import TurnReport
from agent.storage.record_types import Attempt, ModelCall, Traceback
from agent.storage.threads import Thread

from ..widgets import safe, session
from ..widgets.route import reason
from ..widgets.session import assistant, t, tr
from . import calls, timeline
from .figures import duration
from .labels import detail, label


def render(thread: Thread, turn: TurnReport) -> None:
    raised = assistant().inspection.tracebacks(thread, turn["turn"]) if session.is_admin() else []
    count = len(turn["attempts"]) + 1
    _tracebacks(raised, count)
    for number, attempt in enumerate(turn["attempts"], 1):
        title = tr(f"{count}回中{number}回目", f"Attempt {number} of {count}", f"第 {number} 次尝试（共 {count} 次）")
        fold = st.expander(
            f"{title}: {timeline.status(attempt['status'])}",
            icon=":material/history:",
            key=f"attempt-{thread.id}-{turn['turn']}-{number}",
            on_change="rerun",
        )
        if fold.open:
            with fold:
                _attempt(attempt, raised, number)


def _attempt(attempt: Attempt, raised: Sequence[Traceback], number: int) -> None:
    if route := attempt["route"]:
        st.html(f"<div>{safe.chip(route['intent'], 'accent')} {reason(route, with_original=True)}</div>")
    if attempt["error"]:
        safe.alert(t(attempt["error"]["message"]))
    _tracebacks(raised, number)
    for call in labelled(attempt["model_calls"], {}):
        st.html(_model_call(call))
    if attempt["status"] == "interrupted":
        st.caption(
            tr(
                "アプリが止まる前に保存された分だけを表示しています。",
                "This is only what had been stored when the app was interrupted.",
                "这里只有应用中断前已保存的内容。",
            )
        )
    if attempt["tool_calls"] or attempt["decisions"]:
        calls.tool_cards(attempt["decisions"], attempt["tool_calls"])


def _model_call(call: ModelCall) -> str:
    usage = call["usage"]
    tokens = (
        f"{usage['input_tokens']:,} → {usage['output_tokens']:,} {tr('トークン', 'tokens', 'token')}" if usage else ""
    )
    sent = "".join(
        f"<div>{safe.text(each['role'], 'mg-muted')}{safe.code(each.get('content') or safe.pretty(each))}</div>"
        for each in call["messages"]
    )
    return (
        f'<div class="mg-card"><div><b>{safe.text(label(call))}</b> {safe.text(detail(call), "mg-muted")} '
        f"{safe.chip(call['model'])} "
        f"{safe.chip(duration(call['ms']), 'bad' if call['error'] else 'good')} {safe.text(tokens, 'mg-muted')}</div>"
        f'<details class="mg-fold"><summary>{tr("プロンプト", "Prompt", "提示词")}</summary>'
        f'<div class="mg-sent">{sent}</div></details>{calls.around_reply(call)}'
        f"{''.join(safe.code(text) for text in (call['reply'], call['error']) if text)}</div>"
    )


def _tracebacks(raised: Sequence[Traceback], attempt: int) -> None:
    title = tr("トレースバック（管理者のみ）", "Traceback, shown only to an admin", "堆栈跟踪（仅管理员可见）")
    for each in raised:
        if each["attempt"] == attempt:
            st.html(
                f'<div class="mg-card"><div>{safe.chip(each["node"], "bad")} <b>{safe.text(each["message"][:2000])}</b>'
                f'</div><details class="mg-fold" open><summary>{title}</summary>'
                f"{safe.code(each['traceback'])}</details></div>"
            )
