"""The calendar feeds that the user follows."""

import datetime as dt
from collections.abc import Callable

import streamlit as st

from agent.phrase import Phrase
from agent.skills.deadlines import wording
from agent.skills.deadlines.tools import LIST_CALENDAR_FEEDS, REFRESH_CALENDAR_FEEDS, REMOVE_CALENDAR_FEED

from ..widgets import deadline, safe
from ..widgets.session import t, tr

_FAILED = Phrase(
    "{count}件のフィードを更新できませんでした。",
    "Feeds that could not be refreshed: {count}.",
    "有{count}个订阅未能刷新。",
)
_OTHERS = Phrase(
    "ほかのフィードで{count}件が変わりました。", "The others changed {count}.", "其他订阅有{count}项变化。"
)


def render(imported: Callable[[Phrase, str | None, bool], None]) -> None:
    feeds = deadline.call(LIST_CALENDAR_FEEDS).feeds
    for feed in feeds:
        with st.container(horizontal=True, vertical_alignment="center", key=f"deadline-row-feed-{feed.id}"):
            checked = f"{dt.datetime.fromtimestamp(feed.checked_at, deadline.zone()):%Y-%m-%d %H:%M}"
            note = safe.text(tr(f"最終確認 {checked}", f"Last checked {checked}", f"上次检查 {checked}"), "mg-muted")
            st.html(f'<div class="mg-due"><div>{safe.text(feed.host, "mg-due-title")}{note}</div></div>')
            if st.button(
                tr("フィードを外す", "Remove feed", "移除订阅"),
                type="tertiary",
                icon=":material/link_off:",
                key=feed.id,
            ):
                deadline.call(REMOVE_CALENDAR_FEED, feed_id=feed.id)
                st.rerun()
    if feeds and st.button(tr("今すぐ更新", "Refresh now", "立即刷新"), icon=":material/sync:"):
        with st.spinner(tr("読み込んでいます…", "Reading…", "正在读取…")):
            result = deadline.call(REFRESH_CALENDAR_FEEDS)
        changed, failed = result.changed, sum(bool(feed.error) for feed in result.feeds)
        said = Phrase(f"{changed}件が変わりました。", f"Refreshed: {changed} changed.", f"已刷新，{changed}项有变化。")
        if failed:
            said = (
                _FAILED.format(count=failed) + _OTHERS.format(count=changed)
                if changed
                else _FAILED.format(count=failed)
            )
        imported(said, None, bool(failed))
        st.rerun()


def warn_of_failing() -> None:
    """A feed that has stopped working must not look like a week with nothing due."""
    for feed in deadline.call(LIST_CALENDAR_FEEDS).feeds:
        if feed.error:
            safe.alert(f"{feed.host}: {t(wording.refusal(feed.error, feed.refusal))}", "warn")
