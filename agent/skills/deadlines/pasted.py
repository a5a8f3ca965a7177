"""The dates in an e-mail or a syllabus, found by rules, each with the words beside it as its title."""

import re
from collections.abc import Sequence

from ...text.sentences import split_sentences
from . import cues
from .request import Request, Task
from .titles import clean
from .tools import Mention

_LONG_BYTES = 180
_AROUND = 70
_CLAUSE = re.compile(r"[^、，,]+")
_BRACKET = re.compile(r"[（(][^（()）]*$|^[^（()）]*[）)]")


def is_pasted(text: str, mentions: Sequence[Mention]) -> bool:
    return len({(m.date, m.time) for m in mentions}) > 1 and ("\n" in text.strip() or len(text.encode()) > _LONG_BYTES)


def ticked(tasks: list[Task], mentions: Sequence[Mention]) -> Request:
    """The preview of what rules found. A date that nothing marks as due is unticked."""
    for task in tasks:
        due = (task.when and task.when.role == "deadline") or cues.TASK_NOUN.search(task.words)
        task.doubt, task.ticked = True, task.action != "add" or bool(due)
    return Request(tasks=tasks, pasted=True, left_out=left_out(mentions, tasks))


def left_out(mentions: Sequence[Mention], tasks: Sequence[Task]) -> int:
    used = {task.when.date for task in tasks if task.when}
    return len({m.date for m in mentions if m.date and m.dated} - used)


def read(text: str, mentions: Sequence[Mention]) -> list[Task]:
    """Past and unclear dates are left out."""
    tasks, start = [], 0
    for sentence in split_sentences(text, "notes"):
        end = start + len(sentence)
        inside = [m for m in mentions if start <= m.start < end]
        clauses = [clause.span() for clause in _CLAUSE.finditer(text, start, end)] if len(inside) > 1 else []
        for mention in inside:
            first = next((a for a, b in clauses if a <= mention.start < b), start)
            last = next((b for a, b in clauses if a < mention.end <= b), end)
            before, after = text[first : mention.start][-_AROUND:], text[mention.end : last][:_AROUND]
            # In "Essay (due 15 Jan)" the bracket is about the date.
            bracketed = _BRACKET.sub("", before)
            title = clean(bracketed if bracketed != before else f"{before}{chr(cues.FIRST_DATE)}{after}")
            if title and mention.date and mention.dated and not mention.problem:
                tasks.append(Task(action="add", words=title, when=mention, doubt=True, another=True))
        start = end
    return tasks
