"""The list holds the next of a series. This finds its others, and tells which one a task means."""

import datetime as dt
from collections.abc import Collection, Iterable, Sequence

from ...turn import Turn
from . import targets
from .card import Item
from .request import Task
from .tools import LIST_DEADLINES, Mention


def days_of(mention: Mention | None, today: dt.date) -> list[dt.date]:
    if not mention or mention.repeat or not mention.dated:
        return []
    days = [*mention.period, *(each.date for each in mention.alternatives), *filter(None, [mention.date])]
    return days + [today] * bool(days and mention.up_to)


async def unlisted(turn: Turn, items: Sequence[Item], days: Iterable[dt.date]) -> list[Item]:
    """Those from the first of the days to the last that the list lacks, numbered after its open lines."""
    days = sorted(days)
    if not days or not any(item.repeat for item in items):
        return []
    found = await turn.call(LIST_DEADLINES, start=str(days[0]), end=str(days[-1]), now=turn.now.isoformat())
    known, last = {item.id for item in items}, sum(not item.done for item in items)
    others = [each for each in found.deadlines if each.repeat and each.id not in known]
    return [Item(**dict(each), number=number) for number, each in enumerate(others, last + 1)]


def in_order(items: Iterable[Item]) -> list[Item]:
    return sorted(items, key=lambda item: (item.done, item.date, item.time or dt.time.max))


def series_of(item: Item) -> str:
    return item.repeat.series if item.repeat else item.id


def next_of(item: Item, items: Iterable[Item]) -> Item | None:
    ahead = (each for each in in_order(items) if not (each.done or each.overdue))
    return next((each for each in ahead if series_of(each) == series_of(item)), None)


def after_end(item: Item, last: dt.date | None, items: Sequence[Item]) -> list[Item]:
    """Those that ending its series removes. An id ends with the day that the rule gave, even if it has moved."""
    following = next_of(item, items)
    end = f"{last:%Y%m%d}" if last else following.id[-8:] if following else None
    return [
        each for each in items if end and series_of(each) == series_of(item) and not each.done and each.id[-8:] > end
    ]


def narrowed(task: Task, pool: Sequence[Item], focus: Collection[str]) -> list[Item]:
    """A name means the next of its series. Completing or skipping may also mean one that was missed."""

    def preference(item: Item) -> tuple[bool, bool, int]:
        behind = item.overdue or item.done
        return item.id not in focus, behind, item.date.toordinal() * (-1 if behind else 1)

    chosen: dict[str, Item] = {}
    for item in sorted(pool, key=preference):
        chosen.setdefault(series_of(item), item)
    missed_too = task.action in ("complete", "skip") and not task.scope
    kept = {item.id for item in chosen.values()}
    if missed_too:
        firsts = {series_of(item): item.id for item in reversed(pool) if not item.overdue}
        kept |= {*firsts.values(), *(item.id for item in pool if item.overdue)}
    return [item for item in pool if item.id in kept]


def on_day(task: Task, pool: Sequence[Item], today: dt.date) -> list[Item]:
    """ "Thursday's quiz is done", said on Friday, is yesterday's if that is still open."""
    assert task.on
    if task.action == "complete" and task.on.within == "week" and task.on.date:
        before = task.on.date - dt.timedelta(days=7)
        if late := [item for item in pool if item.repeat and item.date == before <= today]:
            return [*late, *(item for item in targets.within(task.on, pool) if not item.repeat)]
    return targets.within(task.on, pool)
