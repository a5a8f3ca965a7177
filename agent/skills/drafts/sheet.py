"""Splits an entry sheet into its questions and their answers."""

import re
from dataclasses import dataclass

from ...text.folding import lowered
from . import cues
from .length import Length
from .limits import limit_in, uncircled

MOST_QUESTIONS = 12
_LONGEST_QUESTION = 220
_LABEL = re.compile(r"[【\[■●◆#* ]{0,4}(?:q|設問|質問|問|问题|question) ?(?:\d{1,2}|[一二三四五六七八九十]|[.:])")
_NUMBERED = re.compile(r"[【\[■●◆#(]|\d{1,2}[.、) ]")
_ANSWER = re.compile(r"\A(?:[【\[](?:回答|答え?|Answer)[】\]]|(?:A\d{0,2}|回答|答え?|Answer)[.:：．])\s*")
_ORDER = re.compile(r"ください|下さい|[すた]か|\?|^请|^(?:describe|tell|explain|why|what|how|please)\b")
_NOTE = re.compile(r"[(※].{0,60}")


@dataclass(frozen=True)
class Section:
    question: str
    answer: str
    length: Length | None = None


def sections(text: str) -> list[Section]:
    """What stands above the first question, such as a name, is left out. With none, all is one answer."""
    found: list[tuple[list[str], list[str]]] = []
    for line in text.splitlines():
        unanswered = bool(found) and not "".join(found[-1][1]).strip()
        if unanswered and _continues(found[-1][0], line):
            found[-1][0].append(line.strip())
        elif _is_question(line):
            found.append(([line.strip()], []))
        elif found:
            found[-1][1].append(line)
    above = text[: text.find(found[0][0][0])] if found else ""
    if not found or (len(found) == 1 and len(above) > len("".join(found[0][1]))):
        return [Section("", text.strip())]
    return [
        Section(question := " ".join(asked), _ANSWER.sub("", "\n".join(lines).strip()), limit_in(question))
        for asked, lines in found
    ]


def _is_question(line: str) -> bool:
    line = lowered(uncircled(line, "1. "))
    if not line or len(line) > _LONGEST_QUESTION:
        return False
    asks, topic = bool(_ORDER.search(line)), cues.has("sheet_topic", line)
    heading = topic and not line.endswith(("。", ".", "、", ",")) and len(line) <= (40 if _NUMBERED.match(line) else 16)
    limited = limit_in(line) is not None and (asks or topic or line.endswith(")"))
    return bool(_LABEL.match(line)) or limited or heading or (asks and (topic or bool(_NUMBERED.match(line))))


def _continues(asked: list[str], line: str) -> bool:
    """A question's limit on a line of its own, or its wording under a heading."""
    line = lowered(line)
    if not line or _LABEL.match(line):
        return False
    if _NOTE.fullmatch(line) and not _ORDER.search(line):
        return limit_in(line) is not None or line.startswith("※")
    if len(line) <= 16 and limit_in(line) and not cues.has("sheet_topic", line):
        return True
    return bool(_ORDER.search(line)) and not _NUMBERED.match(line) and not _ORDER.search(lowered(asked[-1]))
