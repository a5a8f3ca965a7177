"""A reply's Markdown as HTML that cannot load or run anything.

Streamlit's own renderer fetches images, strikes through `300~400`, rewrites arrows and `:smile:`, and leaves the
asterisks in `**「敬語」**です`. So replies go through this one.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

_MOST_CELLS = 10_000
_BOLD = re.compile(r"\*\*(?=[^\s*])([^\n]{1,500}?)(?<=[^\s*\\])\*\*")


def to_html(text: str, on_text: Callable[[str], str] = escape) -> str:
    """`on_text` turns each run of plain text into HTML, and must escape it."""
    # Short rows are filled up, so a wide heading over many lines makes far more cells than the text has characters.
    lines = text.splitlines()
    cells = len(lines) * max((line.count("|") for line in lines), default=0)
    return str(_parser(tables=cells <= max(_MOST_CELLS, len(text))).render(text, {"on_text": on_text}))


@cache
def _parser(tables: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["table"] if tables else [])
    parser.disable(["code", "lheading", "reference"])
    parser.validateLink = lambda url: url.lower().startswith(("https://", "http://"))  # type: ignore[method-assign]
    parser.inline.ruler.before("emphasis", "bold", _bold)
    parser.add_render_rule("text", lambda _, tokens, index, _options, env: env["on_text"](tokens[index].content))
    parser.add_render_rule("image", _image_as_link)
    parser.add_render_rule("link_open", lambda _, tokens, index, *__: _anchor(tokens[index].attrs["href"]))
    for name in ("softbreak", "hardbreak"):
        parser.add_render_rule(name, lambda *_: "<br>")
    return parser


def _bold(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space or a letter beside the asterisks, and Japanese has a bracket there."""
    match = _BOLD.match(state.src, state.pos, state.posMax)
    if not match or silent:
        return False
    end = state.posMax
    state.pos, state.posMax = match.span(1)
    state.push("strong_open", "strong", 1)
    state.md.inline.tokenize(state)
    state.push("strong_close", "strong", -1)
    state.pos, state.posMax = match.end(), end
    return True


def _image_as_link(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    image = tokens[index]
    return f"{_anchor(image.attrs['src'])}{escape(image.content or str(image.attrs['src']))}</a>"


def _anchor(address: object) -> str:
    return f'<a href="{escape(str(address))}" target="_blank" rel="noopener noreferrer">'
