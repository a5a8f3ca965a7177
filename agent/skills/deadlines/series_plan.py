"""What a task does to a deadline that repeats: to this one, to the series, or a question which."""

import datetime as dt

from ...phrase import Language, Phrase
from . import repeat_wording, wording
from .card import Item
from .questions import CANCEL, Asked, Option, Question
from .repeat import Repeat
from .request import Task
from .tools import Edit, Mention, Moment

_ONE, _ALL = Phrase("この回だけ", "Only this one", "只是这一次"), Phrase("繰り返し全体", "The whole series", "整个系列")
BUTTONS = (_ONE, _ALL)
_REPEATS = Phrase("「{title}」は{rule}の繰り返しです。", "“{title}” repeats {rule}.", "“{title}”是重复事项：{rule}。")
_DELETE = Phrase(
    "{old}の回だけ削除しますか、繰り返し全体を削除しますか？",
    "Shall I delete only the one on {old}, or the whole series?",
    "只删除{old}这一次，还是删除整个系列？",
)
_MOVE = Phrase(
    "{old}の回だけ{new}に変更しますか、この先の繰り返し全体を変更しますか？",
    "Shall I move only the one on {old} to {new}, or the whole series from then on?",
    "只把{old}这一次改到{new}，还是之后的整个系列都改？",
)
_NONE_THEN = Phrase("「{title}」は{said}にはありません。", "There is no “{title}” {said}.", "{said}没有“{title}”。")


def repeats(item: Item) -> Phrase:
    assert item.repeat
    return _REPEATS.format(title=item.title, rule=repeat_wording.rule(item.repeat.rule, item.repeat.time))


def none_on(on: Mention, item: Item) -> Phrase:
    assert item.repeat
    said = Phrase(f"「{on.text}」", f"for “{on.text}”", f"“{on.text}”")
    return _NONE_THEN.format(title=item.title, said=said) + repeat_wording.coming(item.repeat)


def new_rule(when: Mention, item: Item) -> tuple[Repeat, dt.date] | None:
    """The rule and where it starts. "Every other week" keeps the day that the deadline has."""
    if not (rule := when.repeat):
        return None
    if when.date and not when.problem:
        return rule, when.date
    if not rule.lacks_a_day or when.problem != "vague":
        return None
    old = item.repeat.rule if item.repeat else None
    if old and old.unit == rule.unit:
        return rule.model_copy(update={"weekdays": old.weekdays, "nth": old.nth, "days": old.days}), item.date
    return rule.on(item.date), item.date


def ending(task: Task, item: Item) -> Edit | None:
    """None if the last day is unclear."""
    assert item.repeat
    if task.endless or task.times:
        rule = item.repeat.rule.pattern.model_copy(update={"count": task.times}) if task.times else None
        return Edit(action="update", id=item.id, scope="series", endless=task.endless, repeat=rule)
    if not (when := task.when):
        return Edit(action="end", id=item.id)
    last = when.period[-1] if when.period else when.date if when.problem in (None, "past") else None
    return Edit(action="end", id=item.id, date=last) if last else None


def scoped(task: Task, edit: Edit, item: Item, language: Language) -> Edit | Asked:
    if not item.repeat or item.done or edit.action in ("reopen", "end") or edit.scope:
        return edit
    whole = edit.model_copy(update={"scope": "series"})
    if task.scope == "missed":
        return edit.model_copy(update={"scope": "missed" if edit.action != "update" else None})
    if edit.action in ("complete", "skip"):
        return edit
    if edit.repeat or task.scope == "series" or (task.everything and not task.on and edit.action == "delete"):
        return whole
    if task.scope == "one" or task.on:
        return edit
    if edit.action == "update" and not (edit.date or edit.time):
        return whole  # a name or a course is that of them all
    moves_day = edit.date is not None and edit.date != item.date
    if moves_day and not (item.repeat.rule.has_one_day and (task.shift or (task.when and task.when.within))):
        return edit  # a date of its own can be that of only one
    new = wording.when(Moment(date=edit.date or item.date, time=edit.time or item.time))
    text = (_DELETE if edit.action == "delete" else _MOVE).format(old=wording.when(item), new=new)
    choices = [each[language] for each in (_ONE, _ALL, CANCEL)]
    options = [Option(edit=edit), Option(edit=whole)]
    return repeats(item) + text, Question(kind="scope", task=task, options=options, choices=choices)
