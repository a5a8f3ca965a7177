"""Your deadlines: complete, edit, undo, import and export them."""

import datetime as dt
import re
from functools import partial
from itertools import groupby
from typing import Any

import streamlit as st

from agent.assistant import Assistant
from agent.errors import BadInput, MadoguchiError
from agent.phrase import Phrase
from agent.skills.deadlines import wording
from agent.skills.deadlines.tools import CHANGE_DEADLINES, EXPORT_DEADLINES, LIST_DEADLINES, PARSE_DEADLINE, Deadline
from agent.text.folding import normal_width
from agent.tools.employers import FIND_COMPANIES

from ..widgets import deadline, safe
from ..widgets.page import STUDY, Page
from ..widgets.session import assistant, t, tr, user_id
from . import importing, reminders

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
            importing.warn_of_failing_feeds()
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
    with st.container(horizontal=True, vertical_alignment="center"):
        view = st.segmented_control(
            t(_TITLE),
            list(names),
            format_func=names.__getitem__,
            required=True,
            key="deadline_view",
            label_visibility="collapsed",
        )
        st.space("stretch")
        st.download_button(
            tr("スマホのカレンダーへ", "Export .ics", "导出到手机日历"),
            partial(_export, assistant(), user_id()),
            "madoguchi-deadlines.ics",
            "text/calendar",
            icon=":material/download:",
            help=tr(
                "通知つきの.icsファイルです。スマホで開いてください。",
                "A calendar file with alarms. Open it on your phone.",
                "带提醒的.ics文件，请在手机上打开。",
            ),
            disabled=not exportable,
            on_click="ignore",
        )
        if st.button(tr("追加", "Add", "添加"), type="primary", icon=":material/add:"):
            st.dialog(tr("締め切りを追加", "Add a deadline", "添加截止事项"))(_form)(None)
    return view


def _export(opened: Assistant, user: str) -> str:
    """Runs on the click, outside the session."""
    return opened.call_tool(user, EXPORT_DEADLINES).ics


def _tell(said: Phrase, undo: str | None = None, failed: bool = False) -> None:
    st.session_state["deadline_said"] = said, undo, failed


def _imported(said: Phrase, undo: str | None) -> None:
    _tell(said, undo)
    st.session_state["deadline_next_view"] = "open"


def _save(**edit: Any) -> None:
    change = deadline.call(CHANGE_DEADLINES, edits=[edit])
    if edit["action"] == "undo":
        _tell(_UNDONE)
    else:
        effect = deadline.noted(change).effects[0]
        _tell(wording.effect(effect), None if effect.outcome == "existing" else change.id)


def _clicked(action: str, target: str) -> None:
    try:
        _save(action=action, id=target)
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
    def button(action: str, icon: str, label: str) -> None:
        key = f"{action}-{item.id}"
        st.button(label, icon=f":material/{icon}:", type="tertiary", key=key, on_click=_clicked, args=(action, item.id))

    with st.container(horizontal=True, vertical_alignment="center", key=f"deadline-row-{item.id}"):
        st.html(deadline.line(item, day, deadline.urgency(item, day)))
        if item.done:
            button("reopen", "undo", tr("未完了に戻す", "Reopen", "恢复"))
        else:
            button("complete", "check_circle", tr("完了にする", "Complete", "完成"))
        if st.button(tr("編集", "Edit", "编辑"), icon=":material/edit:", type="tertiary", key=f"edit-{item.id}"):
            st.dialog(tr("締め切りを編集", "Edit deadline", "编辑截止事项"))(_form)(item)
        button("delete", "delete", tr("削除", "Delete", "删除"))


def _form(item: Deadline | None) -> None:
    old = item or Deadline(
        id="",
        title="",
        date=deadline.today() + dt.timedelta(days=1),
        time=None,
        course="",
        company="",
        done=False,
        overdue=False,
    )
    # No submit on Enter: that key also confirms a kanji conversion.
    with st.form("deadline", border=False, enter_to_submit=False):
        title = st.text_input(tr("名前", "Title", "名称"), old.title, max_chars=200)
        left, right = st.columns(2)
        limits = dt.date(1970, 1, 1), dt.date(2199, 12, 31)
        date = left.date_input(tr("日付", "Date", "日期"), old.date, *limits, format="YYYY-MM-DD")
        time = right.text_input(
            tr("時刻（任意）", "Time (optional)", "时间（可选）"),
            f"{old.time:%H:%M}" if old.time else "",
            placeholder="17:00",
            max_chars=20,
        )
        left, right = st.columns(2)
        course = left.text_input(tr("授業（任意）", "Course (optional)", "课程（可选）"), old.course, max_chars=200)
        company = right.text_input(tr("企業（任意）", "Company (optional)", "公司（可选）"), old.company, max_chars=200)
        if not st.form_submit_button(tr("保存", "Save", "保存"), type="primary"):
            return
        with safe.errors_shown():
            clock = _clock(time)
            company = company if company == old.company else _legal_name(company)
            values = {"title": title, "date": date and str(date), "time": clock, "course": course, "company": company}
            _save(action="update" if item else "add", id=item and item.id, all_day=not clock, **values)
            st.rerun()


def _clock(typed: str) -> str | None:
    """17:00, 5pm or 午後5時. In this field a bare 5:00 is the morning."""
    typed = normal_width(typed).strip()
    if plain := re.fullmatch(r"([01]?\d|2[0-3])(?:[:.]?([0-5]\d))?", typed):
        return f"{int(plain[1]):02}:{plain[2] or '00'}"
    found = deadline.call(PARSE_DEADLINE, text=typed, now="2000-01-01T00:00") if typed else None
    if found and (not found.time or found.date != dt.date(2000, 1, 1)):
        raise BadInput(
            Phrase(
                "時刻は 17:00 のように入力してください。", "Write the time like 17:00.", "请按 17:00 的格式输入时间。"
            )
        )
    return f"{found.time:%H:%M}" if found else None


def _legal_name(typed: str) -> str:
    """The name under which the company's card looks for its dates; an unknown employer stays as typed."""
    mentions = deadline.call(FIND_COMPANIES, text=typed).mentions if typed.strip() else []
    whole = [mention.company for mention in mentions if mention.company and mention.text == typed.strip()]
    return whole[0].name if whole else typed


PAGE = Page(_TITLE, ":material/event:", "deadlines", 2, render, everywhere=reminders.render, group=STUDY)
