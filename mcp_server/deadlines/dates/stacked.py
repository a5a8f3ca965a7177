"""Words for "next" and "last" that are said several times, as in 下下下周, 再々来週 and "next next Friday"."""

import re

from .english import WEEKDAY, weekday
from .pieces import Rule, Shift, Slots

_MOST = 9
_WEEK, _MONTH = "(?:[周週]|しゅう|星期|礼拜)", "(?:月(?!曜)|げつ)"
# The 来 of 本来, the さ of あのさ and the 次 of 一次周报 are no step.
_AGAIN = "再々?|さ(?=さ?さ?らい)|(?<![のでてどらねい])さ"
_COMING = rf"(?:{_AGAIN}){{0,{_MOST}}}(?:(?<![本将以出従元未])来|翌|らい)[来翌々]{{0,{_MOST}}}"
_AHEAD = rf"(?:{_COMING}|(?:(?:次|つぎ)の){{0,{_MOST}}}次の?(?!周)|再?(?:下一?[个個]?){{1,{_MOST}}})"
_BACK = rf"(?:先[先々]{{0,{_MOST}}}|(?:前の){{1,{_MOST}}}|再?(?:上一?[个個]?){{1,{_MOST}}})"
_STEP = re.compile("[再さ々来翌次下先前上]|らい|つぎ")
_NEXT = re.compile("next|last|after|before")


def _steps(words: str) -> int:
    count = len(_STEP.findall(words))
    return -count if re.search("[先前上]", words) else count


def _chain(way: str, unit: str) -> str:
    """来週の次の週 counts on from 来週."""
    return rf"(?:{way}{unit}(?:のさらに|の|的)){{0,3}}{way}{unit}"


def _in_english(match: re.Match[str]) -> Slots:
    words = _NEXT.findall(match[0])
    count = len(words) * (1 if "next" in words else -1)
    unit = re.search(rf"week|month|year|{WEEKDAY}", match[0])
    assert unit
    counted = {"week": Slots(weeks=count), "month": Slots(months=count), "year": Slots(years=count)}
    return counted.get(unit[0]) or Slots(weekday=weekday(unit[0]), weeks=count)


def _days(words: str) -> Slots:
    count = len(re.findall("[大々明后後翌一昨前]|次の日|あした|after|before|tomorrow|yesterday", words))
    count += bool(re.search("[大后前]", words))  # 后天 is the second day
    return Slots(days=-count if re.search("[昨前]|yesterday", words) else count)


_UNIT = rf"(?:week|month|year|{WEEKDAY})"
RULES = [
    *(Rule(_chain(way, _WEEK), lambda m: Slots(weeks=_steps(m[0]))) for way in (_AHEAD, _BACK)),
    *(Rule(_chain(way, _MONTH), lambda m: Slots(months=_steps(m[0]))) for way in (_AHEAD, _BACK)),
    Rule(rf"(?:再々?){{1,{_MOST}}}来年|[来翌][来翌々]{{1,{_MOST}}}年", lambda m: Slots(years=_steps(m[0]))),
    Rule(rf"大{{1,{_MOST}}}[后後]年", lambda m: Slots(years=m[0].count("大") + 2)),
    Rule(
        rf"(?:(?:次|つぎ)の){{2,{_MOST}}}(?=[月火水木金土日]曜)",
        lambda m: Slots(which="next", shift=Shift(days=7 * _steps(m[0]) - 7), anchored=True),
    ),
    Rule(
        rf"大{{1,{_MOST}}}[后後前]天|明[々明]{{1,{_MOST}}}後日|翌々{{1,{_MOST}}}日|一昨[々昨]{{1,{_MOST}}}日"
        rf"|(?:明日の|明天的){{1,{_MOST}}}明[日天]",
        lambda m: _days(m[0]),
    ),
    Rule(
        rf"\b(?:(?:the )?day after ){{2,{_MOST}}}tomorrow\b|\b(?:(?:the )?day before ){{2,{_MOST}}}yesterday\b",
        lambda m: _days(m[0]),
    ),
    *(
        Rule(rf"\b(?:the )?{pattern}\b", _in_english)
        for word, side in (("next", "after"), ("last", "before"))
        for pattern in (
            rf"(?:{word},?[ -]){{2,{_MOST}}}{_UNIT}",
            # In "Friday after next week" the week is not Friday's own.
            rf"(?:({_UNIT}) {side} (?:the )?)(?:\1 {side} (?:the )?){{0,{_MOST}}}(?:{word} ){{0,{_MOST}}}{word}"
            rf"(?: \1| one|(?= ?(?:$|[^a-z ])| (?:at|on|in|by|is|for|and|i)\b))",
        )
    ),
]
