"""What a browser would show of some HTML."""

import re
from html.parser import HTMLParser

_UNSEEN = {"script", "style", "title", "template", "rt"}
_LINES = {
    "p",
    "div",
    "br",
    "li",
    "tr",
    "table",
    "hr",
    "dt",
    "pre",
    "blockquote",
    "section",
    *(f"h{n}" for n in "123456"),
}
_EMPTY = {"br", "hr", "img", "input", "meta", "link"}
_HIDDEN = re.compile(r"display:\s?none|visibility:\s?hidden", re.IGNORECASE)


class _Shown(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines = [""]
        self._hidden: list[str] = []
        self._quotes = self._preformatted = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._hidden:
            self._hidden += [tag] * (tag == self._hidden[0])
        elif tag not in _EMPTY and (tag in _UNSEEN or _HIDDEN.search(dict(attrs).get("style") or "")):
            self._hidden = [tag]
        else:
            self._mark(tag, 1)

    def handle_endtag(self, tag: str) -> None:
        if not self._hidden:
            self._mark(tag, -1)
        elif tag == self._hidden[0]:
            self._hidden.pop()

    def handle_data(self, data: str) -> None:
        if self._hidden:
            return
        for index, line in enumerate(data.split("\n") if self._preformatted else [re.sub(r"[ \t\r\n]+", " ", data)]):
            self.lines += [""] * bool(index)
            if not self.lines[-1] and line.strip():
                self.lines[-1] = "> " * bool(self._quotes) + line.lstrip()
            elif self.lines[-1]:
                self.lines[-1] += line

    def _mark(self, tag: str, step: int) -> None:
        self._quotes = max(0, self._quotes + step * (tag == "blockquote"))
        self._preformatted = max(0, self._preformatted + step * (tag == "pre"))
        if tag in _LINES and (self.lines[-1] or (tag == "br" and step > 0)):
            self.lines.append("")
        elif tag in ("td", "th") and step > 0 and self.lines[-1]:
            self.lines[-1] += "\t"


def is_html(text: str) -> bool:
    return text.lstrip()[:20].lower().startswith(("<!doctype html", "<html"))


def text_of(html: str) -> str:
    shown = _Shown()
    shown.feed(html)
    shown.close()
    return "\n".join(shown.lines)
