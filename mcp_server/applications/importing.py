"""Tries a student's spreadsheet on their board, in memory, and says what each row would do."""

import re
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path

from agent.capped import paced
from agent.phrase import Language
from agent.skills.applications.stages import ENDED, ORDER, STATUSES
from agent.skills.applications.tools import Application, Edit, Preview, Previewed, Skipped
from agent.text.folding import letters

from .. import refusal
from ..companies import files
from ..deadlines.store import Owner, reading
from ..sheet_dates import orders_of
from .board import Board
from .columns import Column, columns
from .editing import MAX_APPLICATIONS, Editor
from .refusals import Refusal
from .sheet import Entry, cells_of, text_of
from .store import effect_of

MAX_BYTES = 5 * 1024 * 1024
_MAX_UNPACKED = 4 * MAX_BYTES
_SECONDS = 15
_MOST_COLUMNS, _MOST_LINES = 200, 20_000
Cells = Sequence[tuple[Column, str]]
_TOTAL = re.compile(r"(?i)合計|総計|合计|总计|(?:grand )?total")


def preview(owner: Owner, data: bytes, language: Language = "ja") -> Preview:
    if len(data) > MAX_BYTES:
        raise Refusal("too_large")
    found, limit = Preview(rows=[], skipped=[]), time.thread_time() + _SECONDS
    with tempfile.TemporaryDirectory() as folder, reading(owner) as book:
        path, board = Path(folder, "sheet"), Board(book)
        path.write_bytes(data)
        try:
            with closing(files.tables(path, owner.user_id, _MAX_UNPACKED)) as tables:  # or Windows keeps the folder
                under_headings = (row for table in tables for row in _rows(table, found.skipped))
                rows = list(islice(under_headings, MAX_APPLICATIONS + 1))
        except files.BadFile as error:
            raise Refusal("bad_file", str(error)) from None
        except files.DAMAGED:
            raise Refusal("bad_file") from None
        if not rows:
            raise Refusal("no_table")
        if len(rows) > MAX_APPLICATIONS:
            raise Refusal("too_many")
        plain = (text_of(cells, "company") for _, cells in rows if not text_of(cells, "role"))
        unclaimed = {id for id, row in board.rows.items() if not row["role"]}
        if unclaimed:
            unclaimed -= {row["id"] for company in plain if letters(company) for row in board.named(company)}
        for line, cells in paced(rows):
            if time.thread_time() > limit:
                raise Refusal("too_slow")
            whole = " | ".join(cell for column, cell in cells if cell and column.kind != "password")[:300]
            before = dict(board.rows)
            try:
                if not letters(company := text_of(cells, "company")) or _TOTAL.fullmatch(company):
                    found.skipped.append(Skipped(reason="no_name", line=line, value=whole))
                else:
                    found.rows.append(_tried(Editor(board, language), line, cells, unclaimed))
            except refusal.Refusal as error:
                board.rows = before
                found.skipped.append(
                    Skipped(reason="refused", line=line, value=whole, refusal=error.code, message=str(error))
                )
    return found


def _rows(table: files.Table, skipped: list[Skipped]) -> Iterator[tuple[int, Cells]]:
    """Those under the row that looks most like headings."""
    tried = [
        (way, row, columns(row)) for way, rows in enumerate(table.openings) for row in rows if len(row) < _MOST_COLUMNS
    ]
    headed = [each for each in tried if any(column.kind == "company" for column in each[2])]
    if not headed:
        skipped += [Skipped(reason="sheet", value=table.name)] * any(any(row) for _, row, _ in tried)
        return
    way, headings, found = max(headed, key=lambda each: sum(column.kind != "other" for column in each[2]))
    skipped += [Skipped(reason="password", value=column.heading) for column in found if column.kind == "password"]
    dated = [at for at, column in enumerate(found) if column.kind in ("date", "own", "step", "other")]
    rows, wide = [], False
    for line, row in islice(paced(table.rows(way)), _MOST_LINES + 1):
        rows.append((line, row[:_MOST_COLUMNS]))
        wide = wide or any(map(str.strip, row[_MOST_COLUMNS:]))
    if len(rows) > _MOST_LINES:
        raise Refusal("too_many")
    if wide or table.cut:
        skipped.append(Skipped(reason="wide", value=table.name))
    if table.uncalculated:
        skipped.append(Skipped(reason="formulas", value=table.name))
    orders = orders_of((row for _, row in paced(rows)), dated)
    found = [replace(column, order=orders.get(at)) for at, column in enumerate(found)]
    begun = False
    for line, row in paced(rows):
        if row == headings:
            begun = True
        elif begun and any(cell for column, cell in cells_of(found, row) if column.kind != "skip"):
            yield line, cells_of(found, row)


def _tried(editor: Editor, line: int, cells: Cells, unclaimed: set[str]) -> Previewed:
    """`unclaimed` are the applications with no posting that the file has no such row for. A row may name theirs."""
    which = Edit(company=text_of(cells, "company"), role=text_of(cells, "role"), exactly=True)
    board, row = editor.board, editor.find(which)
    if not any(column.kind == "role" for column, _ in cells) and len(there := board.named(which.company)) == 1:
        row = there[0]
        which.company, which.role = row["company"], row["role"]
    there = board.named(which.company) if unclaimed and which.role and not row else []
    unnamed = next((each for each in there if each["id"] in unclaimed and not each["role"]), None)
    if unnamed:
        row, which.company = unnamed, unnamed["company"]
    entry = Entry(board.book.owner, board.dues(row) if row else [])
    entry.read(cells)
    first = Edit.model_validate(which.model_dump() | {"note": "\n".join(entry.notes), "history": entry.history[-200:]})
    if unnamed:
        first.role, first.new_role = "", which.role
    now = ("rejected", "ahead") if entry.status == "failed" else (entry.stage, entry.status)
    if (entry.stage or entry.status == "failed") and (not row or now != (row["stage"], row["status"])):
        first.stage, first.status = entry.stage, entry.status
    elif not row:
        first.stage = "interested"
    dated = [{"stage": each.step, "date": each.date, "time": each.time, "only_date": True} for each in entry.dates]
    edits = [first, *(which.model_copy(update=each) for each in dated if now[0] not in ENDED)]
    for edit in edits:
        editor.apply(edit)
    effect = effect_of(board, next(iter(editor.steps.values())))
    backwards = effect.was is not None and _how_far(effect.application) < _how_far(effect.was)
    return Previewed(line=line, effect=effect, edits=edits, doubts=entry.doubts, backwards=backwards)


def _how_far(application: Application) -> tuple[int, int]:
    return ORDER.index(application.stage), list(STATUSES).index(application.status)
