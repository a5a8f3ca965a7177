"""Finds the deadlines that some words name. It would rather ask than guess."""

import re
from collections.abc import Sequence

from ...text.folding import fold, normal_width, title_key
from ...text.matching import Matcher
from ...text.numbers import CARDINALS, ENGLISH_NUMBER, HAN_NUMBER, ONE_TO_TEN, ORDINALS, number
from . import cues
from .card import Item
from .request import Task
from .titles import clean
from .tools import Mention

_WORD = re.compile(r"[a-z]+|\d+|[ァ-ヺー]+|[㐀-鿿々]+|[ぁ-ゖ]{3,}|[^\W\d\x00-\x7fぁ-鿿]+")
_POINTER = re.compile("(?:のやつ|の件|的?那[个项条]| one)$")
_COUNTS = re.compile(rf"\d|\b(?!one\b){ENGLISH_NUMBER}\b", re.IGNORECASE)
_DIGIT = rf"(?:\d{{1,3}}|{HAN_NUMBER})"
_POSITION = re.compile(
    rf"({_DIGIT})(?:番目?(?!最|近|早)|つ目|個目|件目)|第({_DIGIT})[个条项]|(?:#|\bno\.? ?|\bnumber |\bitem )(\d{{1,3}})"
    rf"|\b((?a:{'|'.join(ORDINALS)})|\d+(?=st|nd|rd|th))(?:st|nd|rd|th)? (?:one|item)\b|(?P<top>最初|一番上)の?",
    re.IGNORECASE,
)
_COUNT = f"([2-9两{ONE_TO_TEN[1:9]}]|(?a:{'|'.join(CARDINALS[1:9])}))"
_TOP = re.compile(
    f"(?:the )?(?:first|top) {_COUNT}|(?:最初の|上の|上から){_COUNT}[つ個件]|前{_COUNT}[个项条]", re.IGNORECASE
)
_ONLY_NUMBERS = re.compile(r"(?:\d{1,3}(?!\d)|[\s,、と和&]|and)+")
_PLACE = re.compile(
    rf"[番つ個件]目|最初|一番上|上(?:の|から)|[第前]{_DIGIT}|\b(?:top|{'|'.join(ORDINALS)}|\d+(?:st|nd|rd|th))\b"
)
_SMALL_WORDS = {"the", "a", "an", "my", "of", "for", "to", "on", "in", "and"}


def _words(text: str) -> list[str]:
    words = _WORD.findall(fold(text).replace("的", " "))
    return [word.removesuffix("s") if len(word) > 3 else word for word in words if word not in _SMALL_WORDS]


def _has(item: Item, word: str) -> bool:
    """HW 1 is not HW 12, but 経済 is in 経済学."""
    words = _words(f"{item.title} {item.course} {item.company}")
    return word in words if word.isascii() else any(word in each for each in words) or word in "".join(words)


def named(words: str, items: Sequence[Item]) -> list[Item]:
    """Those with exactly that title, else those that have every one of the words."""
    exact = [item for item in items if fold(item.title).split() == fold(words).split()]
    wanted = _words(words)
    return exact or [item for item in items if wanted and all(_has(item, word) for word in wanted)]


def pointed_at(words: str, items: Sequence[Item]) -> list[Item]:
    """As `named`, and also "the stats one". But "chapter one" is not chapter two."""
    if found := named(words, items):
        return found
    counted = words.endswith(" one")
    found = named(without_pointer(words), items)
    return [item for item in found if not (counted and _COUNTS.search(item.title))]


def resembling(words: str, items: Sequence[Item]) -> list[Item]:
    """Near misses, to be offered and never acted on unasked."""
    wanted = [word for word in _words(words) if not word.isdecimal()]

    def resembles(item: Item) -> bool:
        title = fold(item.title)
        shares = any(_has(item, word) for word in wanted) or title in fold(words)
        return shares or Matcher(title, fold(words)).ratio() >= 0.6

    return [item for item in items if resembles(item)]


def within(mention: Mention, items: Sequence[Item]) -> list[Item]:
    """Those on the day or in the period mentioned, or up to it if it was "by Friday"."""
    days = mention.period or [each.date for each in mention.alternatives] or [*filter(None, [mention.date])]
    if not days:
        return []
    if not mention.dated:
        return [item for item in items if item.time == mention.time]
    if mention.period:
        return [item for item in items if days[0] <= item.date <= days[-1]]
    return [item for item in items if item.date in days]


def only_points(words: str) -> bool:
    """ "これ", "that one", or nothing at all."""
    return not _words(cues.GENERAL.sub(" ", cues.THAT.sub(" ", words))) and bool(not words or cues.THAT.search(words))


def parts(words: str) -> list[str]:
    """The names in "the essay and the quiz"."""
    return [part.strip() for part in re.split(r"[と和、,&]|\band\b", words) if part.strip()]


def asked_about(words: str, items: Sequence[Item]) -> list[Item]:
    """Those that a question names, among whatever else it says."""
    return named(words, items) or [item for item in items if len(item.title) > 1 and fold(item.title) in fold(words)]


def positions(words: str) -> tuple[list[int], str]:
    """The list numbers in "2番と3番" or "#2", and the other words."""
    words = normal_width(words)
    if top := _TOP.fullmatch(words.strip()):
        count = next(group for group in top.groups() if group)
        return list(range(1, number(count) + 1)), ""
    numbers = []
    for match in _POSITION.finditer(words):
        found = next(group for group in match.groups() if group)
        numbers.append(1 if match["top"] else number(found))
    rest = clean(_POSITION.sub(" ", words))
    if _ONLY_NUMBERS.fullmatch(rest):
        return sorted({*numbers, *map(int, re.findall(r"\d+", rest))}), ""
    # In "homework #2" the number is part of a name.
    return (numbers, "") if numbers and is_general(rest) and (not rest or "#" not in words) else ([], words)


def is_general(words: str) -> bool:
    """Whether the words name no task in particular: "my deadlines", "これ"."""
    for pattern in (cues.LIST_NAME, cues.GENERAL, cues.EVERYTHING, cues.THAT):
        words = pattern.sub(" ", words)
    return not clean(words)


def counts_places(words: str) -> bool:
    """ "The first one" and 1つ目 count lines; "#1" and 1番 read the number beside one."""
    return _PLACE.search(fold(words)) is not None


def is_titled(item: Item, words: str) -> bool:
    """Whether the words are its whole title, or list it among others."""
    return title_key(item.title) in {title_key(each) for each in [words, *parts(words)]}


def stands_in(title: str, text: str) -> bool:
    return re.search(rf"(?<![a-z\d]){re.escape(fold(title))}(?![a-z\d])", fold(text)) is not None


def namesakes(task: Task, items: Sequence[Item]) -> list[Item]:
    """The open deadlines with the title of a new one, unless one of them is that very one."""
    same = [item for item in items if not item.done and title_key(item.title) == title_key(task.words)]
    if task.when and any(item.date == task.when.date for item in same):
        return []
    # A series counts once, and only against another rule: an extra quiz is no reason to move the weekly one.
    series = {item.repeat.series: item for item in same if item.repeat and task.when and task.when.repeat}
    return [*(item for item in same if not item.repeat), *series.values()]


def at_another_time(task: Task, items: Sequence[Item]) -> list[Item]:
    """The open deadlines with the title and day of a new one, if it is none of them."""
    when = task.when or Mention()
    same = [i for i in items if not i.done and i.date == when.date and title_key(i.title) == title_key(task.words)]
    return same if when.time and all(item.time not in (None, when.time) for item in same) else []


def asks_to_export(text: str) -> bool:
    rest, asks = cues.EXPORT.subn(" ", text[:200])
    return (
        bool(asks) and cues.names_the_list(text) and is_general(rest.replace("我的", "")) and not cues.ADD.search(text)
    )


def without_pointer(words: str) -> str:
    return _POINTER.sub("", words)
