"""One employer: scores, figures with their sources, the user's dates there, and the model's impression."""

from typing import Any

import streamlit as st

from agent.skills.companies.terms import term
from agent.skills.companies.tools import Figure, Profile, Year
from agent.skills.companies.wording import DIMENSIONS, METRICS, UNVERIFIED

from .. import safe
from ..session import t, tr
from . import Card
from . import _company as parts

SHOWN = 4


def render(data: dict[str, Any], key: str) -> None:
    if not data.get("company") or data.get("follow_up"):
        return
    company = Profile.model_validate(data["company"])
    st.html(f'<div class="mg-card mg-co">{_head(company)}{_scores(company)}{_figures(company)}{_facts(company)}</div>')
    parts.deadlines([company])
    parts.opinion(UNVERIFIED, data.get("impression"))
    if data.get("offer_download"):
        parts.offer(key, [company])
    parts.credit([company])


def _head(company: Profile) -> str:
    chips = [safe.chip(label) for label in (company.ticker, t(term(company.industry))) if label]
    if company.holding:
        chips.append(safe.chip(tr("持株会社", "Holding company", "控股公司"), "warn"))
    rating, score = company.rating, ""
    if rating.overall is not None:
        score = f"<b>{rating.overall:.1f}</b> / 5{safe.text(parts.rests_on(rating.rests_on), 'mg-co-small')}"
    title = f"<h4>{safe.text(company.name)}</h4>{' '.join(chips)}"
    return f'<header><div>{title}</div><div class="mg-co-overall">{score}</div></header>'


def _scores(company: Profile) -> str:
    if company.rating.overall is None:
        return ""
    tiles = []
    for name, title in DIMENSIONS.items():
        dimension = company.rating.dimensions[name]
        basis = " · ".join(t(METRICS[metric]) for metric in dimension.based_on)
        basis = safe.text(basis or tr("数字がありません", "no figure to rank", "没有数字"), "mg-co-small")
        tiles.append(
            f'<div>{safe.text(t(title))}<div class="mg-co-line">{parts.bar(dimension.score)}</div>{basis}</div>'
        )
    return f'<div class="mg-co-scores">{"".join(tiles)}</div>'


def _figures(company: Profile) -> str:
    def rows(figures: list[Figure]) -> str:
        return "".join(
            f'<div class="mg-co-figure">{safe.text(t(METRICS[figure.metric]))}'
            f"<div>{parts.value(figure)}{parts.source(figure)}</div><div>{parts.rank(figure)}</div></div>"
            for figure in figures
        )

    figures = [company.figures[metric] for metric in METRICS if metric in company.figures]
    first = sorted(figures, key=lambda figure: not figure.own)[:SHOWN]
    more = [*(figure for figure in figures if figure not in first), *company.other_figures]
    title = tr(f"ほかの数字（{len(more)}）", f"{len(more)} more figures", f"其他数字（{len(more)}）")
    return rows(first) + (_fold(title, rows(more) + _history(company.salary_history)) if more else "")


def _history(years: list[Year]) -> str:
    if len(years) < 2:
        return ""
    top = max(year.average_salary for year in years)
    columns = "".join(
        f'<div>{year.average_salary / 10_000:,.0f}<i style="height:{3.5 * year.average_salary / top:.2f}rem"></i>'
        f"{safe.text(year.date[:4])}</div>"
        for year in years
    )
    title = tr(
        "平均年収の推移（万円、EDINET）", "Average pay by year (¥10,000s, EDINET)", "历年平均年薪（万日元，EDINET）"
    )
    return f'<h5>{title}</h5><div class="mg-co-years">{columns}</div>'


def _facts(company: Profile) -> str:
    if not company.facts_source:
        return ""
    facts = {
        tr("英語名", "English name", "英文名"): company.english_name,
        tr("所在地", "Address", "地址"): company.address,
        tr("資本金", "Capital", "资本金"): company.capital_yen and f"¥{company.capital_yen:,}",
        tr("決算日", "Year end", "决算日"): company.year_end,
        tr("法人番号", "Corporate number", "法人编号"): company.corporate_number,
        "EDINET": company.edinet_code,
        tr("出典", "Source", "来源"): f"{t(term(company.facts_source))} {company.facts_date}",
    }
    return _fold(tr("会社概要", "Company facts", "公司概况"), safe.value({k: v for k, v in facts.items() if v}))


def _fold(title: str, content: str) -> str:
    return f'<details class="mg-fold"><summary>{title}</summary>{content}</details>'


CARD = Card(["company.rating"], render)
