"""Imports a file of any supported kind, in constant memory. Nothing is stored until the whole file has been read."""

import datetime as dt
import itertools
import json
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from operator import attrgetter
from pathlib import Path

from agent.capped import paced
from agent.skills.companies import tools
from agent.skills.companies.tools import Skipped

from ..sheet_dates import has_year_last, orders_of
from . import files, filing, headings, store
from .catalogue import Record, Value
from .cells import NOT_YEN
from .files import BadFile, Table
from .layouts import Cells, Skip, heading, recognise
from .schema import SHARED
from .sheet import Sheet

EXAMPLES = 5
REASONS = {
    "no_id": "no corporate number or EDINET code",
    "bad_id": "unreadable corporate number or EDINET code",
    "no_name": "no company name",
    "ambiguous": "the name fits several companies",
    "no_figures": "no figures",
    "bad_values": "no usable figure",
    "bad_date": "unreadable date",
    "unchecked": "the extract leaves the head count blank, which marks an unchecked row",
    "duplicate": "the company has a newer row in this file",
    "too_wide": "more cells than the header (an unquoted separator?)",
    "garbled": "characters in another encoding",
    "not_an_employer": "not an employer",
}

_FIELDS = attrgetter(*Record.__slots__)

Progress = Callable[[float], None]


class Report(tools.Report):
    def skip(self, place: str, why: Skip) -> None:
        entry = next((entry for entry in self.skipped if entry.reason == why.reason), None)
        if entry is None:
            self.skipped.append(entry := Skipped(reason=why.reason, explanation=REASONS[why.reason]))
        entry.rows += 1
        if len(entry.examples) < EXAMPLES:
            entry.examples.append(f"{place}: {why.detail[:200]}" if why.detail else place)

    def withhold(self, place: str, problems: list[str]) -> None:
        self.withheld += len(problems)
        self.withheld_examples = [*self.withheld_examples, *(f"{place}: {p}" for p in problems)][:EXAMPLES]


class _Spool:
    """The newest row for each employer, in a temporary file."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE spool (source, id, slot, age, line, record, PRIMARY KEY (source, id, slot))")

    def add(self, line: int, record: Record) -> int | None:
        """The line that lost to another about the same employer, if any."""
        key, age = (record.source, record.employer_id, record.slot), record.updated or record.as_of
        old = self._db.execute("SELECT age, line FROM spool WHERE (source, id, slot) = (?, ?, ?)", key).fetchone()
        if old and old[0] > age:
            return line
        self._db.execute("REPLACE INTO spool VALUES (?, ?, ?, ?, ?, ?)", (*key, age, line, json.dumps(_FIELDS(record))))
        return old[1] if old else None

    def records(self, source: str) -> Iterator[Record]:
        for (text,) in self._db.execute("SELECT record FROM spool WHERE source = ? ORDER BY id", (source,)):
            record = Record(*json.loads(text))
            record.figures = [Value(*figure) for figure in record.figures]
            yield record

    def close(self) -> None:
        self._db.close()


def import_file(owner: str, path: Path, origin: str, now: dt.datetime, progress: Progress = lambda _: None) -> Report:
    report = Report()
    named_date = re.search(r"(20\d\d)-?(0[1-9]|1[0-2])-?([0-3]\d)", origin)
    with closing(_Spool()) as spool:
        for line, record in read_file(owner, path, report, progress):
            if not record.as_of and record.source != "sheet" and named_date:
                record.as_of = "-".join(named_date.groups())
            if record.source not in report.sources:
                report.sources.append(record.source)
            if (lost := spool.add(line, record)) is None:
                report.taken += 1
            else:
                report.skip(f"line {lost}", Skip("duplicate", record.name))
        if not report.taken:
            causes = "; ".join(f"{s.rows} with {s.explanation} ({s.examples[0]})" for s in report.skipped)
            none = f"No row could be taken: {causes}." if causes else "The file has a header but no rows."
            raise BadFile(" ".join([none, *report.notes[:3]]))
        if owner == SHARED and "sheet" in report.sources:
            raise BadFile("Only official files can be shared. Import your own sheet without sharing it.")
        progress(1)
        for source in report.sources:
            records = spool.records(source)
            report.changed += store.save(
                owner, source, origin, own_figures(records, now) if source == "sheet" else records
            )
    return report


def own_figures(records: Iterator[Record], now: dt.datetime) -> Iterator[Record]:
    """A record for each figure, so that a later sheet or remark replaces only the figures it gives."""
    updated = now.astimezone(dt.UTC).isoformat(timespec="microseconds")
    for record in records:
        for figure in record.figures:
            as_of = record.as_of or now.date().isoformat()
            yield replace(record, figures=[figure], slot=figure.metric, as_of=as_of, updated=updated)


def read_file(owner: str, path: Path, report: Report, progress: Progress, **cover: str) -> Iterator[tuple[int, Record]]:
    unread: list[Table] = []
    recognised = False
    try:
        for table in files.tables(path, owner, check=lambda: progress(0)):
            if reader := _reader(owner, table, report, progress, cover):
                recognised = True
                yield from reader
                if table.cut:
                    report.notes.append(f"{table.name} has values beyond column 2,000, which were not read.")
                if table.uncalculated:
                    report.notes.append(
                        f"{table.name} has formulas with no saved result ({table.uncalculated:,}), which were read as "
                        "blank. Open the file in a spreadsheet program and save it again."
                    )
            else:
                unread.append(replace(table, openings=[rows[:10] for rows in table.openings]))
    except files.DAMAGED:
        raise BadFile("The archive is damaged or was cut short. Download or save it again.") from None
    except OSError as error:
        raise BadFile(f"The file could not be read: {error.strerror or 'it is damaged'}.") from None
    if not recognised:
        raise BadFile(_why_unknown(unread))
    report.notes += [
        f"{table.name} was not read: it has no known columns." for table in unread if any(table.openings[0])
    ]


def _why_unknown(tables: list[Table]) -> str:
    rows = [row for table in tables for opening in table.openings for row in opening if "".join(row).strip()]
    if not rows:
        return "The file is empty."
    widest = max(rows, key=len)
    if {"docid", "doctypecode"} <= {heading(cell) for cell in widest}:
        return "This is EDINET's list of documents, which holds no figures. Import a report's CSV ZIP instead."
    if refused := [note for note in headings.choose(widest)[1] if note.startswith("Column ")]:
        return " ".join(["No usable figure was found beside a company column.", *refused[:3]])
    found = ", ".join("".join(filter(str.isprintable, cell.strip()))[:20] for cell in widest[:8])
    return (
        "No header was found with a company column (会社名, company) and a figure (平均年収, 初任給, 残業, salary, "
        f"overtime). The file begins: {found}"
    )


def _reader(
    owner: str, table: Table, report: Report, progress: Progress, cover: dict[str, str]
) -> Iterator[tuple[int, Record]] | None:
    """Finds the header below any title rows. Of several candidates, the one with the most known columns is it."""
    headers = [(way, at, row) for way, rows in enumerate(table.openings) for at, row in enumerate(rows) if len(row) > 1]
    for way, at, header in headers:
        if known := recognise(header):
            return _records(_body(table, way, at, known[1], report, progress), known[0].read, report)
        if {heading(mark) for mark in filing.MARKS} <= (
            columns := {heading(c): i for i, c in enumerate(header)}
        ).keys():
            return _filing(_body(table, way, at, columns, report, progress), report, cover)
    sheets = [(sheet, way, at) for way, at, header in headers if (sheet := Sheet.recognise(owner, header))]
    if not sheets:
        return None
    sheet, way, at = max(sheets, key=lambda found: len(found[0].columns))
    titles = heading("".join(cell for row in table.openings[way][:at] for cell in row)[-200:])
    sheet.pay_unit = unit[1] if (unit := re.search(r"単位:?((?:百万|万|千)円)", titles)) else ""
    sheet.foreign = bool(
        re.search(
            rf"(?:単位|单位|通貨|币种|currency|units?|in):?(?:[千万百]|thousands?(?:of)?|us)*(?:{NOT_YEN.pattern})",
            titles,
        )
    )

    def read() -> Iterator[tuple[int, Record]]:
        yield from _records(_body(table, way, at, sheet.columns, report, progress), sheet.read, report)
        report.notes += sheet.notes

    return read()


def _body(
    table: Table, way: int, at: int, columns: dict[str, int], report: Report, progress: Progress
) -> Iterator[tuple[int, Cells]]:
    header = table.openings[way][at]
    # Before the rows are read, since a file has one position. Official files are large, and need it only once resaved.
    doubtful = {place for row in table.openings[way][at + 1 :] for place, cell in enumerate(row) if has_year_last(cell)}
    doubtful |= {columns["date"]} if "date" in columns else set()
    orders = orders_of((row for _, row in itertools.islice(paced(table.rows(way)), at + 1, None)), doubtful)
    for count, (line, row) in enumerate(itertools.islice(paced(table.rows(way)), at + 1, None)):
        if count % 200 == 0:
            progress(min(table.fraction(), 0.99))
        if row == header or not any(cell.strip(" \t\u3000\xa0\x1a") for cell in row):
            continue
        if len(row) < len(header) and row[-1].count("\n") + row[-1].count("\r") > 0 and len(table.openings) > 1:
            raise files.unclosed(line)
        if len(table.openings) > 1 and "".join(row[len(header) :]).strip():
            report.skip(f"line {line}", Skip("too_wide"))
        else:
            yield line, Cells(columns, row, orders=orders, header=header)


def _records(
    rows: Iterator[tuple[int, Cells]], read: Callable[[Cells], Record], report: Report
) -> Iterator[tuple[int, Record]]:
    for line, row in rows:
        try:
            record = read(row)
            if "\ufffd" in record.name and record.employer_id.startswith("name:"):
                raise Skip("garbled", record.name)
        except Skip as why:
            report.skip(f"line {line}", why)
        else:
            if row.problems:
                report.withhold(f"line {line}: {record.name}".rstrip(": "), row.problems)
            yield line, record


def _filing(rows: Iterator[tuple[int, Cells]], report: Report, cover: dict[str, str]) -> Iterator[tuple[int, Record]]:
    whole = iter([(1, Cells({}, []))])
    return _records(whole, lambda reader: filing.read_filing((row for _, row in rows), reader, **cover), report)
