"""Reads a length limit from words: 400字以内, 400字程度, 300〜400字, 不超过300字, "under 250 words"."""

import re

from ...text.folding import lowered
from ...text.numbers import HAN_NUMERALS, number
from .length import LONGEST, Length

_N = rf"(?<!\d)(?<!\d,)(\d{{1,2}},\d{{3}}|\d{{1,5}}|[{HAN_NUMERALS}]{{1,6}})"
_UNIT = r"(?:文字|个?字符?|(?:単語|語|ワード|个?单词|个?词)|-?(?:characters?|chars?|words?)\b)"
_WORDS = re.compile("語|ワード|词|word")
_SIZE = re.compile(rf"(?:{_N} ?{_UNIT}? ?(?:[~〜\-–—]|から|以上、?|到|至|to|and) ?)?{_N} ?({_UNIT})")
_ABOUT = (
    re.compile(r"(?:約|およそ|だいたい|大约|大概|约|about|around|roughly|approx(?:imately|\.)?|~) ?$"),
    re.compile(r" ?(?:程度|前後|[くぐ]らい|ほど|を?目安|左右|上下|or so)"),
)
_LEAST = (
    re.compile(r"(?:最低|少なくとも|至少|最少|不少于|不低于|at least|no (?:less|fewer) than|minimum(?: of)?) ?$"),
    re.compile(r" ?(?:以上(?!は|に(?:なら|しな))|or more|minimum)"),
)
_MOST = (
    re.compile(r"(?:最大|上限|制限|限制?|最多|不超过|不要超过|under|within|at most|max(?:imum)?|limit|up to)\D{0,5}$"),
    re.compile(r" ?(?:以内|以下|まで|未満|之?内|制限|or (?:less|fewer)|max|limit)"),
)
_BY = (
    re.compile(r"(?:あと|减少?|删掉?|删去|缩短|增加|再加|多写|\bby|\badd|\bcut|\bremove|\banother) ?$"),
    re.compile(
        r" ?(?:[くぐ]らい|ほど|程度)?(?:減ら|削|増や|足し|オーバー|超|多い|短く|長く|over\b|too\b|shorter|longer)"
    ),
)
_IS_NOW = re.compile(r"(?:今|現在|现在|目前|now|currently|it'?s|it is)\D{0,3}$")
_SMALLEST = 10


def uncircled(text: str, mark: str = " ") -> str:
    """Folding would make ②2月 into 22月."""
    return re.sub("[①-⑳]", mark, text)


def limit_in(words: str) -> Length | None:
    """A bare "300字" is a most. "Cut 50 characters" and "it is 450字 now" are no limits. Of several, the last."""
    text, stated, bare = lowered(uncircled(words)), None, None
    for match in _SIZE.finditer(text):
        before, after = text[max(0, match.start() - 20) : match.start()], text[match.end() : match.end() + 12]
        low, high = (number(each.replace(",", "")) if each else 0 for each in match.group(1, 2))
        about, least, most, by = (
            bool(lead.search(before) or tail.match(after)) for lead, tail in (_ABOUT, _LEAST, _MOST, _BY)
        )
        if not _SMALLEST <= high <= LONGEST or (not most and (by or _IS_NOW.search(before))):
            continue
        length = Length(unit="words" if _WORDS.search(match[3]) else "characters")
        if 0 < low < high and not re.search("(?:from|从|把) ?$", before) and not re.match("に|へ", after):
            stated = length.model_copy(update={"least": low, "most": high})
        elif most or about or least:
            name = "most" if most else "about" if about else "least"
            other = stated if stated and not stated.about and not about and stated.unit == length.unit else length
            stated = other.model_copy(update={name: high - after.startswith("未満")})
            if stated.ceiling and stated.floor > stated.ceiling:
                stated = length.model_copy(update={name: high})
        else:
            bare = length.model_copy(update={"most": high})
    return stated or bare


def without_limits(words: str) -> str:
    return _SIZE.sub(" ", lowered(uncircled(words)))
