"""Previews an import against what the user has, and carries it out."""

from agent.skills.deadlines.tools import Change, Preview, Previewed

from . import ics, manaba
from .entries import MAX_BYTES, MAX_ENTRIES, Entry, Skipped, decode
from .refusals import Refusal
from .store import Book, Owner, Row, reading, writing


def _said(owner: Owner, entry: Entry) -> Row:
    return {"title": entry.title, "course": entry.course, "when": owner.when(entry.date, entry.time)}


def _updates(owner: Owner, row: Row, entry: Entry) -> Row:
    """What the calendar has changed since the last import. The user's own edits to the rest are kept."""
    now, last = _said(owner, entry), row["imported"]
    if not last:  # typed in by hand before it was imported
        return {"course": entry.course or row["course"], **(now["when"] if entry.time else {})}
    earlier = owner.see(row | last["when"])
    moved = (earlier.date, earlier.time) != (entry.date, entry.time)
    return {name: now[name] for name in ("title", "course") if now[name] != last[name]} | (now["when"] if moved else {})


class _Matcher:
    def __init__(self, book: Book) -> None:
        self._book = book
        self._by_source = {row["source"]: row_id for row_id, row in book.rows.items()}

    def row(self, entry: Entry) -> Row | None:
        known = self._book.rows.get(self._by_source.get(entry.source, ""))
        return known or self._book.twin(entry.title, entry.date, entry.course)


def preview(owner: Owner, data: bytes) -> Preview:
    if len(data) > MAX_BYTES:
        raise Refusal("too_large")
    if not data.strip():
        raise Refusal("empty")
    today = owner.now.date()
    entries, skipped = (
        ics.read(data, owner.zone, today) if ics.is_calendar(data) else manaba.read(decode(data), owner.zone, owner.now)
    )
    # In a calendar of many years, what is still to come matters most.
    entries = sorted(
        {entry.source: entry for entry in entries}.values(), key=lambda e: (e.date < today, abs(e.date - today))
    )
    if left_out := entries[MAX_ENTRIES:]:
        skipped.append(Skipped(title=left_out[0].title, reason="too_many", value=str(len(left_out))))
    with reading(owner) as book:
        matcher = _Matcher(book)
        seen = [_previewed(owner, entry, matcher.row(entry)) for entry in entries[:MAX_ENTRIES]]
    return Preview(
        entries=sorted(seen, key=lambda e: (e.past, e.date, str(e.time or "24"), e.title)), skipped=skipped[-100:]
    )


def _previewed(owner: Owner, entry: Entry, row: Row | None) -> Previewed:
    past = entry.date < owner.now.date()
    values: Row = entry.model_dump() | {"past": past}
    if not row:
        return Previewed(**values, state="new", take=entry.kind == "deadline" and not past)
    if row["status"] == "dismissed":
        return Previewed(**values, state="removed", take=False)
    if row["status"] == "done":
        return Previewed(**values, state="done", take=True)
    changed = row | _updates(owner, row, entry) != row or entry.kind in {"cancelled", "done"}
    return Previewed(**values, state="changed" if changed else "same", take=True)


def carry_out(owner: Owner, entries: list[Previewed], undoable: bool = True) -> Change:
    """Importing again updates, and keeps what was marked done or removed."""
    with writing(owner) as book:
        matcher = _Matcher(book)
        for entry in entries:
            row, said = matcher.row(entry), _said(owner, entry)
            origin = {"source": entry.source, "imported": said}
            values = {"title": entry.title, "course": entry.course, **said["when"], **origin}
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
                elif row["source"] in {None, entry.source}:
                    book.rows[row["id"]] = row | origin
            elif entry.take:
                book.create(**values, status="done" if entry.kind == "done" else "open")
            elif not row and entry.kind == "deadline" and not entry.past:
                # Turned down in the preview: remember that, or the feed's next refresh would add it.
                book.create(**values, status="dismissed")
                book.steps.pop()
        return book.save(undoable=undoable)
