"""Your job applications as a board by stage: add, move, edit, import and export them."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from agent.assistant import Assistant
from agent.phrase import Language, Phrase
from agent.skills.applications.stages import ENDED, INTERVIEWS, NAMES
from agent.skills.applications.tools import APPLICATION_EXPORT, APPLICATION_LIST, Application, Stage

from ..widgets import application, safe, toolbar
from ..widgets.deadline import today
from ..widgets.page import JOB_HUNTING, Page
from ..widgets.session import assistant, language, t, tr, user_id
from . import changes, details, form, importing

_TITLE = Phrase("応募", "Applications", "申请")
_COLUMNS: list[tuple[Phrase, Sequence[Stage]]] = [
    (NAMES["interested"], ["interested", "briefing"]),
    (Phrase("ES", "Entry sheet", "网申"), ["entry_sheet"]),
    (Phrase("テスト・GD", "Test", "笔试·群面"), ["test", "group_discussion"]),
    (Phrase("面接", "Interviews", "面试"), INTERVIEWS),
    (NAMES["offer"], ["offer", "accepted"]),
    (Phrase("終了", "Ended", "已结束"), ENDED),
]
_PAGE = 15


def render() -> None:
    with st.container(key="applications"), safe.errors_shown():
        st.title(t(_TITLE), anchor=False)
        items = application.call(APPLICATION_LIST).applications
        view = _toolbar(bool(items))
        with st.container():
            changes.show_last()
        if view == "import":
            importing.render()
        elif items:
            _board(items)
        else:
            empty = tr(
                "応募はまだありません。チャットで「楽天のESを出した」と送るか、追加するか、自分の表を取り込んでください。",
                "No applications yet. Say “I applied to Rakuten” in the chat, add one, or import your spreadsheet.",
                "还没有申请。可以在聊天里说“乐天的ES交了”，也可以手动添加或导入你的表格。",
            )
            st.html(f'<div class="mg-card mg-app-empty">{safe.text(empty, "mg-muted")}</div>')


def _toolbar(exportable: bool) -> str | None:
    if st.session_state.pop(importing.DONE, False) or "applications_view" not in st.session_state:
        st.session_state["applications_view"] = "board"
    names = {"board": tr("ボード", "Board", "看板"), "import": tr("取り込み", "Import", "导入")}
    export = partial(
        st.download_button,
        tr("CSVで保存", "Export CSV", "导出CSV"),
        partial(_export, assistant(), user_id(), language()),
        "madoguchi-applications.csv",
        "text/csv",
        disabled=not exportable,
    )
    view, add = toolbar.render(t(_TITLE), names, "applications_view", export)
    if add:
        st.dialog(tr("応募を追加", "Add an application", "添加申请"))(form.render)(None)
    return view


def _export(opened: Assistant, user: str, headings: Language) -> str:
    """Runs on the click, outside the session."""
    return opened.call_tool(user, APPLICATION_EXPORT, language=headings).csv


def _board(items: Sequence[Application]) -> None:
    limit, opened, cut = st.session_state.setdefault("applications_shown", _PAGE), None, False
    with st.container(key="application-board"):
        for title, stages in _COLUMNS:
            here = sorted((item for item in items if item.stage in stages), key=lambda item: item.next or "9")
            cut |= len(here) > limit
            with st.container(key=f"application-column-{stages[0]}", gap="xsmall"):
                st.html(f'<h2 class="mg-app-heading">{safe.text(t(title))}{safe.text(len(here), "mg-muted")}</h2>')
                for item in here[:limit]:
                    opened = item if _tile(item) else opened
    if cut and st.button(tr("もっと見る", "Show more", "显示更多"), type="tertiary"):
        st.session_state["applications_shown"] += _PAGE
        st.rerun()
    if opened:
        st.dialog(tr("応募の詳細", "Application", "申请详情"), width="large")(details.render)(opened)


def _tile(item: Application) -> bool:
    """The button lies over the whole tile."""
    due = "".join(application.when(due, today()) for due in item.deadlines[:1])
    with st.container(key=f"application-tile-{item.id}", gap=None):
        st.html(f'<div class="mg-app-tile">{application.name(item)}{application.stage(item)}{due}</div>')
        return st.button(tr("開く", "Open", "打开"), key=f"open-{item.id}", type="tertiary")


PAGE = Page(_TITLE, ":material/view_kanban:", "applications", 3, render, group=JOB_HUNTING)
