"""The words that say how often: 毎週木曜, 每月最后一天, every other Monday. Read from folded text."""

import re
from collections.abc import Callable
from typing import Any

from agent.text.numbers import ENGLISH_NUMBER, HAN_NUMBER, number

from .cjk import JAPANESE_WEEKDAYS, WEEK
from .mention import Repeat, Unit
from .pieces import LAST, Piece, Rule, Slots, scan
from .weekday_lists import AFTER_A_CHINESE_DAY, AFTER_A_JAPANESE_DAY

_SHORT = 60
_MOST = 40  # in one text: each is compared with every date
_N = rf"(?:(?<![\d.])\d{{1,3}}|{HAN_NUMBER})"
_AND = r" ?[・、,/と和及跟&] ?"
_TO = r" ?(?:から|~|-|到|至) ?"
_JA, _ZH, _EN = JAPANESE_WEEKDAYS, "一二三四五六日", ("mon", "tue", "wed", "thu", "fri", "sat", "sun")

# One bare 月 or 金 may begin a word, so it needs 曜, a neighbour or a particle.
_JA_DAY = f"[{_JA}](?:曜日?)?"
_JA_DAYS = (
    rf"(?:(?:{_JA_DAY}(?:{_AND}|{_TO}| )?){{0,6}}[{_JA}](?:曜日?|(?=、)|{AFTER_A_JAPANESE_DAY})"
    rf"|(?:[{_JA}](?:{_AND}|{_TO})?){{0,6}}[{_JA}](?=の))"
)
_ZH_DAY = (
    r"(?:[一二三四五六日天](?![点次篇个份]|十[一二]?分)|[一二三四五六日天](?=[一二两三四五六七八九十]+点)"
    r"|[1-7](?![\d点时:次篇个]))"
)
_ZH_WORD = "[四六]级|一[起定共些]|日[语本文记]"
_ZH_AND = rf"(?:{_AND}|{_TO}| (?=[{_ZH}]{AFTER_A_CHINESE_DAY}))"
_ZH_DAYS = rf"{_ZH_DAY}(?:{_ZH_AND}?(?:每?{WEEK}|(?!{_ZH_WORD}))(?![一二三四五六]点){_ZH_DAY}){{0,6}}"
_EN_DAY = r"(?:mon(?:day)?|tue(?:s|sday)?|wed(?:nesday)?|thu(?:rs?|rsday)?|fri(?:day)?|sat(?:urday)?|sun(?:day)?)s?\b"
_EN_AND = r"(?:,? (?:and|&) |, ?|/| ?- ?| (?:to|through|thru) )"
_EN_DAYS = rf"{_EN_DAY}(?:{_EN_AND}(?:every )?{_EN_DAY}){{0,6}}"
_EN_PLURAL = "(?:mon|tues|wednes|thurs|fri|satur|sun)days(?! from now| later| ago)"
_EN_PLACE = r"(?:first|second|third|fourth|fifth|last|[1-5](?:st|nd|rd|th))"
_EN_NTH = rf"{_EN_PLACE}(?:{_EN_AND}{_EN_PLACE}){{0,3}} {_EN_DAY}"
_EN_DATE = r"(?:\d\d?(?:st|nd|rd|th)|first|last(?= day)|end)(?: day)?"
_EN_DATES = rf"{_EN_DATE}(?:{_EN_AND}(?:the )?{_EN_DATE}){{0,3}}"
_EN_EVERY = rf"(?:every|each) (?:(?P<n>other|second|\d{{1,3}}|{ENGLISH_NUMBER}) )?"
# In "weekly report due Friday" the word is part of a name.
_AS_ADVERB = r"(?= ?(?:$|[,.;:!)\n]|(?:on|at|by|until|till|through|from|starting|for|before|due)\b))"
_EN_MONTHLY = rf"(?:{_EN_EVERY}months?|monthly|once a month)"
_PLACES = rf"(?:第{_N}(?:(?:{_AND})第?{_N}|第{_N}){{0,3}}[个の]?|最[終後]の?|最初の|最[后後]一个)"
_NTH = rf"(?P<nth>{_PLACES})(?P<days>[{_JA}]曜日?|{WEEK}[{_ZH}天])"
_DATE = rf"(?:{_N}[日号]|月?[末底]日?|最終日|最[后後]一天)"
_DATES = rf"(?:{_N}{_AND}){{0,3}}{_DATE}(?:{_AND}{_DATE}){{0,3}}"
_MONTHLY = rf"(?:[毎每]个?月|(?P<other>隔月)|每隔?(?P<n>{_N})个月|(?P<m>{_N})[かヶケカヵ]月(?:ごと|毎|に[1一][回度]))"
_WEEKLY = (
    rf"(?:(?P<other>隔週|每?隔一?个?{WEEK}|[1一]週間?おき|每?[单双]周)|每隔?(?P<n>{_N})个?{WEEK}"
    rf"|(?P<m>{_N})週間?(?:ごと|毎|に[1一][回度])|[毎每]个?{WEEK}|週[1一](?:回|(?=で)))"
)
_LINK = "(?:[のでにはの的、, ]{0,2})"


def _weekdays(words: str) -> tuple[int, ...]:
    if words.isascii():
        tokens = re.findall(r"mon|tue|wed|thu|fri|sat|sun|-|\bto\b|\bthr", words)
        days = [_EN.index(token) if token in _EN else None for token in tokens]
    else:
        words = re.sub(f"曜日?|{WEEK}", "", words).replace("天", "日").replace("から", "~")
        names = [_JA, _ZH, "1234567", "~-到至"]
        found = [(name, name.index(letter)) for letter in words for name in names if letter in name]
        days = [None if name == names[-1] else at for name, at in found]
    named = {day for day in days if day is not None}
    for first, between, last in zip(days, days[1:], days[2:], strict=False):
        if between is None and first is not None and last is not None:
            named |= {(first + step) % 7 for step in range((last - first) % 7)}
    return tuple(named)


def _numbers(words: str) -> tuple[int, ...]:
    """第2・第4, 10日と末日, the first and last."""
    found = re.findall(
        rf"最[后後]一|最[終後初]|[末底]|last|end|first|second|third|fourth|fifth|\d+|{HAN_NUMBER}", words
    )
    return tuple(
        1 if each == "最初" else LAST if re.match("[最末底]|last|end", each) else number(each) for each in found
    )


def _reader(unit: Unit, **fixed: Any) -> Callable[[re.Match[str]], Slots | None]:
    def read(match: re.Match[str]) -> Slots | None:
        said = {name: words for name, words in match.groupdict().items() if words}
        count = said.get("n") or said.get("m") or "1"
        every = 2 if "other" in said or count in ("other", "second") else number(count)
        every += "gap" in said  # 2日おき leaves two days between
        values = {
            "every": every,
            "weekdays": _weekdays(said.get("days", "")),
            "nth": _numbers(said.get("nth", "")),
            "days": _numbers(said.get("dates", "")),
        }
        try:
            rule = Repeat.model_validate({"unit": unit, **values, **fixed})
        except ValueError:
            return Slots(rule=Repeat(unit=unit), vague=True)  # 毎月32日
        if rule.lacks_a_day and match.string[match.end() : match.end() + 1] in ("の", "的"):
            return None  # 毎週の課題 is a name
        slots = Slots(rule=rule)
        if part := said.get("part"):
            slots["part"] = (
                "morning" if part in ("朝", "早", "morning") else "afternoon" if part == "afternoon" else "night"
            )
        return slots

    return read


def _short_only(read: Callable[[re.Match[str]], Slots | None]) -> Callable[[re.Match[str]], Slots | None]:
    """In an e-mail, 平日 gives opening hours."""
    return lambda match: read(match) if len(match.string) <= _SHORT else None


_WORKDAYS = _reader("week", weekdays=(0, 1, 2, 3, 4))
_RULES = [
    # Days.
    Rule(r"[毎每](?:[日天](?![曜新])|(?P<part>[朝晩晚早夜])上?)(?![の的])|天天", _reader("day")),
    Rule(rf"(?P<other>隔日|每隔一?天)|每(?P<n>{_N})天|(?P<m>{_N})日(?:ごと|に[1一][回度])", _reader("day")),
    Rule(rf"(?P<gap>每隔(?P<n>{_N})天|(?P<m>{_N})日おき)", _reader("day")),
    Rule(
        rf"\b(?:{_EN_EVERY}(?:days?|(?P<part>morning|afternoon|evening|night))\b|(?:every|dai)(?:day|ly){_AS_ADVERB})",
        _reader("day"),
    ),
    Rule(r"平日[はの]?毎(?:日|(?P<part>[朝晩]))|毎週?平日|每个?工作日|工作日每天", _WORKDAYS),
    Rule(r"\b(?:(?:every|each) (?:week|work(?:ing)? ?|business )day|(?:every day |daily )on weekdays)\b", _WORKDAYS),
    Rule(r"平日(?=[のは ]?(?:[\d朝夜]|午[前後]))|\b(?:on )?weekdays\b", _short_only(_WORKDAYS)),
    Rule(r"毎週末|每个?周末|\b(?:every|each) weekend\b", _reader("week", weekdays=(6,))),
    # Weeks.
    Rule(_WEEKLY, _reader("week")),
    Rule(rf"{_WEEKLY}{_LINK}(?P<days>{_JA_DAYS})", _reader("week")),
    Rule(rf"{_WEEKLY}(?:[的一次,]{{0,3}}{WEEK})?(?P<days>{_ZH_DAYS})", _reader("week")),
    Rule(rf"(?P<days>(?:[{_JA}]曜日?(?:{_AND})?){{1,7}})(?:は?{_WEEKLY}|ごと)", _reader("week")),
    Rule(rf"(?:毎|每逢)(?P<days>[{_JA}]曜日?|{WEEK}{_ZH_DAYS})", _reader("week")),
    Rule(rf"\b(?:every|each) (?:(?P<other>other|alternate) |single )?(?P<days>{_EN_DAYS})", _reader("week")),
    Rule(
        rf"\b(?P<other>alternate )?(?={_EN_PLURAL})(?P<days>{_EN_DAYS})(?:,? (?:every week|weekly))?", _reader("week")
    ),
    Rule(
        rf"\b(?:{_EN_EVERY}weeks?|once a week|(?P<other>every fortnight|(?:bi-?weekly|fortnightly){_AS_ADVERB})"
        rf"|weekly{_AS_ADVERB})\b(?:,? (?:on |by |due )?(?P<days>{_EN_DAYS}))?",
        _reader("week"),
    ),
    Rule(
        rf"\b(?P<days>{_EN_DAYS}),? (?:of )?(?:{_EN_EVERY}weeks?|weekly|(?P<other>bi-?weekly|fortnightly))\b",
        _reader("week"),
    ),
    # Months and years.
    Rule(rf"{_NTH}[にはの]?毎月", _reader("month")),
    Rule(rf"{_MONTHLY}(?!曜)(?:{_LINK}(?:{_NTH}|(?P<dates>{_DATES})))?", _reader("month")),
    Rule(rf"\b(?:{_EN_EVERY}months?|once a month|monthly{_AS_ADVERB})\b", _reader("month")),
    Rule(
        rf"\b{_EN_MONTHLY},? (?:on |by |at )?the (?P<dates>{_EN_DATES})\b(?! {_EN_DAY})(?: of the month)?",
        _reader("month"),
    ),
    Rule(rf"\b{_EN_MONTHLY},? (?:on )?the (?P<nth>(?P<days>{_EN_NTH}))", _reader("month")),
    Rule(rf"\b(?:the )?(?P<dates>{_EN_DATES}),? (?:of )?{_EN_MONTHLY}\b", _reader("month")),
    Rule(rf"\b(?:the )?(?P<nth>(?P<days>{_EN_NTH})),? (?:of )?{_EN_MONTHLY}\b", _reader("month")),
    Rule(rf"\b(?:every|each) (?P<nth>(?P<days>{_EN_NTH}))(?: of (?:the|each|every) month)?", _reader("month")),
    Rule(
        rf"\b(?:every|each) (?P<dates>\d\d?(?:st|nd|rd|th))(?! {_EN_DAY}| day| week)(?: of the month)?",
        _reader("month"),
    ),
    Rule(rf"[毎每]年|\b(?:{_EN_EVERY}years?\b|(?:yearly|annually){_AS_ADVERB})", _reader("year")),
]

_HABIT = re.compile(
    r"(?:毎回|毎週の|每周的|每[次节]课|\bweekly\b|\b(?:each|every) (?:class|lecture))[^,、。.;!?\n]{0,200}+$"
)
_TIMES = re.compile(
    rf"(?:全部?で?|合?計|一?共|总共|連続|连续)?(?<![第\d])(?P<count>{_N})(?:回(?![目生答])|次)(?:分|だけ|まで)?"
    rf"|\b(?:for )?(?P<english>\d{{1,3}}|{ENGLISH_NUMBER}) (?:more )?(?:times|sessions|occurrences)\b"
    r"(?: in (?:all|total))?"
    rf"|(?:これから|今後|一?共|连续|持续|为期|接下来的?)(?P<a>{_N})(?P<u>週間?|个?{WEEK}|[かヶケカヵ个]月間?|日間|天)"
    rf"|(?<![第\d])(?P<b>{_N})(?P<v>週間|[かヶケカヵ]月間|日間)(?![後前以おごに])(?:だけ|続け?く?)?"
    rf"|\bfor (?:the next )?(?P<c>\d{{1,3}}|{ENGLISH_NUMBER}|a) (?P<w>day|week|month|year)s?\b",
    re.ASCII,
)


def is_weekly(text: str, start: int) -> bool:
    """In a syllabus, the weekday in "weekly homework: due Friday" or 毎回の課題は月曜まで is that of every week."""
    return len(text) > _SHORT and bool(_HABIT.search(text, max(0, start - _SHORT), start))


def rules_in(text: str) -> list[Piece]:
    return scan(text, _RULES)[:_MOST]


def lengths_in(text: str) -> list[tuple[int, int, int, Unit | None]]:
    """Start, end, a number and what it counts: "for 10 weeks", or with no unit 全8回."""
    found: list[tuple[int, int, int, Unit | None]] = []
    for match in _TIMES.finditer(text):
        count = next(match[name] for name in ("count", "english", "a", "b", "c") if match[name])
        said = match["u"] or match["v"] or match["w"] or ""
        units: dict[Unit, str] = {"week": f"week|{WEEK}", "month": "month|月", "year": "year", "day": "day|[日天]"}
        unit = next((name for name, words in units.items() if re.search(words, said)), None)
        found.append((*match.span(), 1 if count == "a" else number(count), unit))
    return found
