"""Two dates that are one: a range, a correction, or a choice of two."""

import re
from typing import cast

from dateutil.relativedelta import relativedelta, weekdays

from .mention import Mention, Moment
from .pieces import Piece, Slots
from .resolve import DAY_SLOTS

_RANGE = re.compile(r"\)? ?(?:から|より|~|-|到|至|to|through|thru|until|till|じゃなくて、?|ではなく、?) ?")
_CHOICE = re.compile(r"\)?,? ?(?:か、?|または|もしくは|或者?是?|还是|or(?: on)?) ?")
_MOVED = re.compile(
    r"\b(?:mov|chang|reschedul|postpon|push|pull|shift|switch|br(?:ing|ought))|変[更えわ]|移[動しっ]|延期|前倒|早[まめ]|ずら"
    r"|にな[っり]|にして|なく|[改换挪]|提前|推迟",
    re.ASCII,
)
_CONTEXT, _HALF_A_YEAR, _A_QUARTER, _HALF_A_MONTH = 40, 6, 92, 15


def are_paired(gap: str) -> bool:
    return bool(_RANGE.fullmatch(gap) or _CHOICE.fullmatch(gap))


def is_moved(text: str, start: int, end: int) -> bool:
    return bool(_MOVED.search(text[max(0, start - _CONTEXT) : end + _CONTEXT]))


def _runs_onwards(text: str, first: Piece, second: Piece) -> bool:
    """The new day of something that is moved may lie before the old one."""
    return bool(_RANGE.fullmatch(text, first.end, second.start)) and not is_moved(text, first.start, second.end)


def doubt(text: str, first: Piece, said: Mention, second: Piece, mention: Mention) -> None:
    """Offers both days of "from Jan 20 to Jan 12". From Nov 1 to Jan 12, or Apr 1 to Mar 31, it has only begun."""
    if mention.problem or not (said.date and mention.date and _runs_onwards(text, first, second)):
        return
    if said.within or mention.within:
        return
    days = (mention.date - said.date).days
    both_years = all(piece.slots.keys() & {"year", "years"} for piece in (first, second))
    whole_year = said.date.day == -days == 1
    backwards = days < 0 and (both_years or (days >= -_A_QUARTER and not whole_year))
    # 1月28日〜3日 ends in February. 1月12日〜5日 may be a slip.
    if backwards or (second.slots.get("month_carried") and mention.date.day < said.date.day and days > _HALF_A_MONTH):
        mention.problem = "ambiguous"
        mention.alternatives = [Moment(date=each.date, time=each.time) for each in (mention, said) if each.date]
        mention.alternatives.sort(key=lambda each: each.date)


def completed(text: str, first: Piece, said: Mention, second: Piece) -> Slots:
    """The slots of `second`, which counts from `first` and not from today. `said` is what that one means."""
    slots, start = _inherit(first.slots, second.slots), said.date
    if not (start and said.dated) or "shift" in slots:
        return slots
    onwards = _runs_onwards(text, first, second)
    named = slots.keys() & (DAY_SLOTS | {"which", "nth"})
    if named - {"weekday"} == {"month", "day"} and first.slots.keys() & {"year", "years"}:
        months = slots["month"] - start.month
        if onwards:
            return slots | Slots(year=start.year + (months < 0))
        return slots | Slots(year=start.year + (months < -_HALF_A_YEAR) - (months > _HALF_A_YEAR))
    if onwards and named - {"weekday"} == {"day"} and first.slots.keys() & {"month", "months"}:
        month = start + relativedelta(months=0 < slots["day"] < start.day)
        return slots | Slots(year=month.year, month=month.month, month_carried=True)
    if onwards and named == {"weekday"} and first.slots.keys() & {"day", "holiday"} and not said.problem:
        end = start + relativedelta(days=1, weekday=weekdays[slots["weekday"]])
        return slots | Slots(year=end.year, month=end.month, day=end.day)
    return slots


def _inherit(first: Slots, second: Slots) -> Slots:
    """In 1月5日から10日 and 下午3点到5点 the second half leaves out what the first has said."""
    if "hour" in second and not second.keys() & DAY_SLOTS:
        left_out = first.keys() - {"hour", "minute", "half"}
    elif "day" in second and not second.keys() & {"month", "months"} and first.get("day", 0) <= second["day"]:
        left_out = {"year", "years", "month", "months"}
    else:
        left_out = {"weeks"} if "weekday" in second else set()
    return cast(Slots, {name: value for name, value in first.items() if name in left_out}) | second


def joined(first: Mention, second: Mention, gap: str) -> Mention | None:
    whole = {"start": first.start, "end": second.end}
    if _RANGE.fullmatch(gap):
        if first.date == second.date and first.time and second.time and "な" not in gap:
            return first.model_copy(update=whole | {"end_time": second.time})
        return second.model_copy(update=whole | {"carried": first.carried and second.carried})
    if _CHOICE.fullmatch(gap) and first.date and second.date:
        options = [Moment(date=first.date, time=first.time or second.time), Moment(date=second.date, time=second.time)]
        return first.model_copy(update=whole | {"problem": "ambiguous", "alternatives": options})
    return None
