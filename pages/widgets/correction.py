"""A sentence beside its better form, with the change marked. The chat and the Notebook share it."""

from html import escape

from agent.japanese.corrections import changes

from . import safe
from .session import tr


def pair(original: str, corrected: str, reason: str = "", label: str = "") -> str:
    removed, added = changes(original, corrected)
    before = _side(tr("あなたの文", "You wrote", "你写的"), _marked(original, removed, "del"))
    after = _side(label or tr("直した文", "Better", "修改后"), _marked(corrected, added, "ins"))
    why = f'<div class="mg-why">{safe.text(reason)}</div>' if reason else ""
    return f'<div class="mg-correction"><div class="mg-pair">{before}{after}</div>{why}</div>'


def _side(label: str, sentence: str) -> str:
    return f'<div>{safe.text(label, "mg-label")}<div class="mg-sentence mg-text" lang="ja">{sentence}</div></div>'


def _marked(text: str, spans: list[tuple[int, int]], tag: str) -> str:
    parts, at = [], 0
    for start, end in spans:
        parts.append(f"{escape(text[at:start])}<{tag}>{escape(text[start:end])}</{tag}>")
        at = end
    return "".join(parts) + escape(text[at:])
