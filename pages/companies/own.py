"""The user's own figures, each of which can be changed or removed."""

import uuid

import streamlit as st

from agent.errors import ToolError
from agent.phrase import Phrase
from agent.skill import Undo
from agent.skills.companies import removal, tools
from agent.skills.companies.names import handle
from agent.skills.companies.own import Token
from agent.skills.companies.request import RATING
from agent.skills.companies.wording import METRICS, amount

from ..widgets import safe
from ..widgets.session import assistant, t, tr, user_id

_SHOWN = 20
_REMOVED = "_companies_removed"
_CHANGED = Phrase("{name}の{metric}を変更", "Changed {name}: {metric}", "修改了{name}的{metric}")
_IMPLAUSIBLE = Phrase(
    "値が不自然なため保存していません。単位を確かめてください。",
    "Not saved: the value is implausible. Check its unit.",
    "数值不合理，未保存。请确认单位。",
)


def render() -> None:
    figures = assistant().call_tool(user_id(), tools.LIST_OWN_FIGURES).figures
    if not (figures or _REMOVED in st.session_state):
        return
    st.subheader(tr("自分で入力した数字", "Your own figures", "你自己提供的数字"), anchor=False)
    with st.container():
        _undo()
    if len(figures) > _SHOWN:
        name = (
            st.text_input(tr("会社名で絞り込む", "Filter by company", "按公司名筛选"), key="own-filter").strip().lower()
        )
        matching = [own for own in figures if name in own.company.name.lower()]
        safe.caption(f"{min(len(matching), _SHOWN)} / {len(figures)}")
        figures = matching[:_SHOWN]
    for own in figures:
        _row(own)


def _label(own: tools.OwnFigure) -> str:
    return f"{own.company.short_name} · {t(METRICS[own.figure.metric])} {t(amount(own.figure))}"


def _row(own: tools.OwnFigure) -> None:
    figure, company = own.figure, handle(own.company)
    key = f"own-{uuid.uuid5(uuid.NAMESPACE_OID, f'{company} {figure.metric} {figure.value}').hex}"
    with st.container(horizontal=True, vertical_alignment="center", key=key):
        st.html(safe.text(_label(own)) + safe.text(figure.date, "mg-co-small"))
        with st.popover(tr("変更", "Change", "修改"), icon=":material/edit:"), st.form(f"{key}-form", border=False):
            whole = figure.unit.startswith(("yen", "people"))
            label = t(METRICS[figure.metric]) + tr("（円）", " (yen)", "（日元）") * figure.unit.startswith("yen")
            value = st.number_input(label, value=float(figure.value), step=1.0, format="%.0f" if whole else "%g")
            if st.form_submit_button(tr("保存", "Save", "保存"), type="primary"):
                _change(own, value)
        if st.button(tr("削除", "Remove", "删除"), icon=":material/delete:", key=f"{key}-remove"):
            _remove(own)


def _remove(own: tools.OwnFigure) -> None:
    key, name = uuid.uuid4().hex, handle(own.company)
    assistant().call_tool(user_id(), tools.REMOVE_OWN_FIGURES, key=key, name=name, metrics=[own.figure.metric])
    assistant().note_write(user_id(), RATING, Undo(removal.WHAT.format(what=_label(own)), removal.token_of(key, own)))
    st.session_state[_REMOVED] = key, own
    st.rerun()


def _change(own: tools.OwnFigure, value: float) -> None:
    key, new = uuid.uuid4().hex, tools.Own(company=handle(own.company), metric=own.figure.metric, value=value)
    try:
        assistant().call_tool(user_id(), tools.KEEP_COMPANY_FIGURES, key=key, figures=[new.model_dump()])
    except ToolError as error:
        safe.alert(_IMPLAUSIBLE if error.refusal == "implausible" else error.phrase)
    else:
        what = _CHANGED.format(name=own.company.short_name, metric=METRICS[new.metric])
        assistant().note_write(user_id(), RATING, Undo(what, Token(key=key, figures=[new])))
        st.rerun()


def _undo() -> None:
    if _REMOVED not in st.session_state:
        return
    key, own = st.session_state[_REMOVED]
    with st.container(horizontal=True, vertical_alignment="center"):
        safe.caption(tr("削除しました：", "Removed: ", "已删除：") + _label(own))
        if st.button(tr("元に戻す", "Undo", "撤销"), icon=":material/undo:", key="own-undo"):
            assistant().call_tool(user_id(), tools.RESTORE_OWN_FIGURES, key=key)
            del st.session_state[_REMOVED]
            st.rerun()
