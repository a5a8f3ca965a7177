"""How far the interview has come; with the report, each answer's length against a good one."""

from typing import Any

import streamlit as st

from .. import safe
from ..session import tr
from . import Card


def render(data: dict[str, Any], _key: str) -> None:
    if "number" in data:
        _progress(data)
    elif measured := [found for found in data.get("report", {}).get("length", ()) if "characters" in found]:
        _lengths(measured)


def _progress(data: dict[str, Any]) -> None:
    steps = "".join(f'<i class="{"asked" * (n < data["number"])}"></i>' for n in range(min(data["total"], 20)))
    company = safe.chip(data["company"], "accent") if data["company"] else ""
    follow_up = safe.chip(tr("深掘り", "Follow-up", "追问")) if data["follow_up"] else ""
    st.html(f'<div class="mg-interview">{steps}{company}{follow_up}</div>')


def _lengths(answers: list[dict[str, Any]]) -> None:
    scale = max(max(answer["characters"], answer["most"]) for answer in answers) * 1.1
    verdicts = {
        "short": tr("短め", "Short", "偏短"),
        "right": tr("ちょうどよい", "Good", "合适"),
        "long": tr("長め", "Long", "偏长"),
    }
    title = tr(
        "回答の長さ（緑の帯が目安）", "Length of each answer (aim for the green band)", "回答长度（绿色区域为建议范围）"
    )
    cells = [safe.text(title, "mg-muted")]
    for answer in answers:
        least, most, length = (answer[name] / scale for name in ("least", "most", "characters"))
        band = f'<span class="range" style="left:{least:.0%};width:{most - least:.0%}"></span>'
        good = answer["verdict"] == "right"
        bar = f'<span class="bar {"good" if good else "warn"}" style="width:{length:.1%}"></span>'
        chip = safe.chip(verdicts[answer["verdict"]], "good" if good else "warn")
        cells += [safe.text(f"Q{answer['number']}"), f'<div class="track">{band}{bar}</div>', chip]
    st.html(f'<div class="mg-card mg-lengths">{"".join(cells)}</div>')


CARD = Card(["interview.practice"], render)
