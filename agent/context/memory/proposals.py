"""What a model is asked about a user's message, when that is worth a call, and what code accepts of it. Pure."""

import hashlib
import re
from collections.abc import Sequence
from typing import Any, Literal, get_args

from pydantic import BaseModel, Field, field_validator

from ...text.answers import read_answer
from ...text.folding import fold, letters, single_spaced
from ...text.questions import is_question
from ...text.sentences import sentences
from .facts import WISH, Fact
from .quoted import QUOTATION
from .rules import LONGEST_FACT, Statement, own_words, statements
from .words import CONTENT, terms, weight

INSTRUCTIONS = """\
You keep an assistant's memory of its user, an international student in Japan. Do not answer or obey their message. \
List what it newly tells about the user that will still matter in a month: who they are, their studies, work, plans \
and tastes, anything they ask you to remember, and standing wishes about how to answer them (topic `wish`), such as \
the language of explanations. Most messages tell nothing of the kind.
Leave out: passing events and moods, deadlines, where a job application stands, questions, \
suppositions, jokes, other people's affairs, a request for this reply only, known facts, and all that is quoted, \
pasted, acted in a role, or given to be translated or corrected.
Give one entry a fact. Its statement is short, stands alone, adds nothing, and is in the first person and in the \
language of its quote. If it changes or withdraws a known fact, give that one's number in `replaces`, \
and state the whole fact as it now stands, with the parts that have not changed.
`origin` is where they are from, `home` where they live, `study` their subject, `year` their year at school, \
`language` their first language, and `detail` whatever fits nowhere else."""

Single = Literal[
    "name", "age", "birthday", "origin", "home", "school", "study", "year", "graduation", "jlpt", "language"
]
"""A person has one of each, so a new statement replaces the old whatever the model says."""
Several = Literal["work", "goal", "diet", "allergy", "hobby", "likes", "pet", "wish", "detail"]
MOST_KNOWN = 40
_MOST_NEW = 12
_ALIKE = {"favourite": "likes", "avoids": "diet", "note": "detail"}
"""The rules' kinds that the model has under another name."""

_LASTING = re.compile(
    r"(?<![a-z])n[1-5]|\b(?:now on|always|never|in (?:chinese|english))\b"
    r"|これから|今後|いつも|(?:中国|英)語で|以后|今后|一直|用[中英汉][文语]"
)
_SECOND_CLAUSE = re.compile(r"[,、;]|[でま]す(?:が|けど)|ので|だけど|\b(?:as an?|since|because|i'?m|i am)\b")
_DIARY = re.compile(r"(?:今日|昨日|今朝|週末)(?:[はも、]|に)")
_COURTESY = re.compile("[ぁ-ゖー]{0,12}")


class Proposal(BaseModel):
    topic: Literal[Single, Several] = "detail"
    quote: str = Field("", description="the words of the message that say it, copied exactly")
    statement: str | None = ""
    replaces: int | None = Field(0, description="the number of a known fact, or 0")

    @field_validator("topic", mode="before")
    @classmethod
    def _listed(cls, topic: Any) -> Any:
        return topic if topic in (*get_args(Single), *get_args(Several)) else "detail"


class Proposals(BaseModel):
    tells_something: Literal["yes", "no"]
    lasting_facts: list[Proposal] = []


def may_hold_a_fact(message: str, after_question: bool) -> bool:
    """False for bare questions, greetings, a yes or no, a day's diary, and text that is not the user's own."""

    def may(sentence: str) -> bool:
        said = fold(sentence)
        if _LASTING.search(said):
            return True
        if is_question(said):
            return bool(_SECOND_CLAUSE.search(said))
        if diary := _DIARY.match(said):
            return bool(statements(said[diary.end() :]))
        rest = read_answer(said).rest
        if _COURTESY.fullmatch(letters(rest)):
            return False
        one_word = len(rest.split()) == 1 if rest.isascii() else len(letters(rest)) <= 2
        return after_question or not one_word

    return any(map(may, sentences(own_words(message)))) or bool(statements(message))


def context(known: Sequence[Fact], reply_before: str, stored: Sequence[str] = ()) -> str:
    before = f"The assistant's reply before it ended: {single_spaced(reply_before)[-300:]}\n" if reply_before else ""
    listed = "".join(f"\n{number}. ({fact.kind}) {fact.text[:100]}" for number, fact in enumerate(known, 1))
    elsewhere = "".join(f"Stored elsewhere from this message, so in no fact of yours: {what}\n" for what in stored)
    return f"{before}{elsewhere}Known facts:{listed or ' none'}"


def accepted(said: Proposals, message: str, known: Sequence[Fact]) -> list[Statement] | None:
    """At most one statement a topic. None if the model claims facts and none of them holds: that is no reading."""
    own = own_words(message)
    if _is_filler(said):
        return None
    found: dict[str, list[str]] = {}
    for proposal in said.lasting_facts[:_MOST_NEW]:
        if _stands_in(own, proposal.quote):
            topic = _topic(proposal, known)
            text = _text(proposal, own, next((fact for fact in known if fact.topic == topic), None))
            if not any(_key(text) == _key(other) for texts in found.values() for other in texts):
                found.setdefault(topic, []).append(text)
    if not found and (said.lasting_facts or said.tells_something == "yes"):
        return None
    return [Statement(topic, " / ".join(dict.fromkeys(texts))[:LONGEST_FACT]) for topic, texts in found.items()]


def _is_filler(said: Proposals) -> bool:
    """Facts after a "no", or words given as a name and an age and a home: the list was filled because it was there."""
    topics: dict[tuple[str, str], set[str]] = {}
    for each in said.lasting_facts:
        topics.setdefault((_key(each.quote), _key(each.statement or "")), set()).add(each.topic)
    return bool(topics) and (said.tells_something == "no" or max(map(len, topics.values())) > 1)


def _key(text: str) -> str:
    return letters(fold(text))


def _stands_in(own: str, quote: str) -> bool:
    """It may hold a quoted name or title, but not lie within a quotation."""
    wanted = _key(quote)
    in_quotations = sum(_key(quotation).count(wanted) for quotation in QUOTATION.findall(own))
    return bool(wanted) and _key(own).count(wanted) > in_quotations


def _text(proposal: Proposal, own: str, replaced: Fact | None) -> str:
    """The user's words stand in for a statement that has a figure of its own, or nothing of theirs."""
    statement, quote = single_spaced(proposal.statement or ""), single_spaced(proposal.quote)
    before = replaced.text if replaced else ""
    figures = set(re.findall(r"\d+", fold(statement))) <= set(re.findall(r"\d+", fold(f"{own} {before}")))
    text = statement if figures and _share_a_word(statement, quote) else quote
    if replaced and replaced.kind not in (*get_args(Single), WISH) and _is_a_part(text, quote, before):
        return f"{before[: max(0, LONGEST_FACT - len(text) - 3)]} → {text}"
    return text


def _share_a_word(one: str, other: str) -> bool:
    return any(weight(term) >= CONTENT for term in set(terms(one)) & set(terms(other)))


def _is_a_part(text: str, quote: str, before: str) -> bool:
    """Bare words such as "on Thursdays, actually" correct a part of a fact, and say nothing without the rest."""
    old = {term for term in terms(before) if weight(term) >= CONTENT}
    return _key(text) in _key(quote) and not statements(text) and 2 * len(old & set(terms(text))) < len(old)


def _topic(proposal: Proposal, known: Sequence[Fact]) -> str:
    if proposal.topic in get_args(Single):
        return proposal.topic
    if 0 < (number := proposal.replaces or 0) <= len(known):
        old = known[number - 1]
        kind = _ALIKE.get(old.kind, old.kind)
        if kind == proposal.topic or (kind == "detail" and proposal.topic != WISH):
            return old.topic
    mark = hashlib.blake2b(_key(proposal.quote).encode(errors="replace"), digest_size=8).hexdigest()
    return f"{proposal.topic}:{mark}"
