"""The parts that the rating and comparison cards share."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from agent.phrase import Phrase
from agent.skills.companies import tools
from agent.skills.companies.terms import term
from agent.skills.companies.wording import DOUBTFUL, SOURCES, amount, credits, provenance, question, standing

from .. import company_jobs, safe
from ..session import assistant, language, send_to_chat, t, tr, user_id


def bar(score: float | None) -> str:
    if score is None:
        return f'<span class="mg-co-bar"></span>{safe.text("—", "mg-muted")}'
    return f'<span class="mg-co-bar"><i style="width:{float(score) * 20:.0f}%"></i></span><b>{float(score):.1f}</b>'


def rests_on(count: int) -> str:
    return tr(f"4項目中{count}項目", f"rests on {count} of 4", f"基于4项中的{count}项")


def value(figure: tools.Figure) -> str:
    own = safe.chip(t(SOURCES["own"]), "accent") if figure.own else ""
    doubt = safe.chip(t(DOUBTFUL), "warn") if figure.doubtful else ""
    scope = safe.text(t(term(figure.scope)), "mg-co-scope") if figure.scope else ""
    return f"{safe.text(t(amount(figure)), 'mg-co-value')} {scope} {own}{doubt}"


def source(figure: tools.Figure) -> str:
    return safe.text(t(provenance(figure)), "mg-co-small")


def rank(figure: tools.Figure) -> str:
    if not (found := figure.rank):
        return ""
    median = f"{tr('中央値', 'median', '中位数')} {t(amount(figure, found.median))}"
    return safe.text(t(standing(found))) + safe.text(median, "mg-co-small")


def opinion(title: Phrase, given: Mapping[str, Any] | None) -> None:
    if given:
        translations = given["translation"]
        translation = translations.get(language()) or next(iter(translations.values()), "")
        body = safe.markdown(given["text"], language="ja") + safe.markdown(translation, "mg-translation")
        st.html(f'<aside class="mg-co-opinion">{safe.chip(t(title), "warn")}{body}</aside>')


def deadlines(companies: Sequence[tools.Profile]) -> None:
    """Read afresh, as they change after the reply was written."""
    items = []
    for company in companies:
        for due in assistant().call_tool(user_id(), "list_deadlines", company=company.name)["deadlines"]:
            when = safe.chip(f"{due['date']} {(due['time'] or '')[:5]}".strip(), "bad" if due["overdue"] else "accent")
            whose = safe.text(company.short_name, "mg-muted") if len(companies) > 1 else ""
            items.append(f"<li>{when} {safe.text(due['title'])} {whose}</li>")
    if items:
        title = tr("就活の予定・締切", "Your job-hunting dates", "求职日程")
        st.html(f'<div class="mg-co-dates"><h5>{title}</h5><ul>{"".join(items)}</ul></div>')


def credit(companies: Sequence[tools.Profile]) -> None:
    if lines := credits(companies):
        st.html(safe.text("\n".join(lines), "mg-co-small"))


def offer(key: str, companies: Sequence[tools.Profile]) -> None:
    """The ministry's data in one click, then the same question again with it."""
    status = assistant().call_tool(user_id(), tools.COMPANY_DATA_STATUS)
    job = next((job for job in reversed(status.jobs) if job.kind == "positivedb"), None)
    if any(load.source == "positivedb" for load in status.loads):
        label = tr("新しいデータで見直す", "Show again with the new data", "用新数据重新显示")
        if st.button(label, key=f"again-{key}-company", icon=":material/refresh:", type="primary"):
            send_to_chat(question(companies))
        return
    if job:
        company_jobs.show(job, key)
    if status.web and not (job and job.status == "running"):
        safe.caption(
            tr(
                "残業・有給・女性管理職などの公式データ（約11 MB、キー不要）を追加できます。",
                "Official figures on overtime, paid leave and women managers are one click away (about 11 MB, no key).",
                "可一键添加加班、带薪假、女性管理者等官方数据（约 11 MB，无需密钥）。",
            )
        )
        company_jobs.download_button(key)
