"""Previews an import against what the user has, and carries it out."""

import datetime as dt
from itertools import takewhile

from agent import capped
from agent.skills.deadlines.tools import Change, Preview, Previewed

from .dates import recurrence
from .entries import MAX_BYTES, Entry, Skipped, Unreadable
from .matching import Matcher
from .models import Repeat
from .pasted import Pasted
from .pasted_again import recognise
from .reading import read
from .refusals import Refusal
from .series import stored
from .store import MAX_DEADLINES, Owner, Row, reading, writing

_SECONDS = 15


def _said(owner: Owner, entry: Entry) -> Row:
    said = {"title": entry.title, "course": entry.course, "when": owner.when(entry.date, entry.time)}
    return said | {"repeat": stored(entry.repeat)} if entry.repeat else said


def _series_updates(row: Row, now: Row, last: Row, today: dt.date) -> Row:
    """A calendar's series starts later at each import, which changes nothing: what was missed stays."""
    ours, new, old = row["repeat"], now.get("repeat"), last.get("repeat")
    if not new or not old:
        return {}
    if Repeat.model_validate(new).pattern != Repeat.model_validate(old).pattern:
        return now["when"] | {"repeat": new}
    days = map(str, recurrence.days(Repeat.model_validate(ours), dt.date.fromisoformat(row["date"])))
    called_off = [day for day in takewhile(lambda day: day < now["when"]["date"], days) if day >= str(today)]
    rule = ours | {"without": sorted({*ours.get("without", ()), *new.get("without", ()), *called_off})[-2000:]}
    if new.get("until") != old.get("until"):
        rule |= {"until": new.get("until"), "count": None}
    clock = (
        {name: now["when"][name] for name in ("time", "zone")} if now["when"]["time"] != last["when"]["time"] else {}
    )
    return clock | {"repeat": stored(Repeat.model_validate(rule))}


def _updates(owner: Owner, row: Row, entry: Entry) -> Row:
    """What the calendar has changed since the last import. The user's own edits to the rest are kept."""
    now, last = _said(owner, entry), row["imported"]
    renamed = {name: now[name] for name in ("title", "course") if last and now[name] != last[name]}
    if row.get("repeat"):
        return renamed | _series_updates(row, now, last or {}, owner.now.date())
    if row.get("series"):
        return {}
    if entry.repeat and row["status"] != "dismissed" and (row["status"] == "open" or row["date"] != str(entry.date)):
        return renamed | now["when"] | {"repeat": now["repeat"], "status": "open"}
    if not last:  # typed in by hand before it was imported
        return {"course": entry.course or row["course"], **(now["when"] if entry.time else {})}
    earlier = owner.see(row | last["when"])
    moved = (earlier.date, earlier.time) != (entry.date, entry.time)
    return renamed | (now["when"] if moved else {})


def _read(owner: Owner, data: bytes) -> tuple[list[Entry], list[Skipped]]:
    if len(data) > MAX_BYTES:
        raise Refusal("too_large")
    if not data.strip():
        raise Refusal("empty")
    try:
        return capped.call(read, data, owner.zone, owner.now, user=owner.user_id, seconds=_SECONDS)
    except Unreadable as error:
        raise Refusal(str(error)) from None
    except capped.TooCostly:
        raise Refusal("too_complex") from None
    except capped.Busy:
        raise Refusal("busy") from None


def preview(owner: Owner, data: bytes) -> Preview:
    entries, skipped = _read(owner, data)
    today = owner.now.date()
    with reading(owner) as book:
        recognise(book, [entry for entry in entries if isinstance(entry, Pasted)])
        matcher = Matcher(book, entries)
        offered = (Previewed(**dict(e), past=e.date < today, state="new", take=False) for e in entries)
        seen = [_previewed(owner, entry, matcher.row(entry)) for entry in capped.paced(offered)]
    return Preview(entries=sorted(seen, key=lambda e: (e.past, e.date, str(e.time or "24"), e.title)), skipped=skipped)


def _previewed(owner: Owner, entry: Previewed, row: Row | None) -> Previewed:
    if row and row["id"] != entry.earlier:
        entry.earlier, entry.earlier_due, entry.moves = "", None, False
    if not row:
        entry.take = entry.kind == "deadline" and not entry.past
    elif row["status"] == "dismissed":
        entry.state = "removed"
    elif row["status"] == "done":
        entry.state, entry.take = "done", True
    else:
        changed = row | _updates(owner, row, entry) != row or entry.kind in {"cancelled", "done"}
        entry.state, entry.take = "changed" if changed else "same", True
    return entry


def carry_out(owner: Owner, entries: list[Previewed], undoable: bool = True) -> Change:
    """Importing again updates, and keeps what was marked done or removed."""
    if len(entries) > MAX_DEADLINES:
        raise Refusal("too_many")
    with writing(owner) as book:
        matcher = Matcher(book, entries)
        for entry in sorted(entries, key=lambda entry: not entry.repeat):  # a series first gives up its moved days
            row, said = matcher.row(entry), _said(owner, entry)
            origin = {"source": entry.source, "imported": said}
            values = {"title": entry.title, "course": entry.course, **said["when"], **origin}
            values["repeat"] = said.get("repeat") if entry.kind != "done" else None
            if row and entry.take:
                after = row | _updates(owner, row, entry)
                if entry.kind in {"cancelled", "done"} and row["status"] == "open":
                    cancelled = entry.kind == "cancelled"
                    book.put(
                        "deleted" if cancelled else "completed",
                        row,
                        after | origin | {"status": "dismissed" if cancelled else "done"},
                    )
                elif row["status"] == "dismissed":
                    book.put("added", row, after | origin | {"status": "open"})
                elif after != row:
                    book.put("updated", row, after | origin)
                elif row["source"] in {None, entry.source} and not row.get("series"):
                    book.rows[row["id"]] = row | origin
            elif entry.take:
                book.create(**values, status="done" if entry.kind == "done" else "open")
                matcher.created(next(reversed(book.rows.values())))
            elif not row and entry.kind == "deadline" and not entry.past:
                # Turned down in the preview: remember that, or the feed's next refresh would add it.
                book.create(**values, status="dismissed")
                book.steps.pop()
        return book.save(undoable=undoable)
