"""The notes that research has saved, and the user's own: search, read, add, delete, export."""

import math
from functools import partial
from typing import Any

import streamlit as st

from agent.phrase import Phrase
from agent.skills.research import export, tools
from agent.skills.research.tools import Note, Notes
from agent.tools.contract import Result, Tool

from .widgets import safe, sources
from .widgets.page import STUDY, Page
from .widgets.session import assistant, send_to_chat, t, tr, user_id

TITLE = Phrase("ナレッジ", "Knowledge", "知识库")
PER_PAGE = 15
_REPLACED = "_note-replaced"


def render() -> None:
    with st.container(key="knowledge"), safe.errors_shown():
        st.title(t(TITLE), anchor=False)
        safe.caption(
            tr(
                "調べたことと、自分で書いたメモです。「調べて」と頼むと、まずここを探します。",
                "What research has saved, and notes of your own. Every request to look something up starts here.",
                "这里是查到的资料和你自己写的笔记。每次查资料都会先从这里找起。",
            )
        )
        bar = st.container(horizontal=True, vertical_alignment="bottom")
        label = tr("メモを検索", "Search notes", "搜索笔记")
        query = bar.text_input(
            label, placeholder=label, label_visibility="collapsed", icon=":material/search:", key="notes-query"
        ).strip()[:400]
        add = tr("メモを追加", "Add a note", "添加笔记")
        if bar.button(add, icon=":material/add:", type="primary"):
            st.dialog(add)(_add)()
        _offer_undo()
        found, page = _page_of(query)
        with bar.popover(tr("書き出す", "Export", "导出"), icon=":material/download:", disabled=not found.total):
            _export(query, found.total)
        if not found.total:
            _empty(query)
            return
        safe.caption(tr("{n}件", "{n} notes" if found.total > 1 else "1 note", "{n} 条").format(n=found.total))
        for note in found.results:
            _note(note)
        _pager(query, page, math.ceil(found.total / PER_PAGE))


def _call(tool: Tool[Result], **arguments: Any) -> Result:
    return assistant().call_tool(user_id(), tool, **arguments)


def _page_of(query: str) -> tuple[Notes, int]:
    """A new search starts at the first page, and deleting a page's last note falls back to the one before."""
    searched, page = st.session_state.get("notes-page", (query, 0))
    page = page if searched == query else 0
    while True:
        found = _call(tools.SEARCH_NOTES, query=query, match="all", whole=True, limit=PER_PAGE, offset=page * PER_PAGE)
        if found.results or page == 0:
            st.session_state["notes-page"] = (query, page)
            return found, page
        page -= 1


def _empty(query: str) -> None:
    if not query:
        words = tr(
            "まだメモはありません。チャットで「〜について調べて」と頼むか、メモを追加してください。",
            "No notes yet. Ask in the chat to look something up, or add a note.",
            "还没有笔记。可以在聊天中让我查资料，或自己添加笔记。",
        )
        safe.alert(words, "accent")
        return
    safe.alert(
        tr("「{}」を含むメモはありません。", "No note contains “{}”.", "没有包含“{}”的笔记。").format(query), "accent"
    )
    if st.button(tr("チャットで調べる", "Look it up in the chat", "在聊天中查找"), icon=":material/travel_explore:"):
        send_to_chat(tr("{}について調べて", "Look up {}", "查一下{}").format(query))


def _note(note: Note) -> None:
    facts = sources.site(note.url) + sources.reliability(note.reliability)
    facts += safe.text(note.updated_at[:10], "mg-muted")
    more = f"<blockquote>{safe.text(note.content)}</blockquote>" if note.content not in note.summary else ""
    with st.container(border=True, key=f"saved-note-{note.id}"):
        st.html(
            f'<div class="mg-note">{sources.heading(note.title, note.url)}'
            f'<div class="mg-source-facts">{facts}</div><p>{safe.text(note.summary)}</p>'
            f"{sources.fold(tr('本文を読む', 'Read the text', '阅读正文'), more) if more else ''}</div>"
        )
        label = tr("削除", "Delete", "删除")
        if st.button(label, icon=":material/delete:", type="tertiary", key=f"delete-note-{note.id}"):
            st.dialog(tr("このメモを削除しますか？", "Delete this note?", "要删除这条笔记吗？"))(_delete)(note)


def _delete(note: Note) -> None:
    st.html(sources.heading(note.title, None))
    if st.button(tr("完全に削除", "Delete for good", "永久删除"), type="primary"):
        with safe.errors_shown():
            _call(tools.DELETE, result_id=note.id)
            st.rerun()


def _add() -> None:
    with st.form("add-note", border=False, enter_to_submit=False):
        note = {
            "title": st.text_input(tr("タイトル", "Title", "标题"), max_chars=300),
            "summary": st.text_area(tr("メモ", "Note", "笔记")),
            "url": st.text_input(tr("アドレス（任意）", "Address (optional)", "网址（可选）"), placeholder="https://"),
        }
        label = tr("信頼度 0〜1（任意）", "Reliability from 0 to 1 (optional)", "可信度 0 到 1（可选）")
        reliability = st.number_input(label, 0.0, 1.0, None, 0.05)
        replace = st.checkbox(
            tr("同じアドレスのメモを上書きする", "Replace a note with this address", "覆盖相同网址的笔记")
        )
        submitted = st.form_submit_button(tr("保存", "Save", "保存"), type="primary")
    if not submitted:
        return
    if problem := _problem(note):
        safe.alert(problem)
        return
    with safe.errors_shown():
        saved = _call(tools.SAVE, **note, reliability=reliability, overwrite=False)
        if saved.status == "kept" and replace:
            old = _call(tools.GET, result_id=saved.id)
            saved = _call(tools.SAVE, **note, reliability=reliability)
            st.session_state[_REPLACED] = old if old.url else None
        if saved.status != "kept" or not saved.url:
            st.session_state.pop("notes-page", None)
            st.rerun()
        known = tr(
            "このアドレスは「{}」として保存済みです。置き換えるには「上書きする」を選んでください。",
            "This address is already saved as “{}”. Tick “Replace” to overwrite that note.",
            "该网址已保存为“{}”。如需替换，请勾选“覆盖”。",
        )
        safe.alert(known.format(saved.title), "warn")


def _offer_undo() -> None:
    if not (old := st.session_state.pop(_REPLACED, None)):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        safe.alert(tr("上書きしました：", "Replaced: ", "已覆盖：") + old.title[:60], "accent")
        st.button(tr("元に戻す", "Undo", "撤销"), "note-undo", icon=":material/undo:", on_click=_restore, args=(old,))


def _restore(old: Note) -> None:
    with safe.errors_shown():
        _call(tools.SAVE, url=old.url, title=old.title, summary=old.summary, reliability=old.reliability)


def _problem(note: dict[str, str]) -> str:
    url = note["url"].strip()
    if not note["title"].strip() or not note["summary"].strip():
        return tr("タイトルとメモを入力してください。", "Fill in the title and the note.", "请填写标题和笔记。")
    if len(note["summary"]) > 4000:
        return tr(
            "メモは4,000文字までです（今は{:,}文字）。分けて保存してください。",
            "A note holds 4,000 characters, and this has {:,}. Save it in parts.",
            "笔记最多 4,000 个字符（当前 {:,} 个）。请分开保存。",
        ).format(len(note["summary"]))
    if url and (len(url) > 2000 or not url.lower().startswith(("http://", "https://"))):
        return tr(
            "アドレスは https:// か http:// で始まる2,000文字以内にしてください。",
            "An address begins with https:// or http:// and has at most 2,000 characters.",
            "网址须以 https:// 或 http:// 开头，且不超过 2,000 个字符。",
        )
    return ""


def _export(query: str, total: int) -> None:
    # The files are made on a click, in a thread that has no session.
    notes = partial(export.all_notes, partial(assistant().call_tool, user_id()), query)
    which = tr("検索結果の{}件", "Search results: {}", "搜索结果 {} 条")
    safe.caption((which if query else tr("すべてのメモ（{}件）", "All notes: {}", "全部笔记（{} 条）")).format(total))
    # No rerun on a click: it would discard the file that is being made.
    offer = partial(st.download_button, on_click="ignore", width="stretch")
    offer("CSV", lambda: export.as_csv(notes()), "madoguchi-notes.csv", "text/csv")
    offer("JSON", lambda: export.as_json(notes()), "madoguchi-notes.json", "application/json")


def _pager(query: str, page: int, pages: int) -> None:
    if pages < 2:
        return
    row = st.container(horizontal=True, horizontal_alignment="center", vertical_alignment="center")
    back = row.button(tr("前へ", "Previous", "上一页"), disabled=page == 0)
    row.text(f"{page + 1} / {pages}")
    if row.button(tr("次へ", "Next", "下一页"), disabled=page + 1 == pages) or back:
        st.session_state["notes-page"] = (query, page - 1 if back else page + 1)
        st.rerun()


PAGE = Page(TITLE, ":material/travel_explore:", "knowledge", 4, render, group=STUDY)
