"""A draft with its count, its changes and Copy. The chat and the Drafts page share it."""

from functools import cache
from html import escape
from pathlib import Path
from typing import Any

import streamlit as st

from agent.skills.drafts import wording
from agent.skills.drafts.gaps import GAP, SUBJECT
from agent.skills.drafts.length import Length
from agent.skills.drafts.shown import Shown

from . import safe
from .session import t, tr

_TAGS = {"same": "span", "removed": "del", "added": "ins"}


def facts(draft: Shown) -> str:
    tone: Any = "bad" if not draft.fits else "good" if draft.length else ""
    chips = [
        safe.chip(t(wording.VERSION.format(n=draft.version))),
        safe.chip(t(wording.size(draft.text, draft.length)), tone),
    ]
    if draft.length and draft.length.unit == "characters" and (breaks := draft.text.count("\n")):
        bare = tr("改行を除くと{}字", "{} without line breaks", "不含换行为{}字")
        chips.append(safe.text(bare.format(draft.characters - breaks), "mg-muted"))
    if draft.gaps:
        chips.append(safe.chip(tr("要記入 {}", "To fill in: {}", "待填 {}").format(len(draft.gaps)), "warn"))
    return "".join([*chips, safe.chip(draft.company, "accent") if draft.company else ""])


def paper(draft: Shown) -> str:
    marked = GAP.sub(r"<mark>\g<0></mark>", escape(draft.text))
    return f'<div class="mg-draft-text mg-text" {safe.lang(draft.text)}>{marked}</div>'


def changes(draft: Shown, *, unfolded: bool = False) -> str:
    """The reasons and the rules' remarks, and folded under them the comparison with the version before."""
    reasons = []
    for reason in draft.reasons:
        words = [
            f"<{tag}>{safe.text(each)}</{tag}>" for tag, each in (("del", reason.before), ("ins", reason.after)) if each
        ]
        reasons.append(f"<div>{' → '.join(words)}</div>{safe.text(reason.why)}")
    html = _listed(tr("直した理由", "Why it changed", "修改理由"), reasons)
    html += _listed(tr("ルールによる指摘", "Noticed by rules", "规则提示"), [safe.text(each) for each in draft.checks])
    if draft.changes:
        pieces = "".join(f"<{_TAGS[each.kind]}>{escape(each.text)}</{_TAGS[each.kind]}>" for each in draft.changes)
        label = tr("前の版からの変更", "Changes from the version before", "与上一版的差异")
        html += (
            f'<details class="mg-fold"{" open" * unfolded}><summary>{label}</summary>'
            f'<div class="mg-draft-text mg-text" {safe.lang(draft.text)}>{pieces}</div></details>'
        )
    return f'<div class="mg-draft-changes">{html}</div>' if html else ""


def copy_buttons(text: str, key: str) -> None:
    """A mail program takes the subject and the body in two fields."""
    buttons = [(tr("コピー", "Copy", "复制"), text)]
    if subject := SUBJECT.match(text):
        buttons.append((tr("件名だけ", "Subject only", "仅主题"), subject[1]))
        buttons.append((tr("本文だけ", "Body only", "仅正文"), text[subject.end() :]))
    failed = tr("選択してコピーしてください", "Select the text to copy it", "请选中文字后复制")
    # For the tuple, see `options.pick`.
    data = {"buttons": tuple(buttons), "copied": tr("コピーしました", "Copied", "已复制"), "failed": failed}
    _component("copy")(key=f"copy-{key}".replace("__", "_"), data=data, width="content")


def live_count(area: str, text: str, length: Length | None) -> None:
    """Follows the text area whose key is `area`."""
    counted = t(wording.amount("#", length))
    data = {
        "area": area,
        "text": text,
        "unit": length.unit if length else "characters",
        "floor": length.floor if length else 0,
        "ceiling": length.ceiling if length else None,
        "form": f"{counted} / {t(wording.asked(length))}" if length else counted,
        "over": tr("#オーバー", "# over", "超出#"),
        "under": tr("あと#", "# short", "还差#"),
    }
    _component("count")(key=f"count-{area}", data=data)


def _listed(title: str, items: list[str]) -> str:
    return f"{safe.text(title, 'mg-label')}<ul>{''.join(f'<li>{each}</li>' for each in items)}</ul>" if items else ""


@cache
def _component(name: str) -> Any:
    script = (Path(__file__).with_name("scripts") / f"{name}.js").read_text("utf-8")
    html = f'<div class="mg-{name}">\n</div>'
    return st.components.v2.component(f"madoguchi_{name}", html=html, js=script, isolate_styles=False)
