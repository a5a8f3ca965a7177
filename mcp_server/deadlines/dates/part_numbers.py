"""The 1/2 of レポート(1/2)は1月20日まで, which numbers a part. Only the date beside it shows that it is none."""

import datetime as dt
import re
from zoneinfo import ZoneInfo

from agent.text.brackets import OPENING

from .mention import Mention, Moment
from .pieces import Piece, Slots
from .ranges import is_moved
from .resolve import DAY_SLOTS, resolve
from .roles import MARK_BEFORE, role_of

_BRACKETED = re.compile(r"[(\[【]([1-9]\d?)/([1-9]\d?)[)\]】]")
_NO_TITLE = re.compile(r"(?:[ :はをがの的是要在]|提出|\b(?:is|on|this)\b){0,8}", re.ASCII)
_ONE_TITLE = re.compile(r"(?:(?!\band\b)[^,、。;!?\nと和]){1,40}", re.ASCII)
_MOST_PARTS, _FARTHEST = 6, 40


def without(text: str, pieces: list[Piece], now: dt.datetime, zone: ZoneInfo) -> list[Piece]:
    def numbers_a_part(before: Piece | None, piece: Piece, after: Piece | None) -> bool:
        found = _BRACKETED.fullmatch(text, max(piece.start - 1, 0), piece.end + 1)
        if not found or int(found[1]) > int(found[2]) or is_moved(text, piece.start, piece.end):
            return False
        if before and before.end >= found.start() - 1:  # 明日(1/2)
            return False
        if after and _is_its_day(text, found.end(), after):
            day = resolve(piece.slots, now, zone, day_may_lead=False).date
            agrees = day and after.slots.keys() == {"weekday"} and day.weekday() == after.slots["weekday"]
            piece.slots["maybe_part"] = bool(agrees) and int(found[2]) <= _MOST_PARTS
            return not agrees
        return bool(
            before
            and int(found[2]) <= _MOST_PARTS
            and _ONE_TITLE.fullmatch(text, before.end, found.start())
            and role_of(text, before.start, before.end) == "deadline"
        )

    neighbours = zip([None, *pieces], pieces, [*pieces[1:], None], strict=False)
    return [piece for before, piece, after in neighbours if not numbers_a_part(before, piece, after)]


def _is_its_day(text: str, end: int, after: Piece) -> bool:
    """Whether a day follows with no title of its own."""
    if not after.slots.keys() & (DAY_SLOTS | {"shift", "rule"}) or after.start - end > _FARTHEST:
        return False
    gap = MARK_BEFORE.sub("", text[end : after.start])
    return bool(
        _NO_TITLE.fullmatch(gap.lstrip(f" {OPENING}") if role_of(text, after.start, after.end) == "deadline" else gap)
    )


def doubt(slots: Slots, mention: Mention, now: dt.datetime, zone: ZoneInfo) -> None:
    """If 5 February is a Friday, レポート(2/5)は金曜まで may be due then, or this Friday."""
    if slots.get("maybe_part") and "weekday" in slots and mention.date and not mention.problem:
        coming = resolve(Slots(weekday=slots["weekday"]), now, zone, day_may_lead=False).date
        if coming and coming != mention.date:
            mention.problem = "ambiguous"
            mention.alternatives = [Moment(date=day, time=mention.time) for day in (coming, mention.date)]
