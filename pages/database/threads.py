"""The thread list: last written first, searched, filtered and paged."""

import streamlit as st

from agent.foreign import Source
from agent.foreign.masking import masked_text
from agent.foreign.report import Summary, read_summary
from agent.foreign.source import Tables
from agent.foreign.tasks import ERROR, INTERRUPT
from agent.text.characters import storable

from ..widgets.options import Option, pick
from ..widgets.session import tr
from . import address, words

PAGE = 15


def render(source: Source) -> str | None:
    """Returns the first thread listed."""
    search = tr("ID や本文を検索", "Search ids and text", "搜索 ID 或内容")
    typed = st.text_input(search, placeholder=search, icon=":material/search:", label_visibility="collapsed")
    filters = {INTERRUPT: tr("中断中", "Interrupted", "已中断"), ERROR: tr("失敗", "Failed", "失败")}
    only = tr("絞り込み", "Only", "筛选")
    channel = st.pills(only, list(filters), format_func=filters.__getitem__, label_visibility="collapsed") or ""
    text = storable(typed).strip()
    key = f"offset-{channel}-{text}"
    offset = st.session_state.get(key, 0)

    def read(tables: Tables) -> tuple[list[Summary], bool]:
        found = tables.threads(PAGE + 1, offset, text=text, channel=channel)
        return [read_summary(tables, thread) for thread in found[:PAGE]], len(found) > PAGE

    listed, more = source.read(read)
    first = listed[0].thread if listed else None
    options = [Option(each.thread, masked_text(str(each.thread)), _note(each)) for each in listed]
    with st.container(key="database-threads"):
        if picked := pick(options, "threads", layout="list", selected=address.thread(first)):
            address.open_thread(picked[0])
    if not listed and (text or channel):
        st.caption(tr("見つかりません。", "No thread matches.", "没有匹配的会话。"))
    if offset or more:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
            st.caption(f"{offset + 1:,}–{offset + len(listed):,}", width="stretch")
            newer = st.button("‹", help=tr("新しい方へ", "Newer threads", "更新"), disabled=not offset, key="newer")
            if st.button("›", help=tr("古い方へ", "Older threads", "更早"), disabled=not more, key="older") or newer:
                st.session_state[key] = offset + (-PAGE if newer else PAGE)
                st.rerun()
    return first


def _note(summary: Summary) -> str:
    if not (head := summary.head):
        return ""
    states = [words.status(status)[0] for status, _ in head.marks if status in ("failed", "waiting")]
    step = tr(f"ステップ {head.number}", f"step {head.number}", f"第 {head.number} 步") * (head.number is not None)
    facts = " · ".join(filter(None, [words.moment(head.time, "%m-%d %H:%M"), *(states[:1] or [step])]))
    return "\n".join(filter(None, [summary.opening[:80], facts]))
