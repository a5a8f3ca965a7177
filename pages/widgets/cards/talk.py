"""Under a reply in conversation: what to correct in the user's Japanese, or how to say it in Japanese."""

from typing import Any

import streamlit as st

from agent.japanese.corrections import BY_RULE, same_wording
from agent.phrase import Phrase

from .. import correction, reading, safe
from ..session import preferences, t, tr
from . import Card

REGISTERS = {
    "casual": Phrase("カジュアル", "Casual", "随意"),
    "polite": Phrase("丁寧", "Polite", "礼貌"),
    "business": Phrase("ビジネス", "Business", "商务"),
}
NATURAL = Phrase("このままで自然です", "Already natural", "已经很自然")
# Rules know only some mistakes, so their silence proves less than a model's.
NO_RULE = Phrase("ルールでは間違いが見つかりませんでした", "No rule found a mistake", "规则未发现错误")
MENDED_BY_RULE = Phrase(
    "ルールで直した文（ほかの点は未確認）",
    "Mended by a grammar rule; the rest is unchecked",
    "依据语法规则修改（其余未检查）",
)
PHRASE_BY_RULE = Phrase(
    "ルールで直した部分（文にはほかの間違いがあるかもしれません）",
    "This part, by a grammar rule; the sentence may have other mistakes",
    "依据语法规则修改的部分（句中可能还有其他错误）",
)


def render(data: dict[str, Any], key: str) -> None:
    corrections, suggestion, said = data.get("corrections") or [], data.get("suggestion", ""), data.get("said", "")
    checker = data.get("checked_by")
    register = safe.chip(t(REGISTERS[data["register"]])) if checker != "rules" and "register" in data else ""
    for each in corrections:
        said = said.replace(each["original"], each["corrected"])
    adds_something = bool(suggestion) and not same_wording(suggestion, said)

    if corrections or adds_something:
        with st.container(key=f"feedback-{key}", gap="xsmall"):
            if corrections:
                _heading(tr("添削", "Correction", "纠错"), register)
                st.html("".join(_pair(each, checker) for each in corrections))
            if adds_something and checker and not corrections:
                _heading(tr("言い方の提案", "Another way to say it", "换个说法"), register)
                st.html(correction.pair(said, suggestion, label=tr("もっと自然に", "More natural", "更自然")))
            elif adds_something:
                title = (
                    tr("もっと自然に", "More natural", "更自然")
                    if checker
                    else tr("日本語では", "In Japanese", "用日语说")
                )
                _heading(title, "" if corrections else register)
                reading.japanese(suggestion, f"{key}-suggestion")
            _translation(data.get("suggestion_translation") or {})
    elif checker:
        verdict = safe.chip(f"✓ {t(NATURAL)}", "good") if checker == "model" else safe.chip(t(NO_RULE))
        st.html(f'<div class="mg-verdict">{verdict}{register}</div>')

    if casual := data.get("casual_forms"):
        label = safe.text(tr("ビジネスではくだけすぎ：", "Too casual for business:", "商务场合过于随意："), "mg-muted")
        st.html(f'<div class="mg-verdict">{label}{"".join(safe.chip(form, "warn") for form in casual)}</div>')


def _pair(each: dict[str, str], checker: str | None) -> str:
    by_rule = checker == "rules" or each.get("by") == BY_RULE["by"]
    label = t(PHRASE_BY_RULE if "part_of" in each else MENDED_BY_RULE) if by_rule else ""
    return correction.pair(each["original"], each["corrected"], each["reason"], label)


def _heading(title: str, register: str) -> None:
    st.html(f'<div class="mg-verdict">{safe.text(title, "mg-kind")}{register}</div>')


def _translation(translations: dict[str, str]) -> None:
    for language, text in translations.items():
        shown = safe.markdown(text, "mg-translation", language)
        if not preferences().show_translations:
            shown = f'<details class="mg-fold"><summary>{tr("翻訳", "Translation", "翻译")}</summary>{shown}</details>'
        st.html(shown)


CARD = Card(["talk"], render)
