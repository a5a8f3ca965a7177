"""The dates in an e-mail or a syllabus, found by rules, each with the words beside it as its title."""

import re
from collections.abc import Sequence

from ...text.sentences import split_sentences
from . import cues
from .request import Task
from .titles import clean
from .tools import Mention

_LONG_BYTES = 180
_AROUND = 70
_CLAUSE = re.compile(r"[^、，,]+")
_BRACKET = re.compile(r"[（(][^（()）]*$|^[^（()）]*[）)]")


def is_pasted(text: str, mentions: Sequence[Mention]) -> bool:
    return len({(m.date, m.time) for m in mentions}) > 1 and ("\n" in text.strip() or len(text.encode()) > _LONG_BYTES)


def left_out(mentions: Sequence[Mention], tasks: Sequence[Task]) -> int:
    used = {task.when.date for task in tasks if task.when}
    return len({m.date for m in mentions if m.date and m.dated} - used)


def read(text: str, mentions: Sequence[Mention]) -> list[Task]:
    """Past and unclear dates are left out, and those that nothing marks as due are unticked."""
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
                due = mention.role == "deadline" or bool(cues.TASK_NOUN.search(title))
                tasks.append(Task(action="add", words=title, when=mention, doubt=True, ticked=due, another=True))
        start = end
    return tasks
