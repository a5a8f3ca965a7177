"""Why did it say that? Everything recorded about one turn."""

import streamlit as st

from agent.inspection.report import TurnReport
from agent.phrase import Phrase
from agent.storage.threads import Message, Thread

from ..widgets import once, safe, session
from ..widgets.importer import importer
from ..widgets.page import DEVELOPER, Page
from ..widgets.route import decider
from ..widgets.session import assistant, t, tr
from . import attempts, calls, compare, files, flow, prompt, replay, states, timeline, totals, travel

_OPENING = 100
_VIEWS = {
    "prompt": (Phrase("モデルが見たもの", "What the model saw", "模型看到的内容"), prompt.render),
    "routing": (Phrase("ルーティング", "Routing", "路由"), calls.routing),
    "state": (Phrase("状態", "State", "状态"), states.render),
    "tools": (Phrase("ツール", "Tool calls", "工具调用"), calls.tools),
    "compare": (Phrase("比較", "Compare", "比较"), compare.render),
    "totals": (Phrase("合計", "Totals", "合计"), totals.render),
    "replay": (Phrase("再生", "Replay", "重放"), replay.render),
    "travel": (Phrase("タイムトラベル", "Time travel", "时间旅行"), travel.render),
}


def render() -> None:
    once.keep_leaving()
    thread, missing = session.thread()
    if missing:
        safe.alert(missing, "warn")
    if not thread or not thread.turn_count:
        st.title(t(PAGE.title), anchor=False)
        st.write(
            tr(
                "会話を選ぶか、ファイルから読み込んでください。",
                "Choose a thread in the sidebar, or import one.",
                "请在侧栏选择会话，或导入一个。",
            )
        )
        importer()
        return
    number = _turn_number(thread)
    with st.container(key="inspector"):
        left, right = st.columns([1, 4], gap="medium")
    with left:
        timeline.render(thread, number)
        files.render(thread)
    with right:
        turn = assistant().inspection.turn(thread, number)
        _heading(thread, turn)
        attempts.render(thread, turn)
        flow.render(turn)
        _views(thread, turn)


def _turn_number(thread: Thread) -> int:
    asked = st.query_params.get("turn", "")
    if asked.isdecimal() and len(asked) < 10 and 1 <= int(asked) <= thread.turn_count:
        return int(asked)
    if asked:
        cause = tr(
            "そのターンはないので、最新を表示します。",
            "There is no such turn, so this is the newest.",
            "没有该轮，已显示最新一轮。",
        )
        safe.alert(cause, "warn")
    st.query_params["turn"] = str(thread.turn_count)
    return thread.turn_count


def _heading(thread: Thread, turn: TurnReport) -> None:
    number, route = turn["turn"], turn["route"]
    chips = [safe.chip(route["intent"], "accent"), safe.chip(decider(route["decided_by"]))] if route else []
    if turn["status"] != "done":
        chips.append(safe.chip(timeline.status(turn["status"]), "bad" if turn["status"] == "failed" else "warn"))
    lines = "".join(map(_said, assistant().messages(thread, number, number)[:4]))
    title = tr(f"ターン {number}", f"Turn {number}", f"第 {number} 轮")
    st.html(f'<div class="mg-turn"><h1>{title} {" ".join(chips)}</h1>{lines}</div>')
    if turn["error"]:
        safe.alert(t(turn["error"]["message"]))
    if not turn["recorded"]:
        safe.alert(
            tr(
                "このターンには記録がありません（読み込んだ会話か、まだ終わっていません）。",
                "This turn has no record: it was imported as plain messages, or has not ended.",
                "该轮没有记录：它是以纯消息导入的，或尚未结束。",
            ),
            "accent",
        )


def _said(message: Message) -> str:
    if len(message.content) <= _OPENING and message.content.count("\n") < 3:
        return f'<p class="{message.role}">{safe.text(message.content)}</p>'
    opening = safe.text(" ".join(message.content.split())[:_OPENING] + "…")
    return f'<details class="{message.role}"><summary>{opening}</summary>{safe.text(message.content)}</details>'


def _views(thread: Thread, turn: TurnReport) -> None:
    labels = [t(title) for title, _ in _VIEWS.values()]
    tabs = st.tabs(labels, default=labels[0 if turn["model_calls"] else 1], key="inspector_view", on_change="rerun")
    for tab, (_, view) in zip(tabs, _VIEWS.values(), strict=True):
        if tab.open:
            with tab, safe.errors_shown():
                view(thread, turn)


PAGE = Page(
    Phrase("インスペクター", "Inspector", "检查器"), ":material/frame_inspect:", "inspector", 1, render, group=DEVELOPER
)
