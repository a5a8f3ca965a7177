"""The user's drafts: find one, read its versions and changes, edit, copy, delete."""

import streamlit as st

from agent.phrase import Phrase
from agent.skills.drafts import tools, wording
from agent.skills.drafts.shown import Shown
from agent.skills.drafts.tools import Draft, Edit, History, Wording

from ..widgets import draft as widgets
from ..widgets import safe
from ..widgets.options import Option, pick
from ..widgets.page import JOB_HUNTING, Page
from ..widgets.session import t, tr
from . import editor
from .calls import OPEN, UNDO, call, shown_errors, write

TITLE = Phrase("下書き", "Drafts", "草稿")


def render() -> None:
    if linked := st.query_params.pop("draft", None):
        st.session_state[OPEN] = linked
    with st.container(key="drafts"), shown_errors():
        st.title(t(TITLE), anchor=False)
        bar = st.container(horizontal=True, vertical_alignment="bottom")
        label = tr("下書きを検索", "Search drafts", "搜索草稿")
        query = bar.text_input(
            label, placeholder=label, label_visibility="collapsed", icon=":material/search:", max_chars=200
        )
        if bar.button(new := tr("新しい下書き", "New draft", "新建草稿"), icon=":material/add:", type="primary"):
            editor.open_dialog(new, None)
        _offer_undo()
        drafts = call(tools.LIST, query=query, limit=500).drafts
        if not drafts:
            safe.alert(
                tr("該当する下書きはありません。", "No draft has those words.", "没有符合的草稿。")
                if query
                else _invitation(),
                "accent",
            )
            return
        chosen = next((each for each in drafts if each.id == st.session_state.get(OPEN)), drafts[0])
        left, right = st.columns([1, 2.4], gap="medium")
        with left, st.container(key="draft-list"):
            if picked := pick([_option(each) for each in drafts], "draft-pick", layout="list", selected=chosen.id):
                st.session_state[OPEN] = picked[0]
                st.rerun()
        with right, st.container(key="draft-card-page", gap="small"):
            _draft(call(tools.GET, id=chosen.id))


def _invitation() -> str:
    return tr(
        "まだ下書きはありません。チャットでESやメールの作成・添削を頼むと、ここに版ごとに残ります。",
        "No drafts yet. Ask in the chat to write or revise an entry sheet or an email, and each version is kept here.",
        "还没有草稿。在聊天中让我写或修改 ES、邮件，每个版本都会保存在这里。",
    )


def _option(draft: Draft) -> Option:
    about = (t(wording.KINDS[draft.kind]), draft.company, draft.updated_at[:10])
    return Option(draft.id, draft.title, " · ".join(filter(None, about)))


def _offer_undo() -> None:
    if last := st.session_state.get(UNDO):
        row = st.container(horizontal=True, vertical_alignment="center")
        row.html(safe.text(t(last["what"]), "mg-muted"), width="content")
        if row.button(tr("元に戻す", "Undo", "撤销"), icon=":material/undo:"):
            del st.session_state[UNDO]
            write(wording.UNDONE, tools.UNDO, change_id=last["change"])


def _draft(draft: History) -> None:
    versions = {each.version: each for each in reversed(draft.versions)}
    labels = {
        n: f"{t(wording.VERSION.format(n=n))} · {t(wording.AUTHORS[each.author])} · {each.created_at}"
        for n, each in versions.items()
    }
    heading = st.empty()
    number = st.selectbox(
        tr("版", "Version", "版本"),
        labels,
        format_func=labels.__getitem__,
        key=f"version-{draft.id}-{draft.version}",
        label_visibility="collapsed",
    )
    shown = Shown.of(draft, number)
    linked = safe.text(tr("応募に紐づいています", "Belongs to your application", "已关联到应聘记录"), "mg-muted")
    facts = widgets.facts(shown) + linked * bool(draft.applications)
    heading.html(f'<div class="mg-draft-facts"><b>{safe.text(draft.title)}</b>{facts}</div>')
    if draft.answers:
        label = tr("設問・元のメール", "What it answers", "题目或来信")
        st.html(f'<details class="mg-fold"><summary>{label}</summary>{safe.text(draft.answers)}</details>')
    st.html(widgets.paper(shown))
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.copy_buttons(shown.text, "page")
        if number != draft.version:
            if st.button(tr("この版に戻す", "Go back to this version", "恢复此版本"), icon=":material/history:"):
                old = Wording(text=shown.text, author=versions[number].author, length=shown.length, restores=number)
                what = wording.RESTORED.format(version=wording.VERSION.format(n=number))
                write(what, tools.SAVE, edits=[Edit(id=draft.id, versions=[old]).model_dump()])
        elif st.button(label := tr("編集", "Edit", "编辑"), icon=":material/edit:"):
            editor.open_dialog(label, draft)
        if st.button(tr("削除", "Delete", "删除"), icon=":material/delete:", type="tertiary"):
            write(wording.DELETED.format(title=draft.title), tools.DELETE, id=draft.id)
    if changes := widgets.changes(shown, unfolded=True):
        st.html(changes)
    safe.caption(t(wording.HOW_COUNTED))


PAGE = Page(TITLE, ":material/edit_note:", "drafts", 4, render, group=JOB_HUNTING)
