"""Joins the lines that a page's or a mail program's margin broke in the middle of a sentence."""

import re
import unicodedata
from itertools import pairwise

_NARROWEST = 40
_ENDED = re.compile(r"[。．.！!？?：:][」』）)\"”]?$|[-=_*─━＝]{3}$")
_OPENS = re.compile(
    r"\s|[-*•・●○■□◆◇▼▶※★☆【<＜>＞①-⑳]|[(（]?\d{1,2}[.)．）](?!\d)|第\s?[\d一二三四五六七八九十]{1,3}\s?[回週周章讲課课]"
    r"|(?i:week|session|class|lecture|unit|lesson) ?\d|\d{1,2}\s+(?:\d|[A-Z][a-z]{2}|[^\x00-\x7f月日時时])"
    r"|[^\s\d:：、。,]{1,12}(?: [^\s\d:：]{1,12}){0,2}(?: ?\d{1,2})? ?(?:：|:(?!\d|//))"
)
_DATE = re.compile(r"\d{1,4}\s?[/月年-]\s?\d|[A-Z][a-z]{2,8}\.? \d|\d{1,2} [A-Z][a-z]{2}")


def _width(line: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in line)


def unwrapped(text: str) -> str:
    """A line goes on in the next if it reaches the margin, ends no sentence, and the next opens no item."""
    lines = [line.rstrip() for line in text.splitlines()]
    widths = sorted(width for line in lines if (width := _width(line)) >= _NARROWEST and "://" not in line)
    if not widths:
        return text
    margin = widths[len(widths) * 9 // 10]
    pieces = lines[:1]
    for before, line in pairwise(lines):
        # The word that did not fit is part of what reached the margin.
        word = re.match(r"[!-~]{0,20}", line)
        full = _width(before) + len(word[0] if word else "") >= max(margin * 0.85, _NARROWEST)
        rows = _DATE.match(line) and (_DATE.match(before) or (_OPENS.match(before) and _DATE.search(before)))
        if line and full and not (_ENDED.search(before[-4:]) or _OPENS.match(line) or rows or "\t" in before):
            pieces.append(" " * (before[-1].isascii() and line[0].isascii()) + line)
        else:
            pieces.append(f"\n{line}")
    return "".join(pieces)
