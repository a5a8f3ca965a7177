"""The conversation, with the live state beside it."""

from contextlib import nullcontext
from html import escape
from itertools import groupby

import streamlit as st

from agent.errors import MadoguchiError
from agent.files import Upload
from agent.phrase import Phrase
from agent.storage.conversations import Fork
from agent.storage.threads import Thread

from .widgets import composer, model_notice, safe, session, state_panel, turns
from .widgets.options import Option, pick
from .widgets.page import Page
from .widgets.session import assistant, t, tr, user_id

_TURNS_SHOWN = 10


def render() -> None:
    thread, missing = session.thread()
    if entered := composer.render(thread.conversation_id if thread else ""):
        _send(entered.text, thread, entered.file, typed=True)
    if text := st.session_state.pop("_outbox", None):
        _send(text, thread)
    with st.container(key="chat-layout"):
        show_state = session.preferences().show_state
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
                with st.container(key="refused"):
                    safe.alert(refused)
    if show_state:
        with columns[1], st.container(key="state-panel"):
            _strip()
            state_panel.render(thread)


def _send(text: str, thread: Thread | None, file: Upload | None = None, *, typed: bool = False) -> None:
    reading = tr("ファイルを読んでいます", "Reading the file", "正在读取文件")
    try:
        assistant().rate_limit.spend(user_id())
        with st.spinner(reading) if file else nullcontext():
            live = assistant().send(user_id(), text, thread.id if thread else None, file=file)
            st.session_state["_watched"] = live
            session.set_thread(live.thread_id)
    except MadoguchiError as error:
        st.session_state["_refused"] = error.phrase
        if typed:  # the words of a button would replace a draft
            composer.restore(text)
    st.rerun()


def _heading(thread: Thread | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        owner = escape(thread.conversation_id if thread else f"new-{user_id()}")  # see scripts/drafts.js
        st.html(f'<h1 class="mg-title" data-draft="{owner}">{safe.text(thread.title if thread else "")}</h1>')
        st.session_state["show_state"] = session.preferences().show_state
        st.toggle(tr("状態", "State", "状态"), key="show_state", on_change=_save_toggle)


def _save_toggle() -> None:
    session.save_preferences(show_state=st.session_state["show_state"])


def _strip() -> None:
    """On a phone the panel is one line, which this opens and closes."""
    words = f"<span>{tr('開く', 'Open', '展开')} ▾</span><span>{tr('閉じる', 'Close', '收起')} ▴</span>"
    st.html(f'<details class="mg-handle"><summary>{words}</summary></details>')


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
    shown = max(_TURNS_SHOWN, st.session_state.get(f"shown-{thread.id}", 0))
    first = max(1, thread.turn_count - shown + 1)
    label = tr("前のメッセージ", "Show earlier messages", "显示更早的消息")
    if first > 1 and st.button(label, width="stretch", key="show-earlier"):
        st.session_state[f"shown-{thread.id}"] = shown + 2 * _TURNS_SHOWN
        st.rerun()
    forks = assistant().conversations.open(thread)
    if hidden := [number for number in forks if number < first]:
        number = hidden[-1]
        words = tr(f"ターン{number}のバージョン", f"Versions of turn {number}", f"第 {number} 轮的版本")
        others = forks[number].replies if len(forks[number].messages) == 1 else forks[number].messages
        turns.versions.apart(thread, number, others, words, "earlier")
    # Rows first: a turn that ends in between then shows as running, and its watcher reruns the page.
    rows = {row.number: row for row in assistant().inspection.rows(thread, first, thread.turn_count)}
    for number, group in groupby(assistant().messages(thread, first, thread.turn_count), lambda message: message.turn):
        row = rows[number]
        with st.container(key=f"turn-{number}"):
            messages = [message for message in group if row.status == "done" or message.role == "user"]
            turns.render(thread, row, messages, forks.get(number, Fork()))
    if ending := forks.get(thread.turn_count + 1):
        words = tr("このバージョンはここまでです。", "This version ends here.", "此版本到此为止。")
        turns.versions.apart(thread, thread.turn_count + 1, ending.messages, words, "end")


PAGE = Page(Phrase("チャット", "Chat", "聊天"), ":material/forum:", "chat", 0, render)
