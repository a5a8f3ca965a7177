"""A sentence beside its better form, with the change marked. The chat and the Notebook share it."""

from collections.abc import Iterator
from html import escape
from itertools import groupby

from agent.japanese.corrections import changes
from agent.japanese.glosses import gloss
from agent.japanese.readings import words

from . import safe
from .session import preferences, tr


def pair(original: str, corrected: str, reason: str = "", label: str = "") -> str:
    removed, added = changes(original, corrected)
    before = _side(tr("あなたの文", "You wrote", "你写的"), _marked(original, removed, "del"))
    after = _side(label or tr("直した文", "Better", "修改后"), _marked(corrected, added, "ins"))
    why = f'<div class="mg-why">{safe.text(reason)}</div>' if reason else ""
    return f'<div class="mg-correction"><div class="mg-pair">{before}{after}</div>{why}</div>'


def _side(label: str, sentence: str) -> str:
    return f'<div>{safe.text(label, "mg-label")}<div class="mg-sentence mg-text" lang="ja">{sentence}</div></div>'


def _marked(text: str, spans: list[tuple[int, int]], tag: str) -> str:
    changed = {at for start, end in spans for at in range(start, end)}
    cells = [escape(character) for character in text]
    # The user's own sentence gets no furigana: the dictionary would misread its mistakes.
    for start, part, over in _furigana(text) if tag == "ins" else ():
        places = range(start, start + len(part))
        cells[start : places.stop] = [f"<ruby>{escape(part)}<rt>{escape(over)}</rt></ruby>", *[""] * (len(part) - 1)]
        if changed.intersection(places):
            changed.update(places)
    runs = groupby(enumerate(cells), lambda cell: cell[0] in changed)
    joined = ((marked, "".join(cell for _, cell in run)) for marked, run in runs)
    return "".join(f"<{tag}>{run}</{tag}>" if marked else run for marked, run in joined)


def _furigana(text: str) -> Iterator[tuple[int, str, str]]:
    chosen = preferences()
    for word in words(text) if chosen.furigana != "off" else ():
        if chosen.furigana == "all" or gloss(word).above(chosen.level):
            start = word.start
            for part, over in word.ruby():
                if over:
                    yield start, part, over
                start += len(part)
