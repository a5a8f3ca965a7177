"""Anki's text format, written so that a spreadsheet opens it safely too."""

import csv
import html
import io
import re
from collections.abc import Iterable
from typing import NamedTuple

# Where a spreadsheet could start a cell, whichever separator it assumes, and then see a formula.
_FORMULA = re.compile(r"(^|[,;])(\s*)([=+\-@＝＋－＠])")
_HEADER = "#separator:Tab\n#html:true\n#deck:Madoguchi\n#tags column:3\n#guid column:4\n"


class Card(NamedTuple):
    front: str
    back: tuple[str, ...]
    """Its lines."""
    tags: str
    guid: str


def deck(cards: Iterable[Card]) -> bytes:
    file = io.StringIO()
    file.write(_HEADER)
    # Quoted, because Anki skips a line that starts with #.
    writer = csv.writer(file, delimiter="\t", lineterminator="\n", quoting=csv.QUOTE_ALL)
    for card in cards:
        back = "<br>".join(_field(line) for line in card.back if line)
        writer.writerow([_field(card.front), back, card.tags, card.guid])
    # Excel reads Japanese as UTF-8 only after a byte-order mark.
    return file.getvalue().encode("utf-8-sig")


def _field(text: str) -> str:
    """HTML that Anki shows as the text itself. As an entity, a leading = is no formula to a spreadsheet."""
    escaped = _FORMULA.sub(lambda match: f"{match[1]}{match[2]}&#{ord(match[3])};", html.escape(text))
    # The semicolon that ends an entity is a separator to some spreadsheets too, and Anki plays [sound:…].
    return re.sub(r";(?=\s*[=+\-@＝＋－＠])", ";<wbr>", escaped.replace("[sound:", "&#91;sound:"))
