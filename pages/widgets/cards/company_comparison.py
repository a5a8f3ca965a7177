"""Employers side by side: a chart, a ranking by the user's own weights, a table, and each one's points."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from agent.skills.companies.terms import term
from agent.skills.companies.tools import Profile
from agent.skills.companies.weights import weighted
from agent.skills.companies.wording import ADVICE, DIMENSIONS, DOUBTFUL, METRICS, OVERALL, amount

from .. import safe
from ..session import t, tr
from . import Card
from . import _company as parts

CHARTED = ("average_salary", "offered_salary", "starting_salary", "overtime_hours", "paid_leave_rate")
# Told apart with any colour vision, on light and dark.
COLOURS = ["#4c72c4", "#e08a35", "#3ba189", "#b56bb3", "#c9b13c", "#8a8f9c"]


def render(data: dict[str, Any], key: str) -> None:
    if not (table := data.get("comparison_data")) or data.get("follow_up"):
        return
    companies = [Profile.model_validate(row) for row in table]
    _chart(companies, key)
    st.html(_table(companies))
    if any(company.rating.overall for company in companies):
        _ranking(companies, key)
    if points := "".join(map(_points, table)):
        st.html(f'<div class="mg-co-points">{points}</div>')
    parts.deadlines(companies)
    parts.opinion(ADVICE, data.get("advice"))
    if data.get("offer_download"):
        parts.offer(key, companies)
    parts.credit(companies)


@st.fragment
def _chart(companies: Sequence[Profile], key: str) -> None:
    views = {metric: t(METRICS[metric]) for metric in CHARTED if any(metric in c.figures for c in companies)}
    if any(company.rating.overall for company in companies):
        views = {"scores": tr("点数", "Scores", "分数"), **views}
    if not views:
        return
    view = st.segmented_control(
        tr("グラフ", "Chart", "图表"),
        list(views),
        format_func=views.__getitem__,
        default=next(iter(views)),
        required=True,
        key=f"view-{key}",
        label_visibility="collapsed",
    )
    names = [company.short_name for company in companies]
    names = names if len(set(names)) == len(names) else [f"{c.name} ({c.id})" for c in companies]
    colour: dict[str, Any] = {"field": "company", "scale": {"domain": names, "range": COLOURS}, "legend": None}
    if view == "scores":
        rows: list[dict[str, Any]] = [
            {"company": name, "group": t(DIMENSIONS[dimension]), "value": score, "label": f"{score:.1f}"}
            for name, company in zip(names, companies, strict=True)
            for dimension in DIMENSIONS
            if (score := company.rating.dimensions[dimension].score) is not None
        ]
        groups = [t(title) for title in DIMENSIONS.values()]
        axis = {"labelAngle": 0, "labelExpr": "split(datum.label, ' and ')[0]"}
        encoding: dict[str, Any] = {
            "x": {"field": "group", "type": "nominal", "title": None, "scale": {"domain": groups}, "axis": axis},
            "xOffset": {"field": "company", "scale": {"domain": names}},
            "y": {"field": "value", "type": "quantitative", "title": None, "scale": {"domain": [0, 5.5]}},
        }
        encoding["y"]["axis"] = {"values": [1, 2, 3, 4, 5], "format": "d"}
        colour["legend"] = {"orient": "top", "title": None, "columns": 2 if len(names) > 3 else 3, "labelLimit": 130}
        label: dict[str, Any] = {"dy": -7}
        height = 250
    else:
        rows = [
            {
                "company": name,
                "value": figure.value,
                "label": f"{t(amount(figure))} {t(DOUBTFUL) * figure.doubtful}".strip(),
            }
            for name, company in zip(names, companies, strict=True)
            if (figure := company.figures.get(view))
        ]
        scale = {"domain": [0, max(row["value"] for row in rows) * 1.6 or 1]}
        encoding = {
            "y": {"field": "company", "type": "nominal", "title": None, "scale": {"domain": names}},
            "x": {"field": "value", "type": "quantitative", "scale": scale, "axis": None},
        }
        label, height = {"dx": 5, "align": "left"}, 30 + 36 * len(names)
    tooltip = [{"field": "company", "title": tr("会社", "Company", "公司")}, {"field": "label", "title": views[view]}]
    layers = [
        {"mark": {"type": "bar", "cornerRadiusEnd": 3}, "encoding": {"color": colour, "tooltip": tooltip}},
        {
            "mark": {"type": "text", "color": "#858a96", "fontSize": 11, **label},
            "encoding": {"text": {"field": "label"}},
        },
    ]
    spec = {"data": {"values": rows}, "encoding": encoding, "layer": layers, "background": "transparent"}
    st.vega_lite_chart(spec=spec, height=height, key=f"chart-{key}-{view}")


def _table(companies: Sequence[Profile]) -> str:
    missing = safe.text("—", "mg-muted")

    def row(metric: str) -> list[str]:
        figures = (company.figures.get(metric) for company in companies)
        return [safe.text(t(METRICS[metric])), *(parts.value(f) + parts.source(f) if f else missing for f in figures)]

    def listing(company: Profile) -> str:
        holding = safe.chip(tr("持株会社", "Holding company", "控股公司"), "warn") if company.holding else ""
        return f"{safe.text(' '.join(filter(None, [t(term(company.industry)), company.ticker])) or '—')} {holding}"

    headers = ["", *(company.short_name for company in companies)]
    metrics = [metric for metric in METRICS if any(metric in company.figures for company in companies)]
    own = [m for m in metrics if any(m in c.figures and c.figures[m].own for c in companies)]
    first = [metric for metric in metrics if metric in (*CHARTED, "average_tenure", *own)] or metrics
    rows = [
        [safe.text(tr("業種", "Industry", "行业")), *map(listing, companies)],
        *map(row, first),
    ]
    if not metrics:
        rows.append([safe.text(tr("所在地", "Address", "地址")), *(safe.text(c.address or "—") for c in companies)])
        rows.append(
            [
                safe.text(tr("出典", "Source", "来源")),
                *(safe.text(f"{c.facts_source} {c.facts_date}") for c in companies),
            ]
        )
    table = safe.table(headers, rows)
    if more := [metric for metric in metrics if metric not in first]:
        title = tr(f"ほかの数字（{len(more)}）", f"{len(more)} more figures", f"其他数字（{len(more)}）")
        table += f'<details class="mg-fold"><summary>{title}</summary>{safe.table(headers, map(row, more))}</details>'
    return f'<div class="mg-co-table">{table}</div>'


@st.fragment
def _ranking(companies: Sequence[Profile], key: str) -> None:
    with st.container(border=True, gap="xsmall", key=f"weights-{key}"):
        asked = tr("何を重視しますか？", "What matters to you?", "你看重什么？")
        st.html(f'<h5 class="mg-co-title">{t(OVERALL)} · {asked}</h5>')
        with st.container(horizontal=True, gap="medium"):
            weights = {
                name: st.slider(t(title), 0, 5, 3, key=f"weight-{name}-{key}") for name, title in DIMENSIONS.items()
            }
        ranked = sorted(((*weighted(c.rating, weights), c) for c in companies), key=lambda row: -(row[0] or 0))
        items = "".join(
            f'<li>{safe.text(company.short_name)}<div class="mg-co-line">{parts.bar(score)}</div>'
            f"{safe.text(parts.rests_on(count), 'mg-co-small')}</li>"
            for score, count, company in ranked
        )
        st.html(f'<ol class="mg-co-ranking">{items}</ol>')


def _points(company: dict[str, Any]) -> str:
    sections = {
        (tr("強み", "Strengths", "优势"), "good"): [t(point) for point in company["strengths"]],
        (tr("弱み", "Weaknesses", "劣势"), "bad"): [t(point) for point in company["weaknesses"]],
        (tr("向いている人", "Suits", "适合"), "accent"): [t(company["suits"])] if company["suits"] else [],
    }
    body = "".join(
        f'<h6 class="{tone}">{title}</h6><ul>{"".join(f"<li>{safe.text(item)}</li>" for item in items)}</ul>'
        for (title, tone), items in sections.items()
        if items
    )
    return f'<div class="mg-card"><h5>{safe.text(company["short_name"])}</h5>{body}</div>' if body else ""


CARD = Card(["company.comparison"], render)
