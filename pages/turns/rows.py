"""The list. Each row is a link to its turn in the inspector."""

from collections.abc import Sequence
from datetime import datetime

import streamlit as st

from agent.inspection.finding import FoundTurn

from ..inspector.figures import duration
from ..inspector.timeline import status
from ..widgets import safe, session
from ..widgets.route import decider
from ..widgets.session import assistant, preferences, tr


def render(turns: Sequence[FoundTurn]) -> None:
    with st.container(gap=None):
        for index, turn in enumerate(turns):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False, key=f"found-{index}"):
                st.html(_row(turn))
                st.page_link(
                    session.page("inspector"),
                    label=tr("中を見る", "Inspect", "查看过程"),
                    icon=":material/frame_inspect:",
                    query_params={"thread": turn.thread_id, "turn": str(turn.turn)},
                )


def _row(turn: FoundTurn) -> str:
    chips = [safe.chip(turn.intent, "accent")] if turn.intent else []
    if turn.status != "done":
        chips.append(safe.chip(status(turn.status), "bad" if turn.status == "failed" else "warn"))
    if turn.retries:
        chips.append(safe.chip(tr("再試行", "retried", "重试") + f" ×{turn.retries}", "warn"))
    if turn.thumb == "up":
        chips.append(safe.chip(tr("良い評価", "thumb up", "赞"), "good"))
    elif turn.thumb:
        chips.append(safe.chip(tr("悪い評価", "thumb down", "踩"), "bad"))
    tokens = turn.input_tokens + turn.output_tokens
    facts = (
        f"{datetime.fromtimestamp(turn.ran_at, preferences().zone(assistant().settings.timezone)):%Y-%m-%d %H:%M}",
        decider(turn.decided_by or ""),
        *turn.models,
        duration(turn.ms) if turn.ms else "",
        f"{tokens:,} {tr('トークン', 'tokens', 'token')}" if tokens else "",
        f"${turn.cost:.4f}" if turn.cost else "",
        f"{turn.title} #{turn.turn}",
    )
    asked, reply = (" ".join(text.split()) for text in (turn.message, turn.reply))
    return (
        f'<div class="mg-found"><p><b>{safe.text(asked)}</b></p><p>{safe.text(reply)}</p>'
        f"<div>{' '.join(chips)} {safe.text(' · '.join(filter(None, facts)), 'mg-muted')}</div></div>"
    )
