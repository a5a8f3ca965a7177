"""Reads manaba's table of unsubmitted work (未提出課題) as pasted from a browser or saved from a spreadsheet."""

import csv
import datetime as dt
import io
import re
from contextlib import suppress
from functools import lru_cache
from zoneinfo import ZoneInfo

from agent.text.folding import normal_width

from ..sheet_dates import as_iso, is_unsettled, orders_of
from .dates import find_mentions
from .entries import Entry, Skipped, Unreadable, short
from .models import YEARS
from .pasted import Pasted, source_of

_JAPAN = ZoneInfo("Asia/Tokyo")
_HEADINGS = {
    "type": "タイプ|種別|種類|type",
    "title": "タイトル|課題名?|題名|件名|标题|作业|title|name|assignment|task",
    "course": "コース名?|科目名?|授業名?|课程|course(?:name)?|class",
    "start": "(?:受付)?開始(?:日時?)?|start(?:date|time)?|open(?:s|ing)?",
    "due": (
        "(?:受付)?終了(?:日時?)?|締め?切り?(?:日時?)?|(?:提出)?期限"
        "|截止(?:日期|时间)?|end(?:date|time)?|due(?:date)?|deadline"
    ),
}
_USUAL_COLUMNS = {name: index for index, name in enumerate(_HEADINGS)}
_TYPE = re.compile(
    "レポート|小テスト|ドリル|アンケート|プロジェクト|外部教材|(?:report|assignment|quiz|test|drill|survey|project)s?",
    re.IGNORECASE,
)
_STAMP = re.compile(r"\d{4}[-/]\d\d?[-/]\d\d? \d\d?:\d\d(?::\d\d)?")
MAX_ROWS = 5000
_MOST_LINES, _MOST_CELLS = 10 * MAX_ROWS, 40 * MAX_ROWS
_LONGEST_HEADING = 60
Table = list[list[str]]


def _headings(row: list[str]) -> dict[str, int]:
    return {name: i for i, cell in enumerate(row) if 0 < len(cell) <= _LONGEST_HEADING and (name := _heading(cell))}


@lru_cache(maxsize=1024)
def _heading(cell: str) -> str:
    cell = re.sub(r"[\s▼▲↑↓_]", "", normal_width(cell)).lower()
    return next((name for name, words in _HEADINGS.items() if re.fullmatch(words, cell)), "")


def _columns(row: list[str]) -> dict[str, int] | None:
    found = _headings(row)
    return found if {"title", "due"} <= found.keys() else None


def _split(text: str, separator: str) -> Table:
    lines = text.split("\n")
    try:
        rows = list(csv.reader(io.StringIO(text), delimiter=separator, strict=True, skipinitialspace=True))
    except csv.Error:  # a browser does not quote, so a title may begin with a lone "
        rows = [line.split(separator) for line in lines]
    return [[cell.strip() for cell in row] for row in rows if any(cell.strip(" -:") for cell in row)]


def _one_cell_a_line(text: str) -> Table:
    """Browsers may break the line at any cell. Each row starts with its type."""
    rows: Table = []
    cells = re.split(rf"[\t\n]| {{2,}}|({_STAMP.pattern})", text)
    for cell in [cell.strip() for cell in cells if cell and cell.strip()]:
        if _TYPE.fullmatch(cell) and (not rows or len(rows[-1]) >= 3):
            rows.append([cell])
        elif rows and (len(rows[-1]) < 3 or _STAMP.fullmatch(cell)):
            rows[-1].append(cell)
    # With one date and no empty cell to count, it could be the opening or the deadline.
    return [row if len(row) != 4 else [*row[:3], "?", row[3]] for row in rows]


def _table(text: str) -> tuple[Table, dict[str, int]]:
    text = re.sub(r"\r\n?", "\n", text).replace("\xa0", " ")
    text = re.sub(r"\n{3,}", "\n\n", text)
    if text.count("\n") > _MOST_LINES or max(map(text.count, "\t,;|")) > _MOST_CELLS:
        raise Unreadable("long_table")
    # A line break beside a tab is the browser's, not the end of a row, unless a row's type follows it.
    rejoined = re.sub(rf"(?<!\n)\n++\t|\t\n+(?!(?:{_TYPE.pattern})\s*\t|\n|$)", "\t", text, flags=re.IGNORECASE)
    tables = [_split(text, separator) for separator in "\t,;|"] + [_split(rejoined, "\t")]
    for rows in tables:
        for index, row in enumerate(rows):
            columns = _columns(row)
            body = [each for each in rows[index + 1 :] if not _columns(each)] if columns else []
            if columns and not any(len(each) <= 2 and _TYPE.fullmatch(each[0]) for each in body):
                return [each for each in body if sum(map(bool, each)) > 1 or len(each) > columns["due"]], columns
            if columns:
                break
    if any({"type", "due"} <= _headings(row).keys() and not _columns(row) for rows in tables for row in rows[:20]):
        raise Unreadable("no_rows")  # without its title column, every other would be misread
    for rows in tables:
        body = [row for row in rows if _TYPE.fullmatch(row[0]) or (len(row) == 5 and _STAMP.fullmatch(row[4]))]
        if body and all(len(row) >= 3 for row in body) and any(len(row) >= 5 for row in body):
            return body, _USUAL_COLUMNS
    rows = _one_cell_a_line(text)
    if not any(len(row) > 3 for row in rows):
        raise Unreadable("no_rows")
    return rows, _USUAL_COLUMNS


def _when(cell: str, zone: ZoneInfo, now: dt.datetime) -> tuple[dt.date, dt.time | None] | str:
    """The date and time on the user's clock, or the reason why there is none. manaba's times are Japan's."""
    if cell.lower() in {"", "-", "－", "—", "なし", "n/a"}:
        return "no_date"
    if _STAMP.fullmatch(cell):  # as manaba writes it, and far quicker than by the date rules
        with suppress(ValueError):
            year, month, day, hour, minute = map(int, re.findall(r"\d+", cell)[:5])
            if year in YEARS:
                moment = dt.datetime(year, month, day, hour, minute, tzinfo=_JAPAN).astimezone(zone)
                return moment.date(), moment.time()
    mentions = find_mentions(cell[:100], now, _JAPAN)
    if len(mentions) != 1 or not mentions[0].date or not mentions[0].dated or mentions[0].date.year not in YEARS:
        return "bad_date"
    found = mentions[0]
    if found.problem not in {None, "past"} or is_unsettled(cell):
        return "unclear_date"
    assert found.date
    # A table's 9:00 is never the evening, as it can be in speech.
    clock = re.search(r"(\d\d?):(\d\d)(?::\d\d)?$", normal_width(cell))
    plain = clock and int(clock[1]) < 24 and not re.search("午[前後]", cell)
    time = dt.time(int(clock[1]), int(clock[2])) if clock and plain else found.time
    if not time:
        return found.date, None
    moment = dt.datetime.combine(found.date, time, _JAPAN).astimezone(zone)
    return moment.date(), moment.time()


def read(text: str, zone: ZoneInfo, now: dt.datetime) -> tuple[list[Entry], list[Skipped]]:
    rows, columns = _table(text)
    if len(rows) > MAX_ROWS:
        raise Unreadable("long_table")
    entries: list[Entry] = []
    skipped, dated = [], [columns[name] for name in ("due", "start") if name in columns]
    orders = orders_of(rows, dated)
    for row in dict.fromkeys(map(tuple, rows)):
        cells = {name: row[columns[name]] if columns.get(name, len(row)) < len(row) else "" for name in _HEADINGS}
        title, course = short(cells["title"]), short(cells["course"])
        when = _when(as_iso(cells["due"], orders.get(columns["due"])), zone, now) if title else "no_title"
        if cells["start"] == "?" and not isinstance(when, str) and when[0] < now.date():
            when = "no_date"  # a lone date in the past is the opening
        if isinstance(when, str):
            skipped.append(Skipped.model_validate({"title": title, "reason": when, "value": short(cells["due"])}))
            continue
        start, type = (
            _when(as_iso(cells["start"], orders.get(columns.get("start", -1))), _JAPAN, now),
            short(cells["type"]),
        )
        opened = "" if isinstance(start, str) else str(start[0])
        source = source_of(course, title, type, opened, f"{when[0]} {when[1]}")
        entries.append(
            Pasted(source=source, title=title, course=course, date=when[0], time=when[1], type=type, opened=opened)
        )
    return entries, skipped
