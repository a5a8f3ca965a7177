"""Splits a short message into the things it asks for, with no model."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ...text.questions import is_question
from ...text.sentences import split_sentences
from . import cues
from .cues import DATE, FIRST_DATE
from .listed_dates import share_a_title
from .request import MAX_TASKS, Action, Show, Task
from .targets import counts_places, is_general, parts, positions
from .titles import clean, is_chatter
from .tools import Mention

MAX_LENGTH = 400
"""A longer message is no command, and no pattern sees more than this."""

_CUTS = [
    re.compile(r"[、，,]"),
    re.compile(
        rf"\b(?:and|then|also|plus)\b|それと|それから|あと|还有|另外|然后|以及| / |(?<![平昭令共])[和跟](?={DATE})"
    ),
]
_AFTER_DATE = re.compile(r"(?:までに?|締め?切り?|[之以]?前|截止|要?提?交|提出|です|で|と|和|\s)*")
_REJECTED = re.compile(
    rf"(?i)[,，(]? ?(?:\b(?:not|instead of|rather than) (?:on |by )?|而?不是){DATE}(?:[,，]?而?是|\))?"
)
_IN_A_NAME = re.compile(rf"(?![到成为至在了、,]{{0,2}}{DATE})[^{DATE[1:-1]}]+{DATE}")
_EACH = re.compile(r"(?:[は、,] ?| are | )?(?:どっちも|どちらも|両方(?:とも)?|都|both)$", re.IGNORECASE)
_TARGET_FILLER = re.compile(
    r"\b(?:as|off|back|complete|done|by|from|to|of|earlier|later|forward)\b\s*$|\bdue$|都|にして$|として$|[把将]|のほう",
    re.IGNORECASE,
)


def _is_verb(cue: re.Pattern[str], words: str) -> bool:
    """Before "… is due Friday", 変更 or 取消 is part of a name."""
    due = re.search(
        rf"{DATE}(?:まで|[がに]?締|〆|截止|[之以]?前|到期)(?![の的])"
        rf"|(?:[締〆]め?切り?|期限|截止(?:日期|时间)?|ddl)[はが是：: ]*{DATE}",
        words,
    )
    return any(not (due and not m[0].isascii() and _IN_A_NAME.match(words, m.end())) for m in cue.finditer(words))


def _action(words: str) -> Action | None:
    dated = bool(re.search(DATE, words))
    asks = (is_question(words) or bool(cues.WHICH_OR_WHETHER.search(words))) and not cues.POLITE_QUESTION.search(words)
    if cues.UNDO.search(words):
        return "undo"
    if cues.REOPEN.search(words) and not asks and not dated:
        return "reopen"
    if cues.NOT.search(words):
        return None if dated else "list"
    remind = cues.REMIND.search(words)  # "remind me to cancel" adds, and "cancel the reminder" does not
    if cues.ADD.search(words) or (remind and not cues.DELETE.search(words[: remind.start()][:6])):
        only_asks = not cues.ADD.search(words) and cues.LIST.search(words) and not dated
        return "list" if only_asks else "add"
    if any(pattern.search(words) for pattern in cues.RENAME) and not dated:
        return "update"
    if not asks:
        # 金曜までに履修をキャンセル is a thing to do, not a thing to delete.
        to_do = re.search(rf"{DATE}(?:までに|[之以]?前(?!的))|\b(?:by|before) {DATE}", words)
        if _is_verb(cues.DELETE, words) and not to_do:
            return "delete"
        if _is_verb(cues.COMPLETE, words) and not to_do and not cues.FINISHED.search(words):
            return "complete"
        errand = re.search(rf"(?i)^\s*(?:update|change|move)\b.* (?:by|due) {DATE}|{DATE}までに?[^に変延修訂]", words)
        if (_is_verb(cues.CHANGE, words) and not errand) or cues.CORRECTS.search(words):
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
        self.further: dict[int, list[Mention]] = {}
        """The dates listed after one, by where that one starts."""
        self.words = re.sub(DATE, " ", text)
        quoted = [match.span() for match in cues.QUOTATION.finditer(text)]
        inside = [any(start < m.start and m.end < end for start, end in quoted) for m in mentions]
        for index, mention in reversed(list(enumerate(mentions))):
            if all(inside) or not inside[index]:
                self.words = self.words[: mention.start] + chr(FIRST_DATE + index) + self.words[mention.end :]

    def dates(self, words: str) -> list[Mention]:
        return [self.mentions[ord(mark) - FIRST_DATE] for mark in re.findall(DATE, words)]

    def restore(self, words: str, which: Sequence[Mention]) -> str:
        for mention in which:
            words = words.replace(chr(FIRST_DATE + self.mentions.index(mention)), mention.text)
        return words

    def settle(self, words: str) -> str:
        """Leaves the dates that are deadlines. In 今日の授業のレポートは金曜まで, 今日 is part of the name."""
        dates = self.dates(words)
        real = [m for m in dates if m.role != "modifier" and (m.problem != "vague" or m.role == "deadline")]
        words = self.restore(words, [m for m in dates if m not in real]) if real else words
        # A day and a time that stand apart were given the same value.
        for first, second in reversed(list(pairwise(real))):
            if (first.date, first.time) == (second.date, second.time) and first.shared:
                mark = chr(FIRST_DATE + self.mentions.index(second))
                words = words.replace(mark, chr(FIRST_DATE + self.mentions.index(first)))
                self.further.setdefault(first.start, []).extend(self.further.pop(second.start, []))
        return words

    def gather(self, words: str) -> str:
        """Leaves the first of the dates that share a title."""
        cut = re.split(f"({DATE})", words)
        for at in range(len(cut) - 3, 1, -2):
            first, second = self.dates(cut[at - 1] + cut[at + 1])
            same = (first.date, first.time) == (second.date, second.time)
            if not same and share_a_title(cut[at - 2], cut[at], cut[at + 2]):
                self.further[first.start] = [second, *self.further.pop(second.start, [])]
                del cut[at : at + 2]
        return "".join(cut)

    def on_each_date(self, task: Task) -> list[Task]:
        further = self.further.get(task.when.start, []) if task.when and task.action == "add" else []
        return [task, *(task.model_copy(update={"when": when}) for when in further)]

    def count(self, words: str) -> int:
        return len(set(re.findall(DATE, words)))

    def clauses(self, sentence: str) -> list[str]:
        """Cuts a sentence wherever both sides ask for something."""
        if _action(sentence) in {None, "add"}:
            sentence = self.gather(sentence)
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
            lasts = [mark for mark, following in pairwise(marks) if mark[0] != following[0]]
            ends = [after.end() for mark in lasts if (after := _AFTER_DATE.match(sentence, mark.end()))]
        else:
            ends = [following.start() for mark, following in pairwise(marks) if mark[0] != following[0]]
        return [sentence[start:end] for start, end in pairwise([0, *ends, len(sentence)])]

    def _stands_alone(self, words: str) -> bool:
        action = _action(words)
        if action in {None, "add"}:
            dates = self.dates(words)
            elsewhere = {(m.date, m.time) for m in self.mentions if m.shared and m not in dates}
            torn = any(m.shared and (m.date, m.time) in elsewhere for m in dates)
            return bool(dates) and not torn and bool(clean(words))
        return action in {"complete", "delete", "update", "reopen"} and bool(self._target(words, action).strip())

    def _target(self, words: str, action: Action) -> str:
        pattern = {"delete": cues.DELETE, "complete": cues.COMPLETE, "reopen": cues.REOPEN}.get(action, cues.CHANGE)
        for _ in range(3):
            words = clean(_TARGET_FILLER.sub(" ", pattern.sub(" ", cues.CORRECTS.sub(" ", words))))
        return words

    def task(self, words: str) -> Task:
        action, dates = _action(words), self.dates(words)
        if action == "undo":
            return Task(action="undo")
        if action in {None, "add"}:
            title = clean(words)
            about_the_list = is_general(title) and (
                not dates or dates[0].role == "modifier" or dates[0].problem == "vague"
            )
            about_the_list |= is_general(title) and bool(re.search(f"{DATE}(?:まで)?[の的]", words))
            about_the_list |= not dates and bool(cues.FEELING.search(words)) and not cues.REMIND.search(words)
            if not about_the_list or cues.ADD.search(words) or (dates and cues.REMIND.search(words)):
                title = "" if cues.LIST_NAME.fullmatch(title) or (not dates and is_general(title)) else title
                return Task(action="add", words=title, when=dates[0] if dates else None)
            action = "list"
        assert action
        if action == "complete" and any(
            date.role == "plain" and not date.today and date.dated for date in dates if date.text[-1] != "号"
        ):
            return Task(action="list", words=self._target(words, action), doubt=True)  # it only will be done
        if action == "list":
            show: Show = "overdue" if cues.OVERDUE.search(words) else "done" if cues.FINISHED.search(words) else "open"
            named = clean(cues.NOT.sub(" ", cues.LIST.sub(" ", cues.OVERDUE.sub(" ", words))))
            named = re.sub(r"(?i)(?:\bdue )?\b(?:in|during)$", "", named).strip() if dates else named
            return Task(action="list", words=named, when=dates[-1] if dates else None, show=show)
        task = Task(action=action)
        if action == "update":
            words = self._change(task, words, dates)
        elif dates and re.fullmatch(r"[^\W月]+号", dates[0].text) and dates[0].role == "plain":
            words, task.unsure = self.restore(words, dates[:1]).replace("号", "番"), True
        elif dates and (action == "delete" or dates[0].role != "plain"):
            task.on = dates[0]
        task.numbers, rest = positions(target := self._target(words, action))
        task.by_place = bool(task.numbers) and counts_places(target)
        task.words = target if rest or not task.numbers else ""
        whole_list = (
            not task.numbers
            and is_general(task.words)
            and re.search("(?:リスト|清单|列表)(?!から|里)|(?:clear|delete) .{0,200}list$", words)
        )
        task.everything = bool(cues.EVERYTHING.search(words) or whole_list)
        return task

    def _change(self, task: Task, words: str, dates: list[Mention]) -> str:
        """Fills in what is to change, and returns the words that name the deadline."""
        length = cues.LENGTH.search(self.restore(words, dates[-1:]))
        if length and dates and dates[-1].text.removeprefix(length[0]) in ("", " later", " earlier", "後", "后"):
            # The 1日 of 1日延長 is not the 1st, and "a week later" does not count from today.
            words, dates = self.restore(words, dates[-1:]), dates[:-1]
        if dates:
            task.when, task.on = dates[-1], dates[0] if dates[0] is not dates[-1] else None
        renamed = next((match for pattern in cues.RENAME if (match := pattern.search(words))), None)
        if renamed and not dates:
            task.new_title = renamed["new"].strip(' 「」"“”。.!')
            return renamed["old"]
        if length := cues.LENGTH.search(words):
            earlier = bool(cues.EARLIER.search(words))
            endings = (" later", " ago") if length[0].isascii() else ("後", "前")
            task.shift, task.when, task.on = length[0] + endings[earlier], None, task.when
            return re.sub(f"{re.escape(length[0])}(?:後ろ?に?|后)?", " ", words)
        return words


def read(text: str, mentions: Sequence[Mention]) -> list[Task]:
    """What a message asks for, given the dates that the `find_dates` tool found in it."""
    if len(text) > MAX_LENGTH:
        return [Task(action="list", doubt=True)]
    message = _Message(text, mentions)
    words, corrects = _REJECTED.subn(" ", message.words) if len(mentions) > 1 else (message.words, 0)
    sentences = [re.sub(r"\s{2,}", " ", each) for each in split_sentences(words, "notes") if each.strip()]
    sentences = [
        "".join(part for part in re.split("(?<=[、，,])", sentence) if not is_chatter(part) or _action(part))
        for sentence in sentences
    ]
    sentences = [sentence for sentence in sentences if sentence.strip()]
    tasks = [message.task(clause) for sentence in sentences for clause in message.clauses(sentence)]
    kept = _tidy(tasks)
    left_over = any(task.words and not any(task is each for each in kept) for task in tasks)
    for task in kept:
        task.doubt |= left_over or bool(corrects)
        task.action = "update" if corrects and task.action == "add" else task.action
    kept = [each for task in kept for each in message.on_each_date(task)]
    return [each for task in kept for each in _one_each(task)] or [Task(action="list", doubt=True)]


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
            second.words = "" if second.when.shared else first.words
            second.when = None if second.when.shared else second.when
    marked = any(task.when and task.when.role == "deadline" for task in tasks)

    def is_remark(task: Task) -> bool:
        if task.action != "add":
            return False
        if not task.when:
            return not cues.ends_with_a_task(task.words)
        today = task.when.role != "deadline" and task.when.today
        return marked and today and not cues.TASK_NOUN.search(task.words)

    asked = [task for task in tasks if not is_remark(task)]
    writes = [task for task in asked if task.action != "list"]
    return writes or asked[:1] or [max(tasks, key=lambda task: len(task.words))] if tasks else []
