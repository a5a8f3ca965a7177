"""The occurrences of a repeating deadline.

A series is one row, with its rule and first date. An occurrence has no row until something happens to it: then it gets
one that stands in for it, under the same id. So completing, skipping or moving one never touches the others.
"""

import datetime as dt
from collections.abc import Iterator, Mapping
from functools import cached_property
from heapq import merge
from itertools import islice, takewhile

from .dates import recurrence
from .models import Moment, Repeat, Repeating
from .owner import Owner, Row

MISSED_SHOWN = 3
_COMING = 6
_IN_A_PERIOD = 400
_STEM = 24


def stem(row_id: str) -> str:
    """What the ids of a series and of its occurrences share."""
    return row_id[:_STEM]


def slot(row_id: str) -> dt.date | None:
    """The day on which the rule put an occurrence, wherever it has moved since."""
    try:
        return dt.date.fromisoformat(row_id[_STEM:])
    except ValueError:
        return None


def stored(rule: Repeat) -> Row:
    return rule.model_dump(mode="json", exclude_defaults=True)


class Series:
    def __init__(self, row: Row, rows: Mapping[str, Row], owner: Owner) -> None:
        self.row, self._see, self._today = row, owner.see, owner.now.date()
        self.rule, self.start = Repeat.model_validate(row["repeat"]), dt.date.fromisoformat(row["date"])
        self.own = {each["id"]: each for each in rows.values() if each.get("series") == row["id"]}

    def days(self) -> Iterator[dt.date]:
        return recurrence.days(self.rule, self.start)

    def _id(self, day: dt.date) -> str:
        return stem(self.row["id"]) + day.isoformat().replace("-", "")

    def _made(self, day: dt.date) -> Row:
        blank = dict.fromkeys(("repeat", "source", "imported", "reminded"))
        return self.row | blank | {"id": self._id(day), "date": day.isoformat(), "series": self.row["id"]}

    def by_rule(self, day: dt.date | None) -> Row | None:
        """The occurrence as the rule alone gives it."""
        return self._made(day) if day and day == next((each for each in self.days() if each >= day), None) else None

    def is_untouched(self, row: Row) -> bool:
        """A row that only records a reminder is still what the rule made."""
        day = slot(row["id"])
        return day is not None and row | {"reminded": None} == self._made(day)

    def open(self, since: dt.date = dt.date.min) -> Iterator[Row]:
        """Soonest first, and perhaps without end."""
        made = (self._made(day) for day in self.days() if day >= since and self._id(day) not in self.own)
        own = [row for row in self.own.values() if row["status"] == "open" and row["date"] >= since.isoformat()]
        return merge(made, sorted(own, key=lambda row: row["date"]), key=lambda row: row["date"])

    def between(self, start: dt.date | None, end: dt.date) -> list[Row]:
        """With a day to spare at each end, since the user's zone may not be that of the series."""
        since = dt.date.fromordinal(max(start.toordinal() - 1, 1)) if start else dt.date.min
        rows = takewhile(lambda row: (dt.date.fromisoformat(row["date"]) - end).days <= 1, self.open(since))
        return list(islice(rows, _IN_A_PERIOD))

    @cached_property
    def _recent(self) -> dt.date:
        """Whatever the zone, anything earlier is overdue."""
        return self._today - dt.timedelta(days=2)

    @cached_property
    def missed(self) -> list[Row]:
        recent = self._recent.isoformat()
        return list(takewhile(lambda row: row["date"] < recent or self._see(row).overdue, self.open()))

    @cached_property
    def coming(self) -> list[Row]:
        return list(islice((row for row in self.open(self._recent) if not self._see(row).overdue), _COMING + 1))

    def listed(self) -> list[Row]:
        """The last few that were missed, the next, and any later one that was changed."""
        ahead = [row for row in self.own.values() if row["status"] == "open" and not self._see(row).overdue]
        rows = [*self.missed[-MISSED_SHOWN:], *self.coming[:1], *(row for row in ahead if not self.is_untouched(row))]
        return list({row["id"]: row for row in rows}.values())

    @cached_property
    def summary(self) -> Repeating:
        coming = [Moment(date=each.date, time=each.time) for each in map(self._see, self.coming)]
        return Repeating(
            series=self.row["id"],
            rule=self.rule,
            time=self._see(self._made(max(self.start, self._today))).time,
            coming=coming[:_COMING],
            more=len(coming) > _COMING,
            missed=len(self.missed),
        )
