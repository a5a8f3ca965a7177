"""Splits a message into the things it asks for."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, Literal

from pydantic import BaseModel

from ...text.folding import normal_width
from ...text.numbers import CARDINALS, HAN_NUMBER, ONE_TO_TEN, ORDINALS, number
from ...text.questions import is_question
from ...text.sentences import split_sentences
from . import cues
from .cues import DATE, FIRST_DATE
from .targets import parts
from .titles import clean, is_chatter

Action = Literal["add", "list", "update", "complete", "reopen", "delete", "undo"]
Show = Literal["open", "overdue", "done"]
Mention = Mapping[str, Any]
MAX_TASKS = 30

_CUTS = [re.compile(r"[、，,]"), re.compile(r"\b(?:and|then|also|plus)\b|それと|それから|あと|还有|另外|然后|以及| / ")]
_AFTER_DATE = re.compile(r"(?:までに?|締め?切り?|[之以]?前|截止|要?提?交|提出|です|で|と|和|\s)*")
_DIGIT = rf"(?:\d{{1,3}}|{HAN_NUMBER})"
_POSITION = re.compile(
    rf"({_DIGIT})(?:番目?(?!最|近|早)|つ目|個目|件目)|第({_DIGIT})[个条项]|(?:#|\bno\.? ?|\bnumber |\bitem )(\d{{1,3}})"
    rf"|\b((?a:{'|'.join(ORDINALS)})|\d+(?=st|nd|rd|th))(?:st|nd|rd|th)? (?:one|item)\b|(?P<top>最初|一番上)の?",
    re.IGNORECASE,
)
_COUNT = f"([2-9两{ONE_TO_TEN[1:9]}]|(?a:{'|'.join(CARDINALS[1:9])}))"
_TOP = re.compile(
    f"(?:the )?(?:first|top) {_COUNT}|(?:最初の|上の|上から){_COUNT}[つ個件]|前{_COUNT}[个项条]", re.IGNORECASE
)
_EACH = re.compile(r"(?:[は、,] ?| are | )?(?:どっちも|どちらも|両方(?:とも)?|都|both)$", re.IGNORECASE)
_ONLY_NUMBERS = re.compile(r"(?:\d{1,3}(?!\d)|[\s,、と和&]|and)+")
_TARGET_FILLER = re.compile(
    r"\b(?:as|off|back|complete|done|by|from|to|of|earlier|later|forward)\b\s*$|\bdue$|都|にして$|として$|[把将]|のほう",
    re.IGNORECASE,
)


class Task(BaseModel):
    """One thing asked for. It is JSON, so that it can wait in `pending` for an answer."""

    action: Action
    words: str = ""
    """The title of a new deadline, or how an existing one was named."""
    when: dict[str, Any] | None = None
    """The date to give it, or to list: a mention from the `find_dates` tool."""
    on: dict[str, Any] | None = None
    """The date by which an existing one was named, as in "delete Friday's quiz"."""
    numbers: list[int] = []
    ids: list[str] = []
    """Set once it is certain which deadlines are meant."""
    everything: bool = False
    unsure: bool = False
    """删除2号 may mean the second line or the 2nd of the month."""
    new_title: str = ""
    shift: str = ""
    """How far to move it, in words that the date parser reads."""
    show: Show = "open"


def positions(words: str) -> tuple[list[int], str]:
    """The list numbers in "2番と3番" or "#2", and the other words."""
    words = normal_width(words)
    if top := _TOP.fullmatch(words.strip()):
        count = next(group for group in top.groups() if group)
        return list(range(1, number(count) + 1)), ""
    numbers = []
    for match in _POSITION.finditer(words):
        found = next(group for group in match.groups() if group)
        numbers.append(1 if match["top"] else number(found))
    rest = clean(_POSITION.sub(" ", words))
    if _ONLY_NUMBERS.fullmatch(rest):
        return sorted({*numbers, *map(int, re.findall(r"\d+", rest))}), ""
    # In "homework #2" the number is part of a name.
    return (numbers, "") if numbers and is_general(rest) and (not rest or "#" not in words) else ([], words)


def is_general(words: str) -> bool:
    """Whether the words name no task in particular: "my deadlines", "これ"."""
    for pattern in (cues.LIST_NAME, cues.GENERAL, cues.EVERYTHING, cues.THAT):
        words = pattern.sub(" ", words)
    return not clean(words)


def _action(words: str) -> Action | None:
    dated = bool(re.search(DATE, words))
    asks = (is_question(words) or bool(cues.WHICH_OR_WHETHER.search(words))) and not cues.POLITE_QUESTION.search(words)
    if cues.UNDO.search(words):
        return "undo"
    if cues.REOPEN.search(words) and not asks and not dated:
        return "reopen"
    if cues.NOT.search(words):
        return None if dated else "list"
    if cues.ADD.search(words) or (cues.REMIND.search(words) and not cues.DELETE.search(words[:6])):
        only_asks = not cues.ADD.search(words) and cues.LIST.search(words) and not dated
        return "list" if only_asks else "add"
    if any(pattern.search(words) for pattern in cues.RENAME) and not dated:
        return "update"
    if not asks:
        # 金曜までに履修をキャンセル is a thing to do, not a thing to delete.
        to_do = re.search(rf"{DATE}(?:までに|[之以]?前(?!的))|\b(?:by|before) {DATE}", words)
        if cues.DELETE.search(words) and not to_do:
            return "delete"
        if cues.COMPLETE.search(words) and not to_do and not cues.FINISHED.search(words):
            return "complete"
        if cues.CHANGE.search(words) and not re.search(rf"^\s*(?:update|change|move)\b.* by {DATE}", words, re.I):
            return "update"
    if dated and cues.LOOK.search(words) and not cues.GENERAL.search(words) and not cues.LIST_NAME.search(words):
        return "list" if re.search(r"\bwhat|\bme\b", words) else None  # "check the results tomorrow"
    if cues.LIST.search(words) or asks or cues.FINISHED.search(words):
        return "list"
    return None


class _Message:
    """A message in which each date is one character, so that the patterns need not know dates."""

    def __init__(self, text: str, mentions: Sequence[Mention]) -> None:
        self.mentions = mentions
        self.words = re.sub(DATE, " ", text)
        quoted = [match.span() for match in re.finditer('「[^「」]*」|《[^《》]*》|“[^“”]*”|"[^"]*"', text)]
        inside = [any(start < m["start"] and m["end"] < end for start, end in quoted) for m in mentions]
        for index, mention in reversed(list(enumerate(mentions))):
            if all(inside) or not inside[index]:
                self.words = self.words[: mention["start"]] + chr(FIRST_DATE + index) + self.words[mention["end"] :]

    def dates(self, words: str) -> list[Mention]:
        return [self.mentions[ord(mark) - FIRST_DATE] for mark in re.findall(DATE, words)]

    def restore(self, words: str, which: Sequence[Mention]) -> str:
        for mention in which:
            words = words.replace(chr(FIRST_DATE + self.mentions.index(mention)), mention["text"])
        return words

    def settle(self, words: str) -> str:
        """Leaves the dates that are deadlines. In 今日の授業のレポートは金曜まで, 今日 is part of the name."""
        dates = self.dates(words)
        real = [m for m in dates if m["role"] != "modifier" and (m["problem"] != "vague" or m["role"] == "deadline")]
        words = self.restore(words, [m for m in dates if m not in real]) if real else words
        # A day and a time that stand apart were given the same value.
        for first, second in pairwise(real):
            if (first["date"], first["time"]) == (second["date"], second["time"]) and first.get("shared"):
                mark = chr(FIRST_DATE + self.mentions.index(second))
                words = words.replace(mark, chr(FIRST_DATE + self.mentions.index(first)))
        return words

    def count(self, words: str) -> int:
        return len(set(re.findall(DATE, words)))

    def clauses(self, sentence: str) -> list[str]:
        """Cuts a sentence wherever both sides ask for something."""
        for pattern in _CUTS:
            cuts = list(pattern.finditer(sentence))[:MAX_TASKS]
            for cut in cuts:
                left, right = sentence[: cut.start()], sentence[cut.end() :]
                if self._stands_alone(left) and self._stands_alone(right):
                    return [*self.clauses(left), *self.clauses(right)]
        if _action(sentence) not in {None, "add"}:
            return [sentence]
        sentence = self.settle(sentence)
        marks = list(re.finditer(DATE, sentence))
        if self.count(sentence) < 2:
            return [sentence]
        if clean(sentence[: marks[0].start()]):
            ends = [after.end() for mark in marks[:-1] if (after := _AFTER_DATE.match(sentence, mark.end()))]
        else:
            ends = [mark.start() for mark in marks[1:]]
        return [sentence[start:end] for start, end in pairwise([0, *ends, len(sentence)])]

    def _stands_alone(self, words: str) -> bool:
        action = _action(words)
        if action in {None, "add"}:
            shared = any(mention.get("shared") for mention in self.dates(words))
            return self.count(words) > 0 and not shared and bool(clean(words))
        return action in {"complete", "delete", "update", "reopen"} and bool(self._target(words, action).strip())

    def _target(self, words: str, action: Action) -> str:
        pattern = {"delete": cues.DELETE, "complete": cues.COMPLETE, "reopen": cues.REOPEN}.get(action, cues.CHANGE)
        for _ in range(3):
            words = clean(_TARGET_FILLER.sub(" ", pattern.sub(" ", words)))
        return words

    def task(self, words: str) -> Task:
        action, dates = _action(words), self.dates(words)
        if action == "undo":
            return Task(action="undo")
        if action in {None, "add"}:
            title = clean(words)
            about_the_list = is_general(title) and (
                not dates or dates[0]["role"] == "modifier" or dates[0]["problem"] == "vague"
            )
            about_the_list |= is_general(title) and bool(re.search(f"{DATE}(?:まで)?[の的]", words))
            about_the_list |= not dates and bool(cues.FEELING.search(words)) and not cues.REMIND.search(words)
            if not about_the_list or cues.ADD.search(words) or (dates and cues.REMIND.search(words)):
                title = "" if cues.LIST_NAME.fullmatch(title) or (not dates and is_general(title)) else title
                return Task(action="add", words=title, when=dict(dates[0]) if dates else None)
            action = "list"
        assert action
        if action == "list":
            show: Show = "overdue" if cues.OVERDUE.search(words) else "done" if cues.FINISHED.search(words) else "open"
            named = clean(cues.NOT.sub(" ", cues.LIST.sub(" ", words)))
            return Task(action="list", words=named, when=dict(dates[-1]) if dates else None, show=show)
        task = Task(action=action)
        if action == "update":
            words = self._change(task, words, dates)
        elif dates and re.fullmatch(r"\w+号", dates[0]["text"]) and dates[0]["role"] == "plain":
            words, task.unsure = self.restore(words, dates[:1]).replace("号", "番"), True
        elif dates and (action == "delete" or dates[0]["role"] != "plain"):
            task.on = dict(dates[0])
        task.numbers, rest = positions(target := self._target(words, action))
        task.words = target if rest or not task.numbers else ""
        whole_list = (
            not task.numbers
            and is_general(task.words)
            and re.search("(?:リスト|清单|列表)(?!から|里)|(?:clear|delete) .*list$", words)
        )
        task.everything = bool(cues.EVERYTHING.search(words) or whole_list)
        return task

    def _change(self, task: Task, words: str, dates: list[Mention]) -> str:
        """Fills in what is to change, and returns the words that name the deadline."""
        length = cues.LENGTH.search(self.restore(words, dates[-1:]))
        if length and dates and length[0] == dates[-1]["text"]:  # the 1日 of 1日延長 is not the 1st
            words, dates = self.restore(words, dates[-1:]), dates[:-1]
        if dates:
            task.when, task.on = dict(dates[-1]), dict(dates[0]) if len(dates) > 1 else None
        renamed = next((match for pattern in cues.RENAME if (match := pattern.search(words))), None)
        if renamed and not dates:
            task.new_title = renamed["new"].strip(' 「」"“”。.!')
            return renamed["old"]
        if length := cues.LENGTH.search(words):
            earlier = bool(cues.EARLIER.search(words))
            endings = (" later", " ago") if length[0].isascii() else ("後", "前")
            task.shift, task.when, task.on = length[0] + endings[earlier], None, task.when
            return words.replace(length[0], " ")
        return words


def _near_its_date(sentence: str) -> str:
    """Keeps the words around each date, because the patterns are slow on thousands of characters."""
    sentence = re.sub(r"\s{2,}", " ", sentence)
    return re.sub(f"[^{DATE[1:-1]}]{{301,}}", lambda run: f"{run[0][:150]} {run[0][-150:]}", sentence)


def read(text: str, mentions: Sequence[Mention]) -> list[Task]:
    """What a message asks for, given the dates that the `find_dates` tool found in it."""
    message = _Message(text, mentions)
    sentences = [_near_its_date(sentence) for sentence in split_sentences(message.words, "notes") if sentence.strip()]
    if len(sentences) > MAX_TASKS:  # a whole e-mail, pasted
        sentences = [sentence for sentence in sentences if re.search(DATE, sentence)] or sentences[:1]
    sentences = [
        "".join(part for part in re.split("(?<=[、，,])", sentence) if not is_chatter(part) or _action(part))
        for sentence in sentences
    ]
    sentences = [sentence for sentence in sentences if sentence.strip()]
    tasks = [message.task(clause) for sentence in sentences for clause in message.clauses(sentence)]
    return [each for task in _tidy(tasks) for each in _one_each(task)] or [Task(action="list")]


def _one_each(task: Task) -> list[Task]:
    """ "The essay and the quiz are both due Monday" is two deadlines."""
    if task.action != "add" or not task.when or not _EACH.search(task.words):
        return [task]
    names = [name for part in parts(_EACH.sub("", task.words)) if (name := clean(part))]
    return [task.model_copy(update={"words": name}) for name in names] if len(names) > 1 else [task]


def _tidy(tasks: list[Task]) -> list[Task]:
    """Gives "It is due Friday" the name from the sentence before, and drops remarks that ask for nothing."""
    for first, second in pairwise(tasks):
        if first.action == "add" and not first.when and first.words and is_general(second.words) and not second.numbers:
            if second.action != "list" and (second.action != "add" or second.when):
                second.words, first.words = first.words, ""
        elif first.action == second.action == "add" and first.when and not first.words and not second.when:
            first.words, second.words = second.words, ""
        elif first.action == second.action == "add" and first.when and second.when and not second.words:
            second.words = "" if second.when.get("shared") else first.words
            second.when = None if second.when.get("shared") else second.when
    marked = any(task.when and task.when["role"] == "deadline" for task in tasks)

    def is_remark(task: Task) -> bool:
        if task.action != "add":
            return False
        if not task.when:
            return not cues.ends_with_a_task(task.words)
        today = task.when["role"] != "deadline" and task.when["today"]
        return marked and today and not cues.TASK_NOUN.search(task.words)

    asked = [task for task in tasks if not is_remark(task)]
    writes = [task for task in asked if task.action != "list"]
    return writes or asked[:1] or [max(tasks, key=lambda task: len(task.words))] if tasks else []
