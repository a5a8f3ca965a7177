"""Finds the words that a model says it copied."""

import re

from .folding import fold


def span(quote: str, source: str) -> tuple[int, int] | None:
    """Where a quotation stands, whatever its spaces, case and width. A paraphrase stands nowhere."""
    letters = [(at, letter) for at, each in enumerate(source) for letter in fold(each) if not letter.isspace()]
    wanted = "".join(letter for each in quote for letter in fold(each) if not letter.isspace())
    # "5 Jan" does not stand in "15 Jan".
    pattern = r"(?<!\d)" * wanted[:1].isdigit() + re.escape(wanted) + r"(?!\d)" * wanted[-1:].isdigit()
    joined = "".join(letter for _, letter in letters)
    found = re.search(pattern, joined) or re.search(re.escape(wanted), joined)
    if not wanted or not found:
        return None
    start, end = letters[found.start()][0], letters[found.end() - 1][0] + 1
    cut = source[max(start - 1, 0) : start + 1].isdecimal() and start > 0
    return None if cut or (len(source) > end and source[end - 1 : end + 1].isdecimal()) else (start, end)
