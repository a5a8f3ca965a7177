"""Tells a request from the text that is pasted with it."""

import re
from dataclasses import dataclass

from ...text.questions import is_question
from ...text.sentences import split_sentences
from . import cues
from .limits import limit_in, without_limits

_SHORTEST, _LONGEST_REQUEST = 15, 200
_QUOTED = re.compile(
    r"「((?>(?:[^「」]|「[^「」]*」){15,}))」|『([^『』]{15,}+)』|“([^“”]{15,}+)”|\"([^\"]{15,}+)\"|```([^`]{15,}+)```"
)
_SHORT_LAST = re.compile(r"[「『“]([^「『“」』”]{1,14})[」』”]\Z")
_MARKS = (("「", "」"), ("『", "』"), ("“", "”"), ('"', '"'), ("`", "`"))
_COLON = re.compile(r"：|:(?![\d/])")
_RULE = re.compile(r"\A(?:\s*[-=_*─ー]{3,}\s*\n)|\n[-=_*─ー]{3,80}\Z")


@dataclass(frozen=True)
class Message:
    request: str
    pasted: str = ""


def split(text: str) -> Message:
    """The request stands before or after the text: on its own lines, before a colon, or outside quotation marks."""
    text = text.strip()
    for quote in _QUOTED.finditer(text):
        around = f"{text[: quote.start()]} {text[quote.end() :]}".strip()
        apart = not text[quote.end() :].strip() or "\n" in quote[0] or len(quote[0]) > len(around)
        if apart and len(around) <= min(_LONGEST_REQUEST, 3 * len(quote[0])) and _asks(around):
            return Message(around, next(filter(None, quote.groups())).strip())
    if (short := _SHORT_LAST.search(text)) and cues.has("count", text[: short.start()]):
        return Message(text[: short.start()].strip(), short[1])
    first, _, rest = text.partition("\n")
    if _asks(first):
        colon = next((each for each in _COLON.finditer(first) if _asks(first[: each.start()])), None)
        if colon and (tail := first[colon.end() :].strip()) and not _is_limit(tail):
            return _message(first[: colon.start()], text[colon.end() :], text)
        if rest:
            second, _, further = rest.strip().partition("\n")
            return _message(f"{first}\n{second}", further, text) if _is_limit(second) else _message(first, rest, text)
    elif (colon := _COLON.search(first)) and _asks(first[: colon.start()]):
        return _message(first[: colon.start()], text[colon.end() :], text)
    body, _, last = text.rpartition("\n")
    if body and _asks(last) and not cues.has("courtesy", last):
        return _message(last, body, text)
    return _within_a_line(text)


def between(text: str, begins: str, ends: str) -> str:
    """The stretch of a text that a model named by its first and last words, however it spaced them. Else empty."""
    first, last = (r"\s*".join(map(re.escape, "".join(each.strip("….").split())[:80])) for each in (begins, ends))
    opening = re.search(first, text) if first and last else None
    closings = list(re.compile(last).finditer(text, opening.start())) if opening else []
    if not opening or not closings:
        return ""
    end = max(closings[-1].end(), opening.end())
    return text[opening.start() : end + text.startswith(tuple("。.!?！？"), end)]


def _within_a_line(text: str) -> Message:
    """Only a revision comes with a text in the same line. What follows "write…" are details of the request."""
    parts = split_sentences(text)
    if len(parts) > 2 and _asks(parts[0]) and cues.has("revise", parts[0]):
        own = 1 + _is_limit(parts[1])
        if len(rest := "".join(parts[own:])) >= 4 * _SHORTEST:
            return _message("".join(parts[:own]), rest, text)
    if len(rest := "".join(parts[:-1])) >= 4 * _SHORTEST and _asks(parts[-1]) and cues.has("revise", parts[-1]):
        return _message(parts[-1], rest, text)
    return Message(text)


def _asks(line: str) -> bool:
    if len(line) > _LONGEST_REQUEST or cues.has("question_of_a_form", line):
        return False
    if any(cues.has(name, line) for name in ("revise", "reply", "critique", "count", "restyle", "keep")):
        return True
    return cues.has("document", line) and (cues.has("write", line) or is_question(line) or line.endswith((":", "：")))


def _is_limit(line: str) -> bool:
    return limit_in(line) is not None and len(without_limits(line)) <= 16


def _message(request: str, pasted: str, whole: str) -> Message:
    pasted = _RULE.sub("", pasted.strip()).strip()
    for opening, closing in _MARKS:
        if pasted.startswith(opening) and pasted.endswith(closing) and closing not in pasted.strip(closing + opening):
            pasted = pasted.strip(opening + closing).strip()
    shortest = 1 if cues.has("count", request) and not _is_limit(pasted) else _SHORTEST  # any text can be counted
    return Message(request.strip(), pasted) if len(pasted) >= shortest else Message(whole)
