"""The applications that a reply is about, as they stood then."""

from typing import Any

import streamlit as st

from agent.skills.applications.card import Listing
from agent.skills.applications.request import INTENT

from .. import application, safe, session
from ..session import tr
from . import Card


def render(data: dict[str, Any], key: str) -> None:
    listing = Listing.model_validate(data)
    if data.get("choices") and not listing.lines:
        return
    parts = [application.line(item, listing.today) for item in listing.lines]
    if len(listing.lines) == 1:
        item = listing.lines[0]
        more = application.history(item.history[-6:], listing.today) if len(item.history) > 1 else ""
        more += safe.text(item.notes[:600], "mg-muted") if item.notes else ""
        parts += [f'<div class="mg-app-more">{more}</div>'] * bool(more)
    if parts:
        st.html(f'<div class="mg-card mg-apps">{"".join(parts)}</div>')
    with st.container(key=f"applications-link-{key}"):
        label = tr("応募のボードを開く", "Open the board", "打开求职看板")
        st.page_link(session.page("applications"), label=label, icon=":material/view_kanban:")


CARD = Card([INTENT], render)
