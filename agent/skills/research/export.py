"""A user's notes as a file."""

import csv
import io
import json
from collections.abc import Callable, Sequence

from ...text.folding import normal_width
from .tools import SEARCH_NOTES, Note, Notes

COLUMNS = ("id", "title", "url", "summary", "reliability", "query", "content", "created_at", "updated_at")
_BATCH = 100


def all_notes(call_tool: Callable[..., Notes], query: str = "") -> list[Note]:
    notes: list[Note] = []
    while True:
        batch = call_tool(SEARCH_NOTES, query=query, match="all", whole=True, limit=_BATCH, offset=len(notes))
        notes += batch.results
        if len(batch.results) < _BATCH:
            return notes


def as_json(notes: Sequence[Note]) -> bytes:
    return json.dumps([note.model_dump() for note in notes], ensure_ascii=False, indent=2).encode()


def as_csv(notes: Sequence[Note]) -> bytes:
    file = io.StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_ALL)
    writer.writerows([COLUMNS, *([_inert(getattr(note, column)) for column in COLUMNS] for note in notes)])
    # Excel reads Japanese as UTF-8 only after a byte-order mark.
    return file.getvalue().encode("utf-8-sig")


def _inert(value: object) -> object:
    """A spreadsheet runs a cell that begins with one of these signs, in either width."""
    is_formula = isinstance(value, str) and normal_width(value).lstrip().startswith(tuple("=+-@"))
    return f"'{value}" if is_formula else value
