"""Weekdays of one character, which are weekdays only in a list: 下周一、三 and 月・水・金."""

import re

from .cjk import JAPANESE_WEEKDAYS, WEEK, chinese_weekday
from .pieces import Rule, Slots

_CONTEXT = 24
_CHINESE, _CHINESE_JOINT = "[一二三四五六日]", "[ 、,/和跟与及到至或~-]?"
_CHINESE_BEFORE = re.compile(rf"{WEEK}{_CHINESE}(?:{_CHINESE_JOINT}{_CHINESE}){{0,5}}{_CHINESE_JOINT}$")
# Numerals count all kinds of things, as in 周一、三个人, so this lists what may follow a day.
AFTER_A_CHINESE_DAY = (
    rf"(?:$|[ \d,.。!?\n有要都是的各交考去]|[、和跟与及到至或]{WEEK}"
    r"|[上中下]午|[早晚]上|之?前|截止|提交|面试|上课|开会)"
)
_CHINESE_AFTER = re.compile(rf"(?:{_CHINESE_JOINT}{_CHINESE}){{0,5}}{AFTER_A_CHINESE_DAY}")
# The same characters are the moon, fire, water and gold: 水曜、月の観察 and 火と水に関するレポート.
AFTER_A_JAPANESE_DAY = r"(?=$|[ \d。\nは]|まで|に(?![関対つよお])|の(?:\d|午[前後]|[朝昼夜夕]))"
_JAPANESE, _JAPANESE_JOINT = f"[{JAPANESE_WEEKDAYS}]", "(?:[ ・、,/と~]|から)"
_JAPANESE_LIST = re.compile(
    rf"(?:(?<![\d一-鿿])|(?<=週))"
    rf"(?:{_JAPANESE}(?:曜日?)?(?:{_JAPANESE_JOINT}{_JAPANESE}(?:曜日?)?){{1,6}}|[月火水木][火水木金]{{1,4}})"
    rf"(?:(?<=曜)|(?<=曜日)|{AFTER_A_JAPANESE_DAY})"
    rf"|(?:(?<=週)|(?<=週の)){_JAPANESE}(?:{_JAPANESE_JOINT}?{_JAPANESE}){{1,6}}(?=の)"
)


def _chinese(match: re.Match[str]) -> Slots | None:
    text, at = match.string, match.start()
    listed = _CHINESE_BEFORE.search(text, max(at - _CONTEXT, 0), at) and _CHINESE_AFTER.match(text, at + 1)
    return Slots(weekday=chinese_weekday(match[0]), listed=True) if listed else None


def _japanese(match: re.Match[str]) -> Slots | None:
    text, at = match.string, match.start()
    lists = _JAPANESE_LIST.finditer(text, max(at - _CONTEXT, 0), at + 2 * _CONTEXT)
    listed = any(each.start() <= at < each.end() for each in lists)
    return Slots(weekday=JAPANESE_WEEKDAYS.index(match[0]), listed=True) if listed else None


RULES = [Rule(_CHINESE, _chinese), Rule(f"(?<!曜){_JAPANESE}(?!曜)", _japanese)]
