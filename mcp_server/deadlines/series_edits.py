"""Changes to a whole series. Only the series' own step is reported; those of its occurrences are there for undo."""

import datetime as dt
from collections.abc import Iterable
from itertools import takewhile

from .dates import recurrence
from .models import Edit, Outcome, Repeat, comparable
from .owner import Row
from .refusals import Refusal
from .rows import Rows
from .series import Series, slot, stored

_INHERITED = ("title", "course", "company")


def apply(book: Rows, series: Series, edit: Edit, labels: Row) -> bool:
    """False if the edit is for one occurrence."""
    whole = edit.scope == "series" or edit.id == series.row["id"]
    if edit.action == "end":
        _end(book, series, edit.date)
    elif edit.action == "update" and (whole or edit.repeat):
        change(book, series, edit, labels)
    elif edit.action == "delete" and whole:
        book.put("deleted", series.row, series.row | {"status": "dismissed"} if series.row["source"] else None)
    elif edit.scope == "missed" and edit.action in ("complete", "skip", "delete"):
        _close_missed(book, series, "completed" if edit.action == "complete" else "skipped")
    else:
        return False
    return True


def _begun(rule: Repeat, earliest: dt.date) -> tuple[Repeat, dt.date]:
    if not (start := recurrence.first(rule, earliest)):
        raise Refusal("no_occurrence")
    return rule.starting(earliest), start


def twin(
    book: Rows, among: Iterable[Series], title: str, rule: Repeat, date: dt.date, time: dt.time | None, course: str
) -> Series | None:
    """The same title by the same rule is the same series."""
    for series in among:
        row = series.row
        alike = comparable(row["title"]) == comparable(title) and (not course or row["course"] in {"", course})
        if alike and (not time or book.owner.see(row).time in (None, time)) and series.rule.pattern == rule.pattern:
            endless = recurrence.days(rule.pattern, min(date, series.start))
            in_step = next((day for day in endless if day >= max(date, series.start)), None) == max(date, series.start)
            if in_step and (series.coming or series.by_rule(date)):
                return series
    return None


def add(book: Rows, edit: Edit, labels: Row) -> None:
    assert edit.repeat and edit.title and edit.date
    rule, start = _begun(edit.repeat, edit.date)
    values = book.owner.when(start, edit.time) | {"repeat": stored(rule)}
    single = book.twin(edit.title, start, edit.time, edit.course or "")
    if series := twin(book, book.all_series(), edit.title, rule, start, edit.time, edit.course or ""):
        ends = rule.until or rule.count
        change(
            book, series, edit.model_copy(update={"title": None, "repeat": rule if ends else None, "date": None}), {}
        )
    elif single and single["status"] == "open" and not single.get("series"):
        book.put("updated", single, single | (values if edit.time else {"repeat": values["repeat"]}))
    else:
        book.create(title=edit.title, **values, **labels)


def begin(book: Rows, row: Row, after: Row, rule: Repeat) -> None:
    """A single deadline becomes the first of a series."""
    rule, start = _begun(rule, dt.date.fromisoformat(after["date"]))
    after = after | {"date": start.isoformat(), "repeat": stored(rule), "series": None, "status": "open"}
    if row.get("series"):  # left of a deleted series: its id is that of an occurrence
        book.put("deleted", row, None, quiet=True)
        book.create(**{name: value for name, value in after.items() if name != "id"})
    else:
        book.put("updated", row, after)


def _past(series: Series, day: dt.date) -> int:
    """How many of its count fall before a day."""
    every = recurrence.days(series.rule.model_copy(update={"without": ()}), series.start)
    return sum(1 for _ in takewhile(lambda each: each < day, every))


def change(book: Rows, series: Series, edit: Edit, labels: Row) -> None:
    """A new rule keeps the old end unless it names one, or `endless` is set."""
    old, rule, start, today = series.rule, edit.repeat or series.rule, series.start, book.owner.now.date()
    upcoming = dt.date.fromisoformat(series.coming[0]["date"]) if series.coming else today
    if edit.date and not edit.repeat:
        if not old.has_one_day:
            raise Refusal("several_days")
        rule = old.on(edit.date)
    rule = rule.starting(edit.date or upcoming)
    own_end = bool(edit.repeat and (rule.until or rule.count)) or edit.endless
    if not own_end:
        rule = rule.model_copy(update={"until": old.until, "count": old.count})
    rule = rule.model_copy(update={"without": tuple(sorted({*old.without, *rule.without}))})
    # Saying "every Thursday" of a Thursday series moves nothing, but another week of a fortnightly one does.
    shifts = edit.date and (rule.every > 1 or rule.unit == "year") and not series.by_rule(edit.date)
    if rule.pattern != old.pattern or shifts:
        if rule.count and not own_end:
            rule = rule.model_copy(update={"count": max(1, rule.count - _past(series, upcoming))})
        rule, start = _begun(rule, edit.date or today)
    time = None if edit.all_day else edit.time or series.summary.time
    after = series.row | labels | {"title": edit.title or series.row["title"], "repeat": stored(rule)}
    if (start, time) != (series.start, series.summary.time):
        after |= book.owner.when(start, time)
    if not next(recurrence.days(rule, start), None):
        raise Refusal("no_occurrence")
    _replace(book, series, after, "updated")


def _end(book: Rows, series: Series, last: dt.date | None) -> None:
    """With no day, the next one is the last."""
    last = last or (series.coming and slot(series.coming[0]["id"])) or book.owner.now.date()
    rule = series.rule.model_copy(update={"until": last, "count": None})
    if not next(recurrence.days(rule, series.start), None):
        raise Refusal("no_occurrence")
    _replace(book, series, series.row | {"repeat": stored(rule)}, "ended")


def _replace(book: Rows, series: Series, after: Row, outcome: Outcome) -> None:
    """What was missed stays due, and what was changed by itself keeps that change."""
    before, missed = series.row, {row["id"]: row for row in series.missed}
    if after == before:
        return book.put("existing", before, before)
    book.put(outcome, before, after)
    new = book.series_of(after)
    assert new
    for row in (series.own | (missed if new.start != series.start else {})).values():
        day = slot(row["id"])
        if row["status"] != "open" or not day:
            continue
        over = new.rule.until is not None and day > new.rule.until
        if over or (series.is_untouched(row) and row["id"] not in missed and not new.by_rule(day)):
            book.put("deleted", row, None, quiet=True)
            continue
        names = [name for name in _INHERITED if row[name] == before[name]]
        names += ["time", "zone"] * (series.is_untouched(row) and row["id"] not in missed)
        kept = row | {name: after[name] for name in names}
        book.put("updated", series.own.get(row["id"]), kept, quiet=True)
    return None


def _close_missed(book: Rows, series: Series, outcome: Outcome) -> None:
    if not series.missed:
        raise Refusal("none_missed")
    for row in series.missed:
        book.put(outcome, row, row | {"status": "done" if outcome == "completed" else "dismissed"})
