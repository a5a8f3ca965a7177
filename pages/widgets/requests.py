"""The skills that a message went to, and what each understood."""

from collections.abc import Sequence
from typing import Any

from agent.phrase import Phrase
from agent.reading.path import Leg

from . import safe, terms
from .session import t

_STATUS = {
    "waiting": Phrase("未回答", "not answered yet", "尚未回答"),
    "handed_on": Phrase("他のスキルへ", "handed on", "已转交"),
    "failed": Phrase("失敗", "failed", "失败"),
}
_READ_BY = {
    "model": Phrase("モデルが読み取り", "read by the model", "由模型读取"),
    "rules": Phrase("ルールで読み取り", "read by rules", "由规则读取"),
}
_LONGEST = 120


def html(path: Sequence[Leg]) -> str:
    """Empty for a message that went straight to a skill which reads no request."""
    if len(path) < 2 and not any(leg["request"] for leg in path):
        return ""
    return f'<ol class="mg-legs">{"".join(map(_leg, path))}</ol>'


def _leg(leg: Leg) -> str:
    notes = [t(note) for note in (_STATUS.get(leg["status"]), _READ_BY.get(leg["read_by"] or "")) if note]
    name = safe.chip(leg["intent"], "accent" if leg["status"] == "answered" else "")
    words = f"<p>{safe.text(_brief(leg['words']))}</p>" if leg["words"] else ""
    lines = "".join(f"<li>{safe.text(line)}</li>" for line in _lines(leg["request"] or {}))
    return f"<li>{name} {safe.text(' · '.join(notes), 'mg-muted')}{words}<ul>{lines}</ul></li>"


def _lines(request: dict[str, Any]) -> list[str]:
    """A line for each field that says something, and for each object in a list."""
    lines = []
    for name, value in request.items():
        items = value if isinstance(value, list) and all(isinstance(item, dict) for item in value) else [value]
        lines += [f"{terms.field(name)}: {said}" for item in items if (said := _brief(item, name))]
    return lines


def _brief(value: Any, of: str = "") -> str:
    if isinstance(value, dict):
        return " · ".join(f"{terms.field(name)}={said}" for name, item in value.items() if (said := _brief(item, name)))
    if isinstance(value, list):
        return ", ".join(filter(None, (_brief(item, of) for item in value)))
    text = " ".join(terms.value(of, value).split()) if value else ""
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"
