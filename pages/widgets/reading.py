"""A Japanese reply with reading help: furigana, marks on words above the user's level, and a card for each word."""

import json
import threading
from functools import cache, lru_cache
from html import escape
from pathlib import Path
from typing import Any

import streamlit as st

from agent.errors import MadoguchiError
from agent.japanese import morphs
from agent.japanese.glosses import gloss, vocabulary
from agent.japanese.readings import Word
from agent.phrase import Phrase, detect_language

from . import safe
from .markdown import to_html
from .player import listen
from .session import assistant, preferences, t, tr, user_id

__all__ = ["japanese", "listen", "word_card"]

_LONGEST_ANNOTATED = 12_000
_SAVED = Phrase("保存しました", "Saved", "已保存")
_KEPT = Phrase("保存済み（意味はそのまま）", "Saved already; your meaning stays", "已在笔记中，原释义保留")
_LATER = """export default function ({ setTriggerValue }) {
  const timer = setTimeout(() => setTriggerValue("due", true), 700);
  return () => clearTimeout(timer);
}"""


def japanese(text: str, key: str) -> None:
    if len(text) > _LONGEST_ANNOTATED or detect_language(text[:500]) != "ja":
        st.html(safe.markdown(text, "mg-reply"))
    elif preferences().furigana != "off" or morphs.loaded():
        _draw(text)
    else:
        st.fragment(_draw_when_loaded)(text, key.replace("__", "_"))


def word_card() -> None:
    """Once on a page that calls `japanese`: opens a word's card on a tap, and saves the word."""
    with st.container(key="mg-unseen-word-card"):
        st.fragment(_word_card)()


def _draw(text: str) -> None:
    st.html(annotated(text, preferences().furigana, preferences().level))


def _draw_when_loaded(text: str, key: str) -> None:
    """The text now, and its marks once the dictionary is there. That starts loading after the page has been drawn."""
    if morphs.loaded():
        _draw(text)
        return
    st.html(safe.markdown(text, "mg-reply"))
    tries = st.session_state[f"_tries-{key}"] = st.session_state.get(f"_tries-{key}", 0) + 1
    if tries < 100:
        with st.container(key=f"mg-unseen-{key}"):
            if _component("later")(key=f"later-{key}", data=[tries], on_due_change=lambda: None).due:
                _load_in_background()


@cache
def _load_in_background() -> None:
    threading.Thread(
        target=lambda: [gloss(word) for word in vocabulary("辞書")], name="dictionary", daemon=True
    ).start()


@lru_cache(maxsize=256)
def annotated(markdown: str, furigana: str, level: str) -> str:
    def on_text(run: str) -> str:
        parts, at = [], 0
        # A run in Chinese, such as a quotation, would get Japanese readings.
        for word in () if detect_language(run) == "zh" else vocabulary(run):
            parts += [escape(run[at : word.start]), _word(word, furigana, level)]
            at = word.end
        return "".join([*parts, escape(run[at:])])

    spacing = "" if furigana == "off" else " mg-furigana"
    return f'<div class="mg-prose mg-reply{spacing}" lang="ja">{to_html(markdown, on_text)}</div>'


def _word(word: Word, furigana: str, level: str) -> str:
    found = gloss(word)
    above = found.above(level)
    shown = escape(word.text)
    if furigana == "all" or (furigana == "above_level" and above):
        shown = "".join(
            f"<ruby>{escape(part)}<rt>{escape(over)}</rt></ruby>" if over else escape(part)
            for part, over in word.ruby()
        )
    if word.kind == "grammar" or not (word.has_kanji or found.english or word.kind == "number"):
        return shown
    entry = {"word": word.base, "reading": word.base_reading} | {name: v for name, v in vars(found).items() if v}
    # Only marked words take the keyboard's focus: a stop at every word would bury the page's buttons.
    role = 'class="mg-word mg-above" tabindex="0"' if above else 'class="mg-word"'
    return f'<span {role} data-entry="{escape(json.dumps(entry, ensure_ascii=False))}">{shown}</span>'


def _word_card() -> None:
    wanted = preferences().translate_to("ja")
    labels = {
        "save": tr("ノートに保存", "Save to Notebook", "保存到笔记"),
        "more": tr("辞書で調べる", "Look up", "查词典"),
        "also": tr("文脈によっては", "In some contexts:", "有时读作"),
        "unlisted": tr("内蔵の辞書に意味がありません。", "Not in the built-in dictionary.", "内置词典中没有这个词。"),
    }
    data = {"labels": labels, "chinese": wanted == "zh", "outcome": st.session_state.pop("_word_saved", None)}
    _component("word_card")(key="word-card", data=[data], on_save_change=_save)  # see `options.pick`


def _save() -> None:
    if not (entry := st.session_state["word-card"].get("save")):
        return
    outcome = st.session_state["_word_saved"] = {"request": entry["request"], "error": ""}
    word, reading, meaning = (str(entry[name]) for name in ("word", "reading", "meaning"))
    try:
        new = assistant().notebook.save_word(user_id(), word, reading, meaning, replace=False)
        outcome["done"] = t(_SAVED if new else _KEPT)
    except MadoguchiError as error:
        outcome["error"] = t(error.phrase)


@cache
def _component(name: str) -> Any:
    script = _LATER if name == "later" else (Path(__file__).with_name("scripts") / f"{name}.js").read_text("utf-8")
    return st.components.v2.component(f"madoguchi_{name}", js=script, isolate_styles=False)
