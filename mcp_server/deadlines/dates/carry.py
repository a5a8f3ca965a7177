"""What a date leaves out because its neighbour has said it: the day of 16時, the month of 26日, the week of 水曜."""

import datetime as dt
import re
from collections.abc import Collection
from itertools import pairwise
from typing import cast

from dateutil.relativedelta import relativedelta

from agent.text.conjunctions import AND, is_conjunction, joint

from .mention import Mention, Moment
from .pieces import Piece, Shift, Slots
from .resolve import DAY_SLOTS

_CLOCK = {"hour", "minute", "half", "part"}
_MONTH = {"year", "years", "month", "months"}
_DAY = DAY_SLOTS | {"shift", "rule", "vague", "lunar"}
_SENTENCE_END = re.compile(r"[。!?]|(?<!\n\d)\.\s|\n *\n")
_SEPARATOR = re.compile(rf"[,、;\n]|{AND}", re.ASCII)
_DESCRIBES = re.compile(r"\)?(?:[の的]|'s\b|に?(?:出された|出た|もらった)|布置)")
_NEXT_WEEKDAY = re.compile(r"next (?!w(?:ee)?k)")
_OWN_TITLE = re.compile(r" (?!(?:at|in|for|with|and|please)\b)[a-z]")
_FARTHEST, _HALF_A_MONTH = 200, 15


def is_bare_time(slots: Slots) -> bool:
    return "hour" in slots and not slots.keys() & _DAY


def _only(slots: Slots, names: Collection[str]) -> Slots:
    return cast(Slots, {name: value for name, value in slots.items() if name in names})


def _describes(gap: str) -> bool:
    """In 明日10時の会議の資料を17時までに, the first date only says which meeting."""
    return bool(_DESCRIBES.match(gap)) and not _SEPARATOR.search(gap)


def backwards(text: str, groups: list[Piece]) -> None:
    """In "9am and 2pm on Jan 19" and 19日と26日の11時, what ends a list is said of all of it."""
    for first, second in reversed(list(pairwise(groups))):
        word = joint(text[first.end : second.start])
        listed = (word or text[first.end : second.start] in ("", " ")) and (
            first.slots.get("listed") or second.slots.get("listed")
        )
        if not (listed or is_conjunction(word)) or "rule" in first.slots or _OWN_TITLE.match(text, second.end):
            continue
        named, opening = first.slots.keys() & _DAY, next(iter(second.slots))  # slots are in the order written
        if is_bare_time(first.slots) and opening == "hour" and word.isascii():
            first.slots = _only(second.slots, _DAY | {"which", "anchored", "swappable"}) | first.slots
        elif named == {"weekday"} and opening == "weekday" and text[second.start : second.end].endswith("week"):
            first.slots = _only(second.slots, {"weeks"}) | first.slots
        elif named == {"day"} and word.isascii() and first.slots["day"] < second.slots.get("day", 0):
            first.slots = _only(second.slots, _MONTH) | first.slots
        if named and "hour" in second.slots and second.slots.keys() & DAY_SLOTS and not first.slots.keys() & _CLOCK:
            first.slots = first.slots | _only(second.slots, _CLOCK | {"zone"})
        earlier = first.slots.get("hour", 12) < second.slots.get("hour", 0) < 12
        if earlier and second.slots.get("half") == "pm" and not first.slots.keys() & {"half", "part"}:
            first.slots["half"] = "pm"  # at 7 and 9pm


def forwards(text: str, first: Piece, said: Mention, second: Piece, today: dt.date) -> Slots:
    """The slots of `second`, with what it takes from the date before it. `said` is what that one means."""
    gap, slots = text[first.end : second.start], second.slots
    if len(gap) > _FARTHEST or _SENTENCE_END.search(gap) or _describes(gap):
        return slots
    if is_bare_time(slots):
        return _on_the_day(first.slots, said, slots, today)
    named, listed = slots.keys() & (_DAY | {"which", "nth", "repeats"}), bool(joint(gap))
    if not listed and ("\n" in gap or said.problem not in (None, "vague")):
        return slots
    if named == {"day"} or (named == {"day", "weekday"} and listed):
        month = _only(first.slots, _MONTH) | Slots(month_carried=True)
        return month | slots if first.slots.keys() & {"month", "months"} else slots
    # "Next Monday" names a day, and not the week that the rest of the sentence is about.
    if named == {"weekday"} and first.slots.get("weeks", 0) > 0:
        return _only(first.slots, {"weeks"}) | slots if listed or not _NEXT_WEEKDAY.match(text, first.start) else slots
    return slots


def _on_the_day(first: Slots, said: Mention, clock: Slots, today: dt.date) -> Slots:
    if not first.keys() & _DAY or first.get("shift", Shift()).minutes or first.get("vague"):
        return clock
    if "rule" in first and "hour" not in first:
        return clock  # the rule's own time
    day = _only(first, first.keys() - _CLOCK - {"shared", "end", "month_carried"} | ({"end"} if said.period else set()))
    if day.keys() & _DAY == {"weekday"} and said.date and said.date.weekday() == today.weekday() == day["weekday"]:
        day["weeks"] = (said.date - today).days // 7  # else each time would choose between today and next week
    later = first.get("hour", 0) < clock["hour"] < 12 + (first.get("part") == "night")
    if later and not clock.keys() & {"half", "part"}:  # 晚上7点和9点
        day |= _only(first, {"part", "half"})
    return day | clock | Slots(carried=True)


def doubt(text: str, first: Piece, said: Mention, second: Piece, mention: Mention) -> None:
    """Offers both readings where the date before it may or may not count."""
    gap = text[first.end : second.start]
    if mention.problem or not (mention.date and said.date and said.dated) or len(gap) > _FARTHEST or _describes(gap):
        return
    if not mention.dated and said.time and not (said.problem or said.repeat) and said.date > mention.date:
        other = said.date  # 1月19日11時に面接。16時に説明会。
    elif (
        second.slots.get("month_carried")
        and first.slots.get("day", 0) - second.slots["day"] > _HALF_A_MONTH
        and second.slots["day"] > 0
    ):
        other = said.date + relativedelta(months=1, day=second.slots["day"])  # 1月28日と3日
    else:
        return
    mention.problem = "ambiguous"
    mention.alternatives = [Moment(date=day, time=mention.time) for day in sorted({mention.date, other})]
    mention.date = other


def doubt_before(text: str, first: Piece, said: Mention, second: Piece, mention: Mention) -> None:
    """In "interview at 9am and briefing at 2pm on Jan 19", the day may be the interview's too."""
    gap = text[first.end : second.start]
    if (
        said.dated
        or said.problem
        or mention.problem
        or not (said.time and said.date and mention.date and mention.dated)
    ):
        return
    shares = len(gap) <= _FARTHEST and re.search(r"\band\b|&", gap) and not _SENTENCE_END.search(gap)
    if shares and next(iter(second.slots)) == "hour" and mention.date > said.date:
        said.problem = "ambiguous"
        said.alternatives = [Moment(date=day, time=said.time) for day in (said.date, mention.date)]
        said.date = mention.date


def one_end(mentions: list[Mention]) -> None:
    """In "every Monday at 7am and 6pm until March", both times end in March."""
    for first, second in reversed(list(pairwise(mentions))):
        if second.carried and first.repeat and second.repeat and not (first.repeat.until or first.repeat.count):
            first.repeat = first.repeat.model_copy(update={"until": second.repeat.until, "count": second.repeat.count})
