"""Finds lasting facts in what a user says, by rules."""

import re
from dataclasses import dataclass

_RULES = {
    "name": r"my name is|名前は.+です|と申します|我叫",
    "study": r"\bI study|my major is|専攻は.+です|我的专业是",
    "home": r"\bI live in|に住んでいます|我住在",
}


@dataclass(frozen=True)
class Statement:
    topic: str
    text: str


def statements(text: str) -> list[Statement]:
    sentences = re.split(r"(?<=[.。!！?？\n])", text)
    return [
        Statement(topic, sentence.strip())
        for sentence in sentences
        for topic, rule in _RULES.items()
        if re.search(rule, sentence, re.I) and not sentence.endswith(("?", "？"))
    ]
