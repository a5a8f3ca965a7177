"""Dates with the year last, such as 6/3/2026, whose order the other dates of a sheet may show."""

import datetime as dt
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from agent.text.folding import normal_width

_YEAR_LAST = re.compile(r"(?<![\d/.:-])(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?![\d/]|[.-]\d)")


@dataclass(frozen=True)
class Order:
    day_first: bool

    def settle(self, cell: str) -> str:
        """With each date that reads both ways rewritten as 2026-03-06."""

        def iso(found: re.Match[str]) -> str:
            day, month = (found[1], found[3]) if self.day_first else (found[3], found[1])
            return f"20{found[4][-2:]}-{month:0>2}-{day:0>2}" if _reads_both_ways(found) else found[0]

        settled = _YEAR_LAST.sub(iso, normal_width(cell))
        return cell if settled == normal_width(cell) else settled


def as_iso(cell: str, order: Order | None) -> str:
    """Rewrites a spreadsheet's day number, or a date with the year last if its column has shown its order."""
    if re.fullmatch(r"[4-7]\d{4}(?:\.\d+)?", cell):
        moment = dt.datetime(1899, 12, 30) + dt.timedelta(minutes=round(float(cell) * 24 * 60))
        return f"{moment:%Y-%m-%d %H:%M}" if "." in cell else f"{moment:%Y-%m-%d}"
    return order.settle(cell) if order else cell


def orders_of(rows: Iterable[Sequence[str]], places: Collection[int]) -> dict[int, Order]:
    """For the columns at these places. One that shows nothing follows the others, if they agree."""
    shown: dict[int, set[bool]] = {place: set() for place in places}
    for row in rows if places else ():
        for place, seen in shown.items():
            if place < len(row) and row[place]:
                seen.update(_day_first(row[place]))
    anywhere = set[bool]().union(*shown.values())
    return {place: Order(*ways) for place, seen in shown.items() if len(ways := seen or anywhere) == 1}


def _day_first(cell: str) -> Iterable[bool]:
    """13/01/2027 shows that the day comes first. 26/03/06 shows nothing, since it may begin with the year."""
    for first, _, second, year in _YEAR_LAST.findall(normal_width(cell[:200])):
        low, high = sorted([int(first), int(second)])
        if 0 < low <= 12 < high <= 31 and (len(year) == 4 or int(second) == high):
            yield int(first) == high


def has_year_last(cell: str) -> bool:
    return bool(_YEAR_LAST.search(normal_width(cell[:200])))


def is_unsettled(cell: str) -> bool:
    return any(map(_reads_both_ways, _YEAR_LAST.finditer(normal_width(cell))))


def _reads_both_ways(found: re.Match[str]) -> bool:
    first, second = int(found[1]), int(found[3])
    return first != second and max(first, second) <= 12 and (len(found[4]) == 2 or found[4].startswith("20"))
