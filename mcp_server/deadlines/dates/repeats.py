"""Joins "every Thursday" with the words near it that give its time, start, end and exceptions.

Those may stand apart, as in 每周四交作业，一直到1月底. Each then stays a mention, `shared`, with the whole value.
"""

import datetime as dt
import re
from dataclasses import dataclass
from typing import Literal

from dateutil.relativedelta import relativedelta

from . import recurrence
from .mention import Mention, Moment, Repeat, Unit

_NEAR = 40
_MOST_TIMES = 1000
Kind = Literal["start", "until", "except", "time", "day"]
# The words before and after a date that give it a part.
_MARKS: dict[Kind, tuple[str, str]] = {
    "except": (
        r"\b(?:except(?: for| on)?|but not(?: on)?|excluding|skipping) |除了",
        r"[はを]?(?:除[くきいて]+|以外|休み|なし)|除外",
    ),
    "start": (
        r"\b(?:starting|beginning|starts|from)(?: on| from| in)? |从|自|初回は|第一次是?在?",
        r"から|より|开始|起",
    ),
    "until": (
        r"\b(?:until|till?|through|thru|up to|ending(?: on| in)?|to(?= the end)) |一直到|直到|持续到|截至|到|最終回は",
        r"まで(?!に)(?:ずっと|続[くき](?:ます)?)?|迄|いっぱい|为止|结束",
    ),
}
_BEFORE = {kind: re.compile(f"(?:{words})(?:the )?$", re.ASCII) for kind, (words, _) in _MARKS.items()}
_AFTER = {kind: re.compile(rf"\)? ?(?:{words})") for kind, (_, words) in _MARKS.items()}
_STOP = re.compile(r"[,、。;!?\n]|\. ")
_OTHER_SUBJECT = re.compile(r"[^、]{2}[はが]|\b(?:and|but|also)\b|还有|另外")
_NOTHING = re.compile(r"(?:[\W_]|です|で|まで|に|の|は|期間|\b(?:and|it|runs|goes|only|that's|on|at|due|by)\b)*")
_LIST = re.compile(r" ?(?:[,、と和]|,? ?and) ?")


@dataclass
class _Part:
    start: int
    end: int
    kind: Kind | None = None
    mention: Mention | None = None
    length: tuple[int, Unit | None] | None = None


def _part(text: str, mention: Mention, last: _Part | None) -> _Part:
    part = _Part(mention.start, mention.end, mention=mention)
    if not mention.dated:
        part.kind = "time"
        return part
    for kind in _MARKS:
        before, after = (
            _BEFORE[kind].search(text, max(0, part.start - 20), part.start),
            _AFTER[kind].match(text, part.end),
        )
        if before or after:
            part.kind, part.start, part.end = (
                kind,
                before.start() if before else part.start,
                after.end() if after else part.end,
            )
            break
    gap = text[last.end : part.start] if last and last.mention else "_"
    if (
        last
        and _LIST.fullmatch(gap)
        and "except" in (last.kind, part.kind)
        and {last.kind, part.kind} <= {"except", "day", None}
    ):
        last.kind = part.kind = "except"
    elif last and re.fullmatch(r" ?(?:to|~|-|至) ?", gap) and last.kind in ("start", "day"):
        last.kind, part.kind, part.start = "start", "until", last.end
    part.kind = part.kind or "day"
    return part


def _belongs(text: str, reached: tuple[int, int], part: _Part) -> bool:
    """In the rule's clause with no other subject between, or alone in the next clause."""
    follows = part.start >= reached[0]
    gap = text[reached[1] : part.start] if follows else text[part.end : reached[0]]
    if len(gap) > _NEAR or "\n" in gap:
        return False
    if not _STOP.search(gap):
        return bool(_NOTHING.fullmatch(gap)) or not (follows and _OTHER_SUBJECT.search(gap.removesuffix("がある")))
    beyond = (
        _STOP.split(text[part.end : part.end + _NEAR])[0]
        if follows
        else _STOP.split(text[max(0, part.start - _NEAR) : part.start])[-1]
    )
    beside = _STOP.split(gap)[-1 if follows else 0]
    next_to_it = not follows and _NOTHING.fullmatch(gap) and part.kind in ("start", "until")
    return bool(next_to_it or (_NOTHING.fullmatch(beside) and _NOTHING.fullmatch(beyond)))


def _wanted(part: _Part, head: Mention, taken: list[_Part]) -> bool:
    assert head.repeat
    if part.length:
        return part.length[0] > 1 or bool(part.length[1])  # 每周交一次 is not a series of one
    if part.kind != "except" and any(each.kind == part.kind for each in taken):
        return False
    return head.repeat.lacks_a_day if part.kind == "day" else not head.time if part.kind == "time" else True


def join(
    text: str, mentions: list[Mention], lengths: list[tuple[int, int, int, Unit | None]], now: dt.datetime
) -> list[Mention]:
    parts: list[_Part] = []
    for mention in mentions:
        last = parts[-1] if parts else None
        parts.append(
            _Part(mention.start, mention.end, mention=mention) if mention.repeat else _part(text, mention, last)
        )
    parts += [_Part(start, end, length=(count, unit)) for start, end, count, unit in lengths]
    parts.sort(key=lambda part: part.start)
    joined: list[Mention] = []
    used: set[int] = set()
    for at, centre in enumerate(parts):
        if not (head := centre.mention) or not head.repeat:
            continue
        taken, reached = [centre], (centre.start, centre.end)
        for side in (range(at + 1, len(parts)), range(at - 1, -1, -1)):
            for index in side:
                part = parts[index]
                is_rule = part.mention and part.mention.repeat
                if index in used or is_rule or not (_wanted(part, head, taken) and _belongs(text, reached, part)):
                    break
                used.add(index)
                taken.append(part)
                reached = min(reached[0], part.start), max(reached[1], part.end)
        used.add(at)
        joined += _spread(text, _resolved(head, taken[1:], now), taken)
    joined += [part.mention for at, part in enumerate(parts) if part.mention and at not in used]
    return sorted(joined, key=lambda mention: mention.start)


def _spread(text: str, whole: Mention, parts: list[_Part]) -> list[Mention]:
    spans: list[list[int]] = []
    for part in sorted(parts, key=lambda part: part.start):
        if spans and _NOTHING.fullmatch(text[spans[-1][1] : part.start]):
            spans[-1][1] = part.end
        else:
            spans.append([part.start, part.end])
    return [whole.model_copy(update={"start": a, "end": b, "shared": len(spans) > 1}) for a, b in spans]


def _nearest(mention: Mention, kind: Kind, today: dt.date) -> dt.date | None:
    """The end "January" is its last day, "from January" its first; and a start may lie just behind us."""
    if mention.period:
        return mention.date or mention.period[0 if kind in ("start", "day") else 1]
    if mention.problem == "ambiguous" and kind == "start" and mention.alternatives[0].date < today:
        return mention.alternatives[0].date
    if mention.problem == "ambiguous" and kind == "until" and mention.alternatives and mention.date:
        return mention.date if mention.alternatives[0].date < today else None
    return mention.date if mention.problem in (None, "past") else None


def _resolved(head: Mention, parts: list[_Part], now: dt.datetime) -> Mention:
    assert head.repeat
    rule, today, time, problem = head.repeat, now.date(), head.time, head.problem
    days: dict[Kind, list[dt.date]] = {"start": [], "day": [], "until": [], "except": []}
    for part in parts:
        if part.mention and part.kind:
            time = time or (part.mention.time if part.kind != "until" else None)
            if part.kind != "time" and (day := _nearest(part.mention, part.kind, today)):
                days[part.kind].append(day)
            elif part.kind != "time" and not (part.kind == "until" and part.mention.problem == "vague"):
                problem = part.mention.problem or "vague"
    named = next((p.mention for p in parts if p.kind in ("day", "start") and p.mention and p.mention.date), None)
    if rule.lacks_a_day and named:
        rule = rule.on([*days["day"], *days["start"], today][0])
    # A weekday that is today, with no hour still to come, is next week's, as for a single deadline.
    over = time < now.time() if time else rule.unit == "week" and len(rule.weekdays) == 1
    earliest = max([*days["start"], *days["day"]], default=today + dt.timedelta(days=over))
    start = recurrence.first(rule, earliest) if named or not rule.lacks_a_day else None
    ends: dict[str, object] = {"until": next(iter(days["until"]), None), "without": tuple(sorted(days["except"]))}
    for count, unit in (part.length for part in parts if part.length and not days["until"]):
        if unit and start:
            ends |= {"until": start + relativedelta(**{f"{unit}s": count}) - dt.timedelta(days=1), "count": None}
        elif not unit or unit == rule.unit:
            ends |= {"count": min(max(count, 1), _MOST_TIMES), "until": None}
    rule = rule.model_copy(update=ends)
    if start and start < today:
        start, rule = _from_today(rule, start, today)
    first = next(recurrence.days(rule, start), None) if start else None
    problem = problem or ("vague" if not start else None if first else "past")
    values = {"date": start and first and start, "time": time, "repeat": rule, "repeats": True, "problem": problem}
    zoned = [Moment(date=start, time=each.time) for each in head.alternatives if start and each.date == head.date]
    return head.model_copy(update=values | {"dated": True, "today": False, "within": None, "alternatives": zoned})


def _from_today(rule: Repeat, start: dt.date, today: dt.date) -> tuple[dt.date, Repeat]:
    """A course that began in October brings no overdue homework."""
    for passed, day in enumerate(recurrence.days(rule.model_copy(update={"without": ()}), start)):
        if day >= today:
            return day, rule.model_copy(update={"count": rule.count and rule.count - passed})
    return today, rule.model_copy(update={"count": None, "until": today - dt.timedelta(days=1)})
