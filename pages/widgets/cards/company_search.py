"""The employers that a search found, with each figure's source."""

from typing import Any

import streamlit as st

from agent.skills.companies.search.wording import HOLDING, place
from agent.skills.companies.terms import term
from agent.skills.companies.tools import COMPANY_DATA_STATUS, Match
from agent.skills.companies.wording import CREDITS, METRICS

from .. import company_jobs, safe
from ..session import assistant, language, t, tr, user_id
from . import Card
from . import _company as parts


def render(data: dict[str, Any], key: str) -> None:
    if data.get("needs_data"):
        _download(key)
    if not (rows := data.get("companies")):
        return
    companies = [Match.model_validate(row) for row in rows]
    columns = [metric for metric in data["columns"] if any(company.figure(metric) for company in companies)]
    cells = [
        [_name(row["position"], company), *(_figure(company, metric) for metric in columns)]
        for row, company in zip(rows, companies, strict=True)
    ]
    table = safe.table([tr("会社", "Company", "公司"), *(t(METRICS[metric]) for metric in columns)], cells)
    st.html(f'<div class="mg-co-found">{table}</div>')
    used = {"edinet", *(figure.source_id for company in companies for figure in company.figures.values())}
    st.html(safe.text("\n".join(credit for source, credit in CREDITS.items() if source in used), "mg-co-small"))


def _name(position: int, company: Match) -> str:
    about = [company.english_name * (language() == "en"), t(term(company.industry)), t(place(company.prefecture))]
    holding = safe.chip(t(HOLDING), "warn") if company.holding else ""
    name = safe.text(f"{position}. {company.short_name}", "mg-co-value")
    return f"{name} {holding}{safe.text(' · '.join(filter(None, about)), 'mg-co-small')}"


def _figure(company: Match, metric: str) -> str:
    if not (figure := company.figure(metric)):
        return safe.text("—", "mg-muted")
    stand_in = safe.text(t(METRICS[figure.metric]), "mg-co-small") if figure.metric != metric else ""
    return parts.value(figure) + stand_in + parts.source(figure)


def _download(key: str) -> None:
    status = assistant().call_tool(user_id(), COMPANY_DATA_STATUS)
    job = next((job for job in reversed(status.jobs) if job.kind == "positivedb"), None)
    if job:
        company_jobs.show(job, key)
    loaded = any(load.source == "positivedb" for load in status.loads)
    if status.web and not loaded and not (job and job.status == "running"):
        company_jobs.download_button(key)


CARD = Card(["company.search"], render)
