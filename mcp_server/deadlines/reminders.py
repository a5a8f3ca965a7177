"""Which deadlines need attention, and which of those the user has not been told about."""

import datetime as dt
from collections.abc import Collection

from agent.skills.deadlines.tools import Deadline, Reminder, Reminders, Stage

from .store import Book, Owner, reading, writing

_IMMINENT = dt.timedelta(hours=3)
_UNREAD = " unread"


def _stage(deadline: Deadline, now: dt.datetime) -> Stage | None:
    if deadline.overdue:
        return "overdue"
    if dt.datetime.combine(deadline.date, deadline.time or dt.time.max) - now <= _IMMINENT:
        return "imminent"
    return "soon" if (deadline.date - now.date()).days <= 1 else None


def _collect(book: Book, read: Collection[str] = ()) -> list[Reminder]:
    reminders = []
    for deadline in book.listed():
        if stage := _stage(deadline, book.owner.now):
            row = book.row(deadline.id)
            assert row
            told = f"{stage} {row['date']} {row['time']}"
            new = row["reminded"] not in (told, told + _UNREAD)
            unread = new or (row["reminded"] != told and deadline.id not in read)
            reminders.append(Reminder(stage=stage, new=new, unread=unread, deadline=deadline))
            book.rows[deadline.id] = row | {"reminded": told + _UNREAD * unread}
    return reminders


def take(owner: Owner, read: Collection[str] = ()) -> Reminders:
    """Open tabs ask every minute, so the write lock is taken only when there is something new."""
    with reading(owner, only_open=True) as book:
        reminders = _collect(book)
    if read or any(reminder.new for reminder in reminders):
        with writing(owner, only_open=True) as book:
            reminders = _collect(book, read)
            book.save()
    return Reminders(reminders=reminders)
