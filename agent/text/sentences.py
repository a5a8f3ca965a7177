"""Where sentences end, in languages with and without spaces."""

import re
from typing import Literal

Style = Literal["chat", "notes", "prose"]
"""`chat` may go without capitals. `notes` are terse: "1. Ch. 3; quiz" is two. `prose` is edited, as a web page is."""

_QUOTATION = r"(?P<quotation>「[^「」\n]{0,200}」|『[^『』\n]{0,200}』)"
_LAST_MARK = r"(?![。．！？!?])"
_WIDE_MARK = rf"(?:[。！？]|(?<![\d\x00-\x7fＡ-ｚ])．){_LAST_MARK}"
_NO_ABBREVIATION = r"(?<!\b(?i:mr|ms|dr|st|no|vs)\.)(?<!\b(?i:mrs|e\.g|i\.e)\.)(?<!\b(?i:prof)\.)"
_ENDS: dict[Style, re.Pattern[str]] = {
    "chat": re.compile(
        rf"{_QUOTATION}|\n|(?:{_WIDE_MARK}|[!?]{_LAST_MARK}(?![!-~]))[」』）]*|\.{_NO_ABBREVIATION}\s",
    ),
    "notes": re.compile(rf"[\n。;；!！?？]|(?<=[^\d\s])\.{_NO_ABBREVIATION}(?<!\b[A-Z][a-z]\.)(?<!\b\w\.)\s"),
    "prose": re.compile(
        rf"{_QUOTATION}|\n|{_WIDE_MARK}(?![」』）])|(?<=[a-z0-9)])[.!?]{_NO_ABBREVIATION}\s+(?=[A-Z])",
    ),
}


def split_sentences(text: str, style: Style = "chat") -> list[str]:
    """Pieces that join up to the text. Except in notes, a 「quotation」 stays in its sentence."""
    ends = [match.end() for match in _ENDS[style].finditer(text) if match.lastgroup != "quotation"]
    return [text[start:end] for start, end in zip([0, *ends], [*ends, len(text)], strict=True) if start < end]


def sentences(text: str, style: Style = "chat") -> list[str]:
    """Each sentence as it stands in the text, with its closing marks and without the space around it."""
    return [sentence for piece in split_sentences(text, style) if (sentence := piece.strip())]
