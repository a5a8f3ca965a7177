"""Which stored deadline each entry of an import is, at a cost that does not grow with the number of either."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from agent.skills.deadlines.tools import Previewed

from . import series_edits
from .entries import Entry
from .models import comparable
from .pasted import PREFIX
from .rows import around
from .store import Book, Row

_MOST_ALIKE = 20
"""Deadlines of one title on one day, or series of one title, that an entry is compared with."""


class Matcher:
    """No two entries of an import are the same deadline."""

    def __init__(self, book: Book, entries: Sequence[Entry]) -> None:
        self._book = book
        self._by_source = {row["source"]: row_id for row_id, row in book.rows.items()}
        self._taken = {self._by_source.get(entry.source, "") for entry in entries}
        if any(entry.source.startswith(PREFIX) for entry in entries):  # `recognise` has ruled the rest out
            self._taken |= {row_id for row_id, row in book.rows.items() if (row["source"] or "").startswith(PREFIX)}
        self._series: defaultdict[str, list[str]] = defaultdict(list)
        self._free: defaultdict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        for row in book.rows.values():
            if row.get("repeat") and row["status"] == "open":
                self._series[comparable(row["title"])].append(row["id"])
            elif row["status"] != "dismissed" and row["id"] not in self._taken:
                self._free[comparable(row["title"]), row["date"]][row["id"]] = None

    def row(self, entry: Entry) -> Row | None:
        rows = self._book.rows
        known = rows.get(self._by_source.get(entry.source, ""))
        if not known and isinstance(entry, Previewed) and entry.moves:
            known = rows.get(entry.earlier)
        if known := known or self._twin(entry):
            self._taken.add(known["id"])
            self._free[comparable(known["title"]), known["date"]].pop(known["id"], None)
            if entry.repeat and not known.get("repeat"):  # it is about to become a series
                self._series[comparable(entry.title)].append(known["id"])
        return known

    def created(self, row: Row) -> None:
        self._taken.add(row["id"])
        if row["repeat"]:
            self._series[comparable(row["title"])].append(row["id"])

    def _twin(self, entry: Entry) -> Row | None:
        book, name = self._book, comparable(entry.title)
        stored = filter(None, map(book.rows.get, self._series[name][-_MOST_ALIKE:]))
        named = [series for row in stored if (series := book.series_of(row))]
        if entry.repeat:
            free = [series for series in named if series.row["id"] not in self._taken]
            if same := series_edits.twin(book, free, entry.title, entry.repeat, entry.date, entry.time, entry.course):
                return same.row
        ids = (row_id for day in around(entry.date) for row_id in islice(self._free[name, day], _MOST_ALIKE))
        rows = filter(None, map(book.rows.get, ids))
        return book.twin_among(rows, named, entry.date, entry.time, entry.course, self._taken)
