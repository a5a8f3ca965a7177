"""Puts a scanned message's words together: whose news each clause is, and which result and date go with which step."""

import datetime as dt
import re
from dataclasses import dataclass, field

from . import cues
from .tokens import BLANK, Scanned, Token

WHO = ("company", "place", "it")
_WHAT = ("stage", "status", "next", "date", "remove")
_HEAD = re.compile(r"\s*(?P<name>[^\s、:]{2,30}?)(?:の|は|から|に|で|的)?\s*、")
_CAPITALS = re.compile(r"(?<![\w'])[A-Z][\w&-]+(?: [A-Z][\w&-]*){0,3}")
_NO_NAME = re.compile(r"[はがをにもへ]|[たてい]$|[没不]")


@dataclass
class Fact:
    stage: str | None = None
    status: str | None = None
    date: Token | None = None


@dataclass
class Clause:
    who: list[Token] = field(default_factory=list)
    tokens: list[Token] = field(default_factory=list)

    def has(self, *kinds: str) -> list[Token]:
        return [token for token in self.tokens if token.kind in kinds]

    def facts(self) -> list[Fact]:
        """一面 过了 | 等 二面, or: passed, second | final, Friday. A second word of a kind begins the next fact."""
        facts = [Fact()]
        for token in self.has("stage", "status", "next", "date"):
            name, value = ("status", "ahead") if token.kind == "next" else (token.kind, token.value)
            held = getattr(facts[-1], name)
            only_a_time = token.when and (token.when.shared or token.when.carried or not token.when.dated)
            if name == "date" and held and held.when and token.when and only_a_time:
                held.when.time = held.when.time or token.when.time
                continue
            if held and held != value and (name, held, value) != ("status", "done", "failed"):
                facts.append(Fact())
            setattr(facts[-1], name, token if name == "date" else value)
        if any(fact.stage in ("withdrawn", "accepted") for fact in facts):  # "declined the offer"
            facts = [fact for fact in facts if fact.stage in ("withdrawn", "accepted") or fact.status or fact.date]
        return [fact for fact in facts if fact != Fact()]


def guess_names(scanned: Scanned) -> None:
    """A name that no list holds opens its clause, or has capitals. It is never sure."""
    for start, end, tokens in list(scanned.clauses()):
        steps = [token for token in tokens if token.kind == "stage" and token.value != "test"]
        if any(token.kind in WHO for token in tokens) or not (steps or cues.JOB.search(scanned.lowered[start:end])):
            continue
        left = scanned.without()[start:end]
        found = [match.span() for match in _CAPITALS.finditer(left) if not cues.FILLER.fullmatch(match[0].lower())]
        head = _HEAD.match(left, len(left) - len(left.lstrip(f"{BLANK} :")))
        if head and not head["name"].isascii() and not _NO_NAME.search(head["name"]):
            found = [head.span("name")]
        for first, last in found[:1]:
            if cues.FILLER.sub("", cues.YET.sub("", left[first:last].lower())).strip():
                scanned.take(Token("company", start + first, start + last, left[first:last], sure=False))


def without_denied(tokens: list[Token]) -> list[Token]:
    """Without the Friday of "Monday, not Friday" and of 金曜じゃなくて月曜."""
    denied = set()
    for at, token in enumerate(tokens):
        beside = at - 1 if token.kind == "not_before" else at + 1 if token.kind == "not_after" else -1
        if 0 <= beside < len(tokens) and tokens[beside].kind in ("stage", "date"):
            denied.add(beside)
    return [token for at, token in enumerate(tokens) if at not in denied]


def clauses(scanned: Scanned, today: dt.date) -> list[Clause]:
    """Each with its companies. One that names none has those before it."""
    found: list[Clause] = []
    for _, _, tokens in scanned.clauses():
        found.append(Clause())
        for token in without_denied(tokens):
            clause = found[-1]
            if token.kind in WHO and clause.who and clause.has(*_WHAT) and clause.tokens[0].start > clause.who[0].start:
                found.append(clause := Clause())
            (clause.who if token.kind in WHO else clause.tokens).append(token)
    return _joined([clause for clause in found if clause.who or clause.has(*_WHAT, "role")], today)


def _dates_the_step(clause: Clause, last: Clause) -> bool:
    """二次面接、22日 is one fact. As two, the first would say that the step has been reached."""
    only_dates = not clause.who and {token.kind for token in clause.has(*_WHAT)} == {"date"}
    return only_dates and any(
        fact.stage and not fact.date and fact.status in (None, "ahead") for fact in last.facts()[-1:]
    )


def _joined(found: list[Clause], today: dt.date) -> list[Clause]:
    """A company alone shares the news that ends in a company ("applied to A and B"), or else the news to come."""
    joined: list[Clause] = []
    alone = Clause()
    for clause in found:
        last = joined[-1] if joined else None
        # In "applied to A and B yesterday", the day is when it happened.
        gone = all(each.when and each.when.date and each.when.date <= today for each in clause.has(*_WHAT))
        over = last and any(fact.status in ("done", "passed", "failed") for fact in last.facts()[-1:])
        shares = gone and over and last and last.who and clause.who and last.who[-1].start > last.has(*_WHAT)[-1].start
        if last and _dates_the_step(clause, last) and not alone.who:
            last.tokens += [*alone.tokens, *clause.tokens]
            alone = Clause()
        elif clause.has(*_WHAT) and not shares:
            who = [*alone.who, *clause.who] or (list(last.who) if last else [])
            joined.append(Clause(who, [*alone.tokens, *clause.tokens]))
            alone = Clause()
        elif last and clause.who and (not last.who or last.who[-1].start > last.has(*_WHAT)[-1].start):
            last.who += clause.who
        else:
            alone = Clause([*alone.who, *clause.who], [*alone.tokens, *clause.tokens])
    return [*joined, alone] if alone.who else joined
