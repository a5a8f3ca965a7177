"""Reads the answer to a question that this skill asked."""

import datetime as dt
import re
from collections.abc import Sequence

from ...text.answers import is_no, read_answer
from ...text.folding import normal_width
from . import cues, plain, series_rules, targets
from .card import Item
from .questions import Option, Question
from .request import Task
from .rules import MAX_LENGTH, read
from .targets import is_general, positions
from .titles import clean
from .tools import Mention

_BOTH = re.compile(r"(?:両方|どっちも|どちらも|两个都?|都|both)\W*", re.IGNORECASE)
_ALL = re.compile(r"(?:全部|ぜんぶ|すべて|所有|all(?: of them)?)\W*", re.IGNORECASE)
_KEEP = re.compile(
    r"\b(?:only|just|save|keep)\b|だけ|のみ|保存(?:して|する)?|登録(?:して|する)?|只要|就要?", re.IGNORECASE
)


def answer(question: Question, text: str, mentions: Sequence[Mention], items: Sequence[Item]) -> list[Task] | None:
    """The tasks as the answer completes them; none if the user declines; None if the message is not an answer."""
    task, text = question.task.model_copy(deep=True), text.strip()
    if len(text) > MAX_LENGTH:
        return None
    if is_no(text, "check") or cues.GIVES_UP.search(text):
        return []
    clicked = [question.options[question.choices.index(text)]] if text in question.choices[:-1] else []
    # A question that showed the whole edit has settled any doubt. "Which one?" does not show the new date.
    task.doubt &= task.action == "update" and question.kind != "date"
    agrees = not mentions and _agrees(text, task)
    if question.kind == "date":
        chosen = clicked or (question.options if agrees and len(question.options) == 1 else [])
        return _dated(task, chosen, question, text, mentions)
    if question.kind == "scope":
        edits = [option.edit for option in clicked or _in_scope(question, text, mentions) if option.edit]
        return [Task(action=edit.action, edit=edit) for edit in edits] or ([task] if agrees else None)
    if question.kind in ("preview", "either"):
        chosen = clicked or (_ticked(question, text, agrees) if question.kind == "preview" else [])
        edits = [option.edit for option in chosen if option.edit]
        return [Task(action=edit.action, edit=edit) for edit in edits] if edits or agrees else None
    if question.kind == "confirm":
        clicked = question.options if agrees else []
    elif _BOTH.fullmatch(text) and len(question.options) != 2:
        return [task]  # which asks again
    task.ids = [option.id for option in clicked or _picked(question, text, mentions, items)]
    return [task] if task.ids else None


def _agrees(text: str, task: Task) -> bool:
    """A yes, or the very command again, with no word that could qualify it."""
    said = read_answer(text, "check")
    if said.stance == "no" or not (rest := _KEEP.sub(" ", said.rest).strip()):
        return said.stance != "no" and bool(said.stance or said.rest)
    asked, *others = read(rest, [])
    same = asked.action == task.action and not (others or asked.numbers or asked.doubt or asked.new_title)
    return (
        same
        and targets.only_points(asked.words)
        and (said.stance == "yes" or task.action != "add" or bool(cues.ADD.search(rest)))
    )


def _in_scope(question: Question, text: str, mentions: Sequence[Mention]) -> list[Option]:
    """ "Just this once" or 全部, with at most the command again."""
    scope = "one" if _KEEP.search(text) else series_rules.scope_in(text)
    if scope not in ("one", "series") or any(not m.period for m in mentions) or cues.NOT.search(text):
        return []
    for mention in mentions:  # 今週だけ
        text = text.replace(mention.text, " ")
    rest = _KEEP.sub(" ", series_rules.SCOPES[scope].sub(" ", text))
    fits = not clean(rest) or targets.only_points(clean(rest)) or _agrees(rest, question.task)
    return [question.options[scope == "series"]] if fits else []


def _ticked(question: Question, text: str, agrees: bool) -> list[Option]:
    if agrees:
        return [option for option in question.options if option.ticked]
    said = read_answer(normal_width(text), "check")
    words = _KEEP.sub(" ", said.rest).strip() if said.stance != "no" else ""
    if _ALL.fullmatch(words) or (_BOTH.fullmatch(words) and len(question.options) == 2):
        return question.options
    numbers = set(positions(words)[0])
    chosen = [option for option in question.options if option.number in numbers]
    return chosen if len(chosen) == len(numbers) else []


def _picked(question: Question, text: str, mentions: Sequence[Mention], items: Sequence[Item]) -> Sequence[Option]:
    asked = read(text, mentions)[0]
    if question.kind != "which" or asked.action not in {"add", "list", question.task.action}:
        return []
    if numbers := asked.numbers or positions(re.sub("号$", "", text))[0]:
        by_place = targets.counts_places(text)
        return [
            each for place, each in enumerate(question.options, 1) if (place if by_place else each.number) in numbers
        ]
    if _BOTH.fullmatch(text) or _ALL.fullmatch(text):
        return question.options
    offered = [item for item in items if item.id in {option.id for option in question.options}]
    if mentions:
        offered = targets.within(mentions[0], offered)
    if words := re.sub("の?(?:ほう|方)$|那个$| one$", "", asked.words):
        offered = offered if is_general(words) and mentions else targets.named(words, offered)
    return [Option(id=offered[0].id)] if len(offered) == 1 and (mentions or words) else []


def _dated(
    task: Task, chosen: Sequence[Option], question: Question, text: str, mentions: Sequence[Mention]
) -> list[Task] | None:
    earlier, (asked, *others) = task.when or Mention(), read(text, mentions)
    if not chosen and question.options and (numbers := positions(text)[0]):
        chosen = [option for number, option in enumerate(question.options, 1) if [number] == numbers]
    if not chosen and len(mentions) == 1 and mentions[0].problem == "vague" and (period := mentions[0].period):
        # "4 March or 3 April?" "March."
        inside = [option for option in question.options if option.date and period[0] <= option.date <= period[-1]]
        chosen = inside if len(inside) == 1 and is_general(asked.words) else []
    if chosen:
        settled: dict[str, object] = {"dated": True, "problem": None, "alternatives": [], "within": None}
        task.when = earlier.model_copy(update={"date": chosen[0].date, "time": chosen[0].time, **settled})
        return [task]
    own_name = not is_general(asked.words) and asked.words != task.words
    if not mentions:
        named = task.action == asked.action == "add" and not task.words and own_name
        return [asked] if named and plain.is_name(asked.words, errand=True) else None
    if others or (own_name and (task.words or task.ids)) or asked.action not in {"add", "update", "list"}:
        return None
    if (asked.action == "list" and cues.LIST.search(text)) or (own_name and not plain.is_name(asked.words, True)):
        return None
    task.words = task.words or asked.words
    task.when = when = (asked.when or mentions[0]).model_copy()
    if when.date and when.within == "week" and earlier.period and (earlier.period[1] - earlier.period[0]).days == 6:
        # "Next week." "Which day?" "Wednesday."
        when.date = earlier.period[0] + dt.timedelta(days=when.date.weekday())
        when.problem, when.alternatives, when.within = None, [], None
    elif when.problem == "past" and any(option.date == when.date for option in question.options):
        when.problem = None
    when.time = when.time or earlier.time
    if earlier.repeat and earlier.problem == "vague" and not when.repeat:  # "Every week." "Which day?" "Friday."
        when.repeat = earlier.repeat.starting(when.date) if when.date else earlier.repeat
    return [task]
