"""The time of day that a group of pieces means."""

import datetime as dt

from .mention import Mention, Moment
from .pieces import Slots

_DAY = dt.timedelta(days=1)


def minutes_of(slots: Slots) -> int | None:
    """Minutes from the start of the day; past 24 hours for the small hours of its night."""
    if "hour" not in slots:
        return None
    hour, minute, half, part = slots["hour"], slots.get("minute", 0), slots.get("half"), slots.get("part")
    if hour > 29 or abs(minute) > 59 or (half == "am" and hour > 12) or (half == "pm" and hour > 23):
        raise ValueError("no such time")
    if half == "am":
        hour = hour % 12 + (24 if part == "night" and hour % 12 < 6 else 0)
    elif half == "pm" or part == "afternoon":
        hour += 12 if hour < 12 else 0
    elif part == "night":
        hour += 24 if hour < 5 else 12 if hour <= 12 else 0
    elif part == "noon":
        hour += 12 if hour < 6 else 0
    elif part == "dawn":
        hour %= 12
    elif not part and not half and (1 <= hour <= 6 or (hour, minute) == (11, 59)):
        hour += 12  # nothing is due at five in the morning
    return hour * 60 + minute


def add_time(mention: Mention, slots: Slots, now: dt.datetime) -> None:
    minutes = minutes_of(slots)
    if minutes is None:
        mention.morning = slots.get("part") in {"morning", "dawn"}
        if slots.get("part") == "noon":
            minutes = 12 * 60
        elif slots.get("end") and mention.date and not mention.period:
            minutes = 24 * 60
        else:
            return
    # Midnight ends the day that was named: moving it to the next would make a student a day late.
    minutes = minutes - 1 if minutes == 24 * 60 else minutes
    past = now.hour * 60 + now.minute
    unsure = not slots.keys() & {"half", "part"} and 60 <= minutes < 12 * 60
    if mention.date == now.date() and "shift" not in slots and minutes < past:
        if unsure and minutes + 12 * 60 >= past:
            minutes += 12 * 60
        elif not mention.dated:
            minutes += 24 * 60
    days, minutes = divmod(minutes, 24 * 60)
    mention.time = dt.time(*divmod(minutes, 60))
    mention.date = mention.date and mention.date + days * _DAY
    mention.alternatives = [Moment(date=each.date + days * _DAY, time=mention.time) for each in mention.alternatives]
    if (
        slots.get("part") == "morning"
        and slots.get("hour") == 12
        and "half" not in slots
        and mention.date
        and not mention.problem
    ):
        # 午前12時 is noon by law and midnight on a digital clock.
        mention.problem = "ambiguous"
        mention.alternatives = [Moment(date=mention.date, time=mention.time.replace(hour=hour)) for hour in (0, 12)]
