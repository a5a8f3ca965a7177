"""The checkpoint tree, a page at a time."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from agent.foreign import Source
from agent.foreign.source import Place
from agent.foreign.tree import PAGE, Branch, Step, Tree

from ..inspector.figures import duration
from ..widgets import safe
from ..widgets.session import tr
from . import address, words


@cache
def _component() -> Any:
    script = Path(__file__).with_name("outline.js").read_text("utf-8")
    html = '<div class="mg-outline">\n</div>'
    return st.components.v2.component("madoguchi_outline", html=html, js=script, isolate_styles=False)


def render(source: Source, thread: str, tree: Tree, selected: Place) -> None:
    through = address.through()
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
        st.caption(tr("チェックポイント", "Checkpoints", "检查点"), width="stretch")
        if st.button("‹", help=tr("前へ", "Earlier", "更早"), disabled=not tree.earlier, key="earlier"):
            address.show(None, tree.earlier)
        if st.button("›", help=tr("次へ", "Later", "更晚"), disabled=not through, key="later"):
            address.show(None, _page_end(source, thread, through or "", PAGE))
        at_newest = not through and not address.checkpoint()
        if st.button("»", help=tr("最新へ", "The newest", "最新"), disabled=at_newest, key="newest"):
            address.show(None)
    data = {"branches": [_branch(branch) for branch in tree.branches], "selected": list(selected)}
    picked = _component()(key="outline", data=data, on_picked_change=lambda: None).picked
    if picked and picked["click"] != st.session_state.get("_outline_click"):
        st.session_state["_outline_click"] = picked["click"]
        address.show((str(picked["place"][0]), str(picked["place"][1])), through)
    if tree.earlier or through:
        _jump(source, thread)


def go_to(source: Source, thread: str, place: Place) -> None:
    """Opens a checkpoint, on a page that has it in the middle."""
    address.show(place, _page_end(source, thread, place[1], PAGE // 2))


def _page_end(source: Source, thread: str, after: str, count: int) -> str | None:
    later = source.read(lambda tables: tables.following(thread, after, count + 1))
    return later[count - 1] if len(later) > count else None


def _jump(source: Source, thread: str) -> None:
    jumps = st.session_state.get("_jumps", 0)
    step = st.number_input(
        tr("ステップへ移動", "Go to step", "跳转到步骤"), -1, value=None, key=f"jump-{thread}-{jumps}"
    )
    if step is None:
        return
    if found := source.read(lambda tables: tables.at_step(thread, step)):
        st.session_state["_jumps"] = jumps + 1
        go_to(source, thread, ("", found))
    safe.alert(tr("そのステップはありません。", "No checkpoint has that step.", "没有该步骤。"), "warn")


def _branch(branch: Branch) -> dict[str, Any]:
    titles = {
        "subgraph": f"{tr('サブグラフ', 'subgraph', '子图')} {words.node(branch.node)}",
        "fork": tr("別の分岐", "earlier branch", "较早的分支"),
        "root": "⋮" if branch.steps[0].parent else "",
    }
    return {"kind": branch.kind, "title": titles[branch.kind], "steps": [_step(step) for step in branch.steps]}


def _step(step: Step) -> dict[str, Any]:
    marks = [(f"{words.node(node)}: {words.status(status)[0]}", words.status(status)[1]) for status, node in step.marks]
    return {
        "place": list(step.place),
        "number": "" if step.number is None else str(step.number),
        "label": f"“{step.said}”" if step.said else words.label(step),
        "quiet": step.ran == ["__start__"],
        "source": step.source if step.source in ("input", "update", "fork") else "",
        "note": words.moment(step.time, "%H:%M:%S") if step.seconds is None else duration(step.seconds * 1000),
        "marks": marks[:6] + [(tr("読めません", "opaque", "无法读取"), "")] * step.unreadable,
        "branches": [_branch(branch) for branch in step.branches],
    }
