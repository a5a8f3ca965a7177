"""Pay against overtime."""

from collections.abc import Collection, Sequence
from typing import Any

import streamlit as st

from agent.skills.companies.tools import Figure, Listed
from agent.skills.companies.wording import METRICS, amount, provenance

from ..widgets import safe
from ..widgets.session import t, tr

POINTS = 4000
_COLOURS = ["#4c72c4", "#8a8f9c", "#e08a35"]


def _trusted(company: Listed, *metrics: str) -> Figure | None:
    found = (company.figures.get(metric) for metric in metrics)
    return next((figure for figure in found if figure and not figure.doubtful), None)


def render(companies: Sequence[Listed], selected: Collection[str]) -> None:
    kinds = [
        tr("会社", "Company", "公司"),
        tr("持株会社", "Holding company", "控股公司"),
        tr("選択中", "Ticked", "已选"),
    ]
    rows = [
        {
            "name": company.short_name,
            "pay": pay.value / 10_000,
            "hours": hours.value,
            "pay_text": f"{t(amount(pay))} ({t(provenance(pay))})",
            "hours_text": f"{t(amount(hours))} ({t(provenance(hours))})",
            "kind": kinds[2 if company.id in selected else int(company.holding)],
            "ticked": company.id in selected,
        }
        for company in companies
        if (pay := _trusted(company, "average_salary"))
        and (hours := _trusted(company, "overtime_hours", "scheduled_overtime_hours"))
    ]
    st.subheader(tr("年収と残業", "Pay against overtime", "年薪与加班"), anchor=False)
    if not rows:
        safe.caption(
            tr(
                "年収と残業の両方の数字がある会社が、ここに表示されます。",
                "Companies appear here once they have figures for both pay and overtime.",
                "同时有年薪和加班数字的公司会显示在这里。",
            )
        )
        return
    pay_title = tr("平均年収（万円）", "Average annual pay (¥10,000s)", "平均年薪（万日元）")
    x = {
        "field": "hours",
        "type": "quantitative",
        "title": tr("残業（時間/月）", "Overtime (h a month)", "加班（小时/月）"),
    }
    y = {"field": "pay", "type": "quantitative", "title": pay_title, "scale": {"zero": False}}
    colour = {
        "field": "kind",
        "scale": {"domain": kinds, "range": _COLOURS},
        "legend": {"orient": "top", "title": None},
    }
    tooltip = [
        {"field": "name", "title": kinds[0]},
        {"field": "pay_text", "title": t(METRICS["average_salary"])},
        {"field": "hours_text", "title": t(METRICS["overtime_hours"])},
    ]
    median = {"type": "rule", "color": "#858a96", "strokeDash": [4, 4]}
    layers: list[dict[str, Any]] = [
        {"mark": median, "encoding": {"x": x | {"aggregate": "median"}}},
        {"mark": median, "encoding": {"y": y | {"aggregate": "median"}}},
        {
            "mark": {"type": "circle", "size": 55, "opacity": 0.65},
            "encoding": {"x": x, "y": y, "color": colour, "tooltip": tooltip},
        },
        {
            "transform": [{"filter": "datum.ticked" if len(rows) > 12 else "true"}],
            "mark": {"type": "text", "dy": -11, "color": "#858a96"},
            "encoding": {"x": x, "y": y, "text": {"field": "name"}},
        },
    ]
    rows.sort(key=lambda row: bool(row["ticked"]))
    st.vega_lite_chart(spec={"data": {"values": rows}, "layer": layers, "background": "transparent"}, height=380)
    safe.caption(
        tr(
            f"両方の数字がある{len(rows):,}社。左上ほど高年収で残業が少なく、点線は中央値です。疑わしい値は除いています。",
            f"The {len(rows):,} with both figures. Upper left is more pay for less overtime, and the dashed lines are "
            "the medians. Doubtful figures are left out.",
            f"两项数字都有的 {len(rows):,} 家。越靠左上，年薪越高、加班越少；虚线为中位数。不含存疑的数字。",
        )
    )
