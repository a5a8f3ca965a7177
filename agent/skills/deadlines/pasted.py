"""The dates in an e-mail or a syllabus, found by rules, each with the words beside it as its title."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

from ...text.sentences import split_sentences
from . import cues
from .listed_dates import share_a_title
from .request import Request, Task
from .titles import clean
from .tools import Mention

_LONG_BYTES = 180
_AROUND = 100
_CLAUSE = re.compile(r"[^、，,]+")
_AND = re.compile(r" and (?:then )?")
_BRACKET = re.compile(r"[（(][^（()）]*$|^[^（()）]*[）)]")
_STOP = re.compile(r"(?<=[\dm])\.\s+(?=[A-Z])(?!Due|Deadline)")
_LIGHT_VERB = re.compile(
    r"(?:[をが]|(?<=[にでら]))[ごお]?(?:提出|実施|開催|参加|出席|予定|行[いわう]|開[きか])[ぁ-ん下]{0,12}(?:予定です)?\W{0,3}$"
    r"|(?:举行|举办|进行|召开)\W{0,3}$|\b(?:will be|is|are) (?:held|scheduled)\b|\b(?:will take|takes) place\b"
)
_TO_ATTEND = re.compile(r"(?i)参加|出席|集合|開催|実施|行[いわ]|举[行办]|召开|\b(?:attend|held|takes? place)\b")
ONLY_NEWS = re.compile(
    r"(?i)\b(?:cancell?ed|called off|closed|holiday|no (?:class|lecture|quiz|exam|homework)\w*|not be held"
    r"|(?:be|are|is) (?:posted|announced|released|published))\b|^\W*(?:sent|posted):"
    r"|中止|休[講業館室みむ]|閉[室館]|(?:あり|行い|し)ません|[公発]表[しさ]れ|取消了|已取消|停课|放假|闭馆|公布"
)


def is_pasted(text: str, mentions: Sequence[Mention]) -> bool:
    return len({(m.date, m.time) for m in mentions}) > 1 and ("\n" in text.strip() or len(text.encode()) > _LONG_BYTES)


def _is_due(when: Mention | None, words: str) -> bool:
    """Whether the words mark their date as due or to attend."""
    marked, only_news = _signs(words)
    return (marked or bool(when and when.role == "deadline")) and not only_news


@lru_cache(maxsize=1)  # a row of dates shares its words, which may be the whole message
def _signs(words: str) -> tuple[bool, bool]:
    return bool(cues.TASK_NOUN.search(words) or _TO_ATTEND.search(words)), bool(ONLY_NEWS.search(words))


def ticked(tasks: list[Task], mentions: Sequence[Mention]) -> Request:
    """The preview of what rules found. A task in doubt comes from `read`, which has judged its whole sentence."""
    for task in tasks:
        if not task.doubt:
            task.doubt, task.ticked = True, task.action != "add" or _is_due(task.when, task.words)
    return Request(tasks=tasks, pasted=True, left_out=left_out(mentions, tasks))


def left_out(mentions: Sequence[Mention], tasks: Sequence[Task]) -> int:
    used = {task.when.date for task in tasks if task.when}
    return len({m.date for m in mentions if m.date and m.dated} - used)


def _sentences(text: str, mentions: Sequence[Mention]) -> list[tuple[int, int]]:
    """A full stop after a figure ends one, as in "at 17:00. The", and the one in "Jan. 5" does not."""
    ends = {*accumulate(map(len, split_sentences(text, "notes"))), *(stop.end() for stop in _STOP.finditer(text))}
    return list(pairwise([0, *sorted(end for end in ends if not any(m.start < end < m.end for m in mentions))]))


def _title(before: str, after: str) -> str:
    if len(before) > _AROUND:
        before = re.sub(r"^[!-~]*", "", before[-_AROUND - 1 :])
    if len(after) > _AROUND:
        after = re.sub(r"(?<![!-~])[!-~]++$", "", after[: _AROUND + 1])
    # In "Essay (due 15 Jan)" the bracket is about the date.
    if (bracketed := _BRACKET.sub("", before)) != before:
        return clean(bracketed)
    # In 説明会は10日に3号館で行います, the topic is the name.
    if before.rstrip("、 ").endswith("は") and "を" not in after and not ONLY_NEWS.search(after):
        after = ""
    return clean(_LIGHT_VERB.sub("", f"{before}{chr(cues.FIRST_DATE)}{after}"))


def clauses(text: str, mentions: Sequence[Mention]) -> Iterator[tuple[Mention, str, str]]:
    """Each date, with its title and the words that are about it."""
    # The end of a repeat may stand apart from its rule: it is no date of its own, and no part of the title.
    for rule, part in list(pairwise(mentions)):
        if part.shared and part.repeat and (part.repeat, part.date) == (rule.repeat, rule.date):
            text = text[: part.start] + " " * (part.end - part.start) + text[part.end :]
            mentions = [each for each in mentions if each is not part]
    for start, end in _sentences(text, mentions):
        inside = [m for m in mentions if start <= m.start < end]
        rows = _rows(text, inside, start, end)
        spans = [clause.span() for clause in _CLAUSE.finditer(text, start, end)] if len(rows) > 1 else []
        ands = [_AND.search(text, one[-1].end, other[0].start) for one, other in pairwise(rows)]
        for row, left, right in zip(rows, [None, *ands], [*ands, None], strict=False):
            first = max(next((a for a, b in spans if a <= row[0].start < b), start), left.end() if left else 0)
            last = min(next((b for a, b in spans if a < row[-1].end <= b), end), right.start() if right else end)
            halves = [(one, other) for one, other in pairwise(row) if _is_one_date(one, other)]
            between = "".join(text[one.end : other.start] + chr(cues.FIRST_DATE) for one, other in halves)
            title = _title(text[first : row[0].start], between + text[row[-1].end : last])
            yield from ((each, title, text[first:last]) for each in row if all(each is not m for _, m in halves))


def _is_one_date(first: Mention, second: Mention) -> bool:
    return first.shared and second.shared and (first.date, first.time) == (second.date, second.time)


def _rows(text: str, mentions: Sequence[Mention], start: int, end: int) -> list[list[Mention]]:
    """A sentence's dates, with those together that have one title."""
    edges = [start, *(edge for mention in mentions for edge in (mention.start, mention.end)), end]
    words = [text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)]
    rows: list[list[Mention]] = []
    for at, mention in enumerate(mentions):
        if at and (_is_one_date(mentions[at - 1], mention) or share_a_title(*words[at - 1 : at + 2])):
            rows[-1].append(mention)
        else:
            rows.append([mention])
    return rows


def read(text: str, mentions: Sequence[Mention]) -> list[Task]:
    """Past and unclear dates are left out."""
    return [
        Task(action="add", words=title, when=mention, doubt=True, another=True, ticked=_is_due(mention, words))
        for mention, title, words in clauses(text, mentions)
        if title and mention.date and mention.dated and not mention.problem
    ]
