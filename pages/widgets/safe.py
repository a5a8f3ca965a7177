"""Untrusted text as HTML. Streamlit reads Markdown in labels, captions and alerts, so such text never goes there.

The functions that return a string give HTML for `st.html`; the others draw. Classes are in `styles/base.css`.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from typing import Any, Literal

import streamlit as st

from agent.errors import MadoguchiError
from agent.phrase import Phrase, detect_language

from .markdown import to_html
from .session import t


def lang(text: str) -> str:
    """The attribute that gives Japanese and Chinese their own glyphs."""
    return f'lang="{detect_language(text[:500])}"'


def text(value: object, classes: str = "") -> str:
    """As typed, line breaks included."""
    return f'<span class="mg-text {classes}" {lang(str(value))}>{escape(str(value))}</span>'


def markdown(value: str, classes: str = "", language: str | None = None) -> str:
    attribute = f'lang="{escape(language)}"' if language else lang(value)
    return f'<div class="mg-prose {classes}" {attribute}>{to_html(value)}</div>'


def link(url: object, label: object = None) -> str:
    """Anything but a web address stays plain text."""
    if not str(url).lower().startswith(("https://", "http://")):
        return text(label or url)
    return f'<a href="{escape(str(url))}" target="_blank" rel="noopener noreferrer">{text(label or url)}</a>'


def chip(label: object, tone: Literal["", "accent", "good", "warn", "bad"] = "") -> str:
    return text(label, f"mg-chip {tone}")


def table(headers: Sequence[object], rows: Iterable[Sequence[str]]) -> str:
    """Headers are text; cells are HTML, made with the functions above."""
    head = "".join(f"<th>{text(header)}</th>" for header in headers)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    content = f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody>"
    return f'<div class="mg-scroll"><table class="mg-table">{content}</table></div>'


def value(data: Any) -> str:
    """Any JSON, laid out for reading: objects as labelled rows, lists of objects as tables."""
    if isinstance(data, dict):
        rows = (f"<dt>{text(str(key).replace('_', ' '))}</dt><dd>{value(item)}</dd>" for key, item in data.items())
        return f'<dl class="mg-facts">{"".join(rows)}</dl>'
    if isinstance(data, list) and data and all(isinstance(item, dict) for item in data):
        columns = list(dict.fromkeys(key for item in data for key in item))
        return table(columns, ([value(item.get(key)) for key in columns] for item in data))
    if isinstance(data, list):
        return f"<ul>{''.join(f'<li>{value(item)}</li>' for item in data)}</ul>"
    return link(data) if isinstance(data, str) else text("—" if data is None else json.dumps(data))


def pretty(data: Any) -> str:
    """Plain text, not HTML: JSON with readable Japanese."""
    return json.dumps(data, ensure_ascii=False, indent=2, default=str)


def code(content: str) -> str:
    return f'<pre class="mg-code" {lang(content)}>{escape(content)}</pre>'


def alert(message: Phrase | str, tone: Literal["accent", "good", "warn", "bad"] = "bad") -> None:
    words = message if isinstance(message, str) else t(message)
    st.html(f'<div class="mg-alert {tone}" role="{"alert" if tone == "bad" else "status"}">{text(words)}</div>')


def caption(words: object) -> None:
    st.html(f"<div>{text(words, 'mg-muted')}</div>")


@contextmanager
def errors_shown() -> Iterator[None]:
    """Shows one of our errors in place, and lets the rest of the page go on."""
    try:
        yield
    except MadoguchiError as error:
        alert(error.phrase)
