"""Answers a question about the deadlines: first in a sentence, and then with the lines for the card."""

import datetime as dt
import re
from collections.abc import Sequence
from functools import reduce
from operator import add

from ...phrase import Phrase
from . import occurrences, plain, ranking, repeat_wording, series_plan, targets, wording
from .card import Item
from .request import Task
from .tools import Mention, Moment

_IN_SENTENCES = 3
_OPEN = Phrase("未完了の締め切り", "Open deadlines", "未完成的截止事项")
_KINDS = {
    "overdue": Phrase("期限切れの締め切り", "Overdue deadlines", "已过期的事项"),
    "done": Phrase("完了した締め切り", "Finished deadlines", "已完成的事项"),
}
_NOT_SAVED = Phrase("「{words}」は一覧には入っていません。", "“{words}” is not on your list.", "“{words}”不在列表里。")
_IN_ORDER = Phrase("一覧は締め切りの近い順です。", "The list has the soonest first.", "列表按截止时间从近到远排列。")
_DUE = Phrase(
    "「{title}」の締め切りは{when}です（{left}）。",
    "“{title}” is due {when} ({left}).",
    "“{title}”的截止时间是{when}（{left}）。",
)


def answer(
    task: Task, items: Sequence[Item], today: dt.date, opening: Phrase | None = None
) -> tuple[Phrase, list[Item]]:
    """What a model's `opening` has said is not said again."""
    found = [item for item in items if item.done == (task.show == "done") and (item.overdue or task.show != "overdue")]
    kind, lead = _KINDS.get(task.show, _OPEN), []
    if task.when and task.show != "ranked":
        found, kind = _during(task.when, found, kind, today)
    named = [item for item in items if item.id in task.ids]
    if not named and not targets.is_general(task.words):
        named = targets.asked_about(task.words, found) or ([] if task.when else targets.named(task.words, items))
        lead = [wording.NOT_FOUND.format(words=task.words)] if not named and plain.is_name(task.words) else []
        if lead and opening:  # which may have answered from the conversation
            return _NOT_SAVED.format(words=task.words), []
    if task.show == "ranked" and found:
        among = [item for item in named if not item.done]
        found = among if len({*map(occurrences.series_of, among)}) > 1 else found
        if opening and not found[0].overdue and (found[0].title in opening.ja or _is_dated(found[0], opening)):
            return _IN_ORDER, found
        return reduce(add, ranking.ranked(found, today)), found
    if task.when and any(item.repeat for item in named):  # "is there a quiz on the 14th?"
        series = {*map(occurrences.series_of, named)}
        if not (during := [item for item in found if occurrences.series_of(item) in series]):
            return series_plan.none_on(task.when, next(item for item in named if item.repeat)), []
        named = during
    elif any(item.repeat and not item.done for item in named):
        named = [item for item in named if not (item.repeat and item.done)]
    found = named or found
    if 0 < len(named) <= _IN_SENTENCES:
        said = [_due(item, today) for item in named if item.overdue or not (opening and _is_dated(item, opening))]
        for item in {occurrences.series_of(item): item for item in named}.values():
            said += [series_plan.repeats(item)] if item.repeat else []
    elif found:
        text = Phrase("{kind}は{count}件です：{names}。", "{kind} ({count}): {names}.", "{kind}共{count}项：{names}。")
        kind = Phrase("当てはまる締め切り", "Matching deadlines", "符合的截止事项") if named else kind
        said = [text.format(kind=kind, count=len(found), names=wording.names(found, today))]
    else:
        said = [Phrase("{kind}はありません。", "{kind}: none.", "没有{kind}。").format(kind=kind)]
    if late := sum(item.overdue and item not in found for item in items):
        said.append(Phrase(f"ほかに期限切れが{late}件あります。", f"Also overdue: {late}.", f"另有{late}项已过期。"))
    for item in {occurrences.series_of(item): item for item in items if item.overdue}.values():
        listed = sum(each.overdue and occurrences.series_of(each) == occurrences.series_of(item) for each in items)
        said += [repeat_wording.missed(item.title, item.repeat)] if item.repeat and item.repeat.missed > listed else []
    return reduce(add, [*lead, *said], Phrase.same("")), found


def _is_dated(item: Item, opening: Phrase) -> bool:
    """Whether it gives the deadline's day, and its time if it has one."""
    day = re.search(rf"(?<!\d){item.date.month}月{item.date.day}日", opening.ja)
    return bool(day) and (not item.time or f"{item.time.hour}:{item.time:%M}" in opening.ja)


def _due(item: Item, today: dt.date) -> Phrase:
    left = wording.remaining(item, today)
    return _DUE.format(title=item.title, when=wording.when(item), left=Phrase(left.ja, left.en.lower(), left.zh))


def _during(when: Mention, items: list[Item], kind: Phrase, today: dt.date) -> tuple[list[Item], Phrase]:
    days = when.period or sorted({*filter(None, [when.date]), *(each.date for each in when.alternatives)})
    if not days:
        return items, kind
    first, last = days[0], days[-1]
    if when.up_to and not when.period:
        first, scope = dt.date.min, Phrase("{b}までの{kind}", "{kind} up to {b}", "{b}之前{kind}")
    elif first == last:
        scope = Phrase("{a}の{kind}", "{kind} on {a}", "{a}{kind}")
    else:
        scope = Phrase("{a}から{b}までの{kind}", "{kind} from {a} to {b}", "{a}至{b}{kind}")
    a, b = (wording.when(Moment(date=day), today) for day in (days[0], last))
    return [item for item in items if first <= item.date <= last], scope.format(a=a, b=b, kind=kind)
