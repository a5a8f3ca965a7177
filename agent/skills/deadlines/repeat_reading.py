"""The date engine makes a rule from the words that a model quoted. They have been found in the conversation."""

import re
from contextlib import suppress

from ...reading.envelope import Misread
from ...turn import Turn
from .card import Item
from .prompt import Step
from .repeat import Repeat
from .tools import FIND_DATES, Mention

_WEEKDAY = re.compile(r"(?i)曜|[周期拜][一二三四五六日天]|\b(?:mon|tue|wed|thu|fri|sat|sun)")
_RECURS = re.compile(
    r"(?i)[毎每隔]|繰り返|定期|いつも|各回|重复|固定|都|every|each|always|repeat|recur|(?:week|month|dai)ly|days\b"
)


def speaks_of_repeats(*texts: str) -> bool:
    return any(map(_RECURS.search, texts))


async def _read(turn: Turn, text: str) -> list[Mention]:
    return (await turn.call(FIND_DATES, text=text, now=turn.now.isoformat())).mentions


async def _rule(turn: Turn, text: str) -> Mention | None:
    return next((mention for mention in await _read(turn, text) if mention.repeat), None)


async def _ending(turn: Turn, words: str) -> Repeat:
    for text in (f"every day {words}", f"every day until {words}"):
        found = await _rule(turn, text)
        if found and found.repeat and (found.repeat.until or found.repeat.count):
            return found.repeat
    raise Misread(f"“{words}” is no last day and no number of times. Copy those words, or leave `until` empty.")


async def end(turn: Turn, words: str) -> tuple[Mention | None, int]:
    """The last day, or the number of times."""
    rule = await _ending(turn, words)
    return Mention(text=words, date=rule.until) if rule.until else None, rule.count or 0


async def with_rule(turn: Turn, step: Step, when: Mention | None, moved: Item | None) -> Mention | None:
    """`moved` is the deadline that is being changed: if it repeats already, `repeats` alone says nothing new."""
    every, until = step.every.strip(), step.until.strip()
    every = every if every and (step.repeats or await _rule(turn, every)) else ""
    if when and when.repeat and not (step.repeats or every):
        # In 毎日少しずつ書いて、金曜まで the engine takes Friday for the end of a habit.
        alone = await _read(turn, step.date)
        if len(alone) == 1 and not alone[0].repeat and not await _rule(turn, when.text):
            return alone[0]
    if not (when and when.repeat and not when.problem):
        if not (every or (step.repeats and when and not (moved and moved.repeat))):
            return when
        when = await _from_parts(turn, step, when)
    if when.repeat and until and not (when.repeat.until or when.repeat.count):
        with suppress(Misread):  # "the end of term": the reply says that it has no end
            ending = await _ending(turn, until)
            when.repeat = when.repeat.model_copy(update={"until": ending.until, "count": ending.count})
    return when


async def _from_parts(turn: Turn, step: Step, when: Mention | None) -> Mention:
    found = await _rule(turn, step.every) if step.every.strip() else None
    rule = (found and found.repeat) or (when and when.repeat)
    if not rule and when and (when.within == "month" or _WEEKDAY.search(when.text)):
        rule = Repeat(unit="month" if when.within == "month" else "week")
    if not rule:
        raise Misread("Copy the words that say how often it repeats into `every`, or set `repeats` to false.")
    if when and when.dated and not when.repeat:
        rule = rule.starting(when.date) if when.date else rule
        return when.model_copy(
            update={
                "repeat": rule,
                "repeats": True,
                "within": None,
                "alternatives": when.alternatives * bool(when.problem),
            }
        )
    whole = found or when
    assert whole
    return whole.model_copy(update={"time": (when and when.time) or whole.time})
