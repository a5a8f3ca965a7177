"""Your deadlines: complete, edit, skip, undo, import and export them."""

import datetime as dt
from functools import partial
from itertools import groupby
from typing import Any

import streamlit as st

from agent.assistant import Assistant
from agent.errors import MadoguchiError
from agent.phrase import Phrase
from agent.skills.deadlines import outcomes
from agent.skills.deadlines.tools import CHANGE_DEADLINES, EXPORT_DEADLINES, LIST_DEADLINES, Deadline

from ..widgets import deadline, safe, toolbar
from ..widgets.page import STUDY, Page
from ..widgets.session import assistant, t, tr, user_id
from . import feeds, form, importing, phone, reminders

_TITLE = Phrase("締め切り", "Deadlines", "截止日期")
_VIEWS = {
    "open": Phrase("未完了", "Open", "未完成"),
    "done": Phrase("完了", "Done", "已完成"),
    "import": Phrase("取り込み", "Import", "导入"),
}
_UNDONE = Phrase("元に戻しました。", "Undone.", "已撤销。")
_PAGE = 30


def render() -> None:
    with st.container(key="deadlines"), safe.errors_shown():
        st.title(t(_TITLE), anchor=False)
        items = deadline.call(LIST_DEADLINES, include_done=True).deadlines
        open_items = [item for item in items if not item.done]
        view = _toolbar(bool(open_items))
        with st.container():
            _last_change()
            feeds.warn_of_failing()
            phone.render()
        if view == "import":
            importing.render(_imported)
        elif view == "done":
            _list(
                [item for item in reversed(items) if item.done],
                tr("完了したものはまだありません。", "Nothing is done yet.", "还没有已完成的事项。"),
            )
        else:
            empty = tr(
                "締め切りはありません。チャットで「金曜までにレポート」と送るか、カレンダーを取り込んでください。",
                "Nothing is due. Say “essay due Friday” in the chat, or import your course calendar.",
                "目前没有截止事项。可以在聊天里说“周五交论文”，或导入课程日历。",
            )
            _list(open_items, empty)


def _toolbar(exportable: bool) -> str | None:
    if "deadline_next_view" in st.session_state:
        st.session_state["deadline_view"] = st.session_state.pop("deadline_next_view")
    st.session_state.setdefault("deadline_view", "open")
    names = {view: t(name) for view, name in _VIEWS.items()}
    export = partial(
        st.download_button,
        tr("スマホのカレンダーへ", "Export .ics", "导出到手机日历"),
        partial(_export, assistant(), user_id()),
        "madoguchi-deadlines.ics",
        "text/calendar",
        help=tr(
            "通知つきの.icsファイルです。スマホで開いてください。",
            "A calendar file with alarms. Open it on your phone.",
            "带提醒的.ics文件，请在手机上打开。",
        ),
        disabled=not exportable,
    )
    view, add = toolbar.render(t(_TITLE), names, "deadline_view", export)
    if add:
        st.dialog(tr("締め切りを追加", "Add a deadline", "添加截止事项"))(form.render)(None, _save)
    return view


def _export(opened: Assistant, user: str) -> str:
    """Runs on the click, outside the session."""
    return opened.call_tool(user, EXPORT_DEADLINES).ics


def _tell(said: Phrase, undo: str | None = None, failed: bool = False) -> None:
    st.session_state["deadline_said"] = said, undo, failed


def _imported(said: Phrase, undo: str | None, failed: bool) -> None:
    _tell(said, undo, failed)
    st.session_state["deadline_next_view"] = "open"


def _save(**edit: Any) -> None:
    change = deadline.call(CHANGE_DEADLINES, edits=[edit])
    if edit["action"] == "undo":
        _tell(_UNDONE)
    else:
        effects = deadline.noted(change).effects
        _tell(outcomes.in_one(effects), None if effects[0].outcome == "existing" else change.id)


def _clicked(action: str, target: str, scope: str | None = None) -> None:
    try:
        _save(action=action, id=target, scope=scope)
    except MadoguchiError as error:
        _tell(error.phrase, failed=True)


def _last_change() -> None:
    if "deadline_said" not in st.session_state:
        return
    said, undo, failed = st.session_state["deadline_said"]
    with st.container(horizontal=True, vertical_alignment="center", key="deadline-said"):
        safe.alert(said, "bad" if failed else "good")
        if undo:
            st.button(tr("元に戻す", "Undo", "撤销"), icon=":material/undo:", on_click=_clicked, args=("undo", undo))
        close = partial(st.session_state.pop, "deadline_said", None)
        st.button(tr("閉じる", "Close", "关闭"), type="tertiary", on_click=close)


def _period(item: Deadline, day: dt.date) -> str:
    days = (item.date - day).days
    if item.done:
        return ""
    if item.overdue:
        return tr("期限切れ", "Overdue", "已过期")
    return tr("7日以内", "Next 7 days", "7天内") if days <= 7 else tr("その先", "Later", "以后")


def _list(items: list[Deadline], empty: str) -> None:
    day, limit = deadline.today(), st.session_state.setdefault("deadlines_shown", _PAGE)
    if not items:
        st.html(f'<div class="mg-card mg-due-empty">{safe.text(empty, "mg-muted")}</div>')
    for period, group in groupby(items[:limit], key=lambda item: _period(item, day)):
        if period:
            st.subheader(period, anchor=False)
        for item in group:
            _row(item, day)
    if len(items) > limit and st.button(
        tr("もっと見る", "Show more", "显示更多"), type="tertiary", key="deadlines-more"
    ):
        st.session_state["deadlines_shown"] += _PAGE
        st.rerun()


def _row(item: Deadline, day: dt.date) -> None:
    def button(action: str, icon: str, label: str, scope: str | None = None) -> None:
        key, args = "-".join(filter(None, [action, scope, item.id])), (action, item.id, scope)
        st.button(label, icon=f":material/{icon}:", type="tertiary", key=key, on_click=_clicked, args=args)

    with st.container(horizontal=True, vertical_alignment="center", key=f"deadline-row-{item.id}"):
        st.html(deadline.line(item, day, deadline.urgency(item, day)))
        if item.done:
            button("reopen", "undo", tr("未完了に戻す", "Reopen", "恢复"))
        else:
            button("complete", "check_circle", tr("完了にする", "Complete", "完成"))
        if st.button(tr("編集", "Edit", "编辑"), icon=":material/edit:", type="tertiary", key=f"edit-{item.id}"):
            st.dialog(tr("締め切りを編集", "Edit deadline", "编辑截止事项"))(form.render)(item, _save)
        if not item.repeat or item.done:
            button("delete", "delete", tr("削除", "Delete", "删除"))
            return
        button("skip", "skip_next", tr("スキップ", "Skip", "跳过"))
        if not item.overdue or not item.repeat.coming:
            button("delete", "delete", tr("全回を削除", "Delete series", "删除系列"), "series")
        if item.overdue and (count := item.repeat.missed) > 1:
            label = tr(f"期限切れ{count}回をスキップ", f"Skip all {count} overdue", f"跳过已过期的{count}次")
            button("skip", "fast_forward", label, "missed")


PAGE = Page(_TITLE, ":material/event:", "deadlines", 2, render, everywhere=reminders.render, group=STUDY)
