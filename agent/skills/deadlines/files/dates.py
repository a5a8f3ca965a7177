"""The dates in a file. A file was written earlier, so its dates count from then."""

import datetime as dt
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate

from ....files import Attachment, sort_of
from ....text.folding import lowered
from ....turn import Turn
from ..tools import FIND_DATES, Mention, Problem
from .lines import Line, date_sessions, session_of, split, whole_rows

_AT_ONCE, _MOST_CALLS, _MOST_SERIES = 15_000, 6, 30
# A date with no year is the first after this: a syllabus may be from a term ago, and a mail may look back a little.
_TERM, _LOOK_BACK = dt.timedelta(days=150), dt.timedelta(days=90)
_MAY_BE_DATED = re.compile(r"(?i)\d|[日曜週周月天晚]|星期|day|week|month|tomorrow|tonight")
_MONTH = re.compile(
    r"[\d一二三四五六七八九十] ?月|\d[/.-]\d|\b(?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)", re.ASCII
)
_DAY = re.compile(r"[日曜月天周号/]|星期|[a-z]{3}")
_BEFORE = re.compile(r"\d ?(?:日|天|週間|周)前|\b(?:before|prior|ago)\b")
_YEAR = re.compile(r"\d{4}|[年]|\d[/.]\d\d?[/.]\d|year")
_WEEKDAY = re.compile(r"[(][月火水木金土日]|曜|星期|周[一二三四五六日]|\b(?:mon|tue|wed|thu|fri|sat|sun)", re.ASCII)
_SLASHED = re.compile(r"(?<![\d/])(\d\d?)/(\d\d?)(?!\d)")
_FORWARDED = re.compile(r"(?:fwd?|転送|转发) ?:")
_SCHOOL_YEAR = re.compile(r"(?P<year>20\d\d) ?(?:年度|(?P<span>[-–—~/] ?(?:20)?\d\d ?学年))|令和 ?(?P<era>\d\d?) ?年度")
_SEASON = re.compile(r"(fall|autumn|spring)(?: semester| term)?,? (20\d\d)|(20\d\d) ?年? ?(fall|autumn|spring|秋|春)")


@dataclass(frozen=True)
class _Calendar:
    now: dt.datetime
    start: dt.date
    """No date without a year is before this."""
    dated: bool
    """It is known on which day "tomorrow" was written."""
    day_first: bool | None
    """Whether it writes 15/1, if any of its dates shows."""

    def settled(self, mention: Mention) -> Mention:
        words = lowered(mention.text)
        if not mention.date or not mention.dated:
            return mention.model_copy(update={"problem": "vague"})
        day = mention.date
        problem: Problem | None = None if mention.problem == "past" else mention.problem
        if not _MONTH.search(words):
            # "Three days before" counts from something else than the day of writing.
            known = mention.repeats or (self.dated and not _BEFORE.search(words))
            if not known:
                return mention.model_copy(update={"problem": "vague"})
        elif problem == "weekday":
            # 10/5(月) is a day of the year in which it is a Monday.
            named = {each.date.weekday() for each in mention.alternatives if each.date != day}
            with suppress(ValueError):
                if not _YEAR.search(words) and (earlier := day.replace(year=day.year - 1)).weekday() in named:
                    day, problem = earlier, None
        elif not (_YEAR.search(words) or _WEEKDAY.search(words) or mention.repeats) and problem in (None, "ambiguous"):
            days = {(each.month, each.day) for each in [day, *(other.date for other in mention.alternatives)]}
            if (slashed := _SLASHED.search(words)) and self.day_first is not None:
                first, second = map(int, slashed.groups())
                days = (
                    {(second, first) if self.day_first else (first, second)}
                    if len(days) > 1 or self.day_first
                    else days
                )
            if len(days) == 1:
                with suppress(ValueError):  # 29 February
                    day = dt.date(self.start.year, *days.pop())
                    day, problem = day if day >= self.start else day.replace(year=day.year + 1), None
        if dt.datetime.combine(day, mention.time or dt.time.max, self.now.tzinfo) < self.now and not mention.repeats:
            problem = "past"
        return mention.model_copy(update={"date": day, "problem": problem, "alternatives": [], "end_time": None})


async def dated_lines(turn: Turn, file: Attachment) -> tuple[list[Line], bool]:
    """Every line, and whether all were searched for dates."""
    sent = None if _FORWARDED.match(lowered(file.subject)) or not file.date else file.date.astimezone(turn.now.tzinfo)
    start = sent.date() - _LOOK_BACK if sent else _term_start(file) or turn.now.date() - _TERM
    calendar = _Calendar(turn.now, start, sent is not None, _day_first(file.text))
    lines = [Line(text) for text in split(f"{file.subject}\n{file.text}")]
    batches = list(_batches([line for line in lines if _MAY_BE_DATED.search(line.text)]))
    for batch in batches[:_MOST_CALLS]:
        text = "\n".join(line.text for line in batch)
        found = (await turn.call(FIND_DATES, text=text, now=(sent or turn.now).isoformat())).mentions
        starts = list(accumulate((len(line.text) + 1 for line in batch), initial=0))
        for each in filter(_names_a_day, found):
            place = bisect_right(starts, each.start) - 1
            line, at = batch[place], starts[place]
            each.start, each.end = each.start - at, min(each.end - at, len(line.text))
            line.mentions.append(calendar.settled(each))
    lines = whole_rows(lines)
    date_sessions(lines)
    await _bound_series(turn, lines)
    return lines, len(batches) <= _MOST_CALLS


async def _bound_series(turn: Turn, lines: Sequence[Line]) -> None:
    """A weekly homework begins today at the earliest. If it names no end, it ends with the schedule's last session."""
    last = max((day for line in lines if session_of(line) and (day := line.mentions[0].date)), default=None)
    for when in [each for line in lines for each in line.coming if each.repeat][:_MOST_SERIES]:
        if when.date and when.date < turn.now.date():
            again = (await turn.call(FIND_DATES, text=when.text, now=turn.now.isoformat())).mentions
            fresh = again[0] if again and not again[0].problem and when.repeat and not when.repeat.count else None
            when.date, when.problem = (fresh.date, None) if fresh else (when.date, "past")
        if when.repeat and not (when.repeat.until or when.repeat.count):
            when.repeat = when.repeat.model_copy(update={"until": last})
        if when.repeat and when.repeat.until and when.date and when.repeat.until < when.date:
            when.problem = "past"


def _names_a_day(mention: Mention) -> bool:
    """Not a time alone, even if it has borrowed the day beside it."""
    borrowed = mention.carried or (mention.shared and not _DAY.search(lowered(mention.text)))
    return mention.dated and not borrowed and len(mention.text) > 1


def _batches(lines: Sequence[Line]) -> Iterator[list[Line]]:
    batch: list[Line] = []
    size = 0
    for line in lines:
        if size + len(line.text) > _AT_ONCE:
            yield batch
            batch, size = [], 0
        batch.append(line)
        size += len(line.text) + 1
    yield from [batch] * bool(batch)


def _term_start(file: Attachment) -> dt.date | None:
    """From a syllabus's heading. In a recruiter's text, 2028年度 is when the job begins."""
    head = lowered(file.text[:500]) if sort_of(file) == "syllabus" else ""
    if named := _SCHOOL_YEAR.search(head):
        autumn = named["span"] or (re.search("後期|秋|冬", head) and not re.search("前期|春|通年", head))
        return dt.date(int(named["year"] or 2018 + int(named["era"])), 8 if autumn else 3, 15)
    if named := _SEASON.search(head):
        return dt.date(int(named[2] or named[3]), 1 if (named[1] or named[4]) in ("spring", "春") else 8, 1)
    return None


def _day_first(text: str) -> bool | None:
    pairs = [(int(first), int(second)) for first, second in _SLASHED.findall(text)]
    orders = {first > 12 for first, second in pairs if 0 < min(first, second) <= 12 < max(first, second) <= 31}
    return orders.pop() if len(orders) == 1 and not (True in orders and re.search("[ぁ-鿿]", text)) else None
