"""The router's decision, the tool calls, and a model call's reasoning and retries."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from agent.inspection.report import TurnReport
from agent.phrase import Phrase
from agent.reading.checks import FAULTS
from agent.storage.record_types import DecidedApproval, Dropped, ToolCall
from agent.storage.threads import Thread

from ..widgets import requests, safe
from ..widgets.route import decider, reason
from ..widgets.session import t, told, tr
from . import lessons
from .figures import duration

_LONGEST = 20_000


def routing(thread: Thread, turn: TurnReport) -> None:
    _route(turn)
    lessons.render(thread, turn)


def _route(turn: TurnReport) -> None:
    if not (route := turn["route"]):
        st.caption(tr("このターンは振り分けられていません。", "This turn was not routed.", "该轮未经过路由。"))
        return
    st.html(
        f"<div>{safe.chip(route['intent'], 'accent')} {safe.text(decider(route['decided_by']), 'mg-muted')}"
        f"<p>{reason(route, with_original=True)}</p></div>"
    )
    if read := requests.html(turn["state"].get("path", ())):
        st.html(f'<div class="mg-card">{read}</div>')
    top = max([1, *route["scores"].values()])
    bars = "".join(
        f'<li class="{"node" if intent == route["intent"] else "other"}">{safe.text(intent)}'
        f'<div><i style="width:{max(score, 0) / top:.1%}"></i></div><small>{score:.2f}</small></li>'
        for intent, score in sorted(route["scores"].items(), key=lambda item: -item[1])
    )
    if bars:
        st.html(f'<div class="mg-card"><ol class="mg-bars mg-scores">{bars}</ol></div>')
        st.caption(
            tr(
                "スコアはローカルの判断です（分類器の確率と、各スキルの文脈の手がかり）。スキルはメッセージを読み、別のスキルに回すこともできます。",
                "Scores are local: the classifier's probability with each skill's hint from the context. "
                "The skill then reads the message, and can hand it on.",
                "分数来自本地：分类器的概率加上各技能的上下文提示。技能随后读取消息，也可以把它转给其他技能。",
            )
        )


def tools(_: Thread, turn: TurnReport) -> None:
    tool_cards(turn["decisions"], turn["tool_calls"])


def tool_cards(decisions: Sequence[DecidedApproval], calls: Sequence[ToolCall]) -> None:
    for decided in decisions:
        st.html(f'<div class="mg-card">{safe.chip(tr("承認", "approval", "审批"), "warn")}{_json(decided)}</div>')
    if not calls:
        st.caption(tr("ツールは使われていません。", "No tool was called in this turn.", "该轮没有调用工具。"))
    for call in calls:
        failed = call["error"] is not None
        outcome = tr("エラー", "Error", "错误") if failed else tr("結果", "Result", "结果")
        earlier = tr(
            "前の試行の結果（再実行なし）", "from an earlier attempt, not run again", "上一次尝试的结果，未再次运行"
        )
        took = earlier if call.get("reused") else duration(call["ms"])
        st.html(
            f'<div class="mg-card mg-tool"><div><b>{safe.text(call["tool"])}</b> {safe.chip(call["server"] or "?")} '
            f"{safe.chip(took, 'bad' if failed else 'good')}</div>"
            f'<div class="mg-pair"><div><span class="mg-muted">{tr("引数", "Arguments", "参数")}</span>'
            f'{_json(call["arguments"])}</div><div><span class="mg-muted">{outcome}</span>'
            f"{_json(told(str(call['error'])) if failed else call['result'])}</div></div></div>"
        )


def around_reply(call: Mapping[str, Any]) -> str:
    """What a model call holds beside its reply. An imported record may hold anything in these fields."""
    titles = {
        "retries": tr("エラー後の再試行", "Tried again after a refusal", "被拒绝后重试"),
        "reasoning": tr(
            "推論（チャットには出ません）", "Reasoning, never shown in the chat", "推理（不会显示在聊天中）"
        ),
        "malformed": tr("聞き直した理由", "Why it was asked again", "再次询问的原因"),
    }
    return "".join(
        f'<details class="mg-fold"><summary>{title}</summary>{_json(call[name])}</details>'
        for name, title in titles.items()
        if call.get(name)
    )


def dropped(each: Dropped) -> str:
    what = (
        tr("返事全体を不採用", "Whole reply dropped", "整个回复未采用")
        if each["needed"]
        else tr("不採用", "Dropped", "未采用")
    )
    why = t(FAULTS.get(each["fault"]) or Phrase.same(each["fault"]))
    heading = f"{safe.chip(what, 'warn')} <b>{safe.text(each['field'])}</b> {safe.text(why)}"
    return f'<div class="mg-card"><div>{heading}</div>{_json(each["text"])}</div>'


def _json(value: Any) -> str:
    text = value if isinstance(value, str) else safe.pretty(value)
    more = tr("続きはJSONの書き出しにあります。", "The JSON export has the rest.", "其余内容见 JSON 导出。")
    return safe.code(text if len(text) <= _LONGEST else f"{text[:_LONGEST]}\n… {more}")
