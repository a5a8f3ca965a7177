"""What an imported calendar or table holds, before any of it is saved."""

import codecs
import hashlib

from agent.skills.deadlines.tools import Entry, Skipped

from .models import MAX_TITLE, one_line

__all__ = [
    "MAX_BYTES",
    "MAX_ENTRIES",
    "Entry",
    "Skipped",
    "Unreadable",
    "decode",
    "short",
    "source_id",
    "wide_encoding",
]

MAX_BYTES = 5_000_000
MAX_ENTRIES = 2000
OUR_UID = "@madoguchi"


class Unreadable(Exception):
    """Its argument is a refusal's code. A Refusal itself would have the worker load all of FastMCP."""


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
    raise Unreadable("encoding")
