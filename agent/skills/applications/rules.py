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
from .stages import ENDED, INTERVIEWS, STEPS
from .tokens import Scanned, Token
from .tools import Edit

MAX_TEXT = 600
_NEWS_ENDS = re.compile(r"[,、…]|けど|のに|ので| but | so ")
OUTCOMES = ("interested", "offer", "accepted", "withdrawn")


@dataclass
class Ruled:
    request: Request = field(default_factory=Request)
    explained: bool = False
    news: bool = False
    """It tells of a result or gives an order. A step with a date alone may be only a deadline."""
    supposed: bool = False
    """It is a question, a wish or someone else's news."""
    clear: bool = False
    """Any words left over stand apart from the news."""

    @property
    def of_an_interview(self) -> bool:
        """It gives the result of a company's interview, which is about a job whatever else it says."""
        edits = (task.edit for task in self.request.tasks)
        return any(each.company and each.stage in INTERVIEWS and each.status in ("passed", "failed") for each in edits)


async def read(turn: Turn, text: str, seen: Seen) -> Ruled:
    if len(text) > MAX_TEXT:
        return Ruled()
    text, note = _without_note(text)
    scanned = await tokens.scan(turn, text, seen.board)
    said, asks = scanned.lowered, is_question(text, loosely=True)
    told = any(token.kind == "status" or token.value in OUTCOMES for token in scanned.tokens)
    about_us = cues.SHOW.search(said) and (scanned.of("company") or seen.focus)
    orders = told or scanned.of("date") or (scanned.of("company") and scanned.of("record", "remove"))
    if ((cues.SHOW_ALL.search(said) or about_us) and (asks or not orders)) or (told and cues.WHICH_ONES.search(said)):
        return _question(scanned)
    clauses.guess_names(scanned)
    tasks = [
        task
        for clause in clauses.clauses(scanned, turn.now.date())
        for task in _tasks(turn, scanned, clause, seen, note)
    ]
    explained, left = _explained(scanned), _left_beside_news(scanned)
    if asks and explained and tasks and scanned.of("company"):
        return _question(scanned)
    for task in tasks:
        task.doubt |= not explained
    news = told or bool(note) or bool(scanned.of("record", "remove", "not_before", "not_after"))
    supposed = any(is_supposed(text, task.edit.company) for task in tasks) or bool(cues.DENIED.search(left))
    return Ruled(
        Request(tasks=tasks, moved=bool(scanned.of("feeling"))), explained, news, supposed, not _has_words(left)
    )


def is_supposed(text: str, company: str) -> bool:
    """Whether the sentence that names the company may tell of what has not happened, or not to the user."""
    found = re.findall(r"[^。!?\n]+?(?:[。!?\n]+|\.\s|$)", lowered(text[:2000]))
    sentence = next((each for each in found if lowered(company) in each), next(iter(found), ""))
    # What follows the news is another matter: 落ちたけど、どうしたらいい？
    if end := _NEWS_ENDS.search(sentence, sentence.find(lowered(company)) + len(company) + 3):
        sentence = sentence[: end.end()] if tokens.has_news(sentence[: end.start()]) else sentence
    theirs = cues.OTHERS.search(sentence) and not cues.ONESELF.search(sentence)
    return bool(theirs or cues.SUPPOSED.search(sentence) or is_question(sentence) or re.search('[「"“]', sentence))


def _without_note(text: str) -> tuple[str, str]:
    """ "Note for Sony: …" is the words that name the company, and the note."""
    plain = normal_width(text)
    if not (match := cues.NOTE.search("".join(letter.lower()[0] for letter in plain))):
        return text, ""
    head = f"{plain[: match.start()]} {plain[match.start('between') : match.end('between')]}"
    return (head, re.split("[:：]", text[match.start() :], maxsplit=1)[-1].strip()) if head.strip() else (text, "")


def _has_words(rest: str) -> bool:
    return bool(
        re.search(r"[^\W_]", re.sub(r"\b(?:and|but)\b|っけ|か(?=\?|$)|吗|来着", "", cues.FILLER.sub(" ", rest)))
    )


def _rest(scanned: Scanned) -> str:
    """ "Still" and "not yet" go with a step that is open. With a result they would deny it."""
    is_open = any(token.value in ("ahead", "interested", "done") for token in scanned.of("stage", "status"))
    return cues.YET.sub(lambda match: " " * len(match[0]), scanned.rest) if is_open else scanned.rest


def _left_beside_news(scanned: Scanned) -> str:
    """What is unexplained in the clauses that name a company."""
    rest = _rest(scanned)
    named = (rest[start:end] for start, end, found in scanned.clauses() if any(t.kind in clauses.WHO for t in found))
    return " ".join(named)


def _explained(scanned: Scanned) -> bool:
    denials = len(scanned.of("not_before", "not_after"))
    ordered = sorted(scanned.tokens, key=lambda token: token.start)
    replaced = not denials or (
        len(ordered) - len(clauses.without_denied(ordered)) == denials
        and max(len(scanned.of("stage")), len(scanned.of("date"))) > denials
    )
    return replaced and not _has_words(_rest(scanned))


def _question(scanned: Scanned) -> Ruled:
    edits = [Edit(company=token.value) for token in scanned.of("company")]
    if not edits and cues.WHICH_ONES.search(scanned.lowered):
        edits = [Edit(stage="rejected") for token in scanned.of("status") if token.value == "failed"]
        edits += [
            Edit.model_validate({"stage": token.value}) for token in scanned.of("stage") if token.value in OUTCOMES
        ]
    rest = scanned.rest
    for pattern in (cues.SHOW_ALL, cues.WHICH_ONES, cues.SHOW, cues.ASKING):
        rest = pattern.sub(" ", rest)
    return Ruled(Request(tasks=[Task(edit=edit, show=True) for edit in edits or [Edit()]]), not _has_words(rest), True)


def _subject(token: Token | None, seen: Seen) -> Edit:
    """An edit with neither an id nor a company has to be asked about."""
    if token and token.kind == "company":
        return Edit(company=token.value)
    focus = [each for each in seen.focus if token or each.stage not in ENDED] or seen.focus
    shown = [Edit(company=name) for name in seen.employers] or [
        Edit(id=each.id, company=each.company) for each in focus
    ]
    if token and token.kind == "place":
        place = next(at for at, pattern in enumerate(cues.PLACES) if re.search(pattern, token.value))
        return shown[place] if place < len(shown) else Edit()
    return shown[0] if len(shown) == 1 else Edit()


def _tasks(turn: Turn, scanned: Scanned, clause: Clause, seen: Seen, note: str) -> list[Task]:
    facts, roles = clause.facts(), clause.has("role")
    if not facts and not (note or clause.has("remove") or scanned.of("record")):
        return []
    tasks = []
    named: list[Token | None] = [*clause.who]
    for who in named or [None]:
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
            # "I sent it to Google" need not be about a job, nor a day by itself a new date.
            vague = not (fact.stage or note or cues.JOB.search(scanned.lowered)) and fact.status == "done" and bool(who)
            bare = bool(when and not who and len(scanned.tokens) == 1 and not re.search(r"[^\W_]", scanned.rest))
            unsure = bool(who and not who.sure) or vague or (bare and any(each.next for each in seen.focus))
            odd = (behind and to_come) or _is_odd(fact) or len(roles) > 1 or (edit.action == "remove" and bool(facts))
            over = behind or (fact.stage in ("offer", "interested") and not to_come)
            tasks.append(Task(edit=edit, when=None if over else when, doubt=unsure or odd))
    return tasks


def _is_odd(fact: Fact) -> bool:
    """ "Waiting for an offer" is no offer, and who turned it down in "offer rejected"?"""
    fitting = (None, "done") if fact.stage in OUTCOMES else (None, "ahead", "done")
    return fact.stage is not None and fact.stage not in STEPS and fact.status not in fitting
