"""What the model saw: the budget, each message's fate, the request as sent, and the raw reply."""

from typing import Any

import streamlit as st

from agent.inspection.labels import main_call
from agent.inspection.report import Resent, TurnReport
from agent.phrase import Phrase
from agent.storage.record_types import ModelCall
from agent.storage.threads import Thread

from ..widgets import safe
from ..widgets.options import Option, pick
from ..widgets.session import assistant, t, told, tr, user_id
from . import fates
from .calls import around_reply, dropped
from .figures import duration, tiles
from .labels import detail, label

_SECTIONS = {
    "instructions": Phrase("指示", "instructions", "指令"),
    "memory": Phrase("覚えている事実", "lasting facts", "长期事实"),
    "pinned": Phrase("固定", "pinned", "置顶"),
    "summary": Phrase("要約", "summary", "摘要"),
    "window": Phrase("ウィンドウ", "window", "窗口"),
    "recalled": Phrase("想起", "recalled", "回忆"),
    "file": Phrase("添付ファイル", "attached file", "附件"),
    "facts": Phrase("今回のデータ", "this turn's data", "本轮数据"),
    "request": Phrase("メッセージ", "message", "消息"),
    "tools": Phrase("ツールの結果", "tool results", "工具结果"),
}


def render(thread: Thread, turn: TurnReport) -> None:
    calls = turn["model_calls"]
    if not calls:
        st.caption(
            tr(
                "このターンではモデルを呼んでいません。返事はコードとツールで作られました。",
                "No model was called in this turn. Code and tools made the reply.",
                "该轮没有调用模型，回复由代码和工具生成。",
            )
        )
        return
    key = f"{thread.id}-{turn['turn']}"
    index = min(st.session_state.get(f"call-{key}", main_call(calls)), len(calls) - 1)
    options = [Option(str(place), f"{place + 1}. {label(call)}", detail(call)) for place, call in enumerate(calls)]
    if picked := pick(options, "model-calls", selected=str(index)):
        st.session_state[f"call-{key}"] = int(picked[0])
        st.rerun()
    call, key = calls[index], f"{key}-{index}"
    if call["again"]:
        safe.alert(f"{tr('聞き直した理由', 'Asked again because', '再次询问的原因')}: {told(call['again'])}", "warn")
    if call["error"]:
        safe.alert(call["error"])
    st.html("".join(map(dropped, call.get("dropped", ()))) + _usage(call) + _budget(call))
    fates.overview(thread, turn, call)
    st.markdown(f"**{tr('生の返事', 'Raw reply', '原始回复')}**")
    st.html(_reply(call))
    left, right = st.columns([2, 3])
    with left:
        st.markdown(f"**{tr('各メッセージの行方', 'What became of each message', '每条消息的去向')}**")
        fates.listing(thread, turn, call, key)
    with right:
        st.markdown(f"**{tr('送られたそのまま', 'Exactly as sent', '实际发送的内容')}**")
        st.html(f'<div class="mg-sent">{"".join(map(_message, call["messages"]))}</div>')
        parameters = tr("パラメーター", "Parameters", "参数")
        shown = safe.code(safe.pretty(call["parameters"]))
        st.html(f'<details class="mg-fold"><summary>{parameters}</summary>{shown}</details>')
    resend = tr("プロンプトを編集して再送", "Edit and resend this prompt", "编辑并重新发送提示词")
    if (editor := st.expander(resend, key=f"resend-{key}", on_change="rerun")).open:
        with editor:
            _resend(thread, turn["turn"], index, call, key)


def _usage(call: ModelCall) -> str:
    usage, unknown = call["usage"], tr("報告なし", "not reported", "未报告")
    return tiles(
        {
            tr("モデル", "Model", "模型"): call["model"],
            tr("入力（実測）", "Input, real", "输入（实际）"): f"{usage['input_tokens']:,}" if usage else unknown,
            tr("入力（推定）", "Input, our estimate", "输入（估算）"): f"{call['estimate']:,}",
            tr("出力", "Output", "输出"): f"{usage['output_tokens']:,}" if usage else unknown,
            tr("時間", "Time", "用时"): duration(call["ms"]),
            tr("費用", "Cost", "费用"): "—" if call["cost"] is None else f"${call['cost']:.6f}",
        }
    )


def _budget(call: ModelCall) -> str:
    sections = [
        (name, t(title), call["sections"][name]) for name, title in _SECTIONS.items() if name in call["sections"]
    ]
    bar = "".join(f'<i class="{name}" style="flex-grow:{n}" title="{title}: {n:,}"></i>' for name, title, n in sections)
    legend = "".join(f'<span class="{name}">{title} <b>{n:,}</b></span>' for name, title, n in sections)
    used, budget = call["estimate"], call["budget"]
    title = tr(
        f"予算 {budget:,} トークンのうち {used:,}（{used / budget:.1%}）",
        f"{used:,} of a budget of {budget:,} tokens ({used / budget:.1%}), by section",
        f"预算 {budget:,} token，已用 {used:,}（{used / budget:.1%}）",
    )
    return f'<div class="mg-meter"><h4>{title}</h4><div class="mg-strip">{bar}</div><p>{legend}</p></div>'


def _message(message: dict[str, Any]) -> str:
    rest = {name: value for name, value in message.items() if name not in ("role", "content")}
    body = (safe.code(message["content"]) if message.get("content") else "") + (
        safe.code(safe.pretty(rest)) if rest else ""
    )
    length = len(message.get("content") or "")
    size = f" · {length:,} {tr('文字', 'characters', '字符')}" if length else ""
    return f'<details class="mg-fold" open><summary>{safe.text(message["role"])}{size}</summary>{body}</details>'


def _reply(call: ModelCall | Resent) -> str:
    requested = safe.code(safe.pretty(call["requested_tools"])) if call.get("requested_tools") else ""
    return (safe.code(call["reply"] or "—") if call["reply"] or not requested else "") + requested + around_reply(call)


def _resend(thread: Thread, number: int, index: int, call: ModelCall, key: str) -> None:
    with st.form(f"resend-form-{key}", border=False):
        edited = [
            {
                **message,
                "content": st.text_area(f"{place + 1} · {_role(message)}", message["content"], height="content"),
            }
            if message.get("content")
            else message
            for place, message in enumerate(call["messages"])
        ]
        st.caption(tr("会話は変わりません。", "The thread is not touched.", "会话不会被改动。"))
        if st.form_submit_button(tr("再送", "Resend", "重新发送"), type="primary"):
            with safe.errors_shown(), st.spinner(""):
                assistant().rate_limit.spend(user_id())
                again = assistant().travel.resend(thread, number, index, edited)
                st.html(
                    f'<div class="mg-pair"><div><span class="mg-muted">{tr("元の返事", "Then", "原回复")}</span>'
                    f'{_reply(call)}</div><div><span class="mg-muted">{tr("新しい返事", "Now", "新回复")}</span>'
                    f"{_reply(again)}</div></div>"
                )


def _role(message: dict[str, Any]) -> str:
    return "".join(filter(str.isalpha, message["role"]))
