"""Works out the day and time that a group of pieces means. Weeks start on Monday."""

import calendar
import datetime as dt
from collections.abc import Callable, Iterable
from contextlib import suppress
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

from . import working
from .clock import add_time, minutes_of
from .holidays import holiday, nth_weekday
from .mention import Mention, Moment, Problem
from .pieces import LAST, Slots

END_OF_DAY = dt.time(23, 59)
DAY_SLOTS = {
    "year",
    "month",
    "day",
    "years",
    "months",
    "weeks",
    "days",
    "weekday",
    "holiday",
    "weekend",
    "span",
    "nth_week",
}
_DAY = dt.timedelta(days=1)
# 12/20 written on 25 December may be last week's or next year's.
_JUST_PASSED = dt.timedelta(days=45)
# 1/8 written in December is not 1 August: the other reading must be at most this much later to be worth a question.
_RIVAL = dt.timedelta(days=120)


def resolve(slots: Slots, now: dt.datetime, zone: ZoneInfo, *, day_may_lead: bool) -> Mention:
    """`day_may_lead`: the language may write 3/4 for 3 April."""
    if slots.get("lunar"):
        return Mention(problem="lunar")
    if "rule" in slots:
        return _repeating(slots, now, zone)
    try:
        mention = _days(slots, now, day_may_lead)
        add_time(mention, slots, now)
        _add_shift(mention, slots, now)
        _check(mention, slots, now, zone)
    except (ValueError, OverflowError):
        return Mention(problem="impossible")
    return mention


def _repeating(slots: Slots, now: dt.datetime, zone: ZoneInfo) -> Mention:
    """Only the rule and its time: `repeats` finds the first day."""
    rest, rule = slots.copy(), slots["rule"]
    del rest["rule"]
    tomorrow = now.date() + _DAY
    if rest.pop("vague", False):
        return Mention(repeat=rule, problem="impossible")
    mention = resolve(rest | Slots(days=1), now, zone, day_may_lead=False)
    if mention.date and mention.date > tomorrow and rule.unit == "week":  # 毎週木曜25時
        rule = rule.model_copy(update={"weekdays": tuple(sorted((day + 1) % 7 for day in rule.weekdays))})
    return mention.model_copy(update={"repeat": rule})


def _ask(problem: Problem, likeliest: dt.date, *others: dt.date) -> Mention:
    days = sorted({likeliest, *others})
    return Mention(date=likeliest, problem=problem, alternatives=[Moment(date=day) for day in days])


def _monday(day: dt.date) -> dt.date:
    return day - day.weekday() * _DAY


def _day_of(year: int, month: int, day: int) -> dt.date:
    return dt.date(year, month, calendar.monthrange(year, month)[1] if day == LAST else day)


def _days(slots: Slots, now: dt.datetime, day_may_lead: bool) -> Mention:
    today = now.date()
    if slots.get("after") and "weekday" in slots and slots.keys() & {"day", "holiday"}:
        return _weekday_after(slots.copy(), now, day_may_lead)
    if "days" in slots:
        return Mention(date=today + slots["days"] * _DAY)
    if "holiday" in slots:
        return _next(slots, today, lambda year, _: holiday(slots["holiday"], year), yearly=True)
    if "day" in slots:
        return _day_of_month(slots, today, day_may_lead)
    if "weekday" in slots and "nth" in slots:
        return _next(slots, today, lambda year, month: nth_weekday(year, month, slots["weekday"], slots["nth"]))
    if "weekday" in slots and "nth_week" in slots:
        return _next(slots, today, lambda year, month: _week_of(year, month, slots) + slots["weekday"] * _DAY)
    if "weekday" in slots and not slots.keys() & {"month", "months"}:
        return _weekday(slots, now)
    if slots.keys() & DAY_SLOTS:
        return _period(slots, today)
    return Mention(problem="vague") if slots.get("vague") else Mention(date=today, dated=False)


def _weekday_after(slots: Slots, now: dt.datetime, day_may_lead: bool) -> Mention:
    weekday = slots.pop("weekday")

    def after(day: dt.date) -> dt.date:
        return day + ((weekday - day.weekday() - 1) % 7 + 1) * _DAY

    mention = _days(slots, now, day_may_lead)
    mention.date = mention.date and after(mention.date)
    mention.alternatives = [Moment(date=after(each.date)) for each in mention.alternatives]
    return mention


def _week_of(year: int, month: int, slots: Slots) -> dt.date:
    if slots["nth_week"] == LAST:
        return _monday(_day_of(year, month, LAST))
    return _monday(dt.date(year, month, 1)) + 7 * (slots["nth_week"] - 1) * _DAY


def _months(slots: Slots, today: dt.date, yearly: bool) -> Iterable[tuple[int, int]]:
    """Every year and month that the slots leave open, from a little before today."""
    year = slots.get("year", today.year + slots["years"] if "years" in slots else None)
    if "months" in slots:
        first = today + relativedelta(months=slots["months"])
        return [(first.year, first.month)]
    if "month" in slots or yearly:
        years = range(today.year - 1, today.year + 9) if year is None else [year]
        return [(each, slots.get("month", 1)) for each in years]
    if year is not None:
        return [(year, 12 if slots.get("day") == LAST else today.month)]
    return [(today.year + at // 12, at % 12 + 1) for at in range(today.month - 1, today.month + 12)]


def _next(slots: Slots, today: dt.date, make: Callable[[int, int], dt.date], yearly: bool = False) -> Mention:
    days = []
    for year, month in _months(slots, today, yearly):
        with suppress(ValueError):
            days.append(make(year, month))
    if not days:
        raise ValueError("no such day")
    coming = next((day for day in days if day >= today), days[-1])
    passed = [day for day in days if today - _JUST_PASSED <= day < today and day != coming]
    if passed and ("month" in slots or yearly):
        return _ask("ambiguous", coming, *passed)
    if len(days) > 1 and coming - today > 366 * _DAY:  # 29 February, years away
        return _ask("ambiguous", coming)
    return Mention(date=coming)


def _day_of_month(slots: Slots, today: dt.date, day_may_lead: bool) -> Mention:
    mention = _next(slots, today, lambda year, month: _day_of(year, month, slots["day"]))
    day = mention.date
    assert day
    other = None
    if day_may_lead and slots.get("swappable"):
        swapped = slots | Slots(month=slots["day"], day=slots["month"])
        other = _day_of_month(swapped, today, False).date
    if "weekday" in slots:
        readings = [day, *(moment.date for moment in mention.alternatives), *([other] if other else [])]
        if fitting := [each for each in readings if each.weekday() == slots["weekday"]]:
            return Mention(date=fitting[0])
        return _ask("weekday", day, day + ((slots["weekday"] - day.weekday() + 3) % 7 - 3) * _DAY)
    if other and other >= today and other - day <= _RIVAL:
        return _ask("ambiguous", day, other, *(moment.date for moment in mention.alternatives))
    return mention


def _weekday(slots: Slots, now: dt.datetime) -> Mention:
    today = now.date()
    this_week = _monday(today) + slots["weekday"] * _DAY
    week = 7 * _DAY
    coming = this_week if this_week > today else this_week + week
    if "weeks" in slots:
        day = this_week + slots["weeks"] * week
        return _ask("past", day, day + week) if slots["weeks"] == 0 and day < today else Mention(date=day)
    if "shift" in slots and not slots.get("anchored"):
        return Mention(date=this_week)  # 2週間後の金曜
    if slots.get("which") == "next" and coming == this_week:
        return _ask("ambiguous", this_week + week, coming)
    if this_week == today and slots.get("which") == "this":
        return Mention(date=today)
    if this_week == today and "which" not in slots and not slots.get("repeats"):
        minutes = minutes_of(slots)
        if minutes is not None and minutes < now.hour * 60 + now.minute:
            return Mention(date=coming)
        still_to_come = minutes is not None or now.time() == dt.time()
        return Mention(date=today if still_to_come else coming, alternatives=[Moment(date=today), Moment(date=coming)])
    return Mention(date=coming)


def _period(slots: Slots, today: dt.date) -> Mention:
    if "weeks" in slots or "weekend" in slots:
        first = _monday(today) + 7 * slots.get("weeks", 0) * _DAY
        last = first + 6 * _DAY
    elif slots.keys() & {"month", "months", "span", "nth_week"}:
        start, end = slots.get("span", (1, 31))
        ends = _next(slots, today, lambda year, month: _day_of(year, month, LAST if end == 31 else end))
        assert ends.date
        first, last = ends.date.replace(day=start), ends.date
    else:
        year = slots.get("year", today.year + slots.get("years", 0))
        first, last = dt.date(year, 1, 1), dt.date(year, 12, 31)
    if slots.get("end"):
        return Mention(date=last, period=[first, last])
    return Mention(problem="vague", period=[first, last])


def _add_shift(mention: Mention, slots: Slots, now: dt.datetime) -> None:
    if "shift" not in slots or not mention.date:
        return
    shift = slots["shift"]
    moment = dt.datetime.combine(mention.date, mention.time or now.time())
    if slots.get("working"):
        day, mention.days_off = working.after(moment.date(), shift.days)
        moment = dt.datetime.combine(day, moment.time())
    else:
        moment += relativedelta(months=shift.months, days=shift.days, minutes=shift.minutes)
    if shift.minutes:
        mention.time = dt.time(moment.hour, moment.minute)
    moved = moment.date() - mention.date
    mention.alternatives = [Moment(date=each.date + moved, time=mention.time) for each in mention.alternatives]
    mention.date, mention.dated, mention.period = moment.date(), True, []


def _check(mention: Mention, slots: Slots, now: dt.datetime, zone: ZoneInfo) -> None:
    mention.repeats = slots.get("repeats", False)
    if not slots.keys() & {"which", "shift", "repeats"}:
        named = slots.keys() & DAY_SLOTS
        mention.within = "week" if named == {"weekday"} else "month" if named == {"day"} else None
    mention.shared, mention.carried = slots.get("shared", False), slots.get("carried", False)
    mention.today = bool(mention.date and mention.dated and mention.date <= now.date())
    if not mention.date or mention.problem:
        return
    moment = dt.datetime.combine(mention.date, mention.time or END_OF_DAY)
    if mention.time and "zone" in slots:
        local = moment.replace(tzinfo=ZoneInfo(slots["zone"])).astimezone(zone).replace(tzinfo=None)
        if local != moment:
            mention.problem, mention.alternatives = "zone", [Moment(date=local.date(), time=local.time())]
            return
    if moment < now.replace(second=0, microsecond=0):
        mention.problem, mention.alternatives = "past", [Moment(date=mention.date, time=mention.time)]
