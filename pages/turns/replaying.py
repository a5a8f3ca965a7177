"""Replays the turns that the filters found."""

import streamlit as st

from agent.inspection.finding import TurnFilter
from agent.inspection.replay import MOST, USUAL, Batch
from agent.inspection.replay.changes import passed
from agent.inspection.replay.report import Replayed

from ..inspector import replayed
from ..inspector.figures import tiles
from ..widgets import safe
from ..widgets.once import last_act
from ..widgets.session import assistant, t, told, tr, user_id


def render(wanted: TurnFilter) -> None:
    title = tr("これらのターンを再生", "Replay these turns", "重放这些轮次")
    with st.expander(title, icon=":material/play_arrow:", key="replay-set"), safe.errors_shown():
        st.caption(
            tr(
                "新しいものから、当時の時刻・記憶・ツールの結果で実行します。モデルは呼びますが、何も保存しません。",
                "Newest first, with their recorded clock, memory and tool results. The model is called, "
                "and nothing is stored.",
                "从最新的开始，使用当时的时间、记忆和工具结果。会调用模型，但不保存任何内容。",
            )
        )
        last, opened, user = last_act(), assistant(), user_id()
        with st.form("replay-many", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
            limit = st.number_input(tr("最大ターン数", "Turns, at most", "最多轮数"), 1, MOST, USUAL, width=150)
            model = replayed.other_model("replay-many")
            pressed = st.form_submit_button(tr("再生", "Replay", "重放"), type="primary")
        if pressed:
            opened.wake()
            batch = last.once(("set", wanted, limit, model), lambda: opened.replays.many(user, wanted, limit, model))
            st.session_state["_replay_set"] = (wanted, batch)
        chosen, batch = st.session_state.get("_replay_set", (None, None))
        if chosen == wanted:
            _results(batch, goes_on=pressed)


def _results(batch: Batch, goes_on: bool) -> None:
    """Any click ends the run, and with it the set."""
    if goes_on:
        place = st.empty()
        with place.container(horizontal=True, vertical_alignment="center", wrap=False):
            bar = st.progress(0.0, f"0 / {len(batch.found)}")
            st.button(tr("止める", "Stop", "停止"), icon=":material/stop:")
        for _ in batch:
            assistant().rate_limit.spend(user_id())
            bar.progress(batch.done / len(batch.found), f"{batch.done} / {len(batch.found)}")
        place.empty()
    report = batch.report()
    totals = report["totals"]
    counts = {t(replayed.ASPECTS[aspect]): count for aspect, count in totals["changed"].items() if count}
    if totals["model_failed"]:
        counts[t(replayed.FAILED)] = totals["model_failed"]
    done = {tr("再生した数", "Replayed", "已重放"): f"{totals['replayed']} / {totals['matching']:,}"}
    st.html(tiles({**done, t(replayed.SAME): totals["same"], **counts, **replayed.spent(totals)}))
    for skipped in report["skipped"]:
        safe.alert(told(skipped["cause"]), "warn")
    changed_first = sorted(report["turns"], key=passed)
    st.html(f'<div class="mg-replayed">{"".join(map(_fold, changed_first))}</div>')


def _fold(turn: Replayed) -> str:
    summary = f"{replayed.chips(turn)} {safe.text(' '.join(turn['user_input'].split())[:80])}"
    return f'<details class="mg-fold"><summary>{summary}</summary>{replayed.details(turn)}</details>'
