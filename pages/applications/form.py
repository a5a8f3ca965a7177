"""Adds an application, or edits and moves one. Only the fields that were changed are sent."""

import datetime as dt

import streamlit as st

from agent.errors import BadInput
from agent.phrase import Phrase
from agent.skills.applications.stages import ENDED, NAMES, ORDER, STATUSES, STEPS
from agent.skills.applications.tools import MAX_NAME, MAX_NOTES, Application, Edit, Status

from ..widgets import safe
from ..widgets.session import t, tr
from . import changes

_STATUSES: list[Status] = ["ahead", "done", "passed"]
_NO_DAY = Phrase("時刻と一緒に日付も入力してください。", "Give the day with the time.", "请同时填写日期。")


def render(item: Application | None) -> None:
    old = item or Application(id="", company="", stage="interested")
    due = next(iter(old.deadlines), None)
    was = (due.date, due.time) if due else (None, None)
    # No submit on Enter: that key also confirms a kanji conversion.
    with st.form(f"application-{old.id}", border=False, enter_to_submit=False):
        left, right = st.columns(2)
        company = left.text_input(tr("企業", "Company", "公司"), old.company, max_chars=MAX_NAME)
        role = right.text_input(tr("職種（任意）", "Role (optional)", "岗位（可选）"), old.role, max_chars=MAX_NAME)
        left, right = st.columns(2)
        stages, statuses = {stage: t(NAMES[stage]) for stage in ORDER}, {each: t(STATUSES[each]) for each in _STATUSES}
        stage = left.selectbox(tr("段階", "Stage", "阶段"), ORDER, ORDER.index(old.stage), stages.__getitem__)
        at = _STATUSES.index(old.status) if old.status in _STATUSES else 0
        status = right.selectbox(tr("状況", "Status", "状态"), _STATUSES, at, statuses.__getitem__)
        left, right = st.columns(2)
        limits = dt.date(1970, 1, 1), dt.date(2199, 12, 31)
        date = left.date_input(tr("次の日付", "Next date", "下次日期"), was[0], *limits, format="YYYY-MM-DD")
        time = right.time_input(tr("時刻", "Time", "时间"), was[1])
        cleared = due and st.checkbox(tr("この予定を削除する", "Remove this date", "删除这个日程"))
        notes = st.text_area(tr("メモ", "Notes", "备注"), old.notes, max_chars=MAX_NOTES)
        if not st.form_submit_button(tr("保存", "Save", "保存"), type="primary"):
            return
        with safe.errors_shown():
            if time and not date:
                raise BadInput(_NO_DAY)
            moved = stage != old.stage
            # The last step's result is not the new step's.
            status = "ahead" if stage not in STEPS or (item and moved and status == old.status) else status
            which = Edit(id=old.id or None, company="" if item else company, role="" if item else role, exactly=True)
            edit = Edit.model_validate(which.model_dump() | {"notes": None if notes == old.notes else notes})
            if not item:
                edit.action = "add"
            elif (company, role) != (old.company, old.role):
                edit.new_company, edit.new_role = company.strip(), role.strip()
            if moved or status != old.status or not item:
                edit.stage, edit.status = stage, status
            dated = which.model_copy(update={"only_date": True, "date": date, "time": time, "all_day": not time})
            stays = due and (cleared or not (moved or status != old.status))
            dated.stage = None if status == "passed" else stage
            dated.deadline, dated.no_date = due.id if due and stays else None, bool(cleared)
            redated = cleared or (date and (date, time) != was and stage not in ENDED)
            changes.save([dated, edit] if cleared else [edit, dated] if redated else [edit])
            st.rerun()
