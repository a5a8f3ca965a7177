"""Turns across threads: find the one that went wrong, and open it in the inspector."""

import streamlit as st

from agent.inspection.finding import TurnFilter, TurnTotals
from agent.phrase import Phrase

from ..inspector.figures import duration, tiles
from ..widgets import safe
from ..widgets.page import DEVELOPER, Page
from ..widgets.session import assistant, t, tr, user_id
from . import filters, replaying, rows

_PAGE = 20


def render() -> None:
    st.title(t(PAGE.title), anchor=False)
    with safe.errors_shown():
        _found(filters.render())


def _found(wanted: TurnFilter) -> None:
    paged, offset = st.session_state.get("_turns_page", (wanted, 0))
    _go(wanted, offset := offset if paged == wanted else 0)
    found = assistant().turns.find(user_id(), wanted, _PAGE, offset)
    if offset and not found.turns:  # they have been deleted since
        _go(wanted, 0)
        st.rerun()
    st.html(_totals(found.totals))
    if not found.turns:
        st.caption(tr("該当するターンはありません。", "No turn matches.", "没有符合条件的轮次。"))
        return
    replaying.render(wanted)
    rows.render(found.turns)
    end = offset + len(found.turns)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.caption(f"{offset + 1:,}–{end:,} / {found.totals.turns:,}", width="stretch")
        st.button(tr("新しい", "Newer", "较新"), disabled=not offset, on_click=_go, args=(wanted, offset - _PAGE))
        st.button(tr("古い", "Older", "较早"), disabled=end >= found.totals.turns, on_click=_go, args=(wanted, end))


def _go(wanted: TurnFilter, offset: int) -> None:
    st.session_state["_turns_page"] = (wanted, offset)


def _totals(totals: TurnTotals) -> str:
    return tiles(
        {
            tr("ターン", "Turns", "轮数"): f"{totals.turns:,}",
            tr("入力トークン", "Input tokens", "输入 token"): f"{totals.input_tokens:,}",
            tr("出力トークン", "Output tokens", "输出 token"): f"{totals.output_tokens:,}",
            tr("費用", "Cost", "费用"): "—" if totals.cost is None else f"${totals.cost:,.4f}",
            tr("合計時間", "Total time", "总用时"): duration(totals.ms),
        }
    )


PAGE = Page(Phrase("ターン", "Turns", "轮次"), ":material/manage_search:", "turns", 2, render, group=DEVELOPER)
