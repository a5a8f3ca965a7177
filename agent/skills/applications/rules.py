"""Reads a message with no model. A reading that leaves words over writes nothing before the user has seen it."""

import re
from dataclasses import dataclass, field

from ...text.folding import lowered, normal_width
from ...text.questions import is_question
from ...turn import Turn
from . import clauses, cues, tokens
from .clauses import Clause, Fact
from .request import Request, Task
from .seen import Seen
from .stages import STEPS
from .tokens import Scanned, Token
from .tools import Edit

MAX_TEXT = 600
OUTCOMES = ("interested", "offer", "accepted", "withdrawn")


@dataclass
class Ruled:
    request: Request = field(default_factory=Request)
    explained: bool = False
    news: bool = False
    """It tells of a result or gives an order. A step with a date alone may be only a deadline."""
    supposed: bool = False
    """It is a question, a wish or someone else's news."""


async def read(turn: Turn, text: str, seen: Seen) -> Ruled:
    if len(text) > MAX_TEXT:
        return Ruled()
    text, note = _without_note(text)
    scanned = await tokens.scan(turn, text, seen.board)
    said, asks = scanned.lowered, is_question(text, loosely=True)
    told = any(token.kind == "status" or token.value in OUTCOMES for token in scanned.tokens)
    about_us = cues.SHOW.search(said) and (scanned.of("company") or seen.focus) and not scanned.of("stage")
    if cues.SHOW_ALL.search(said) or about_us or (told and cues.WHICH_ONES.search(said)):
        if asks or not (told or (scanned.of("company") and scanned.of("record", "remove"))):
            return _question(scanned, seen)
    clauses.guess_names(scanned)
    tasks = [task for clause in clauses.clauses(scanned) for task in _tasks(turn, scanned, clause, seen, note)]
    explained = _explained(scanned)
    if asks and explained and tasks and all(task.edit.company or task.edit.id for task in tasks):
        return _question(scanned, seen)
    for task in tasks:
        task.doubt |= not explained
    news = told or bool(note) or bool(scanned.of("record", "remove", "not_before", "not_after"))
    supposed = bool(scanned.of("company", "place")) and any(is_supposed(text, task.edit.company) for task in tasks)
    request = Request(tasks=tasks, moved=bool(scanned.of("feeling")))
    return Ruled(request, explained, news, supposed or (asks and not scanned.of("company", "place")))


def is_supposed(text: str, company: str) -> bool:
    """Whether the sentence that names the company may tell of what has not happened, or not to the user."""
    found = re.findall(r"[^。!?\n]+?(?:[。!?\n]+|\.\s|$)", lowered(text[:2000]))
    sentence = next((each for each in found if lowered(company) in each), next(iter(found), ""))
    theirs = cues.OTHERS.search(sentence) and not cues.ONESELF.search(sentence)
    return bool(theirs or cues.SUPPOSED.search(sentence) or is_question(sentence) or re.search('[「"“]', sentence))


def _without_note(text: str) -> tuple[str, str]:
    """ "Note for Sony: …" is the words that name the company, and the note."""
    plain = normal_width(text)
    if not (match := cues.NOTE.search("".join(letter.lower()[0] for letter in plain))):
        return text, ""
    head = f"{plain[: match.start()]} {plain[match.start('between') : match.end('between')]}"
    return (head, re.split("[:：]", text[match.start() :], maxsplit=1)[-1].strip()) if head.strip() else (text, "")


def _explained(scanned: Scanned) -> bool:
    to_come = any(token.value in ("ahead", "interested", "done") for token in scanned.of("stage", "status"))
    rest = cues.FILLER.sub(" ", cues.YET.sub(" ", scanned.rest) if to_come else scanned.rest)
    denials = len(scanned.of("not_before", "not_after"))
    ordered = sorted(scanned.tokens, key=lambda token: token.start)
    replaced = not denials or (
        len(ordered) - len(clauses.without_denied(ordered)) == denials
        and max(len(scanned.of("stage")), len(scanned.of("date"))) > denials
    )
    return replaced and not re.search(r"[^\W_]", re.sub(r"\b(?:and|but)\b|っけ|か(?=\?|$)|吗|来着", "", rest))


def _question(scanned: Scanned, seen: Seen) -> Ruled:
    edits = [Edit(company=token.value) for token in scanned.of("company")]
    return Ruled(Request(tasks=[Task(edit=edit, show=True) for edit in edits or [Edit()]]), True, True)


def _subject(token: Token | None, seen: Seen) -> Edit:
    """An edit with neither an id nor a company has to be asked about."""
    if token and token.kind == "company":
        return Edit(company=token.value)
    shown = [Edit(company=name) for name in seen.employers] or [Edit(id=a.id, company=a.company) for a in seen.focus]
    if token and token.kind == "place":
        place = next(at for at, pattern in enumerate(cues.PLACES) if re.search(pattern, token.value))
        return shown[place] if place < len(shown) else Edit()
    return shown[0] if len(shown) == 1 else Edit()


def _tasks(turn: Turn, scanned: Scanned, clause: Clause, seen: Seen, note: str) -> list[Task]:
    facts, roles = clause.facts(), clause.has("role")
    if not facts and not (note or clause.has("remove") or scanned.of("record")):
        return []
    tasks = []
    for who in clause.who or [None]:
        for fact in facts or [Fact()]:
            said = {"stage": fact.stage, "status": fact.status, "note": note, "role": roles[0].value if roles else ""}
            edit = Edit.model_validate(_subject(who, seen).model_dump() | said)
            edit.action = "remove" if clause.has("remove") else "set"
            edit.correction = bool(
                fact.stage and scanned.of("not_before", "not_after") and len(scanned.of("stage")) > 1
            )
            when = fact.date.when if fact.date else None
            behind = fact.status in ("done", "passed", "failed") or fact.stage in ("withdrawn", "accepted")
            to_come = bool(when and when.date and when.date > turn.now.date())
            unlisted = bool(who and not who.sure)
            odd = (behind and to_come) or _is_odd(fact) or len(roles) > 1 or (edit.action == "remove" and bool(facts))
            over = behind or (fact.stage in ("offer", "interested") and not to_come)
            tasks.append(Task(edit=edit, when=None if over else when, doubt=unlisted or odd))
    return tasks


def _is_odd(fact: Fact) -> bool:
    """ "Waiting for an offer" is no offer, and who turned it down in "offer rejected"?"""
    fitting = (None, "done") if fact.stage in OUTCOMES else (None, "ahead", "done")
    return fact.stage is not None and fact.stage not in STEPS and fact.status not in fitting
