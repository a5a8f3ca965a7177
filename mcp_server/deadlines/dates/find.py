"""Finds every date in a text, and tells which of them is the deadline."""

import datetime as dt
import re
from itertools import pairwise
from zoneinfo import ZoneInfo

from agent.text.brackets import CLOSING, OPENING

from . import (
    carry,
    cjk,
    english,
    holidays,
    lookalikes,
    numeric,
    part_numbers,
    ranges,
    repeat_words,
    repeats,
    stacked,
    weekday_lists,
)
from .mention import Mention, Repeat
from .pieces import Piece, Slots, fold, scan
from .resolve import DAY_SLOTS, resolve
from .roles import role_of

_RULES = [*numeric.RULES, *cjk.RULES, *english.RULES, *holidays.RULES, *stacked.RULES, *weekday_lists.RULES]
_CONTEXT = 40

_GLUE = re.compile(
    r"(?:[ ,、(){}\[\]@・の的にはで]|'s|-(?= )|(?<=mid)-"
    r"|\b(?:at|on|of|in|the|by|around|about|for|before|until|due|from)\b){0,8}",
    re.ASCII,
)
_UP_TO = re.compile(r"\b(?:by|before|until|within|next \w+ days)\b|まで|[之以][前内]|[天日号]内|前.?$")
_CLAUSE_END = re.compile(r"[。;!?\n]|\. ")
_ONE_CLAUSE = re.compile(r"[,、]?(?:(?!\band\b|\. )[^,、。;!?\n]){0,40}")
_FROM = re.compile("从.{1,30}[到至起]")
_AT = re.compile(r"(?:\b(?:at|by|around|about|before|until|till)|@) ?$")
_ON = re.compile(r"(?:\b(?:on|in|at|for|to|from|is|back|of)|[在于到は是]) ?$")
_TITLED = re.compile(
    r"(?:課題|宿題|作业|homework|hw|assignment|quiz|lab|essay|report|test|exam|draft|set|week|sheet) ?$"
)
_ENDS_HERE = re.compile(
    r" ?(?:$|[,.;!?)\n]|(?:at|on|in|by|and|or|for|to|with|please|sharp|this|next|tonight|today|tomorrow|i)\b)"
)

# Two pieces that both say which month (or day, or hour) it is belong to different dates.
_AXES = {
    "year": "Y", "years": "Y", "month": "M", "months": "YM", "day": "D", "days": "YMDWw", "weeks": "W", "weekday": "w",
    "holiday": "MDW", "span": "D", "shift": "S", "hour": "H", "zone": "Z", "vague": "YMDWwSH",
    "rule": "YMDWwS",
}  # fmt: skip


def find_mentions(text: str, now: dt.datetime, zone: ZoneInfo) -> list[Mention]:
    """The dates in `text`, in order. `now` is the wall clock in `zone`."""
    rules = repeat_words.rules_in(fold(text))
    folded = _blanked(fold(text), [(rule.start, rule.end) for rule in rules])
    lengths = repeat_words.lengths_in(folded) if rules else []
    folded = lookalikes.blanked(folded)
    near = [length[:2] for length in lengths if any(abs(length[0] - rule.end) < _CONTEXT for rule in rules)]
    pieces = sorted([*rules, *scan(_blanked(folded, near), _RULES)], key=lambda piece: piece.start)
    pieces = [piece for at, piece in enumerate(pieces) if not piece.slots.get("weak") or _supported(folded, pieces, at)]
    pieces = part_numbers.without(folded, pieces, now, zone)
    groups = _join_distant_times(folded, [group for group in _groups(folded, pieces) if _says_when(group.slots)])
    carry.backwards(folded, groups)
    day_may_lead = not re.search("[ぁ-鿿]", text)
    mentions: list[Mention] = []
    weekly: list[Mention] = []
    for at, group in enumerate(groups):
        gap = folded[groups[at - 1].end : group.start] if at else "_"
        paired = ranges.are_paired(gap)
        # The days beside a rule are its start and end, and lend nothing.
        follows = at and not paired and ("rule" in groups[at - 1].slots or not _beside(folded, rules, groups[at - 1]))
        if paired:
            group.slots = ranges.completed(folded, groups[at - 1], mentions[-1], group)
        elif follows:
            group.slots = carry.forwards(folded, groups[at - 1], mentions[-1], group, now.date())
        if _axes(group.slots) & set("MDWw") and _beside(folded, rules, group):
            gap = "_"  # beside a rule, "from May 1 to June 5" is a start and an end
        mention = resolve(group.slots, now, zone, day_may_lead=day_may_lead)
        mention.start, mention.end = group.start, group.end
        part_numbers.doubt(group.slots, mention, now, zone)
        if paired and gap != "_":
            ranges.doubt(folded, groups[at - 1], mentions[-1], group, mention)
        if follows:
            carry.doubt(folded, groups[at - 1], mentions[-1], group, mention)
            carry.doubt_before(folded, groups[at - 1], mentions[-1], group, mention)
        bare = mention.within == "week" or (folded.startswith("翌週", group.start) and "weekday" in group.slots)
        if bare and mention.date and repeat_words.is_weekly(folded, group.start):
            weekly.append(mention)
        if mentions and (
            joined := ranges.joined(mentions[-1], mention, gap) or _said_twice(mentions[-1], mention, gap)
        ):
            mentions[-1] = joined
        else:
            mentions.append(mention)
    mentions = repeats.join(folded, mentions, lengths, now) if rules else mentions
    carry.one_end(mentions)
    for mention in weekly:
        mention.repeat = Repeat(unit="week").on(mention.date or now.date())
        mention.repeats, mention.within, mention.alternatives = True, None, []
    for mention in mentions:
        if mention.start and _FROM.match(folded, mention.start - 1, mention.end):
            mention.start -= 1
        mention.start, mention.end = _with_brackets(folded, mention.start, mention.end)
        mention.text, mention.role = text[mention.start : mention.end], role_of(folded, mention.start, mention.end)
        mention.up_to = bool(_UP_TO.search(folded[max(0, mention.start - 8) : mention.end + 2]))
    return mentions


def _with_brackets(text: str, start: int, end: int) -> tuple[int, int]:
    """Those that hold only the date, or that it opens or closes, are no part of the title."""
    for opening, closing in zip(OPENING, CLOSING, strict=True):
        unclosed = text.count(opening, start, end) - text.count(closing, start, end)
        opens, closes = text.endswith(opening, 0, start), text.startswith(closing, end)
        start -= opens and (unclosed < 0 or (closes and not unclosed))
        end += closes and (unclosed > 0 or (opens and not unclosed))
    return start, end


def _beside(text: str, rules: list[Piece], group: Piece) -> bool:
    gaps = ((min(rule.end, group.end), max(rule.start, group.start)) for rule in rules)
    return any(end - start < _CONTEXT and "\n" not in text[start:end] for start, end in gaps)


def _blanked(text: str, spans: list[tuple[int, int]]) -> str:
    letters = list(text)
    for start, end in spans:
        letters[start:end] = "_" * (end - start)
    return "".join(letters)


def the_deadline(mentions: list[Mention]) -> Mention | None:
    """In 今日の授業のレポートは金曜まで, Friday."""

    def rank(mention: Mention) -> tuple[bool, ...]:
        usable = mention.problem != "vague"
        return usable, mention.role == "deadline", mention.problem != "past", mention.role == "plain", mention.dated

    return max(mentions, key=rank, default=None)


def _axes(slots: Slots) -> set[str]:
    return {axis for name in slots for axis in _AXES.get(name, "")}


def _joins(text: str, left: Piece, right: Piece) -> bool:
    return not _axes(left.slots) & _axes(right.slots) and bool(_GLUE.fullmatch(text, left.end, right.start))


def _supported(text: str, pieces: list[Piece], at: int) -> bool:
    """Whether the surroundings of a weak piece make it a date."""
    piece = pieces[at]
    before, slots = text[max(0, piece.start - _CONTEXT) : piece.start], piece.slots
    left = pieces[at - 1].slots if at and _joins(text, pieces[at - 1], piece) else Slots()
    right = pieces[at + 1].slots if at + 1 < len(pieces) and _joins(text, piece, pieces[at + 1]) else Slots()
    beside = left.keys() | right.keys()
    marked = role_of(text, piece.start, piece.end) == "deadline"
    ends = bool(_ENDS_HERE.match(text, piece.end))
    alone = not before.strip() and not text[piece.end :].strip(" .。!?")
    if "hour" in slots and "点" in text[piece.start : piece.end]:
        chinese = not re.search("[ぁ-ヺ]", before + text[piece.end : piece.end + _CONTEXT])
        return chinese and (bool(beside) or marked or alone or text[piece.start] != "一")
    if "hour" in slots:
        lone_word = text[piece.start : piece.end] == "one" and not beside
        after_date = bool(left) and not left.get("weak") and "shift" not in left
        before_part = "part" in right and not _TITLED.search(before) and not lone_word
        introduced = bool(_AT.search(before)) and not lone_word
        return slots["hour"] <= 24 and ((introduced and (ends or bool(right))) or (after_date and ends) or before_part)
    if "year" in slots:
        return bool(beside & {"month", "holiday"})
    if "month" in slots and "day" in slots:
        titled = bool(_TITLED.search(before))
        if titled and "-" in text[piece.start : piece.end]:
            return False
        timed = bool(right.keys() & {"hour", "part"}) and not right.get("weak")
        with_weekday = "weekday" in left or ("weekday" in right and text[piece.end] == "(")
        return marked or alone or with_weekday or (not titled and (timed or bool(_ON.search(before))))
    if "day" in slots:
        leads = marked or alone or bool(_ON.search(before.removesuffix("the ")))
        return (
            (ends and (leads or "weekday" in left)) or bool(beside & {"months", "month"}) or ("hour" in right and leads)
        )
    if "holiday" in slots or "lunar" in slots:
        runs_on = re.match(r"[ァ-ヺー会]|[の的]| (?!is\b)[a-z]", text[piece.end :]) and not ends
        return marked or bool(beside) or not runs_on
    return marked or alone or bool(beside) or bool(_ON.search(before))


def _groups(text: str, pieces: list[Piece]) -> list[Piece]:
    groups: list[Piece] = []
    for piece in pieces:
        if groups and _joins(text, groups[-1], piece) and not _new_clause(text, groups[-1], piece):
            group = groups[-1]
            if (
                "shift" in piece.slots
                and group.slots.keys() & DAY_SLOTS
                and not text[piece.start : piece.end].isascii()
            ):
                piece.slots["anchored"] = True
            group.slots.update(piece.slots)
            group.end = piece.end
        else:
            groups.append(Piece(piece.start, piece.end, piece.slots.copy()))
    return groups


def _new_clause(text: str, left: Piece, right: Piece) -> bool:
    """In Japanese and Chinese the day comes first, so 17時、明日 starts another date."""
    gap = text[left.end : right.start]
    if "rule" in left.slots or "rule" in right.slots:
        other = right if "rule" in left.slots else left
        return not other.slots.keys() & {"hour", "part", "zone"}
    if "hour" in left.slots and re.search(r"until|from", gap) and not right.slots.keys() & {"part", "zone"}:
        return True
    day_after_time = "hour" in left.slots and bool(right.slots.keys() & DAY_SLOTS)
    complete = bool(left.slots.keys() & {"days", "day", "weekday"})
    counts_from_now = "shift" in right.slots and complete and bool(re.search("[,、はにで]", gap))
    return counts_from_now or (day_after_time and complete and not text[right.start : right.end].isascii())


def _says_when(slots: Slots) -> bool:
    if slots.get("anchored") and not slots.keys() & (DAY_SLOTS | {"hour"}):
        return False  # "two hours before class"
    return bool(slots.keys() & (DAY_SLOTS - {"span"} | {"hour", "shift", "lunar", "vague", "rule"})) or (
        "span" in slots and not slots.get("weak")
    )


def _join_distant_times(text: str, groups: list[Piece]) -> list[Piece]:
    """In "tomorrow I hand it in by 5pm" the time takes the day named in its sentence, and the day that time."""
    days = [group for group in groups if group.slots.keys() & (DAY_SLOTS | {"shift"})]
    times = [group for group in groups if "hour" in group.slots and not group.slots.keys() & (DAY_SLOTS | {"shift"})]
    if (
        len(days) == len(times) == 1
        and not any("rule" in group.slots for group in groups)
        and "hour" not in days[0].slots
    ):
        first, second = sorted([days[0], times[0]], key=lambda group: group.start)
        if not _CLAUSE_END.search(text, first.end, second.start):
            days[0].slots = times[0].slots = days[0].slots | times[0].slots | Slots(shared=True)
    elif len(times) > 1 and not any("rule" in group.slots for group in groups):
        for day, time in pairwise(groups):  # 19日は面接が11時、説明会が16時
            open_day = day.slots.keys() & DAY_SLOTS and "hour" not in day.slots
            if open_day and carry.is_bare_time(time.slots) and _ONE_CLAUSE.fullmatch(text, day.end, time.start):
                day.slots = time.slots = day.slots | time.slots | Slots(shared=True)
    return groups


def _said_twice(first: Mention, second: Mention, gap: str) -> Mention | None:
    """One mention for 明日(12/26)."""
    if _GLUE.fullmatch(gap) and first.date and first.date == second.date and not (first.time and second.time):
        return second.model_copy(update={"start": first.start, "time": first.time or second.time, "carried": False})
    return None
