"""How a rule, its coming dates and a count of working days are said."""

import datetime as dt
from collections.abc import Iterable

from ...phrase import Phrase, joined
from .days import WEEKDAYS_EN, when
from .repeat import LAST, Repeat
from .tools import DaysOff, Moment, Repeating

_EVERY = {
    "day": (Phrase("毎日", "every day", "每天"), Phrase("{n}日ごと", "every {n} days", "每{n}天")),
    "week": (Phrase("毎週", "every week", "每周"), Phrase("{n}週間ごと", "every {n} weeks", "每{n}周")),
    "month": (Phrase("毎月", "every month", "每月"), Phrase("{n}か月ごと", "every {n} months", "每{n}个月")),
    "year": (Phrase("毎年", "every year", "每年"), Phrase("{n}年ごと", "every {n} years", "每{n}年")),
}
_WORKDAYS = (0, 1, 2, 3, 4)
_NAMES_EN = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]


def _ordinal(number: int) -> str:
    ending = "th" if 10 < number < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return "last" if number == LAST else f"{number}{ending}"


def _dotted(parts: Iterable[Phrase]) -> Phrase:
    said = joined(parts)
    return Phrase(said.ja.replace("、", "・"), " and ".join(said.en.rsplit(", ", 1)), said.zh)


def _weekdays(days: tuple[int, ...]) -> Phrase:
    if days == _WORKDAYS:
        return Phrase("月〜金曜", "Monday to Friday", "周一至周五")
    english = _NAMES_EN if len(days) < 3 else WEEKDAYS_EN
    said = _dotted(Phrase("月火水木金土日"[day], english[day], f"周{'一二三四五六日'[day]}") for day in days)
    return Phrase(f"{said.ja}曜", said.en, said.zh)


def _pattern(rule: Repeat) -> Phrase:
    every, days = _EVERY[rule.unit][rule.every > 1].format(n=rule.every), _weekdays(rule.weekdays)
    if rule.unit == "week" and rule.weekdays and rule.every <= 2:
        weekly = Phrase(f"毎週{days.ja}", f"every {days.en}", f"每{days.zh}")
        return weekly if rule.every == 1 else Phrase(f"隔週{days.ja}", f"every other {days.en}", f"隔周的{days.zh}")
    if rule.nth:
        last = Phrase("最終", "last", "最后一个")
        places = _dotted(last if n == LAST else Phrase(f"第{n}", _ordinal(n), f"第{n}个") for n in rule.nth)
        days = places + days
    elif rule.days:
        last = Phrase("末日", "last day", "最后一天")
        days = _dotted(last if n == LAST else Phrase(f"{n}日", _ordinal(n), f"{n}号") for n in rule.days)
    elif not rule.weekdays:
        return every
    link, the = "の" * (rule.every > 1), "the " * (rule.unit == "month")
    return Phrase(f"{every.ja}{link}{days.ja}", f"{every.en} on {the}{days.en}", f"{every.zh}的{days.zh}")


def rule(repeat: Repeat, time: dt.time | None = None, today: dt.date | None = None) -> Phrase:
    """Such as "every Thursday 17:00, until Sun 31 Jan"."""
    pattern, clock = _pattern(repeat), f" {time:%H:%M}" if time else ""
    said = [Phrase(pattern.ja + clock, pattern.en + clock, pattern.zh + clock)]
    if repeat.until:
        said.append(Phrase("{a}まで", "until {a}", "到{a}为止").format(a=when(Moment(date=repeat.until), today)))
    if repeat.count:
        said.append(Phrase("全{n}回", "{n} times", "共{n}次").format(n=repeat.count))
    return joined(said)


def coming(series: Repeating) -> Phrase:
    if not series.coming:
        return Phrase("この先の回はありません。", "No more are to come.", "之后没有了。")
    year = series.coming[0].date
    days = [each if each.time != series.time else Moment(date=each.date) for each in series.coming]
    dates = joined(when(each, year if at else None) for at, each in enumerate(days))
    if not series.more:
        return Phrase("この先は{a}です。", "Still to come: {a}.", "接下来是{a}。").format(a=dates)
    said = Phrase("この先は{a}と続きます。", "Coming: {a}, and so on.", "接下来是{a}等。").format(a=dates)
    endless = Phrase("終わりの日は決めていません。", "It has no end date.", "没有设定结束日期。")
    return said if series.rule.until or series.rule.count else said + endless


def following(series: Repeating) -> Phrase:
    if not series.coming:
        return coming(series)
    return Phrase("次回は{a}です。", "The next is {a}.", "下一次是{a}。").format(a=when(series.coming[0]))


def missed(title: str, series: Repeating) -> Phrase:
    return Phrase(
        "「{title}」には期限切れの回が{n}件あります。",
        "Overdue in the series “{title}”: {n}.",
        "“{title}”有{n}次已过期。",
    ).format(title=title, n=series.missed)


def days_off(off: DaysOff | None) -> list[Phrase]:
    said = []
    if off and off.holidays:
        one = Phrase("{day}の{name}", "{english} ({day})", "{day}的“{name}”")
        names = joined(
            one.format(day=when(Moment(date=each.date), each.date), **each.model_dump()) for each in off.holidays
        )
        text = Phrase(
            "営業日には、土日と{names}を数えていません。",
            "The working days leave out weekends and {names}.",
            "工作日不含周末和日本的法定假日{names}。",
        )
        said.append(text.format(names=names))
    if off and off.if_closed:
        text = Phrase(
            "年末年始（12月29日〜1月3日）の休業は祝日ではないので、営業日に数えました。先方が休みなら{day}になるので、確認してください。",
            "The year-end closing (29 Dec to 3 Jan) is no national holiday, so I counted those days. "
            "If they are closed then, it is {day}: check with them.",
            "年末年初休业（12月29日至1月3日）不是法定假日，所以算作了工作日。如果对方休息，则是{day}，请向对方确认。",
        )
        said.append(text.format(day=when(Moment(date=off.if_closed))))
    return said
