"""The deadlines under a reply, with the numbers by which the user can name them, or a preview to tick."""

from typing import Any

import streamlit as st

from agent.phrase import Phrase
from agent.skills.deadlines.card import Listing, Tick

from .. import deadline, safe, session
from ..session import t, tr
from . import Card

_ACTIONS = {
    "update": Phrase("変更", "Change", "修改"),
    "complete": Phrase("完了にする", "Complete", "完成"),
    "reopen": Phrase("未完了に戻す", "Reopen", "恢复"),
    "skip": Phrase("スキップ", "Skip", "跳过"),
    "end": Phrase("繰り返しを終了", "End repeats", "结束重复"),
    "delete": Phrase("削除", "Delete", "删除"),
}


def render(data: dict[str, Any], key: str) -> None:
    listing = Listing.model_validate(data)
    if listing.ticks:
        _preview(listing, key)
        return
    if data.get("choices") and not listing.lines:
        return
    # The card is part of the transcript: "tomorrow" is as it was on the day of the reply.
    day = listing.today
    _box(
        [
            deadline.line(item, day, deadline.urgency(item, day), "changed" * (item.id in listing.changed))
            for item in listing.lines
        ]
    )
    count = listing.open_count
    label = tr(f"締め切りを開く（{count}件）", f"All deadlines ({count})", f"全部截止日期（{count}项）")
    with st.container(key=f"deadlines-link-{key}"):
        st.page_link(session.page("deadlines"), label=label, icon=":material/event:")


def _box(lines: list[str]) -> None:
    if lines:
        st.html(f'<div class="mg-card mg-dues">{"".join(lines)}</div>')


def _preview(listing: Listing, key: str) -> None:
    def line(tick: Tick) -> str:
        chip = safe.chip(t(_ACTIONS[tick.action]), "warn") if tick.action in _ACTIONS else ""
        return deadline.line(tick, listing.today, chip)

    if not session.drawing_last_reply():
        _box([line(tick) for tick in listing.ticks])
        return
    numbers = []
    with st.container(gap="xsmall"):
        for tick in listing.ticks:
            number = tick.number
            with st.container(horizontal=True, vertical_alignment="center", key=f"deadline-row-import-{key}-{number}"):
                label = tr(f"{number}番を選ぶ", f"Take number {number}", f"选择第{number}项")
                name = f"tick-{key}-{number}"
                if st.checkbox(label, tick.ticked, key=name, label_visibility="collapsed", persist_state="session"):
                    numbers.append(tr(f"{number}番", f"#{number}", f"第{number}项"))
                st.html(line(tick))
    adding = all(tick.action == "add" for tick in listing.ticks)
    label = tr("保存", "Save", "保存") if adding else tr("実行", "Apply", "执行")
    if st.button(label, type="primary", disabled=not numbers, key=f"save-ticks-{key}"):
        session.send_to_chat(tr("、", ", ", "、").join(numbers))


CARD = Card(["kadai.reminder"], render)
