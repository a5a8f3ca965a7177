"""What a change did, with what follows from it for a series."""

from collections.abc import Sequence
from functools import reduce
from itertools import groupby
from operator import add

from ...phrase import Phrase
from . import repeat_wording, wording
from .tools import Effect

_ONE_BY_ONE = 3
_MANY = {
    "completed": Phrase(
        "「{title}」の{n}回分を完了にしました。", "Marked {n} of “{title}” as done.", "已把“{title}”的{n}次标记为完成。"
    ),
    "skipped": Phrase(
        "「{title}」の{n}回分をスキップしました。", "Skipped {n} of “{title}”.", "已跳过“{title}”的{n}次。"
    ),
    "restored": Phrase(
        "「{title}」の{n}回分を元に戻しました。", "Put {n} of “{title}” back.", "已还原“{title}”的{n}次。"
    ),
}
_ONLY_THIS = Phrase(
    "変えたのはこの回だけで、ほかは{rule}のままです。",
    "Only this one changed; the others stay {rule}.",
    "只改了这一次，其余仍是{rule}。",
)


def told(effects: Sequence[Effect]) -> list[Phrase]:
    said: list[Phrase] = []
    skipped = {_series(effect) for effect in effects if effect.outcome == "skipped"}
    for _, group in groupby(effects, key=lambda e: (e.outcome, e.whole, _series(e))):
        first, *others = group
        if len(others) >= _ONE_BY_ONE and first.outcome in _MANY:
            said.append(_MANY[first.outcome].format(title=first.deadline.title, n=len(others) + 1))
        else:
            said += map(wording.effect, [first, *others])
        # What is left of a series is said once, after the last change to it.
        if not (first.outcome == "ended" and _series(first) in skipped):
            said += _afterwards(first)
    return said


def _series(effect: Effect) -> str:
    return effect.deadline.repeat.series if effect.deadline.repeat else effect.deadline.id


def in_one(effects: Sequence[Effect]) -> Phrase:
    return reduce(add, told(effects))


def _afterwards(effect: Effect) -> list[Phrase]:
    if not (series := effect.deadline.repeat) or (effect.whole and effect.outcome in ("deleted", "withdrawn")):
        return []
    missed = [repeat_wording.missed(effect.deadline.title, series)] * bool(series.missed)
    if effect.whole:
        return [repeat_wording.coming(series), *missed]
    if effect.outcome == "updated":
        return [_ONLY_THIS.format(rule=repeat_wording.rule(series.rule.pattern, series.time))]
    return [repeat_wording.following(series), *missed] if effect.outcome in ("completed", "skipped") else []
