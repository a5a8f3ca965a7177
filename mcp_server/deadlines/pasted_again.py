"""Which stored deadline a row of manaba's table is. The table has no ids, and a course may use one title every week."""

import datetime as dt
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from .entries import Entry, short, source_id
from .models import Moment
from .pasted import PREFIX, Pasted, family, mark
from .store import Book, Row

_MOST_NAMESAKES = 60


class _Due(NamedTuple):
    date: dt.date
    time: dt.time | None


@dataclass(eq=False)
class _Stored:
    row: Row
    type: str
    opened: str
    due: _Due
    """As the table last gave it, whatever the user has made of it."""

    def may_be(self, entry: Pasted) -> bool:
        return not (self.type and entry.type) or self.type == mark(entry.type)


def recognise(book: Book, entries: Sequence[Pasted]) -> None:
    """Gives each row that was pasted before the source under which it is stored, and notes which may have moved."""
    families, imported = defaultdict(list), defaultdict(list)
    for entry in entries:
        families[entry.course, entry.title].append(entry)
    for row in book.rows.values():
        if source := row["source"]:
            imported[source[: len(family("", ""))] if source.startswith(PREFIX) else source].append(row)
    sources = {row["source"] for row in book.rows.values()}
    for namesakes in families.values():
        stored = _stored(book, imported, namesakes)
        dues = Counter(map(_due, namesakes))
        new = _unknown(namesakes, stored)
        dues.update(each.due for each in stored)
        for entry in new:
            while entry.source in sources:  # that of a deadline whose date has moved
                entry.source = f"{entry.source.rpartition(':')[0]}:{source_id(entry.source)[:8]}"
            if entry.type and dues[_due(entry)] > 1:
                entry.title = short(f"{entry.title}（{entry.type}）")
        _offer_moves(new, stored, book.owner.now.date())


def _due(entry: Entry) -> _Due:
    return _Due(entry.date, entry.time)


def _stored(book: Book, imported: dict[str, list[Row]], namesakes: Sequence[Pasted]) -> list[_Stored]:
    course, title = namesakes[0].course, namesakes[0].title
    found: list[tuple[Row, str, str]] = []
    for row in imported.get(family(course, title), ()):
        type, opened = row["source"].split(":")[2:4]
        found.append((row, type, opened))
    # Release 1 named a row by the day it opened, or else by its place among its namesakes.
    names = {str(place + 1): "" for place in range(_MOST_NAMESAKES)} | {each.opened: each.opened for each in namesakes}
    for name, opened in names.items():
        found += [(row, "", opened) for row in imported.get(source_id("manaba", course, title, name), ())]
    said = [book.owner.see(row | row["imported"]["when"]) for row, _, _ in found]
    return [
        _Stored(row, type, opened, _Due(last.date, last.time))
        for (row, type, opened), last in zip(found, said, strict=True)
    ]


def _unknown(entries: Sequence[Pasted], stored: list[_Stored]) -> list[Pasted]:
    """Those that no stored row is due with. The rows that are recognised leave `stored`."""
    left, by_due = list(entries), defaultdict(list)
    for each in stored:
        by_due[each.due].append(each)
    recognised = set()
    for strictly in (True, False):
        trying, left = left, []
        for entry in trying:
            fits = (each for each in by_due[_due(entry)] if each.opened == entry.opened or not strictly)
            if same := next((each for each in islice(fits, _MOST_NAMESAKES) if each.may_be(entry)), None):
                entry.source, entry.title = same.row["source"], same.row["imported"]["title"]
                by_due[same.due].remove(same)
                recognised.add(same)
            else:
                left.append(entry)
    stored[:] = [each for each in stored if each not in recognised]
    return left


def _offer_moves(entries: Sequence[Pasted], missing: list[_Stored], today: dt.date) -> None:
    """A deadline that has left the table was handed in or moved. The preview asks, and suggests the likelier."""
    # The table lists unsubmitted work, so a new date is not that of something done.
    missing = [each for each in missing if each.row["status"] != "done"]
    missing.sort(key=lambda each: each.due.date)
    for entry in sorted(entries, key=lambda entry: entry.date):
        near = bisect(missing, entry.date, key=lambda each: each.due.date)
        fits = [
            each
            for each in missing[max(near - _MOST_NAMESAKES, 0) : near + _MOST_NAMESAKES]
            if each.may_be(entry) and (each.opened == entry.opened or not (each.opened and entry.opened))
        ]
        if not (old := min(fits, key=lambda each: abs(each.due.date - entry.date), default=None)):
            continue
        missing.remove(old)
        days = (entry.date - old.due.date).days
        signs = [bool(old.opened and entry.opened), old.due.date >= today, days == 0 or days % 7 != 0]
        entry.earlier, entry.earlier_due, entry.moves = old.row["id"], Moment(**old.due._asdict()), sum(signs) >= 2
