"""The filters and their table, and sending a selection to the chat."""

from string import ascii_lowercase
from typing import Any

import streamlit as st

from agent.skills.companies import tools
from agent.skills.companies.terms import term
from agent.skills.companies.wording import DOUBTFUL, METRICS, SOURCES, question

from ..widgets import safe
from ..widgets.session import assistant, send_to_chat, t, tr, user_id
from . import chart

_ROWS = 200
_MAX_COMPARED = 6


def render(status: tools.Status) -> None:
    anything = tr("指定なし", "Any", "不限")
    industries = {name: t(term(name)) for name in status.industries}
    name, industry, pay, overtime = st.columns(4)
    filters: dict[str, Any] = {
        "name": name.text_input(tr("会社名", "Name", "公司名"), max_chars=100, placeholder="ユニクロ, Sony, 7203"),
        "industry": industry.selectbox(
            tr("業種", "Industry", "行业"),
            status.industries,
            None,
            lambda name: industries[name],
            placeholder=anything,
        )
        or "",
        "min_salary_yen": 10_000
        * (
            pay.number_input(
                tr("平均年収（万円以上）", "Pay at least (¥10,000s)", "年薪不低于（万日元）"),
                0,
                5000,
                None,
                50,
                placeholder=anything,
            )
            or 0
        ),
        "max_overtime_hours": overtime.number_input(
            tr("残業（月・時間以下）", "Overtime at most (h a month)", "加班不超过（小时/月）"),
            0,
            150,
            None,
            5,
            placeholder=anything,
        ),
    }
    found = assistant().call_tool(user_id(), tools.SEARCH_COMPANIES, **filters, limit=_ROWS)
    companies, actions = found.companies, st.container(horizontal=True, vertical_alignment="center")
    if not companies:
        safe.caption(tr("条件に合う会社はありません。", "No company meets these conditions.", "没有符合条件的公司。"))
    else:
        _table(companies)
        safe.caption(
            tr(
                "平均年収は全社員の平均です。数字のない会社は、その数字で絞り込むと表示されません。",
                "Pay is the all-staff average. A company without a figure is left out when you filter on it.",
                "年薪为全体员工平均值。按某项数字筛选时，没有该数字的公司不会显示。",
            )
            + (
                tr(f"上位{_ROWS}社を表示中。", f" Showing the first {_ROWS}.", f"仅显示前 {_ROWS} 家。")
                if found.more
                else ""
            )
        )
        chart.render(_charted(filters, found), st.session_state["_companies_selected"])
    with actions:
        _send()


def _charted(filters: dict[str, Any], found: tools.Found) -> list[tools.Listed]:
    """The table stops at its first rows, which are the best paid. The chart has every match."""
    if filters["name"] or not found.more:
        return found.companies
    pay, hours = filters["min_salary_yen"], filters["max_overtime_hours"]
    bounds = [
        tools.Bound(metric="average_salary", side="min", value=pay),
        tools.Bound(metric="overtime_hours", side="max", value=150 if hours is None else hours),
    ]
    criteria = tools.Criteria(bounds=bounds, industries=[*filter(None, [filters["industry"]])])
    matches = assistant().call_tool(
        user_id(), tools.SCREEN_COMPANIES, criteria=criteria.model_dump(), limit=chart.POINTS
    )
    return [company for company in matches.companies if filters["industry"] in ("", company.industry)]


def _notes(company: tools.Listed) -> list[str]:
    figures = company.figures
    notes = {
        tr("持株会社", "holding company", "控股公司"): company.holding,
        **{f"{t(METRICS[metric])}: {t(DOUBTFUL)}": figure.doubtful for metric, figure in figures.items()},
        t(SOURCES["own"]): any(figure.own for figure in figures.values()),
        t(METRICS["scheduled_overtime_hours"]): "scheduled_overtime_hours" in figures
        and "overtime_hours" not in figures,
    }
    return [text for text, applies in notes.items() if applies]


def _table(companies: list[tools.Listed]) -> None:
    """A selection outlives the filters, so that companies from several searches can be compared."""
    selected: dict[str, tools.Listed] = st.session_state.setdefault("_companies_selected", {})

    def number(company: tools.Listed, *metrics: str) -> float | None:
        return next((company.figures[metric].value for metric in metrics if metric in company.figures), None)

    notes = [_notes(company) for company in companies]
    # The grid cannot wrap a cell, so it holds marks, and the words stand below it.
    marks = dict(zip(dict.fromkeys(note for each in notes for note in each), ascii_lowercase, strict=False))
    rows = [
        {
            "name": company.short_name,
            "note": " ".join(f"({marks[note]})" for note in own),
            "industry": t(term(company.industry)),
            "average_salary": number(company, "average_salary"),
            "overtime_hours": number(company, "overtime_hours", "scheduled_overtime_hours"),
            "paid_leave_rate": number(company, "paid_leave_rate"),
            "average_tenure": number(company, "average_tenure"),
        }
        for company, own in zip(companies, notes, strict=True)
    ]
    formats = {
        "average_salary": "yen",
        "overtime_hours": "%.1f h",
        "paid_leave_rate": "%.1f%%",
        "average_tenure": "%.1f",
    }
    columns: dict[str, Any] = {
        "name": tr("会社", "Company", "公司"),
        "industry": tr("業種", "Industry", "行业"),
        "note": tr("注意", "Note", "备注"),
        **{metric: st.column_config.NumberColumn(t(METRICS[metric]), format=form) for metric, form in formats.items()},
    }
    ids = [company.id for company in companies]
    chosen = st.dataframe(
        rows,
        column_config=columns,
        hide_index=True,
        placeholder="—",
        on_select="rerun",
        selection_default={"selection": {"rows": [row for row, id in enumerate(ids) if id in selected]}},
        key=f"companies-{hash(tuple(ids))}-{st.session_state.get('_companies_cleared', 0)}",
    ).selection.rows
    if marks:
        safe.caption(tr("注意：", "Notes: ", "备注：") + " · ".join(f"({mark}) {note}" for note, mark in marks.items()))
    for row, company in enumerate(companies):
        if row in chosen:
            selected[company.id] = company
        else:
            selected.pop(company.id, None)


def _send() -> None:
    selected = list(st.session_state.get("_companies_selected", {}).values())
    if len(selected) > 1:
        label = tr("チャットで比較", "Compare in chat", "在聊天中比较")
    else:
        label = tr("チャットで評価", "Rate in chat", "在聊天中评价")
    sent = st.button(label, icon=":material/chat:", type="primary", disabled=not 0 < len(selected) <= _MAX_COMPARED)
    cleared = bool(selected) and st.button(tr("選択を解除", "Clear", "清除"), type="tertiary")
    if 0 < len(selected) <= _MAX_COMPARED:
        st.html(" ".join(safe.chip(company.short_name, "accent") for company in selected))
    else:
        safe.caption(
            tr(
                "表で1〜6社を選んでください。",
                "Tick one to six companies in the table.",
                "请在表中勾选 1 至 6 家公司。",
            )
        )
    if sent or cleared:
        st.session_state["_companies_selected"] = {}
        st.session_state["_companies_cleared"] = st.session_state.get("_companies_cleared", 0) + 1
    if sent:
        send_to_chat(question(selected))
    if cleared:
        st.rerun()
