"""Employers: filter them, send a selection to the chat, and see or add the data behind them."""

import streamlit as st

from agent.phrase import Phrase
from agent.skills.companies import tools
from agent.skills.companies.wording import CREDITS

from ..widgets import company_jobs, safe
from ..widgets.page import JOB_HUNTING, Page
from ..widgets.session import assistant, t, tr, user_id
from . import finding, own, sources

_TITLE = Phrase("企業", "Companies", "企业")


def render() -> None:
    st.title(t(_TITLE), anchor=False)
    with safe.errors_shown():
        status = assistant().call_tool(user_id(), tools.COMPANY_DATA_STATUS, with_industries=True)
        with st.container():  # One element whatever it holds, so that the open tab stays open after an import.
            sources.loaded(status)
        find, data = st.tabs(
            [tr("探す", "Find", "查找"), tr("データを追加・削除", "Add or remove data", "添加或删除数据")]
        )
        with find, safe.errors_shown():
            finding.render(status)
        with data:
            latest = status.jobs[-1:]
            for job in [job for job in status.jobs if job.status == "running" or job in latest]:
                company_jobs.show(job, "page")
            for column, part in zip(st.columns(2, border=True), (sources.downloads, sources.upload), strict=True):
                with column, safe.errors_shown():
                    part(status)
            with safe.errors_shown():
                own.render()
                sources.remove(status)
        used = {"edinet", *(load.family for load in status.loads)}
        st.html(safe.text("\n".join(credit for source, credit in CREDITS.items() if source in used), "mg-co-small"))


PAGE = Page(title=_TITLE, icon=":material/apartment:", path="companies", order=3, render=render, group=JOB_HUNTING)
