"""The words that join the members of a list."""

import re

AND = (
    r"(?:と|や|および|及び|ならびに|それと|そして|[和跟与與及]|以及|还有|&|＆|\b(?:and(?: then| also| again)?|plus)\b)"
)
_BETWEEN = re.compile(
    rf"[)）]? ?(?:(?:から|まで)?(?=[と、]))?(?P<comma>[,，、・/／])? ?(?P<word>{AND})?[,，、]? ?"
    r"(?:(?:at|on|by|from) )?(?:the )?",
    re.IGNORECASE | re.ASCII,
)


def joint(gap: str) -> str:
    """The conjunction, or else the comma, if nothing more stands between two dates."""
    found = _BETWEEN.fullmatch(gap)
    return (found["word"] or found["comma"] or "") if found else ""


def is_conjunction(words: str) -> bool:
    return re.fullmatch(AND, words, re.IGNORECASE) is not None
