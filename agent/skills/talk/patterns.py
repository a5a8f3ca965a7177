"""What talk's patterns are written against."""

import re

from ...text.folding import lowered


def any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.ASCII)


def both_ends(text: str) -> str:
    """A long message shows what it does at its two ends."""
    ends = text if len(text) <= 600 else f"{text[:300]} {text[-300:]}"
    return lowered(ends)


def bare_words(text: str) -> str:
    return " ".join(re.sub(r"[^\w']", " ", both_ends(text)).split())
