"""English."""

import re

from agent.text.numbers import CARDINALS, ENGLISH_NUMBER, ENGLISH_VALUES, ORDINALS

from .numeric import MERIDIEM, with_half
from .pieces import LAST, Part, Reader, Rule, Shift, Slots, either, full_year

_VALUES = ENGLISH_VALUES | {"a": 1, "an": 1, "another": 1, "couple": 2}
_NUMBER = rf"(?:\d{{1,3}}|{ENGLISH_NUMBER})"
_ORDINAL = rf"(?:\d\d? ?(?:st|nd|rd|th)|(?:(?:twenty|thirty)[ -])?(?:{either(ORDINALS)})|thirtieth)"
_HOUR = rf"(?:\d\d?|{either(CARDINALS[:12])})"
_MONTH_NAMES = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary|uary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    "|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_WEEKDAY_NAMES = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
WEEKDAY = (
    "(?:mon(?:day)?|tue(?:s|sday)?|wed(?:s|nesday|ensday)?|thu(?:r|rs|rsday)?|fri(?:day)?|sat(?:urday)?|sun(?:day)?)"
)
_NOT_A_DAY = r"(?![:.]\d| ?[ap]\.?m\b| ?o'?clock| (?:pages?|words?|people|min|hours?|days?|weeks?))"
_DAY = rf"({_ORDINAL}|\d\d?|{ENGLISH_NUMBER})\b{_NOT_A_DAY}"
_NTH, _AND = r"(?:the )?\d\d?(?:st|nd|rd|th)?", r",? (?:and|&) (?:on )?"
_SPELLED_YEAR = rf"two thousand(?: (?:and )?{ENGLISH_NUMBER})?|(?:nineteen|twenty) (?:(?:oh|zero) )?{ENGLISH_NUMBER}"
_YEAR = (
    rf"(?:(?:[ ,./-]{{0,3}}| of | in )([12]\d{{3}}|{_SPELLED_YEAR}|'\d\d"
    rf"|(?:(?<=/)|(?<=[a-z]-)|(?<=[a-z]-\d-)|(?<=[a-z]-\d\d-))\d\d)\b{_NOT_A_DAY})?"
)
_OFFSETS = {"this": 0, "current": 0, "next": 1, "following": 1, "coming": 1, "upcoming": 1, "last": -1, "previous": -1}
_RELATIVE = rf"(?:the |this )?({either(_OFFSETS)})"
_UNITS = {
    "years?|yrs?": Shift(months=12),
    "months?": Shift(months=1),
    "fortnights?": Shift(days=14),
    "weeks?|wks?": Shift(days=7),
    "(?:business |working |work)?days?": Shift(days=1),
    "hours?|hrs?|h": Shift(minutes=60),
    "minutes?|mins?": Shift(minutes=1),
}
_TO = "(?: ?[-~] ?| (?:to|through|thru|until|till) )"
_ENDS = re.compile(r" ?(?:$|[.,;!?)\n]|(?:at|in|for|with|from|and|are|please)\b)")
_UNIT = "|".join(_UNITS)
_AMOUNT = (
    rf"(half an?|(?:a )?couple(?: of)?|(?<!\d)\d+\.\d|{_NUMBER}|another"
    rf"|an?)( and a half)? ?(?:more )?({_UNIT})\b( and a half)?"
)
_LENGTH = rf"(?P<length>(?:{_AMOUNT}(?:,? (?:and )?(?={_NUMBER} ?(?:{_UNIT})\b))?){{1,4}})"
_PARTS: dict[str, Part] = {"morning": "morning", "afternoon": "afternoon", "evening": "night", "night": "night"}
_DAYS = {
    0: "today|tdy|this day|the day(?! (?:after|before|of))",
    1: "tomm?orr?ow|tmrw?|tmw|tomoz|2morrow|(?:the )?(?:next|following) day",
    2: "(?:the )?day after (?:tomm?orr?ow|tmrw?)|overmorrow",
    -1: "yesterday",
    -2: "(?:the )?day before yesterday",
}


def _rule(pattern: str, read: Reader | Slots) -> Rule:
    return Rule(rf"\b(?:{pattern})(?![a-z\d])", read)


def number(text: str) -> int:
    digits = re.match(r"\d+", text)
    return int(digits[0]) if digits else sum(_VALUES.get(word, 0) for word in re.split("[ -]", text))


def _year(text: str) -> int:
    if text.startswith("two thousand"):
        return 2000 + number(text.removeprefix("two thousand"))
    century, _, rest = text.partition(" ")
    return number(century) * 100 + number(rest) if rest else full_year(int(text.lstrip("'")))


def _date(month: str, day: str, year: str | None) -> Slots:
    slots = Slots(month=_MONTH_NAMES.index(month[:3]) + 1, day=number(day))
    return slots | Slots(year=_year(year)) if year else slots


def _day_first(match: re.Match[str]) -> Slots | None:
    # In "homework 3 Jan 15" the 3 belongs to the title, and in "part 2 may be late" there is no month.
    rest = match.string[match.end() :]
    if not match[3] and re.match(rf"\.? ?\d\d?(?:st|nd|rd|th)?\b{_NOT_A_DAY}| (?:be|have|not|take|need)\b", rest):
        return None
    return _date(match[2], match[1], match[3])


def _day_of_a_range(match: re.Match[str]) -> Slots | None:
    """The 8 of "Jan 5-8" and of "Jan 5 to 8, 2028", and the 5 of "from 5 to 8 January"."""
    before, after = match.string[max(0, match.start() - 28) : match.start()], match.string[match.end() :][:28]
    day = int(match[1])
    if before.endswith("from ") and re.match(rf"{_TO}{_NTH} (?:of )?{_MONTH}\b", after):
        return Slots(day=day)
    first = re.search(rf"\b({_MONTH})\.? (\d\d?)(?:st|nd|rd|th)?({_TO})$", before)
    if not first or not (first[3] == "-" or (int(first[2]) < day < 32 and _ENDS.match(after))):
        return None
    return _date(first[1], match[1], match[2]) if match[2] and int(first[2]) < day else Slots(day=day)


def _listed_day(match: re.Match[str]) -> Slots | None:
    """The 26 of "Jan 19 and 26", and the 19 of "19 and 26 January"."""
    before, after = match.string[max(0, match.start() - 48) : match.start()], match.string[match.end() :][:48]
    goes_on = re.match(rf"(?:, {_NTH})*{_AND}{_NTH}", after)
    follows = re.search(
        rf"(?:\b{_MONTH}\.? |\d/){_NTH}(?: at [\d:]+ ?(?:[ap]m)?)?(?:, {_NTH})*(?:{_AND}{'|, ' * bool(goes_on)})$",
        before,
    )
    leads = goes_on and re.match(rf" (?:of )?{_MONTH}\b(?!\.? ?\d\d?\b(?!:| ?[ap]m))", after[goes_on.end() :])
    introduced = re.search(r"(?:^|\b(?:on|due|by|are) |\d, )$", before) or not match[0].isdigit()
    listed = (follows and _ENDS.match(after)) or (leads and introduced)
    return Slots(day=int(match[1])) if listed and 0 < int(match[1]) < 32 else None


def _length(match: re.Match[str], sign: int = 1) -> Slots:
    months = days = minutes = 0.0
    for amount, half, unit, and_half in re.findall(_AMOUNT, match["length"]):
        count = (
            0.5 if "half" in amount else 2 if "couple" in amount else float(amount) if "." in amount else number(amount)
        )
        count += 0.5 if half or and_half else 0
        size = next(size for pattern, size in _UNITS.items() if re.fullmatch(pattern, unit))
        months, days, minutes = months + count * size.months, days + count * size.days, minutes + count * size.minutes
    shift = Shift(sign * int(months), sign * int(days + months % 1 * 30), sign * int(minutes))
    return Slots(shift=shift, working=bool(re.search("business|work", match["length"])))


def weekday(name: str) -> int:
    return _WEEKDAY_NAMES.index(name[:3])


def _relative_weekday(match: re.Match[str]) -> Slots:
    slots = Slots(weekday=weekday(match[2]))
    if match[1] in {"coming", "upcoming"}:
        return slots | Slots(which="coming")
    return slots | Slots(which="this") if match[1] == "this" else slots | Slots(weeks=_OFFSETS[match[1]])


def _relative(unit: str, offset: int) -> Slots:
    return {"week": Slots(weeks=offset), "month": Slots(months=offset), "year": Slots(years=offset)}[unit]


def _around_the_hour(match: re.Match[str]) -> Slots | None:
    amount, unit, side, hour, letter = match.groups()
    if side in {"to", "before", "after"} and not (unit or "quarter" in amount or amount in {"five", "ten", "twenty"}):
        return None  # "3 to 5" is a range
    minute = 30 if amount == "half" else 15 if "quarter" in amount else number(amount)
    sign = 1 if side in {"past", "after"} else -1
    return with_half(Slots(hour=number(hour), minute=sign * minute), letter)


def _spoken_time(match: re.Match[str]) -> Slots:
    hour, minute, oclock, letter = match.groups()
    slots = with_half(Slots(hour=number(hour), minute=number((minute or "").lstrip("."))), letter)
    return slots if oclock or letter else slots | Slots(weak=True)


RULES = [
    *(_rule(words, Slots(days=days)) for days, words in _DAYS.items()),
    _rule("tonight|tonite", Slots(days=0, part="night")),
    _rule(f"(this|last) ({either(_PARTS)})", lambda m: Slots(days=_OFFSETS[m[1]], part=_PARTS[m[2]])),
    _rule(f"(?:in the |at )?(?:early |late )?({either(_PARTS)})", lambda m: Slots(part=_PARTS[m[1]])),
    # Weekdays. Sat, sun and wed are also ordinary words.
    _rule(rf"({WEEKDAY})(?:\.(?= ?\w)|s)?", lambda m: Slots(weekday=weekday(m[1]), weak=m[1] in {"sat", "sun"})),
    _rule(
        f"(?!(?:the )?last \\w+ (?:of|in) (?!the [mea]\\w+(?:ing|noon)))(?:{_RELATIVE}) ({WEEKDAY})", _relative_weekday
    ),
    _rule(
        rf"(?:the )?(?:first )?({WEEKDAY}) after(?= (?:the \d|{_MONTH}\b"
        rf"|\d\d?(?:/|st|nd|rd|th| {_MONTH})|christmas|new year|easter))",
        lambda m: Slots(weekday=weekday(m[1]), after=True),
    ),
    _rule(
        f"({WEEKDAY}) week(?= ?(?:$|[,.]|at ))",
        lambda m: Slots(weekday=weekday(m[1]), which="coming", shift=Shift(days=7), anchored=True),
    ),
    _rule(f"({WEEKDAY}) after next", lambda m: Slots(weekday=weekday(m[1]), weeks=2)),
    _rule(
        f"({_NUMBER}) ({WEEKDAY})s? (?:from now|later)",
        lambda m: Slots(weekday=weekday(m[2]), which="coming", shift=Shift(days=7 * number(m[1]) - 7), anchored=True),
    ),
    _rule(
        rf"(?:the )?({_ORDINAL}|last(?= \w+ (?:of|in) (?!the [me]\w+ing)))\b ({WEEKDAY})",
        lambda m: Slots(nth=number(m[1]) or LAST, weekday=weekday(m[2])) if number(m[1]) <= 5 else None,
    ),
    _rule(f"(?:the )?({_ORDINAL}|last) week(?= (?:of|in) )", lambda m: Slots(nth_week=number(m[1]) or LAST)),
    _rule("every|each", Slots(repeats=True)),
    # Weeks, months and years.
    _rule(f"{_RELATIVE} (week|wk|month|year)", lambda m: _relative(m[2].replace("wk", "week"), _OFFSETS[m[1]])),
    _rule("(?:the )?(week|month|year) after next", lambda m: _relative(m[1], 2)),
    _rule(
        "(?:the |this )?(next )?weekend", lambda m: Slots(weeks=1, end=True) if m[1] else Slots(weekend=True, end=True)
    ),
    _rule("(?:the )?(?:end|last day) of", Slots(end=True)),
    _rule("(?:the )?(?:end|last day) of (?:the )?(week|month|year)", lambda m: _relative(m[1], 0) | Slots(end=True)),
    _rule("(month|year)[ -]end", lambda m: _relative(m[1], 0) | Slots(end=True)),
    _rule("eo([wmy])", lambda m: _relative({"w": "week", "m": "month", "y": "year"}[m[1]], 0) | Slots(end=True)),
    _rule("(?:the )?(?:eod|end of (?:the )?day)", Slots(hour=24, minute=0)),
    _rule("early|(?:the )?(?:beginning|start) of", Slots(span=(1, 10), weak=True)),
    _rule("mid|(?:the )?middle of", Slots(span=(11, 20), weak=True)),
    _rule("soon|sometime|(?:in )?a few (?:days|weeks)|(?:the )?end of (?:the )?(?:term|semester)", Slots(vague=True)),
    _rule(_MONTH, lambda m: Slots(month=_MONTH_NAMES.index(m[0][:3]) + 1, weak=m[0] in {"may", "mar", "jan", "jun"})),
    _rule(r"(?:19|20)\d\d", lambda m: Slots(year=int(m[0]), weak=True)),
    # Dates.
    Rule(rf"\b({_MONTH})[ ./-]{{0,3}}(?:the )?{_DAY}{_YEAR}", lambda m: _date(m[1], m[2], m[3])),
    _rule(rf"(?:the )?({_ORDINAL}|\d\d?|{ENGLISH_NUMBER})(?: (?:day )?of |[ ./-]{{0,3}})({_MONTH}){_YEAR}", _day_first),
    _rule(rf"([12]\d{{3}})[ ,./-]{{1,2}}({_MONTH})[ ./-]{{1,2}}{_DAY}", lambda m: _date(m[2], m[3], m[1])),
    _rule(rf"(?:the )?(\d\d?)(?:st|nd|rd|th)?{_NOT_A_DAY}", _listed_day),
    _rule(rf"(?:the )?({_ORDINAL})(?: day)?", lambda m: Slots(day=number(m[1]), weak=True)),
    _rule(
        rf"(?:(?<=\bon )|(?<=\bthe )|(?<=[^or]day )|(?<=urday ))(\d\d?){_NOT_A_DAY}(?![/-]\d)",
        lambda m: Slots(day=int(m[1]), weak=True) if 0 < int(m[1]) < 32 else None,
    ),
    _rule(rf"(\d\d?)(?:st|nd|rd|th)?{_NOT_A_DAY}{_YEAR}", _day_of_a_range),
    # Lengths of time.
    _rule(rf"(?:in|within|after) (?:the next |about )?{_LENGTH}(?:'? time| from now)?", _length),
    _rule(rf"{_LENGTH} (?:from now|later|left|hence)", _length),
    _rule(rf"{_LENGTH} (?:ago|earlier)", lambda m: _length(m, -1)),
    _rule(
        rf"(?:in )?{_LENGTH} (?:from|after|(?:(?<=week )|(?<=weeks ))on)(?! now)",
        lambda m: _length(m) | Slots(anchored=True),
    ),
    _rule(
        "(?:the )?day (before|after)", lambda m: Slots(shift=Shift(days=1 if m[1] == "after" else -1), anchored=True)
    ),
    _rule(rf"{_LENGTH} before", lambda m: _length(m, -1) | Slots(anchored=True)),
    # Times.
    _rule("(?:12(?::00)? ?)?(?:noon|mid-? ?day|lunch ?time)", Slots(hour=12, minute=0, half="exact")),
    _rule("(?:12(?::00)? ?)?mid-? ?night", Slots(hour=24, minute=0)),
    _rule(
        rf"(half|(?:a )?quarter|{_NUMBER})( min(?:ute)?s?)? (past"
        rf"|after|to|till|before) ({_HOUR})(?: o'?clock)?{MERIDIEM}?",
        _around_the_hour,
    ),
    _rule(
        rf"({_HOUR})(?:[ -](?:oh? )?({ENGLISH_NUMBER}))?( ?o'? ?clock|-?ish)?{MERIDIEM}?(?![:./-]\d)",
        _spoken_time,
    ),
    _rule(
        r"(?<=\bat )(\d\d?)\.?([0-5]\d)", lambda m: Slots(hour=int(m[1]), minute=int(m[2])) if int(m[1]) < 25 else None
    ),
]
