"""The conversation, with the live state beside it."""

from contextlib import nullcontext
from itertools import groupby

import streamlit as st

from agent.errors import MadoguchiError
from agent.files import Upload
from agent.phrase import Phrase
from agent.storage.threads import Thread

from .widgets import composer, model_notice, safe, session, state_panel, turns
from .widgets.options import Option, pick
from .widgets.page import Page
from .widgets.session import assistant, t, tr, user_id

_TURNS_SHOWN = 10


def render() -> None:
    thread, missing = session.thread()
    if entered := composer.render():
        _send(entered.text, thread, entered.file)
    if text := st.session_state.pop("_outbox", None):
        _send(text, thread)
    with st.container(key="chat-layout"):
        show_state = st.session_state.setdefault("show_state", True)
        columns = st.columns([5, 3] if show_state else 1, gap="large")
    with columns[0], st.container(key="conversation"):
        _heading(thread)
        _model_status()
        with st.container():
            if missing:
                safe.alert(missing, "warn")
            if thread:
                _conversation(thread)
            else:
                _welcome()
        with st.container():
            model_notice.render(in_chat=True)
            if refused := st.session_state.pop("_refused", None):
                safe.alert(refused)
    if show_state:
        with columns[1], st.container(key="state-panel"):
            state_panel.render(thread)


def _send(text: str, thread: Thread | None, file: Upload | None = None) -> None:
    reading = tr("ファイルを読んでいます", "Reading the file", "正在读取文件")
    try:
        assistant().rate_limit.spend(user_id())
        with st.spinner(reading) if file else nullcontext():
            live = assistant().send(user_id(), text, thread.id if thread else None, file=file)
            st.session_state["_watched"] = live
            session.set_thread(live.thread_id)
    except MadoguchiError as error:
        st.session_state["_refused"] = error.phrase
        composer.restore(text)
    st.rerun()


def _heading(thread: Thread | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.html(f'<h1 class="mg-title">{safe.text(thread.title if thread else "")}</h1>')
        shown = st.session_state["show_state"]
        if st.toggle(tr("状態", "State", "状态"), shown, key=f"show_state_{shown}") != shown:
            st.session_state["show_state"] = not shown
            st.rerun()


def _model_status() -> None:
    """Says when replies come without a chat model, and follows its download."""

    def draw(first_state: str) -> None:
        status = assistant().models.status()
        if status.state != first_state:
            st.rerun()
        if status.state == "ready":
            return
        without = tr(
            "チャットモデルなしで動いています。", "Working without a chat model.", "当前在没有聊天模型的情况下运行。"
        )
        detail = t(status.message) if session.is_admin() and status.state != "off" else ""
        with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="model-status"):
            safe.caption(f"{without} {detail}")
            if session.is_admin() and "settings" in st.session_state["_pages"]:
                st.page_link(session.page("settings"), label=tr("設定", "Settings", "设置"))
        if status.state == "downloading" and status.progress:
            st.progress(status.progress.fraction)

    state = assistant().models.status().state
    st.fragment(draw, run_every=3 if state in ("downloading", "loading") else None)(state)


def _welcome() -> None:
    greeting = tr(
        "会話の練習、気分に合う曲、企業の比較、締切の管理、調べもの。日本語・中文・English でどうぞ。",
        "Practise Japanese, get a song for your mood, compare employers, keep deadlines or have something looked up.",
        "练习日语、按心情推荐歌曲、比较企业、管理截止日期，或者帮你查资料。",
    )
    st.html(f'<div class="mg-welcome"><h2 lang="ja">窓口へようこそ</h2><p>{greeting}</p></div>')
    skills = sorted((skill for skill in assistant().skills if skill.starter), key=lambda skill: not skill.fallback)
    starters = [Option(t(skill.starter), t(skill.starter), t(skill.title)) for skill in skills if skill.starter]
    if picked := pick(starters, "starters", layout="tiles"):
        _send(picked[0], None)


def _conversation(thread: Thread) -> None:
    shown = st.session_state.get(f"shown-{thread.id}", _TURNS_SHOWN)
    first = max(1, thread.turn_count - shown + 1)
    if first > 1 and st.button(tr("前のメッセージ", "Show earlier messages", "显示更早的消息"), width="stretch"):
        st.session_state[f"shown-{thread.id}"] = shown + 2 * _TURNS_SHOWN
        st.rerun()
    # Rows first: a turn that ends in between then shows as running, and its watcher reruns the page.
    rows = {row.number: row for row in assistant().inspection.rows(thread, first, thread.turn_count)}
    for number, group in groupby(assistant().messages(thread, first, thread.turn_count), lambda message: message.turn):
        row = rows[number]
        with st.container(key=f"turn-{number}"):
            turns.render(thread, row, [message for message in group if row.status == "done" or message.role == "user"])
    _branches(thread)


def _branches(thread: Thread) -> None:
    options = [
        Option(branch.id, tr(f"ターン{turn}からの分岐", f"Branch from turn {turn}", f"从第 {turn} 轮的分支"))
        for branch in assistant().branches(thread)
        for turn in [(branch.parent_turn or 0) + 1]
    ]
    if thread.parent_id and assistant().parent(thread):
        options.insert(0, Option(thread.parent_id, tr("← 元の会話", "← Original thread", "← 原会话")))
    if options and (picked := pick(options, "branches")):
        session.open_thread(picked[0])


PAGE = Page(Phrase("チャット", "Chat", "聊天"), ":material/forum:", "chat", 0, render)
