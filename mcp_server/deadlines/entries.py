"""What an imported calendar or table holds, before any of it is saved."""

import codecs
import datetime as dt
import hashlib
from typing import Literal

from pydantic import BaseModel, Field

from .dates.mention import Clock
from .models import MAX_TITLE, Line, one_line
from .refusals import Refusal

MAX_BYTES = 5_000_000
MAX_ENTRIES = 2000


class Entry(BaseModel):
    source: str = Field(max_length=64, description="The same in every export of this item")
    title: Line = Field(min_length=1, max_length=MAX_TITLE)
    date: dt.date
    time: Clock | None
    course: Line = Field(max_length=MAX_TITLE)
    kind: Literal["deadline", "event", "opening", "cancelled", "done"] = "deadline"


class Skipped(BaseModel):
    title: str
    reason: Literal["no_date", "bad_date", "unclear_date", "no_title", "too_many"]
    value: str = ""


def source_id(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode("utf-8", "replace")).hexdigest()[:40]


def short(text: str) -> str:
    return one_line(text)[:MAX_TITLE].strip()


def wide_encoding(data: bytes) -> str | None:
    """UTF-16, as Windows saves "Unicode" text, with or without its mark."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in data[:2] and data[:64].count(0) > 24:
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    return None


def decode(data: bytes) -> str:
    wide = wide_encoding(data)
    for encoding in [wide] if wide else ["utf-8-sig", "cp932"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text.rstrip("\0"):
            return text.rstrip("\0\x1a")
    raise Refusal("encoding")
