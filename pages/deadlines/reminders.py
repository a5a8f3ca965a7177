"""Overdue and soon-due deadlines on every page: a list in the sidebar, and a notice that stays until it is read.

An idle tab costs two indexed queries a minute.
"""

from collections.abc import Callable
from contextlib import suppress

import streamlit as st

from agent.errors import MadoguchiError
from agent.skills.deadlines.tools import MARK_REMINDERS_READ, REFRESH_CALENDAR_FEEDS, TAKE_REMINDERS, Deadline, Reminder

from ..widgets import deadline, safe, session
from ..widgets.session import assistant, tr, user_id

_IN_SIDEBAR = 3
_IN_NOTICE = 3
_FEED_HOURS = 6
_WHILE_STARTING = 2


def render() -> None:
    seconds = max(1, assistant().settings.number("MADOGUCHI_REMINDER_SECONDS", 60))
    with st.sidebar.container(key="reminders-side"):
        st.fragment(_tick, run_every=seconds)(_summary)
    # A chat opens at its end, where the top of the page is out of sight.
    with (st.bottom if st.session_state.get("_path") == "chat" else st).container(key="reminders"):
        st.fragment(_tick, run_every=seconds)(_notice)


def _tick(draw: Callable[[], None]) -> None:
    if _server() == "starting":
        # The first page does not wait for the tool server. This quicker timer ends at the next tick.
        st.fragment(draw, run_every=_WHILE_STARTING)()
    else:
        draw()


def _server() -> str:
    return str(assistant().toolbox.health().get("madoguchi", {}).get("status", "starting"))


def _refresh_feeds() -> None:
    opened, user, zone = assistant(), user_id(), deadline.zone().key

    async def refresh() -> None:
        await opened.toolbox.call(
            REFRESH_CALENDAR_FEEDS.name, {"older_than_hours": _FEED_HOURS}, user_id=user, timezone=zone
        )

    if opened.settings.web:
        opened.engine.spawn(refresh())


def _due() -> list[Reminder]:
    if _server() != "ready":
        return []
    if not st.session_state.get("_feeds_refreshed"):
        st.session_state["_feeds_refreshed"] = True
        _refresh_feeds()
    try:
        return deadline.call(TAKE_REMINDERS).reminders
    except MadoguchiError:
        return []  # the Deadlines page and the chat say what is wrong; every other page need not


def _lines(items: list[Deadline], limit: int) -> str:
    """What can still be met comes first: old overdue items must not hide it."""
    day, more = deadline.today(), len(items) - limit
    first = sorted(items, key=lambda item: item.overdue)[:limit]
    lines = "".join(deadline.line(item, day, deadline.urgency(item, day)) for item in items if item in first)
    return lines + (safe.text(tr(f"ほか{more}件", f"and {more} more", f"另有{more}项"), "mg-muted") if more > 0 else "")


def _summary() -> None:
    if items := [each.deadline for each in _due()]:
        with st.container(gap=None):
            label = tr("近い締め切り", "Due soon", "即将截止")
            st.page_link(session.page("deadlines"), label=label, icon=":material/alarm:")
            st.html(f'<div class="mg-dues">{_lines(items, _IN_SIDEBAR)}</div>')


def _notice() -> None:
    if items := [each.deadline for each in _due() if each.unread]:
        with st.container(key="reminders-notice", horizontal=True, vertical_alignment="center"):
            heading = safe.text(tr("締め切りのお知らせ", "Deadline reminder", "截止提醒"))
            st.html(f'<div class="mg-dues" role="alert"><strong>{heading}</strong>{_lines(items, _IN_NOTICE)}</div>')
            ids = [item.id for item in items]
            st.button(tr("わかった", "Got it", "知道了"), on_click=_read, args=(ids,), key="reminders-read")


def _read(ids: list[str]) -> None:
    with suppress(MadoguchiError):  # the notice stays, and can be closed again
        deadline.call(MARK_REMINDERS_READ, ids=ids)
