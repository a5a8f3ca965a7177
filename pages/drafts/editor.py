"""Writing in a draft by hand, with a live count."""

import streamlit as st

from agent.skills.applications.tools import APPLICATION_LIST
from agent.skills.drafts import tools, wording
from agent.skills.drafts.length import LONGEST, Length
from agent.skills.drafts.limits import limit_in
from agent.skills.drafts.tools import MAX_TITLE, Draft, Edit, Wording

from ..widgets import draft as widgets
from ..widgets import safe
from ..widgets.session import t, tr
from .calls import call, shown_errors, write

_AREA, _COMPANY = "draft-text", "draft-company"


def open_dialog(title: str, draft: Draft | None) -> None:
    st.session_state.pop(_AREA, None)
    # Set here, since a select box with a default cannot be cleared.
    st.session_state[_COMPANY] = (draft and draft.company) or None
    companies = [each.company for each in call(APPLICATION_LIST).applications]
    st.dialog(title, width="large")(_edit)(draft, companies)


def _edit(draft: Draft | None, companies: list[str]) -> None:
    title = st.text_input(tr("タイトル", "Title", "标题"), draft.title if draft else "", max_chars=MAX_TITLE)
    first, second, third = st.columns(3)
    kinds = {kind: t(name) for kind, name in wording.KINDS.items()}
    kind = first.selectbox(
        tr("種類", "Kind", "类型"), kinds, list(kinds).index(draft.kind) if draft else 0, kinds.__getitem__
    )
    own = [draft.company] if draft and draft.company else []
    company = second.selectbox(
        tr("応募先", "Application", "应聘公司"),
        list(dict.fromkeys([*own, *companies])),
        None,
        key=_COMPANY,
        placeholder=tr("なし", "None", "无"),
        accept_new_options=True,
    )
    words = third.text_input(
        tr("字数制限", "Limit", "字数限制"),
        t(wording.asked(draft.length)) if draft and draft.length else "",
        max_chars=60,
        placeholder=tr("400字以内", "400 characters", "400字以内"),
    ).strip()
    length = _length(words)
    text = st.text_area(tr("本文", "Text", "正文"), draft.text if draft else "", height=300, key=_AREA)
    widgets.live_count(_AREA, text, length)
    if words and not length:
        unread = tr(
            "字数制限を読み取れません。「400字以内」「400字程度」「300〜400字」のように書いてください。",
            "The limit cannot be read. Write it like “400 characters”, “about 250 words” or “300 to 400 characters”.",
            "无法识别字数限制。请写成“400字以内”“400字左右”或“300到400字”。",
        )
        safe.alert(unread, "warn")
    if st.button(tr("保存", "Save", "保存"), type="primary") and (length or not words):
        edit = Edit(
            title=title,
            kind=kind,
            company=(company or "")[:200],
            versions=[Wording(text=text[: 2 * LONGEST], length=length)],
        )
        if draft:
            edit.id, edit.after = draft.id, draft.version
        with shown_errors():
            write(wording.CHANGED.format(title=title), tools.SAVE, edits=[edit.model_dump()])


def _length(words: str) -> Length | None:
    return limit_in(f"{words}字" if words.isdecimal() else words)
