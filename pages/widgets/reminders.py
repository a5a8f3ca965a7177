"""Overdue and soon-due deadlines on every page: a list in the sidebar, and a notice, once, for each.

An idle tab costs one indexed query a minute.
"""

from typing import Any

import streamlit as st

from agent.errors import MadoguchiError

from . import deadline, safe, session
from .session import assistant, tr, user_id

_IN_SIDEBAR = 3
_IN_NOTICE = 5
_FEED_HOURS = 6
_WHILE_STARTING = 2


def render() -> None:
    """Call it in the main area, before the sidebar's threads."""
    if "_reminders" not in st.session_state:
        st.session_state["_reminders"] = []
        _refresh_feeds()
    seconds = max(1, assistant().settings.number("MADOGUCHI_REMINDER_SECONDS", 60))
    side = st.sidebar.container(key="reminders-side").empty()
    with st.container(key="reminders"):
        st.fragment(_tick, run_every=seconds)(side)


def _tick(side: Any) -> None:
    if _server() == "starting":
        # The first page does not wait for the tool server. This quicker timer ends at the next tick.
        st.fragment(_watch, run_every=_WHILE_STARTING)(side)
    else:
        _watch(side)


def _server() -> str:
    return str(assistant().toolbox.health().get("madoguchi", {}).get("status"))


def _refresh_feeds() -> None:
    opened, user, zone = assistant(), user_id(), deadline.zone().key

    async def refresh() -> None:
        await opened.toolbox.call(
            "refresh_calendar_feeds", {"older_than_hours": _FEED_HOURS}, user_id=user, timezone=zone
        )

    if opened.settings.web:
        opened.engine.spawn(refresh())


def _watch(side: Any) -> None:
    if _server() != "ready":
        return
    try:
        reminders = deadline.call("take_reminders")["reminders"]
    except MadoguchiError:
        return  # the Deadlines page and the chat say what is wrong; every other page need not
    unread = {*st.session_state["_reminders"], *(each["deadline"]["id"] for each in reminders if each["new"])}
    items = [each["deadline"] for each in reminders]
    st.session_state["_reminders"] = [item["id"] for item in items if item["id"] in unread]
    with side.container(gap=None):
        if items:
            _summary(items)
    if notice := [item for item in items if item["id"] in unread]:
        _notice(notice)


def _lines(items: list[deadline.Item], limit: int) -> str:
    """What can still be met comes first: old overdue items must not hide it."""
    day, more = deadline.today(), len(items) - limit
    first = sorted(items, key=lambda item: item["overdue"])[:limit]
    lines = "".join(deadline.line(item, day, deadline.urgency(item, day)) for item in items if item in first)
    return lines + (safe.text(tr(f"ほか{more}件", f"and {more} more", f"另有{more}项"), "mg-muted") if more > 0 else "")


def _summary(items: list[deadline.Item]) -> None:
    st.page_link(session.page("deadlines"), label=tr("近い締め切り", "Due soon", "即将截止"), icon=":material/alarm:")
    st.html(f'<div class="mg-dues">{_lines(items, _IN_SIDEBAR)}</div>')


def _notice(items: list[deadline.Item]) -> None:
    with st.container(key="reminders-notice", gap="xsmall"):
        heading = safe.text(tr("締め切りのお知らせ", "Deadline reminder", "截止提醒"))
        st.html(f'<div class="mg-dues" role="alert"><strong>{heading}</strong>{_lines(items, _IN_NOTICE)}</div>')
        st.button(
            tr("わかった", "Got it", "知道了"), on_click=st.session_state["_reminders"].clear, key="reminders-read"
        )
