"""The numbered sources under a research report."""

from typing import Any

import streamlit as st

from agent.phrase import Phrase
from agent.skills.research.sources import Cited
from agent.skills.research.tools import Opinion

from .. import safe, sources
from ..session import t, told, tr
from . import Card

_KINDS = {
    "government": Phrase("公的機関", "Government", "政府机构"),
    "academic": Phrase("大学・学術", "Academic", "学术机构"),
    "news": Phrase("報道", "News", "新闻媒体"),
    "encyclopedia": Phrase("百科事典", "Encyclopedia", "百科"),
    "organization": Phrase("団体", "Organization", "团体"),
    "company": Phrase("企業", "Company", "企业"),
    "blog": Phrase("ブログ", "Blog", "博客"),
    "social": Phrase("SNS・質問サイト", "Social media", "社交媒体"),
}
_SIGNALS = {
    "kind": Phrase("情報源の種類", "Kind of source", "来源类型"),
    "date": Phrase("日付", "Date", "日期"),
    "author": Phrase("著者", "Author", "作者"),
    "references": Phrase("参考文献", "References", "参考文献"),
    "agreement": Phrase("他の資料との一致", "Agreement", "与其他来源一致"),
    "disagreement": Phrase("他の資料との不一致", "Disagreement", "与其他来源不一致"),
}


def render(data: dict[str, Any], _key: str) -> None:
    cited = map(Cited.model_validate, data.get("sources") or ())
    if listed := "".join(_source(source, data.get("report", "")) for source in cited):
        label = safe.text(tr("出典", "Sources", "来源"), "mg-muted")
        st.html(f'<div class="mg-card">{label}<ol class="mg-sources">{listed}</ol></div>')


def _source(source: Cited, report: str) -> str:
    opinion = source.opinion
    chips = [sources.site(source.url)]
    if opinion and opinion.kind in _KINDS:
        chips.append(safe.chip(t(_KINDS[opinion.kind])))
    chips.append(sources.reliability(source.reliability))
    if source.origin == "tool":
        chips.append(safe.chip(tr("ツールの結果", "Tool result", "工具结果")))
    elif source.origin == "note":
        chips.append(safe.chip(f"{tr('メモ', 'Your note', '笔记')} {source.saved_at[:10]}", "accent"))
    elif source.note_id:
        chips.append(safe.chip(tr("保存済み", "Saved", "已保存"), "accent"))
    details = ""
    if source.excerpt not in report:
        details += f"<blockquote>{safe.text(source.excerpt)}</blockquote>"
    if opinion:
        details += _opinion(opinion)
    return (
        f'<li><span class="mg-source-number">{source.number}</span><div>'
        f'{sources.heading(source.title, source.url)}<div class="mg-source-facts">{"".join(chips)}</div>'
        f"{sources.fold(tr('詳しく', 'Details', '详情'), details) if details else ''}</div></li>"
    )


def _opinion(opinion: Opinion) -> str:
    total = tr("信頼度の目安：{:.2f}", "Reliability by rule of thumb: {:.2f}", "可信度参考值：{:.2f}")
    lines = [f"<b>{safe.text(total.format(opinion.reliability))}</b>"]
    for each in opinion.reasons:
        signal = f"{t(_SIGNALS[each.signal])} {each.effect:+.2f}"
        lines.append(f"{safe.text(signal)} {safe.text(told(each.reason), 'mg-muted')}")
    return "".join(f"<p>{line}</p>" for line in lines)


CARD = Card(["knowledge.research"], render)
