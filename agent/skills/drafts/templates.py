"""A first draft without a model: a template, with what we know filled in and the rest marked."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from ...context.memory.facts import Fact
from ...text.folding import lowered, normal_width
from ...text.numbers import number
from . import gaps
from .gaps import SUBJECT
from .limits import uncircled
from .tools import Kind

_SLOT = re.compile("<([^<>]+)>")
_NAME = re.compile(
    r"(?:名前は|我叫|名字[是叫]|[Nn]ame(?: is|'s) )([A-Z][a-z]+(?: [A-Z][a-z]+){0,2}|[一-鿿ァ-ー・]{2,12})"
    r"|([一-鿿ァ-ー・]{1,12})と申します"
)
_SCHOOL = re.compile("(?:^|[はの、。]|在|我是)((?![我在])[一-鿿ァ-ー]{2,10}大学院?)")
_PROFESSOR = re.compile(
    r"(?:^|[^一-鿿]|给)(?!指導|担当|担任|大学|日本語|准)((?!给)[一-鿿]{1,3})(?<![学語的])(?:先生|教授|老师)"
    r"|Prof(?:essor|\.)? ([A-Z][a-z]+)"
)
_SENDER = re.compile("(?:担当|人事部?|採用[^\\s。の]{0,8})の([一-鿿]{1,4})(?:です|と申します|でございます)")
_OFFERED = re.compile(
    r"(?:\d{1,2}月\d{1,2}日|\d{1,2}/\d{1,2}) ?(?:\([^()]{1,3}\))? ?"
    r"\d{1,2}(?::\d\d|時(?:\d\d分|半)?)(?: ?[~〜-] ?\d{1,2}(?::\d\d|時))?"
)
_CHOSEN = re.compile(
    r"第 ?([1-9一二三四五]) ?(?:希望|候補|个|志愿)|([1-9一二三四五])(?:番目|つ目)"
    r"|\b(first|second|third) (?:one|slot|option|choice|date|time)|(?:option|slot) ([1-9])"
)
_CIRCLED = "①②③④⑤⑥⑦⑧⑨"
_UNWANTED = re.compile(r"以外|無理|だめ|ダメ|難し|都合が悪|不行|不方便|除了|\b(?:not|except|can't|cannot)\b")


@cache
def _templates() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("templates.toml").read_text("utf-8"))


def fill(kind: Kind, request: str, received: str, company: str, facts: Sequence[Fact]) -> tuple[str, str]:
    """The title and the text. `received` is the email that it replies to."""
    listed, words = _templates(), lowered(request)
    known = _known(request, received, facts) | {"会社名": company}
    if kind == "entry_sheet":
        chosen = next(each for each in listed["entry_sheet"] if re.search(each["when"], words))
        return chosen["subject"], _filled(chosen["body"], known)
    about = (
        name for text in (words, lowered(received)) for name, sign in listed["to"].items() if re.search(sign, text)
    )
    to = "company" if company and not re.search(listed["to"]["professor"], words) else next(about, "other")
    words += " 日程" if _OFFERED.search(normal_width(received)) else ""
    chosen = next(each for each in listed["email"] if each.get("to", to) == to and re.search(each["when"], words))
    text = _filled(listed["frames"][to].format(**chosen), known)
    if subject := re.search(r"(?im)^(?:件名|subject) ?[:：] *(?:re: *)?(.+)", received):
        text = f"件名：Re: {subject[1]}\n\n{SUBJECT.sub('', text)}"
    return _SLOT.sub("", chosen["subject"]).removeprefix("の").removeprefix("について") or "メール", text


def _filled(template: str, known: dict[str, str]) -> str:
    return _SLOT.sub(lambda slot: known.get(slot[1]) or gaps.missing(slot[1]), template)


def _known(request: str, received: str, facts: Sequence[Fact]) -> dict[str, str]:
    def first(pattern: re.Pattern[str], text: str) -> str:
        return next(filter(None, match.groups())) if (match := pattern.search(text)) else ""

    told = {fact.kind: fact.text for fact in facts}
    place = next((at + 1 for at, mark in enumerate(_CIRCLED) if mark in request), 0)
    place = place or number(first(_CHOSEN, lowered(request)) or "0")
    offered = _OFFERED.findall(normal_width(uncircled(received)))
    return {
        "氏名": first(_NAME, told.get("name", "")),
        "大学名": first(_SCHOOL, told.get("school", "")),
        "先生の名前": first(_PROFESSOR, request),
        "担当者名": first(_SENDER, received) or "採用ご担当者",
        "日時": offered[place - 1] if 0 < place <= len(offered) and not _UNWANTED.search(lowered(request)) else "",
    }
