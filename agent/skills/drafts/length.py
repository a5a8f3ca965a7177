"""How long a text is, and how long it may be. The tool server and the pages count with it too."""

import math
import unicodedata
from typing import Literal

import regex
from pydantic import BaseModel, Field

from ...text.characters import without_controls

Unit = Literal["characters", "words"]
LONGEST = 20_000
_GRAPHEME = regex.compile(r"\X")
_LINE_END = regex.compile(r"\r\n?|[\u2028\u2029\x85]")


def tidy(text: str) -> str:
    """A text as it is stored and counted: one kind of line break, composed marks, and no space at the ends of lines."""
    lines = _LINE_END.sub("\n", unicodedata.normalize("NFC", text)).split("\n")
    return without_controls("\n".join(line.rstrip() for line in lines))


def count(text: str, unit: Unit = "characters") -> int:
    """A character is what a reader sees as one: an emoji, or a letter with its marks. Spaces and line breaks count."""
    text = tidy(text)
    if unit == "words":
        return sum(any(map(str.isalnum, word)) for word in text.split())
    return len(_GRAPHEME.findall(text))


class Length(BaseModel):
    """400字以内 is `most`, 400字程度 is `about`, and 300〜400字 is `least` with `most`."""

    least: int | None = Field(default=None, ge=1, le=LONGEST, description="At least this many")
    most: int | None = Field(default=None, ge=1, le=LONGEST, description="At most this many")
    about: int | None = Field(default=None, ge=1, le=LONGEST, description="Within a tenth of this many")
    unit: Unit = Field(default="characters", description="What is counted")

    @property
    def limit(self) -> int | None:
        """The figure that a form would print."""
        return self.most or self.about

    @property
    def floor(self) -> int:
        return self.least or math.ceil((self.about or 0) * 9 / 10)

    @property
    def ceiling(self) -> int | None:
        return self.most or (self.about * 11 // 10 if self.about else None)

    def miss(self, text: str) -> int:
        """By how many the text is too long, or, below zero, too short."""
        size = count(text, self.unit)
        return size - self.ceiling if self.ceiling and size > self.ceiling else min(size - self.floor, 0)
