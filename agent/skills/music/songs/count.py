"""How many songs a message asks for."""

import re

from ....text.folding import normal_width
from ....text.numbers import ENGLISH_NUMBER, HAN_NUMBER, number

MOST_SONGS = 10
_A_FEW = 3
_NUMBER = rf"(?<![\d第])(?P<number>\d{{1,3}}|{HAN_NUMBER}|[几幾数何])"
_IN_CJK = re.compile(rf"(?P<more>あと|剩下的?)?{_NUMBER} ?(?P<unit>[曲首])(?!目)")
_IN_ENGLISH = re.compile(
    rf"\b(?P<number>\d{{1,3}}|{ENGLISH_NUMBER}|a few|several|a couple(?: of)?)"
    r"(?P<rest>(?: [a-z-]{1,20}){0,3}? (?:song|track|tune)(?=s\b)| more\b)s?",
    re.IGNORECASE,
)


def counted(text: str) -> tuple[int, str]:
    """The last count given, else 1; and the message as it would read if it asked for one song."""
    counts = []

    def singular(match: re.Match[str]) -> str:
        try:
            counts.append(number(match["number"]))
        except ValueError:
            counts.append(2 if "couple" in match["number"] else _A_FEW)
        if "unit" not in match.groupdict():
            return f"one{match['rest']}"
        again = {"曲": "もう", "首": "再来"}[match["unit"]] if match["more"] else ""
        return f"{again}一{match['unit']}"

    one = _IN_ENGLISH.sub(singular, _IN_CJK.sub(singular, normal_width(text)))
    return (counts[-1], one) if counts and counts[-1] > 1 else (1, text)
