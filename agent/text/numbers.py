"""Whole numbers as Japanese, Chinese and English write them. The patterns have no groups and no word boundaries."""

import re

CARDINALS = (
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
ORDINALS = (
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "eleventh"),
    *("twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth", "seventeenth", "eighteenth", "nineteenth"),
    "twentieth",
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
ENGLISH_VALUES = {
    **{word: value for words in (CARDINALS, ORDINALS) for value, word in enumerate(words, 1)},
    **{word: value * 10 for value, word in enumerate(_TENS, 2)},
    "thirtieth": 30,
}
ONE_TO_TEN = "一二三四五六七八九十"
_HAN_DIGITS = {digit: value for value, digit in enumerate("〇" + ONE_TO_TEN[:9])} | {"零": 0, "○": 0, "两": 2, "俩": 2}
_HAN_UNITS = {"十": 10, "廿": 20, "卅": 30, "百": 100, "千": 1000}
HAN_NUMERALS = "".join([*_HAN_DIGITS, *_HAN_UNITS])

ENGLISH_NUMBER = f"(?:(?:{'|'.join(_TENS)})(?:[ -](?:{'|'.join(CARDINALS[:9])}))?|{'|'.join(reversed(CARDINALS))})"
"""One to ninety-nine."""
HAN_NUMBER = f"(?:[{ONE_TO_TEN[1:9]}]?十[{ONE_TO_TEN[:9]}]?|[{ONE_TO_TEN[:9]}两])"
"""一 to 九十九. 二三, "two or three", is two numbers."""


def number(text: str) -> int:
    """23, 二十三, 二三, twenty-three and twenty-third alike. Anything else is a ValueError."""
    if text.isdecimal():
        return int(text)
    words = re.split("[ -]", text.lower())
    if all(word in ENGLISH_VALUES for word in words):
        return sum(ENGLISH_VALUES[word] for word in words)
    if not text or text.strip(HAN_NUMERALS):
        raise ValueError(f"{text!r} is not a number.")
    total = digits = 0
    for character in text:
        if character in _HAN_UNITS:
            total, digits = total + (digits or 1) * _HAN_UNITS[character], 0
        else:
            digits = digits * 10 + _HAN_DIGITS[character]
    return total + digits
