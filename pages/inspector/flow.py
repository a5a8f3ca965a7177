"""The graph with this turn's path lit, and where the time went."""

from collections.abc import Sequence
from graphlib import TopologicalSorter

import streamlit as st

from agent.inspection.report import LoopStepReport, TurnReport
from agent.storage.record_types import Span

from ..widgets import safe
from ..widgets.session import assistant, t, tr
from .figures import duration
from .labels import label


def render(turn: TurnReport) -> None:
    if turn["nodes"]:
        st.html(f'<div class="mg-flow">{_graph(turn)}{_time_bars(turn)}</div>')


def _layers(edges: Sequence[tuple[str, str]]) -> list[list[str]]:
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for source, target in edges:
        if target != "route" or source == "__start__":  # the way back is shown in the time bars
            sorter.add(target, source)
    sorter.prepare()
    layers = []
    while ready := sorter.get_ready():
        layers.append(sorted(ready))
        sorter.done(*ready)
    return layers


def _graph(turn: TurnReport) -> str:
    ran = {span["node"]: "failed" if span["error"] else "lit" for span in turn["nodes"]}
    ran |= {"__start__": "lit", "__end__": "lit" if "remember" in ran else ""}

    looping = {*assistant().inspection.loop_nodes(), *(step["parent"] for step in turn["loop_steps"])}

    def node(name: str) -> str:
        inner = _loop([step for step in turn["loop_steps"] if step["parent"] == name]) if name in looping else ""
        shown = "●" if name.startswith("__") else name
        return f'<li class="{ran.get(name, "")}"><span title="{name}">{shown}{inner}</span></li>'

    columns = "".join(f"<ul>{''.join(map(node, layer))}</ul>" for layer in _layers(assistant().inspection.edges()))
    return f'<div class="mg-graph mg-card">{columns}</div>'


def _loop(steps: Sequence[LoopStepReport]) -> str:
    """The subgraph within its node, with how often each of its own nodes ran."""

    def node(name: str) -> str:
        runs = [step for step in steps if step["node"] == name]
        tone = "" if not runs else "bad" if runs[-1]["error"] else "accent" if runs[-1]["finished"] else "warn"
        return f'<b class="{tone}">{name}{f" ×{len(runs)}" if len(runs) > 1 else ""}</b>'

    return f'<small class="mg-loop">{node("model")} ⇄ {node("tools")}</small>'


def _time_bars(turn: TurnReport) -> str:
    reused = f" ({tr('前の試行から', 'from an earlier attempt', '来自上一次尝试')})"
    spans: list[tuple[str, str, Span]] = [
        *(("node", span["node"], span) for span in turn["nodes"]),
        *(("loop", f"↳ {step['node']} {step['step']}", step) for step in turn["loop_steps"]),
        *(("model", f"{n}. {label(call)}", call) for n, call in enumerate(turn["model_calls"], 1)),
        *(("tool", call["tool"] + reused * bool(call.get("reused")), call) for call in turn["tool_calls"]),
    ]
    whole = max(turn["ms"], 1, *(span["start_ms"] + span["ms"] for _, _, span in spans))
    rows = [
        (
            span["start_ms"],
            f'<li class="{kind} {"failed" if span["error"] else ""}">{safe.text(name)}<div><i style="'
            f'margin-left:{span["start_ms"] / whole:.2%};width:{span["ms"] / whole:.2%}"></i></div>'
            f"<small>{duration(span['ms'])}</small></li>",
        )
        for kind, name, span in spans
    ]
    rows += [(step["start_ms"], f'<li class="step">{safe.text(t(step["text"]))}</li>') for step in turn["progress"]]
    bars = "".join(row for _, row in sorted(rows, key=lambda row: row[0]))
    total = f"{tr('返事まで', 'Reply after', '回复用时')} {duration(turn['ms'])}"
    return f'<div class="mg-card"><span class="mg-muted">{total}</span><ol class="mg-bars">{bars}</ol></div>'
