"""Finds the figures, dates and names of a draft that stand nowhere in what we were told."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Literal

from ...japanese.analysis import tokenize
from ...phrase import Language, Phrase
from ...reading.grounding import Given, numbers_in
from ...text.folding import fold, normal_width
from ...text.numbers import HAN_NUMBER, number
from . import gaps
from .limits import uncircled

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?<![a-z])(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
)
_DAY = rf"(?<!\d)(?:\d{{1,2}}|{HAN_NUMBER})"
_DATE = re.compile(
    rf"(?:(?P<m1>{_DAY}) ?月 ?(?P<d1>{_DAY}) ?[日号]|(?<![\d.])(?P<m2>\d{{1,2}})/(?P<d2>\d{{1,2}})(?!\d)"
    rf"|(?P<m3>{_MONTH})\.? (?P<d3>\d{{1,2}})(?:st|nd|rd|th)?(?!\d)|\d{{4}}[-/](?P<m5>\d\d?)[-/](?P<d5>\d\d?)"
    rf"|(?<!\d)(?P<d4>\d{{1,2}})(?:st|nd|rd|th)? (?:of )?(?P<m4>{_MONTH})\b)"
    r"(?P<note> ?[（(](?P<weekday>[月火水木金土日])(?:曜日?)?[）)])?",
    re.I,
)
_COUNTING = re.compile(
    r"(?m)^\W{0,2}\d[.)、]|[①-⑳]|\d(?:つ|点目|点(?=[あごで、])|番目)|第\d|[一二]人三脚|十人十色|百人力|一石二鳥|[一二三]日(?=も)"
)
_CLOCK = re.compile(r" ?(?:時(?!間)|点|:\d\d|[ap]\.?m)")
_TIME = re.compile(r"\d{1,2}(?::\d\d|時(?!間)(?:\d{1,2}分)?)")
_BARE = re.compile(r"(?<![\d:/.-])\d{1,15}(?![\d:/a-z一-鿿])")
_LINK = re.compile(
    r"https?://[!-~]+|(?<![\w.+-])[a-z0-9._+-]{1,64}@[a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63}){1,5}", re.I | re.A
)
_PHONE = re.compile(r"(?<!\d)0\d{1,4}-\d{1,4}-\d{3,4}")
_LATIN_NAME = re.compile(r"(?<![A-Za-z])[A-Z][A-Za-z+#]+")
_IN_A_SENTENCE = re.compile(r"(?:[a-z,]|\b(?:Mr|Ms|Dr|Prof)\.) $")
_INSTITUTION = re.compile("[一-鿿ァ-ー]{2,12}大学")
_COMMON = re.compile(
    r"日本[語人]?|japan(?:ese)?|english|re|it|ai|pr|dx|es|web|tel|e?mail|pdf|url|id|ob|og|sns|pc|hr|prof(?:essor)?|dr|mrs?|ms"
    rf"|sir|madam|sensei|team|hiring|manager|recruit\w+|university|department|master|bachelor|\w+day|{_MONTH}|[貴本御]大学"
)
_WHAT = {
    "figure": Phrase("数字", "figure", "数字"),
    "date": Phrase("日付", "date", "日期"),
    "link": Phrase("連絡先・URL", "address", "联系方式或网址"),
}


@dataclass(frozen=True)
class Invented:
    kind: Literal["figure", "date", "link", "weekday", "name"]
    start: int
    end: int
    words: str


def find(text: str, told: str, today: date, language: Language) -> list[Invented]:
    """In the order of the text, none inside another. It blocks while the dictionary opens."""
    # Each character in its ordinary width, where that keeps its position.
    rest = "".join(
        each if len(plain := normal_width(each)) > 1 or each in "①②③④⑤⑥⑦⑧⑨" else plain for each in gaps.blanked(text)
    )
    told, found = normal_width(uncircled(told)), []
    for match in (*_LINK.finditer(rest), *_PHONE.finditer(rest)):
        if match[0].rstrip(".,)").lower() not in told.lower():
            found.append(("link", *match.span()))
    rest = _without(_PHONE, _without(_LINK, rest))
    found += _dates(rest, told, today)
    rest = _without(_DATE, rest)
    found += [
        *_figures(_without(_COUNTING, rest), f"{told}\n{today.year} {today.year + 1}"),
        *_names(rest, fold(told), language),
    ]
    kept: list[Invented] = []
    for kind, start, end in sorted(found, key=lambda each: (each[1], -each[2])):
        if not kept or start >= kept[-1].end:
            kept.append(Invented(kind, start, end, text[start:end]))  # type: ignore[arg-type]
    return kept


def marked(text: str, found: list[Invented], language: Language) -> str:
    """A figure or a date gives way to a gap. A name stays inside its mark: it may be another spelling of a real one."""
    for each in reversed(found):
        if each.kind == "name":
            mark = gaps.doubtful(each.words, language)
        else:
            mark = "" if each.kind == "weekday" else gaps.missing(_WHAT[each.kind][language], language)
        text = text[: each.start] + mark + text[each.end :]
    return text


def _without(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda match: "_" * len(match[0]), text)


def _day_of(match: re.Match[str]) -> tuple[int, int]:
    month, day = next((match[f"m{n}"], match[f"d{n}"]) for n in range(1, 6) if match[f"m{n}"])
    return _MONTHS.index(month[:3].lower()) + 1 if month[:3].lower() in _MONTHS else number(month), number(day)


def _dates(text: str, told: str, today: date) -> Iterator[tuple[str, int, int]]:
    given = {(_day_of(match), match["weekday"]) for match in _DATE.finditer(told)}
    days = {day for day, _ in given} | {(today.month, today.day)}
    # A day that was given without its month is one of this month or the next.
    for bare in re.findall(r"(?<!\d)(\d{1,2})(?:[日号]|st|nd|rd|th)", _without(_DATE, told)):
        days |= {(today.month, int(bare)), (today.month % 12 + 1, int(bare))}
    for match in _DATE.finditer(text):
        if (day := _day_of(match)) not in days:
            yield "date", *match.span()
        elif match["weekday"] and (day, match["weekday"]) not in given and match["weekday"] != _weekday(day, today):
            yield "weekday", *match.span("note")


def _weekday(day: tuple[int, int], today: date) -> str:
    near = []
    for year in range(today.year - 1, today.year + 2):
        with suppress(ValueError):
            near.append(date(year, *day))
    return "月火水木金土日"[min(near, key=lambda each: abs(each - today)).weekday()] if near else ""


def _figures(text: str, told: str) -> Iterator[tuple[str, int, int]]:
    given, lower, at = list(numbers_in(told)), "".join(each.lower()[0] for each in text), 0
    values = {each.value for each in given} | {float(each) for each in re.findall(r"\d{1,15}", told)}
    restated = Given(given)
    # The 30 of 10:30, or of 1月30日, vouches for no "30 members".
    amounts = {each.value for each in numbers_in(_TIME.sub(" ", _DATE.sub(" ", told)))}
    bare = {float(each) for each in _BARE.findall(told)}
    for said in numbers_in(text):
        if (start := lower.find(said.written, at)) < 0:
            continue
        at = start + len(said.written)
        if said.in_words and (not said.kind or said.value == 1):  # 一度, 十分, "one of"
            continue
        if _CLOCK.match(lower, at - said.written.endswith("点")):
            known = bool(values & {said.value, said.value + 12, said.value - 12})
        elif lower[start - 1 : start] == ":" or lower.startswith("時", start - 1):
            known = said.value in values or said.value in (0, 30)
        elif said.kind in ("money", "hours", "share"):
            known = said.value in bare or said in restated
        elif said.written.endswith(("人", "名", "倍", "位", "people")):
            known = said.value in amounts or said.value == 1
        else:
            known = said.value in values or said.value == 1 or said in restated
        if not known:
            digits = re.match(r"[\d.,]+[万億千]?", said.written)
            yield "figure", start, start + (digits.end() if digits else len(said.written))


def _names(text: str, told: str, language: Language) -> Iterator[tuple[str, int, int]]:
    spans = [match.span() for match in _LATIN_NAME.finditer(text)]
    if language == "en":  # A capital tells nothing in the subject, or at the start of a sentence.
        body = text.find("\n") if text.lower().startswith("subject") else 0
        spans = [(a, b) for a, b in spans if a > body and _IN_A_SENTENCE.search(text[max(0, a - 7) : a])]
    elif language == "ja":
        spans += [(word.start, word.end) for word in tokenize(text, "A") if word.pos[1] == "固有名詞"]
        spans += [
            (word.start, word.end)
            for word in tokenize(text)
            if word.pos[1] == "固有名詞" and _INSTITUTION.fullmatch(word.surface)
        ]
    for start, end in spans:
        if (name := fold(text[start:end])) not in told and not _COMMON.fullmatch(name):
            yield "name", start, end
