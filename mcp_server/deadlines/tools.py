"""The deadline tools."""

import asyncio
import base64
import binascii
import datetime as dt
from typing import Any

from fastmcp import FastMCP

from agent.skills.deadlines.tools import (
    LONGEST_COUNT,
    Change,
    Clock,
    Deadlines,
    Edit,
    Export,
    Feeds,
    Mentions,
    ParsedDeadline,
    Preview,
    Previewed,
    Problem,
    Reminders,
    Standing,
    WorkingDays,
)
from agent.tools.contract import KEYED_META

from .. import config
from ..since import Said, SaidAt
from . import feeds, ics_export, importing, reminders, store
from .dates import find_mentions, the_deadline, working
from .fetch import fetch
from .models import Repeat, comparable
from .refusals import Refusal

_MAX_TEXT = 20_000
_QUESTIONS: dict[Problem | None, str] = {
    None: "",
    "ambiguous": "That can be read in more than one way. Which date is meant?",
    "impossible": "There is no such date or time. Which is meant?",
    "vague": "That names no single day. Which day is meant?",
    "weekday": "The date and the weekday disagree. Which is meant?",
    "past": "That has already passed. Is it the date meant?",
    "lunar": "That is a date of the lunar calendar. Which Western date is it?",
    "zone": "That time is in another time zone. Is the local time among the alternatives meant?",
}


def _owner(now: str | None = None, said_at: dt.datetime | None = None) -> store.Owner:
    zone = config.current_timezone()
    try:
        moment = dt.datetime.fromisoformat(now) if now else config.current_time()
    except ValueError:
        raise Refusal("bad_now") from None
    return store.Owner(config.current_user(), zone, moment.replace(tzinfo=None), Said(said_at))


def find_dates(text: str, now: str | None = None) -> Mentions:
    """Every date and time in a text, each with its position.

    Args:
        text: Japanese, Chinese or English, up to 20,000 characters.
        now: The user's local time, in ISO form. By default, the present.
    """
    if len(text) > _MAX_TEXT:
        raise Refusal("long_text")
    owner = _owner(now)
    return Mentions(mentions=find_mentions(text, owner.now, owner.zone))


def count_working_days(start: dt.date, end: dt.date) -> WorkingDays:
    """The working days and Japan's national holidays between two days, in either order.

    Args:
        start: One day, as YYYY-MM-DD.
        end: The other, at most ten years from it.
    """
    if abs((end - start).days) > LONGEST_COUNT:
        raise Refusal("long_count")
    return working.count_days(min(start, end), max(start, end))


def parse_deadline(text: str, now: str | None = None) -> ParsedDeadline:
    """The deadline in a Japanese, Chinese or English text, as an ISO date and time; null where absent.

    Weeks start on Monday; a bare weekday or day is its next occurrence.

    Args:
        text: Words that hold a date, up to 20,000 characters.
        now: The user's local time, in ISO form. By default, the present.
    """
    found = the_deadline(find_dates(text, now).mentions)
    if not found:
        return ParsedDeadline()
    question = _QUESTIONS[found.problem] or None
    return ParsedDeadline(
        date=found.date,
        time=found.time,
        question=question,
        alternatives=found.alternatives,
        repeat=found.repeat,
        days_off=found.days_off,
    )


def list_deadlines(
    company: str | None = None,
    include_done: bool = False,
    now: str | None = None,
    start: dt.date | None = None,
    end: dt.date | None = None,
) -> Deadlines:
    """The user's deadlines, soonest first, in their time zone.

    One that repeats gives its next occurrence and the last that were missed; with `end`, each one in the period.

    Args:
        company: Keeps those of one employer, by its legal name.
        include_done: Lists the finished ones too.
        now: The user's local time, in ISO form. By default, the present.
        start: Keeps those from this day on.
        end: Keeps those up to this day.
    """
    with store.reading(_owner(now), only_open=not include_done) as book:
        listed = book.listed(start, end)
    return Deadlines(deadlines=[d for d in listed if not company or comparable(d.company) == comparable(company)])


def add_deadline(
    title: str, date: dt.date, time: Clock | None = None, company: str | None = None, repeat: Repeat | None = None
) -> Change:
    """Adds a deadline. The same title, date and time twice is one deadline.

    Args:
        title: What is due, in 1 to 200 characters.
        date: The day it is due.
        time: HH:MM, local time. Without it, the end of that day.
        company: The employer it belongs to, by its legal name.
        repeat: The rule by which it repeats, from `date` on.
    """
    return change_deadlines([Edit(action="add", title=title, date=date, time=time, company=company, repeat=repeat)])


def change_deadlines(
    edits: list[Edit], key: str | None = None, request: str = "", answers: str = "", said_at: SaidAt = None
) -> Change:
    """Adds, updates, completes, reopens, skips or deletes deadlines, or undoes a change: all of the edits or none.

    With a `key`, the same `request` is carried out once. Another `request` under that key is a correction, and
    replaces what the first did, unless it begins with the first.

    Args:
        edits: What to do, in order.
        key: Names the occasion, such as a chat turn. The same in every retry.
        request: Tells one wording under that key from another, such as a digest of the message.
        answers: The request whose question this one answers. All that another answer to it did is taken back.
    """
    return store.change(_owner(said_at=said_at), edits, key, request, answers)


def review_deadlines(key: str, request: str, now: str | None = None) -> Standing:
    """What to read before `change_deadlines` with this key and request: the deadlines, and whether it ran before.

    Args:
        key: As for `change_deadlines`.
        request: As for `change_deadlines`.
        now: The user's local time, in ISO form. By default, the present.
    """
    return store.standing(_owner(now), key, request)


def take_reminders(now: str | None = None) -> Reminders:
    """Deadlines that are overdue or due by tomorrow. Each is marked `new` the first time only.

    Args:
        now: The user's local time, in ISO form. By default, the present.
    """
    return reminders.take(_owner(now))


def mark_reminders_read(ids: list[str], now: str | None = None) -> Reminders:
    """As `take_reminders`, after noting that the user has seen these. Each stays read until its next stage.

    Args:
        ids: Of the deadlines.
        now: The user's local time, in ISO form. By default, the present.
    """
    return reminders.take(_owner(now), set(ids))


def preview_deadline_import(text: str = "", file_base64: str = "", now: str | None = None) -> Preview:
    """Reads an .ics calendar or a manaba table, given as text or as a file, and saves nothing.

    Args:
        text: The calendar or the table.
        file_base64: A file of up to 5 MB, in place of `text`.
        now: The user's local time, in ISO form. By default, the present.
    """
    try:
        data = base64.b64decode(file_base64) if file_base64 else text.encode("utf-8", "replace")
    except (binascii.Error, ValueError):
        raise Refusal("encoding") from None
    return importing.preview(_owner(now), data)


async def preview_calendar_feed(address: str) -> Preview:
    """Fetches a calendar feed (https or webcal) and reads it like a file. The address is a secret: never repeat it.

    Args:
        address: The calendar's export URL.
    """
    return await asyncio.to_thread(importing.preview, _owner(), await fetch(address))


def import_deadlines(entries: list[Previewed], follow_feed: str = "") -> Change:
    """Saves the entries of a preview that have `take`.

    Args:
        entries: Those of a preview, with `take` as the user chose.
        follow_feed: The address to keep refreshing them from.
    """
    owner = _owner()
    new_feed = bool(follow_feed) and feeds.check_room(owner, follow_feed)
    change = importing.carry_out(owner, entries)
    if new_feed:
        feeds.follow(owner, follow_feed)
    return change


def list_calendar_feeds() -> Feeds:
    """The feeds that the user follows, by host."""
    return feeds.listed(_owner())


async def refresh_calendar_feeds(older_than_hours: float = 0) -> Feeds:
    """Imports new and changed deadlines from the user's feeds. A feed that fails is listed with its error.

    Args:
        older_than_hours: Skips the feeds that were checked more recently.
    """
    return await feeds.refresh(_owner(), older_than_hours * 3600)


def remove_calendar_feed(feed_id: str) -> Feeds:
    """Forgets a feed's address. Its deadlines stay.

    Args:
        feed_id: From `list_calendar_feeds`.
    """
    feeds.remove(_owner(), feed_id)
    return feeds.listed(_owner())


def export_deadlines() -> Export:
    """The open deadlines as an .ics calendar with alarms. One that repeats carries its rule."""
    text, count = ics_export.export(_owner())
    return Export(ics=text, count=count)


def register(server: FastMCP) -> None:
    reading = [
        parse_deadline,
        find_dates,
        count_working_days,
        list_deadlines,
        review_deadlines,
        preview_deadline_import,
        export_deadlines,
        list_calendar_feeds,
    ]
    hints: list[tuple[dict[str, bool], list[Any]]] = [
        ({"readOnlyHint": True}, reading),
        ({"readOnlyHint": True, "openWorldHint": True}, [preview_calendar_feed]),
        ({"idempotentHint": True, "destructiveHint": False}, [add_deadline]),
        ({"idempotentHint": True}, [import_deadlines]),
        ({"idempotentHint": True, "openWorldHint": True}, [refresh_calendar_feeds]),
        ({}, [change_deadlines, take_reminders, mark_reminders_read, remove_calendar_feed]),
    ]
    for annotations, tools in hints:
        for tool in tools:
            meta = {KEYED_META: True} if tool is change_deadlines else None
            server.tool(tool, annotations={"readOnlyHint": False, "openWorldHint": False} | annotations, meta=meta)
