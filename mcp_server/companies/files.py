"""Opens what people bring (CSV in any encoding and separator, xlsx, ZIP) as streams of rows."""

import codecs
import csv
import datetime as dt
import io
import itertools
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from .cells import NOT_YEN

SAMPLE = 256 * 1024
MAX_LINE = 2_000_000
MAX_UNPACKED = 2 * 1024**3
MAX_WORKBOOK = 200 * 1024**2
HEADER_WITHIN = 50
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old-style or password-protected Excel file",
    b"%PDF": "a PDF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"\x1f\x8b": "a gzip archive",
}

Row = tuple[int, list[str]]


class BadFile(Exception):
    """The message names the cause and what to do."""


@dataclass
class Table:
    name: str
    openings: list[list[list[str]]]
    """The first rows, once for each way of splitting them."""
    rows: Callable[[int], Iterator[Row]]
    """Every row with its line number, split in the way at that index."""
    fraction: Callable[[], float]


def tables(path: Path) -> Iterator[Table]:
    """Each table must be read before the next is asked for."""
    with path.open("rb") as file:
        if file.peek(4)[:2] != b"PK":
            yield _text_table(path.name, file, path.stat().st_size)
            return
        with zipfile.ZipFile(file) as archive:
            yield from _archive_tables(archive, file)


DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError)


def _archive_tables(archive: zipfile.ZipFile, file: IO[bytes]) -> Iterator[Table]:
    if "xl/workbook.xml" in archive.namelist():
        if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK:
            raise BadFile("The workbook is too large. Save it as CSV and import that.")
        yield from _workbook_tables(file)
        return
    members = [m for m in archive.infolist() if re.search(r"(?i)(?:^|/)[^./][^/]*\.(?:csv|tsv|txt|xlsx)$", m.filename)]
    # An EDINET filing comes with the auditor's reports, which have no figures of ours.
    members = [member for member in members if not PurePosixPath(member.filename).name.startswith("jpaud")]
    if not members:
        raise BadFile("The archive holds no CSV or xlsx file. Save the table in one of those formats.")
    if any(member.flag_bits & 1 for member in members):
        raise BadFile("The archive is protected by a password. Unpack it and import the file inside.")
    if sum(member.file_size for member in members) > MAX_UNPACKED:
        raise BadFile("The archive unpacks to more than 2 GB, which no supported file does.")
    for member in members:
        with archive.open(member) as inner:
            if not member.filename.lower().endswith(".xlsx"):
                yield _text_table(PurePosixPath(member.filename).name, inner, member.file_size)
                continue
            with zipfile.ZipFile(inner) as workbook:
                if "xl/workbook.xml" in workbook.namelist():
                    yield from _archive_tables(workbook, inner)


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
            return list(itertools.islice(split(io.StringIO(opening, newline=""), separator), HEADER_WITHIN))
        except csv.Error:
            return []

    def rows(way: int) -> Iterator[Row]:
        file.seek(0)
        text = io.TextIOWrapper(file, encoding, errors="replace", newline="")
        lines = (line.replace("\0", "") for line in iter(lambda: text.readline(MAX_LINE), ""))
        reader, line = split(lines, separators[way]), 1
        try:
            for row in reader:
                yield line, row
                line = reader.line_num + 1
        except csv.Error:
            raise BadFile(f"Line {line} has a quotation mark that is never closed, or an enormous cell.") from None
        text.detach()

    return Table(name, [first_rows(separator) for separator in separators], rows, lambda: file.tell() / max(size, 1))


def _workbook_tables(file: IO[bytes]) -> Iterator[Table]:
    import openpyxl

    try:
        workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
    except Exception:  # openpyxl lets its XML parser's and zipfile's errors through.
        raise BadFile("The workbook is damaged. Open it in a spreadsheet program and save it again.") from None
    with closing(workbook):
        for sheet in workbook.worksheets:
            if sheet.sheet_state == "visible":
                yield _sheet_table(sheet)


def _sheet_table(sheet: Any) -> Table:
    sheet.reset_dimensions()  # Some writers declare a wrong size.

    def rows(_way: int = 0) -> Iterator[Row]:
        try:
            yield from enumerate(([_cell_text(cell) for cell in row] for row in sheet.iter_rows()), 1)
        except (SyntaxError, ValueError, IndexError, KeyError):
            raise BadFile("The workbook is damaged. Open it in a spreadsheet program and save it again.") from None

    return Table(sheet.title, [[row for _, row in itertools.islice(rows(), HEADER_WITHIN)]], rows, lambda: 0.5)


def _cell_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, dt.date):
        return str(value)[:16].removesuffix(" 00:00")
    if isinstance(value, int | float) and not isinstance(value, bool):
        shown = cell.number_format or ""
        if "%" in re.sub(r'"[^"]*"|\\.', "", shown):
            return f"{value * 100:.10g}%"
        # A format such as [$€-407] has the sign, then the locale. China's ¥ is the yuan.
        signs = re.sub(r"\[\$([^\]-]*)[^\]]*\]", r"\1", re.sub(r"\[\$[¥￥]-(?:0?804|zh-CN)\]", "元", shown))
        if currency := NOT_YEN.search(signs.lower()):
            return f"{value:.15g} {currency[0]}"
        return f"{value:.15g}" + ("万" if "万" in shown and not re.search(r"[!\\]\.|,\"?万", shown) else "")
    return "" if value is None else str(value)
