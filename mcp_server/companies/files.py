"""Opens what people bring (CSV in any encoding and separator, xlsx, ZIP) as streams of rows."""

import codecs
import csv
import io
import itertools
import json
import re
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from agent import capped
from agent.capped import zips

from . import workbook
from .limits import MAX_COLUMNS, MAX_ROW, MAX_TABLES, MAX_UNPACKED, MAX_WORKBOOK, BadFile

__all__ = ["DAMAGED", "BadFile", "Table", "tables", "unclosed"]

DAMAGED = zips.BROKEN
SAMPLE = 256 * 1024
HEADER_WITHIN = 50
_MOST_EMPTY = 2**20
_TABLES, _NO_TABLE = {".csv", ".tsv", ".txt", ".xlsx"}, (".", "jpaud")
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old-style or password-protected Excel file",
    b"%PDF": "a PDF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"\x1f\x8b": "a gzip archive",
}

Row = tuple[int, list[str]]


@dataclass
class Table:
    name: str
    openings: list[list[list[str]]]
    """The first rows, once for each way of splitting them."""
    rows: Callable[[int], Iterator[Row]]
    """Every row that is not empty, with its line number, split in the way at that index."""
    fraction: Callable[[], float]
    cut: bool = False
    """It has values beyond MAX_COLUMNS, which its rows lack. Known once they have been read."""
    uncalculated: int = 0
    """Formulas that were saved without their result, which its rows have as blanks."""


def tables(
    path: Path, user: str, most_bytes: int = MAX_UNPACKED, check: Callable[[], None] = lambda: None
) -> Generator[Table, None, None]:
    """Each table must be read before the next is asked for. `check` may raise, to give up on a workbook."""
    with path.open("rb") as file:
        if file.peek(4)[:2] != b"PK":
            yield _text_table(path.name, file, path.stat().st_size)
            return
    unpacking = _Unpacking(user, min(most_bytes, zips.plausible(path.stat().st_size)), check)
    try:
        for count, table in enumerate(unpacking.tables(path), 1):
            if count > MAX_TABLES:
                raise zips.TooManyMembers
            yield table
    except zips.TooManyMembers:
        raise BadFile("The archive holds too many files or sheets. Import only the one with the table.") from None
    except zips.UnreadMethod:
        raise BadFile("A zip packed with bzip2 or LZMA is not read. Unpack it and import the file inside.") from None


@dataclass
class _Unpacking:
    user: str
    room: int
    """Bytes, for an archive and all the workbooks in it."""
    check: Callable[[], None]

    def tables(self, path: Path, nested: bool = False) -> Iterator[Table]:
        with zips.opened(path) as archive, tempfile.TemporaryDirectory() as folder:
            if "xl/workbook.xml" in archive.namelist():
                yield from self._sheets(path, archive, Path(folder))
            elif not nested:
                yield from self._members(archive, Path(folder))

    def _take(self, members: list[zipfile.ZipInfo]) -> int:
        if any(member.flag_bits & 1 for member in members):
            raise BadFile("The archive is protected by a password. Unpack it and import the file inside.")
        if (size := sum(member.file_size for member in members)) > self.room:
            raise BadFile("The file unpacks to far more than a table of its size does. Save the table as CSV.")
        self.room -= size
        return size

    def _members(self, archive: zipfile.ZipFile, folder: Path) -> Iterator[Table]:
        named = [(PurePosixPath(member.filename), member) for member in archive.infolist()]
        # An EDINET filing comes with the auditor's reports, which have no figures of ours.
        named = [
            (name, m) for name, m in named if name.suffix.lower() in _TABLES and not name.name.startswith(_NO_TABLE)
        ]
        if not named:
            raise BadFile("The archive holds no CSV or xlsx file. Save the table in one of those formats.")
        if len(named) > MAX_TABLES:
            raise zips.TooManyMembers
        self._take([member for _, member in named])
        for name, member in named:
            with archive.open(member) as inner:
                if name.suffix.lower() != ".xlsx":
                    yield _text_table(name.name, inner, member.file_size)
                    continue
                with (folder / "inner").open("wb") as copy:
                    shutil.copyfileobj(inner, copy)
            yield from self.tables(folder / "inner", nested=True)

    def _sheets(self, path: Path, archive: zipfile.ZipFile, folder: Path) -> Iterator[Table]:
        if (size := self._take(archive.infolist())) > MAX_WORKBOOK:
            raise workbook.too_large()
        try:
            arguments, seconds = (path.absolute(), folder, self.room + size), 10 + size / 10**6
            sheets = capped.call(workbook.write_out, *arguments, user=self.user, seconds=seconds, check=self.check)
        except capped.TooCostly:
            raise workbook.too_large() from None
        except capped.Busy as error:
            raise BadFile(str(error)) from None
        self.room -= max(sum(sheet.path.stat().st_size for sheet in sheets) - size, 0)
        for sheet in sheets:
            with sheet.path.open("rb") as file:
                yield _sheet_table(sheet, file)


def _encoding(sample: bytes) -> str:
    if sample.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\n\0" in sample or b"\0\n" in sample:
        return "utf-16-le" if sample[1::2].count(0) > sample[::2].count(0) else "utf-16-be"
    text = sample.decode("utf-8", "replace")
    if sample.startswith(codecs.BOM_UTF8) or text[:-1].count("\ufffd") * 20 <= len(re.findall(r"[^\0-\x7f]", text)):
        return "utf-8-sig"
    # Excel saves CSV in the system's code page: Japanese, or Chinese on a laptop brought from home.
    odd_as_japanese = len(re.findall("[\ufffd\uff61-\uff9f\ue000-\uf8ff]", sample.decode("cp932", "replace")))
    odd_as_chinese = sample.decode("gb2312", "replace").count("\ufffd")
    return "gb18030" if odd_as_chinese < odd_as_japanese else "cp932"


def _text_table(name: str, file: IO[bytes], size: int) -> Table:
    sample = file.read(SAMPLE)
    for magic, kind in _OTHER_FORMATS.items():
        if sample.startswith(magic):
            raise BadFile(f"This is {kind}. Save the table as CSV or xlsx and import that.")
    encoding = _encoding(sample)
    opening = sample.decode(encoding, "replace")
    if re.match(r"(?i)\s*<(?:!doctype|html|\?xml)", opening):
        raise BadFile("This is a web page, not a table. Download the file itself with a browser.")
    separators = ",\t;|，"

    def split(lines: Iterator[str], separator: str) -> Any:
        return csv.reader(lines, delimiter=separator, skipinitialspace=True)

    def first_rows(separator: str) -> list[list[str]]:
        try:
            return _opening(filter(any, split(io.StringIO(opening.replace("\0", ""), newline=""), separator)))
        except csv.Error:
            return []

    def rows(way: int) -> Iterator[Row]:
        file.seek(0)
        text = io.TextIOWrapper(file, encoding, errors="replace", newline="")
        line, room, empty = 1, MAX_ROW, 0
        of_row: list[str] = []

        def lines() -> Iterator[str]:
            nonlocal room
            for each in iter(lambda: text.readline(MAX_ROW + 1), ""):
                if (room := room - len(each)) < 0:
                    raise csv.Error
                of_row.append(each.replace("\0", ""))
                yield of_row[-1]

        reader = split(lines(), separators[way])
        try:
            for row in reader:
                if len(of_row) > 1 and not _closes_its_quotes(of_row, separators[way]):
                    raise unclosed(line)
                of_row.clear()
                if any(row):
                    table.cut |= any(map(str.strip, row[MAX_COLUMNS:]))
                    yield line, row[:MAX_COLUMNS]
                elif (empty := empty + 1) > _MOST_EMPTY:
                    raise BadFile("The file has over a million empty rows. Delete them and save it again.")
                line, room = reader.line_num + 1, MAX_ROW
        except csv.Error:
            raise BadFile(f"Line {line} has a quotation mark that is never closed, or an enormous cell.") from None
        text.detach()

    table = Table(name, [first_rows(separator) for separator in separators], rows, lambda: file.tell() / max(size, 1))
    return table


def unclosed(line: int) -> BadFile:
    return BadFile(f"Line {line} has a quotation mark that is never closed. Close or remove it, and import again.")


def _closes_its_quotes(lines: list[str], separator: str) -> bool:
    """Read leniently, an open quote takes in the rows below it, up to the end or to the next cell's opening quote."""
    unpadded = (re.sub('"[ \x1a]+', '"', line) for line in lines)
    try:
        list(csv.reader(unpadded, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


def _sheet_table(sheet: workbook.Written, file: IO[bytes]) -> Table:
    def rows(_way: int = 0) -> Iterator[Row]:
        file.seek(0)
        return ((number, cells) for number, cells in map(json.loads, file))

    openings, size = [_opening(row for _, row in rows())], max(sheet.path.stat().st_size, 1)
    return Table(sheet.title, openings, rows, lambda: file.tell() / size, sheet.cut, sheet.uncalculated)


def _opening(rows: Iterator[list[str]]) -> list[list[str]]:
    """Each is tried as the header, so there are fewer of them if they are very wide."""
    kept: list[list[str]] = []
    cells = characters = 0
    for row in itertools.islice(rows, HEADER_WITHIN):
        kept.append(row[:MAX_COLUMNS])
        cells, characters = cells + sum(map(bool, kept[-1])), characters + sum(map(len, kept[-1]))
        if cells > 2 * MAX_COLUMNS or characters > SAMPLE:
            break
    return kept
