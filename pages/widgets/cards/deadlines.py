"""The deadlines under a reply, with the numbers by which the user can name them."""

import datetime as dt
from typing import Any

import streamlit as st

from .. import deadline, session
from ..session import tr
from . import Card

_AFTER_A_CHANGE = 6


def render(data: dict[str, Any], key: str) -> None:
    changed = data.get("changed", [])
    items = data.get("shown")
    if items is None:
        items = [item for at, item in enumerate(data["kadai_list"]) if at < _AFTER_A_CHANGE or item["id"] in changed]
    if data.get("choices") and not items:
        return
    # The card is part of the transcript: "tomorrow" is as it was on the day of the reply.
    day = dt.date.fromisoformat(data["today"])
    lines = "".join(
        deadline.line(item, day, deadline.urgency(item, day), "changed" if item["id"] in changed else "")
        for item in items
    )
    if lines:
        st.html(f'<div class="mg-card mg-dues">{lines}</div>')
    count = int(data["open_count"])
    label = tr(f"締め切りを開く（{count}件）", f"All deadlines ({count})", f"全部截止日期（{count}项）")
    with st.container(key=f"deadlines-link-{key}"):
        st.page_link(session.page("deadlines"), label=label, icon=":material/event:")


CARD = Card(["kadai.reminder"], render)
