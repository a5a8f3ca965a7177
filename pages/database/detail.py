"""One checkpoint: what made it, what it holds and what starts from it."""

import streamlit as st

from agent.foreign import Source
from agent.foreign.checkpoint import mapping
from agent.foreign.conversation import conversations
from agent.foreign.decode import OPAQUE
from agent.foreign.masking import masked_text
from agent.foreign.report import Report

from ..inspector.figures import duration, size
from ..widgets import safe
from ..widgets.session import tr
from . import changes, messages, outline, tasks, values, weights, words


def render(source: Source, thread: str, report: Report) -> None:
    _heading(thread, report)
    if report.step.unreadable:
        kind = report.state.get(OPAQUE)
        said = tr(
            f"このチェックポイントの状態は読めません（{kind}）。タスクの書き込みは読めることがあります。",
            f"This checkpoint's state is opaque: {kind}. What its tasks wrote may still be readable.",
            f"无法读取该检查点的状态（{kind}）。其任务的写入可能仍可读取。",
        )
        safe.alert(said, "warn")
    tasks.alerts(report)
    talk = conversations(report.state) or conversations(mapping(report.given))
    views = {
        tr("会話", "Conversation", "对话"): lambda: messages.render(report, talk),
        tr("変更", "Changes", "变更"): lambda: changes.render(report),
        tr("状態", "State", "状态"): lambda: _state(report),
        tr("ノード", "Nodes", "节点"): lambda: tasks.render(report),
        tr("サイズ", "Bytes", "大小"): lambda: weights.render(source, thread, report),
        tr("メタデータ", "Metadata", "元数据"): lambda: _metadata(source, thread, report),
    }
    # The first checkpoint shown decides, or the tabs would jump as one steps through a thread.
    default = st.session_state.setdefault(f"_view-{thread}", list(views)[0 if talk else 2])
    tabs = st.tabs(list(views), default=default, key="database_view", on_change="rerun")
    for tab, view in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab, safe.errors_shown():
                view()


def _heading(thread: str, report: Report) -> None:
    step = report.step
    number = "?" if step.number is None else step.number
    title = tr(f"ステップ {number}", f"Step {number}", f"第 {number} 步")
    graphs = [part.partition(":")[0] for part in step.place[0].split("|") if part]
    took = "" if step.seconds is None else duration(step.seconds * 1000)
    facts = filter(None, [masked_text(" › ".join([thread, *graphs])), words.moment(step.time), took, size(report.size)])
    chip = safe.chip(words.label(step), "accent")
    st.html(f'<div class="mg-turn"><h1>{title} {chip}</h1>{safe.text(" · ".join(facts), "mg-muted")}</div>')


def _state(report: Report) -> None:
    st.html(values.tree(report.state))
    label = tr("JSON で保存", "Download as JSON", "下载 JSON")
    st.download_button(label, lambda: safe.pretty(report.state), "state.json", icon=":material/download:")


def _metadata(source: Source, thread: str, report: Report) -> None:
    namespace, id = report.step.place
    st.caption(tr("アプリからここを開く設定：", "The config that takes your app here:", "让应用回到此处的配置："))
    config = {"thread_id": masked_text(thread), "checkpoint_ns": namespace, "checkpoint_id": id}
    st.html(safe.code(safe.pretty({"configurable": config})))
    st.html(values.tree(report.metadata))
    if report.step.parent and st.button(tr("親へ", "Go to its parent", "转到父检查点"), icon=":material/north:"):
        outline.go_to(source, thread, (namespace, report.step.parent))
