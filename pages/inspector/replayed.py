"""What a dry replay changed, for one turn and over a set."""

from typing import Any

import streamlit as st

from agent.errors import MadoguchiError
from agent.inspection.replay import OtherModel
from agent.inspection.replay.changes import title_of
from agent.inspection.replay.report import MODEL_FAILED, UNRECORDED, WITHHELD, Replayed
from agent.phrase import Phrase

from ..widgets import safe, session
from ..widgets.session import t, tr
from .figures import tiles

ASPECTS = {
    "status": Phrase("結果", "Status", "结果"),
    "route": Phrase("ルート", "Route", "路由"),
    "request": Phrase("読み取った依頼", "Request", "理解的请求"),
    "prompt": Phrase("プロンプト", "Prompt", "提示词"),
    "reply": Phrase("返事", "Reply", "回复"),
}
SAME = Phrase("変化なし", "No change", "没有变化")
FAILED = Phrase("モデルの失敗", "Model failed", "模型出错")


def other_model(key: str) -> OtherModel | None:
    """Draws its fields. Which models are paid for is an admin's choice."""
    if not session.is_admin():
        return None
    label = tr("別のモデル（任意）", "Another model (optional)", "其他模型（可选）")
    hint = tr(
        "今のプロバイダーでのモデル名。none はモデルなしです。設定は変わりません。",
        "Its name at your provider, or none for no model. Settings stay as they are.",
        "在当前提供方的模型名，none 表示不用模型。设置不会改变。",
    )
    name = st.text_input(label, max_chars=200, help=hint, key=f"{key}-model", width=240).strip()
    labels = (
        tr("入力 $/100万", "Input $/million", "输入 $/百万"),
        tr("出力 $/100万", "Output $/million", "输出 $/百万"),
    )
    prices = [
        st.number_input(each, 0.0, 1e5, None, format="%g", key=f"{key}-price-{at}", width=130)
        for at, each in enumerate(labels)
    ]
    return OtherModel(name, "", prices[0], prices[1]) if name else None


def chips(turn: Replayed) -> str:
    found = [safe.chip(t(FAILED), "bad")] if turn["model_errors"] else []
    found += [safe.chip(t(ASPECTS[aspect]), "warn") for aspect in turn["changed"]]
    return " ".join(found) or safe.chip(t(SAME), "good")


def spent(of: Any) -> dict[str, object]:
    def both(name: str, form: str) -> str:
        return " → ".join("—" if value is None else form.format(value) for value in (of[name]["old"], of[name]["new"]))

    return {
        tr("入力トークン", "Input tokens", "输入 token"): both("input_tokens", "{:,}"),
        tr("出力トークン", "Output tokens", "输出 token"): both("output_tokens", "{:,}"),
        tr("費用", "Cost", "费用"): both("cost", "${:.4f}"),
    }


def details(turn: Replayed) -> str:
    changes = turn["changes"]
    parts = []
    if changes["prompts"]:
        models = " → ".join(dict.fromkeys(name or "—" for name in (changes["model"]["old"], changes["model"]["new"])))
        parts.append(tiles({tr("モデル", "Model", "模型"): models, **spent(changes)}))
    for failure in turn["model_errors"]:
        why = t(MODEL_FAILED.format(cause=MadoguchiError.from_json(failure).phrase))
        parts.append(f'<div class="mg-alert warn">{safe.text(why)}</div>')
    notes = [UNRECORDED[what] for what in turn["unrecorded"]] + [WITHHELD] * turn["withheld"]
    parts += [f"<p>{safe.text(t(note), 'mg-muted')}</p>" for note in notes]
    for call in turn["not_run"]:
        why = tr("記録がないため実行していません：", "Not run, as it has no recording: ", "因没有记录而未运行：")
        arguments = safe.code(safe.pretty(call["arguments"]))
        parts.append(f'<div class="mg-alert warn">{safe.text(why + call["tool"])}{arguments}</div>')
    rows = []
    for aspect in ("status", "route", "request", "reply"):
        if (differs := aspect in turn["changed"]) or aspect in ("route", "reply"):
            tones = ("bad", "good") if differs else ("", "")
            values = (changes[aspect]["old"], changes[aspect]["new"])
            cells = (
                f'<td class="{tone}">{safe.text(_shown(aspect, value))}</td>'
                for tone, value in zip(tones, values, strict=True)
            )
            rows.append(f'<tr><th colspan="2">{t(ASPECTS[aspect])}</th></tr><tr>{"".join(cells)}</tr>')
    head = f"<td>{tr('最初の実行', 'First run', '首次运行')}</td><td>{tr('再生', 'Replay', '重放')}</td>"
    parts.append(f'<table class="mg-diff"><thead><tr>{head}</tr></thead>{"".join(rows)}</table>')
    for prompt in changes["prompts"]:
        title = safe.text(f"{t(ASPECTS['prompt'])} · {title_of(prompt, tr('ja', 'en', 'zh'))}")
        parts.append(f'<div class="mg-unified"><b>{title}</b>{_diff(prompt["diff"])}</div>')
    return f'<div class="mg-replayed">{"".join(parts)}</div>'


def _shown(aspect: str, value: Any) -> str:
    return " → ".join(value) if aspect == "route" else value if isinstance(value, str) else safe.pretty(value)


def _diff(diff: str) -> str:
    lines = diff.split("\n") if diff else [tr("1バイトも違いません。", "The same, byte for byte.", "逐字节相同。")]
    tones = {"-": "bad", "+": "good"}
    return "".join(
        f'<div class="{tones.get(line[:1], "")}">{safe.text("…" if line.startswith("@@") else line)}</div>'
        for line in lines
    )
