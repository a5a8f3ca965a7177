"""The last seven days, as a bar against the limit."""

from typing import Any

import streamlit as st

from madoguchi import Card, Phrase, as_html, t

from .models import LIMIT, Week

TOTAL = Phrase(
    "直近7日間 {total:g} / {limit}時間", "Last seven days: {total:g} / {limit} h", "最近 7 天 {total:g} / {limit} 小时"
)
DAY, HOURS = Phrase("日付", "Day", "日期"), Phrase("時間", "Hours", "小时")


def render(data: dict[str, Any], key: str) -> None:
    if "week" not in data:  # the reply is a question
        return
    week = Week.model_validate(data["week"])
    with st.container(border=True, key=f"{key}-hours"):
        st.progress(min(week.total / LIMIT, 1.0), t(TOTAL.format(total=week.total, limit=LIMIT)))
        if week.shifts:
            st.html(as_html([{t(DAY): str(shift.day), t(HOURS): f"{shift.hours:g}"} for shift in week.shifts]))


CARD = Card(["work.hours"], render)
