"""Reads a calendar or a table. This runs in the capped worker, so it imports neither the server nor the database."""

import datetime as dt
from zoneinfo import ZoneInfo

from . import ics, manaba
from .entries import MAX_ENTRIES, Entry, Skipped, decode

MOST_SKIPPED = 100


def read(data: bytes, zone: ZoneInfo, now: dt.datetime) -> tuple[list[Entry], list[Skipped]]:
    today = now.date()
    if ics.is_calendar(data):
        entries, skipped = ics.read(data, zone, today)
    else:
        entries, skipped = manaba.read(decode(data), zone, now)
    # In a calendar of many years, what is still to come matters most.
    entries = sorted(
        {entry.source: entry for entry in entries}.values(), key=lambda e: (e.date < today, abs(e.date - today))
    )
    if left_out := entries[MAX_ENTRIES:]:
        skipped.append(Skipped(title=left_out[0].title, reason="too_many", value=str(len(left_out))))
    return entries[:MAX_ENTRIES], skipped[-MOST_SKIPPED:]
