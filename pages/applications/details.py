"""One application in full: its form, dates, history, drafts and the company's rating."""

import streamlit as st

from agent.skills.applications.tools import Application, Edit
from agent.skills.companies.tools import RATE_COMPANY
from agent.skills.companies.wording import DIMENSIONS
from agent.skills.drafts import tools as drafts

from ..widgets import application, safe
from ..widgets.deadline import today
from ..widgets.session import send_to_chat, t, tr
from . import changes, form

_DRAFTS = 10


def render(item: Application) -> None:
    st.html(f'<div class="mg-app-title">{application.name(item)}{application.stage(item)}</div>')
    left, right = st.columns(2, gap="large")
    with left:
        form.render(item)
        if st.button(
            tr("この応募を削除", "Remove this application", "删除这个申请"), icon=":material/delete:", type="tertiary"
        ):
            with safe.errors_shown():
                changes.save([Edit(action="remove", id=item.id)])
                st.rerun()
    with right:
        dues = (f"<li>{application.when(due, today())}{safe.text(due.title)}</li>" for due in item.deadlines)
        _section(tr("予定", "Dates", "日程"), f'<ol class="mg-app-history">{"".join(dues)}</ol>' * bool(item.deadlines))
        _section(tr("履歴", "History", "历史"), application.history(item.history, today()))
        with safe.errors_shown():
            _drafts(item)
        with safe.errors_shown():
            _rating(item)


def _section(title: str, content: str, empty: str = "") -> None:
    content = content or safe.text(empty or tr("ありません", "None", "暂无"), "mg-muted")
    st.html(f'<section class="mg-app-section"><h3>{safe.text(title)}</h3>{content}</section>')


def _drafts(item: Application) -> None:
    found = application.call(drafts.LIST, application=item.id, limit=_DRAFTS).drafts
    folds = []
    for each in found:
        size = safe.chip(f"v{each.version} · {each.characters}{tr('字', ' characters', '字')}")
        summary = f"<summary>{safe.text(each.title)} {size}</summary>"
        folds.append(f'<details class="mg-fold">{summary}{safe.text(each.text)}</details>')
    empty = tr(
        "まだありません。チャットで企業名を挙げて頼むと、ここに並びます。",
        "None yet. Ask for one in the chat, naming the company.",
        "还没有。在聊天里提到公司名让我起草，就会出现在这里。",
    )
    _section(tr("下書き", "Drafts", "草稿"), "".join(folds), empty)


def _rating(item: Application) -> None:
    company = application.call(RATE_COMPANY, name=item.employer_id or f"name:{item.company}")
    rating, content = company.rating, ""
    if rating.overall is not None:
        scores = [(name, each.score) for name, each in rating.dimensions.items() if each.score is not None]
        rests = tr(
            f"4項目中{rating.rests_on}項目", f"rests on {rating.rests_on} of 4", f"基于4项中的{rating.rests_on}项"
        )
        chips = " ".join(safe.chip(f"{t(DIMENSIONS[name])} {score:.1f}") for name, score in scores)
        content = f"<p><b>{rating.overall:.1f}</b> / 5 {safe.text(rests, 'mg-muted')}</p>{chips}"
    empty = tr(
        "評価に使える数字がありません。「企業」ページでデータを追加できます。",
        "There are no figures to rate it by. Add data on the Companies page.",
        "没有可用于评分的数字。可在“企业”页面添加数据。",
    )
    _section(tr("企業の評価", "Rating", "企业评分"), content, empty)
    if content and st.button(tr("数字と出典を見る", "See the figures and sources", "查看数字和来源"), type="tertiary"):
        name = company.name
        send_to_chat(
            tr(f"{name}は就職先としてどう？", f"Is {name} a good place to work?", f"{name}的待遇和工作环境怎么样？")
        )
