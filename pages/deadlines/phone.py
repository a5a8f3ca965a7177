"""The way from the Deadlines page to reminders on the phone, and a warning if they fail."""

import streamlit as st

from ..widgets import safe, session
from ..widgets.session import assistant, t, tr, user_id


def render() -> None:
    status = assistant().reminders.status(user_id())
    if status and status.problem:
        failing = tr(
            "スマホへの通知を送れていません。", "Reminders are not reaching your phone. ", "提醒未能发送到手机。"
        )
        safe.alert(failing + t(status.problem), "warn")
    label = tr("スマホへの通知", "Reminders on your phone", "手机提醒")
    st.page_link(session.page("settings"), label=label, icon=":material/notifications:")
