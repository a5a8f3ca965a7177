"""A draft as it will be sent, with Copy and what changed."""

from typing import Any

import streamlit as st

from agent.skills.drafts import wording
from agent.skills.drafts.shown import Shown, as_text, drafts_in

from .. import draft as widgets
from .. import safe, session
from ..session import t, tr
from . import Card


def render(data: dict[str, Any], key: str) -> None:
    for at, draft in enumerate(drafts_in(data)):
        with st.container(key=f"draft-card-{key}-{at}", gap="xsmall"):
            _draft(draft, f"{key}-{at}", bool(data.get("folded")))
    if listed := data.get("listed"):
        headers = [
            tr("タイトル", "Title", "标题"),
            tr("種類", "Kind", "类型"),
            tr("応募先", "Company", "公司"),
            tr("字数", "Characters", "字数"),
        ]
        cells = (
            (each["title"], t(wording.KINDS[each["kind"]]), each["company"], each["characters"]) for each in listed
        )
        st.html(f'<div class="mg-card">{safe.table(headers, ([*map(safe.text, row)] for row in cells))}</div>')
        st.page_link(
            session.page("drafts"), label=tr("下書きを開く", "Open Drafts", "打开草稿"), icon=":material/edit_note:"
        )


def _draft(draft: Shown, key: str, folded: bool) -> None:
    paper = widgets.paper(draft)
    if folded:
        paper = f'<details class="mg-fold"><summary>{tr("本文", "Text", "正文")}</summary>{paper}</details>'
    st.html(f'<div class="mg-draft-facts"><b>{safe.text(draft.title)}</b>{widgets.facts(draft)}</div>{paper}')
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.copy_buttons(draft.text, key)
        label = tr("編集・履歴", "Edit and versions", "编辑与版本")
        st.page_link(session.page("drafts"), label=label, icon=":material/edit_note:", query_params={"draft": draft.id})
    if changes := widgets.changes(draft):
        st.html(changes)


CARD = Card([wording.INTENT], render, shows=lambda data: "" if data.get("folded") else as_text(drafts_in(data)))
