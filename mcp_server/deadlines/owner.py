"""Whose deadlines they are, and on which clock."""

import datetime as dt
from dataclasses import dataclass
from typing import Any
from zoneinfo import ZoneInfo

from ..since import Said
from .models import YEARS, Deadline
from .refusals import Refusal

Row = dict[str, Any]


@dataclass(frozen=True)
class Owner:
    user_id: str
    zone: ZoneInfo
    now: dt.datetime
    """The wall clock in `zone`."""
    said: Said | None = None

    def see(self, row: Row) -> Deadline:
        """A row on this user's clock, which may have moved to another zone since it was written."""
        date, time = dt.date.fromisoformat(row["date"]), None
        if row["time"]:
            moment = dt.datetime.combine(date, dt.time.fromisoformat(row["time"]), ZoneInfo(row["zone"]))
            date, time = moment.astimezone(self.zone).date(), moment.astimezone(self.zone).time()
        done = row["status"] == "done"
        late = dt.datetime.combine(date, time or dt.time.max) < self.now
        words = {name: row[name] for name in ("id", "title", "course", "company")}
        return Deadline(**words, date=date, time=time, done=done, overdue=late and not done)

    def when(self, date: dt.date, time: dt.time | None) -> Row:
        if date.year not in YEARS:
            raise Refusal("no_date")
        return {"date": date.isoformat(), "time": time and f"{time:%H:%M}", "zone": self.zone.key}
