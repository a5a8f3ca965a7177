"""Writes out an xlsx file's sheets as text. This runs in the capped worker: openpyxl holds whatever it is given."""

import datetime as dt
import json
import re
import zipfile
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path
from typing import IO, Any, NamedTuple
from xml.parsers import expat

from agent.capped import zips

from .cells import NOT_YEN
from .limits import MAX_COLUMNS, MAX_TABLES, BadFile

_DAMAGED = "The workbook is damaged. Open it in a spreadsheet program and save it again."
_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CHARACTERS = 2**20, 2**14, 2**15
_DEEPEST = 100
_HELD = 100_000
"""Elements that openpyxl would hold at once: those of a row or a string, or all others of a part."""
_STREAMED = {"row", "si"}
_UNREAD = re.compile(r"xl/(?:calcChain|pivot|externalLinks/|drawings/|comments|threadedComments/|revisions/|media/)")
_LONGEST_FORMAT = 255


class Written(NamedTuple):
    title: str
    path: Path
    """It has a line of JSON, `[number, cells]`, for each row that has a value."""
    cut: bool
    """Values beyond MAX_COLUMNS were left out."""
    uncalculated: int
    """Formulas that were saved without their result, and are blank."""


def too_large() -> BadFile:
    return BadFile("The workbook is too large. Save it as CSV and import that.")


def write_out(path: Path, folder: Path, most_bytes: int) -> list[Written]:
    """Each visible sheet."""
    import openpyxl

    with zips.opened(path) as archive:
        uncalculated = {member.filename: _check_shape(archive, member) for member in archive.infolist()}
    sheets: list[Written] = []
    try:
        with (
            path.open("rb") as file,
            closing(openpyxl.load_workbook(file, True, data_only=True, keep_links=False)) as book,
        ):
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            if len(visible) > MAX_TABLES:
                raise too_large()
            for sheet in visible:
                with (target := folder / f"sheet-{len(sheets)}").open("wb") as out:
                    cut = _write_rows(sheet, out, most_bytes)
                    sheets.append(Written(sheet.title, target, cut, uncalculated[sheet._worksheet_path]))
                    most_bytes -= out.tell()
    except (BadFile, MemoryError):
        raise
    except Exception as error:  # openpyxl lets its XML parser's and zipfile's errors through.
        if isinstance(error, OSError) and error.errno:
            raise
        raise BadFile(_DAMAGED) from None
    return sheets


def _check_shape(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> int:
    """A pass that keeps nothing, and stops at the first thing that no spreadsheet program writes.

    It counts the formulas with no result, which openpyxl cannot tell from empty cells.
    """
    depth = streamed_at = inside = others = cells = 0
    formulas = _Formulas()

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth, streamed_at, inside, others, cells
        depth += 1
        if streamed_at:
            formulas.start(name.rpartition(":")[2], attributes)
            inside += 1
            cells += depth == streamed_at + 1
        elif depth <= 3 and name.rpartition(":")[2] in _STREAMED:
            streamed_at, inside, cells = depth, 0, 0
        else:
            others += 1
        if cells > _EXCEL_COLUMNS:
            raise BadFile("A row of the workbook has more cells than Excel allows. Save it as CSV and import that.")
        if depth > _DEEPEST or inside > _HELD or others > _HELD:
            raise too_large()

    def end(_: str) -> None:
        nonlocal depth, streamed_at
        streamed_at = 0 if depth == streamed_at else streamed_at
        depth -= 1

    def entity(*_: object) -> None:
        raise BadFile(_DAMAGED)

    if _UNREAD.match(member.filename):
        return 0
    parser = expat.ParserCreate()
    parser.CharacterDataHandler = formulas.text
    parser.StartElementHandler, parser.EndElementHandler, parser.EntityDeclHandler = start, end, entity
    # What is not XML is a picture, or damage, which openpyxl reports.
    with archive.open(member) as part, suppress(expat.ExpatError, ValueError, LookupError):
        # Large pieces, since expat starts again at each piece that ends inside a tag.
        while piece := part.read(2**22):
            parser.Parse(piece)
    return formulas.uncalculated


class _Formulas:
    def __init__(self) -> None:
        self.uncalculated = 0
        self._element, self._of_text, self._open = "", False, False

    def start(self, element: str, attributes: dict[str, str]) -> None:
        self._element = element
        if element == "c":
            self._of_text, self._open = attributes.get("t") == "str", False
        elif element == "f" and not self._open:
            self.uncalculated, self._open = self.uncalculated + 1, True
        elif element == "v" and self._of_text:  # a result may be the empty text
            self._settle()

    def text(self, text: str) -> None:
        if self._open and self._element in ("v", "t") and text.strip():
            self._settle()

    def _settle(self) -> None:
        self.uncalculated, self._open = self.uncalculated - self._open, False


def _write_rows(sheet: Any, out: IO[bytes], most_bytes: int) -> bool:
    """Whether it left values out."""
    sheet.reset_dimensions()  # Some writers declare a wrong size.
    written, cut = 0, False
    for number, row in enumerate(sheet.iter_rows(), 1):
        if number > _EXCEL_ROWS:
            raise BadFile(_DAMAGED)
        cells = ["" if cell.value is None else _cell_text(cell) for cell in row[:MAX_COLUMNS]]
        cut = cut or any(cell.value is not None and str(cell.value).strip() for cell in row[MAX_COLUMNS:])
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            # One shared string can stand in any number of cells.
            if written + sum(map(len, cells)) > most_bytes:
                raise too_large()
            written += out.write(json.dumps([number, cells], ensure_ascii=False).encode("utf-8", "replace") + b"\n")
    return cut


def _cell_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, dt.date):
        return str(value)[:16].removesuffix(" 00:00")
    if isinstance(value, int | float) and not isinstance(value, bool):
        unit = _unit((cell.number_format or "")[:_LONGEST_FORMAT])
        return f"{value * 100:.10g}%" if unit == "%" else f"{value:.15g}{unit}"
    if len(text := str(value)) > _EXCEL_CHARACTERS:
        raise BadFile("A cell of the workbook has more text than Excel allows. Shorten it.")
    return text


@lru_cache(maxsize=256)
def _unit(shown: str) -> str:
    """What a number format puts beside the number."""
    if "%" in re.sub(r'"[^"]*"|\\.', "", shown):
        return "%"
    # A format such as [$€-407] has the sign, then the locale. China's ¥ is the yuan.
    signs = re.sub(r"\[\$([^\]-]{0,40}+)[^\]]{0,40}\]", r"\1", re.sub(r"\[\$[¥￥]-(?:0?804|zh-CN)\]", "元", shown))
    if currency := NOT_YEN.search(signs.lower()):
        return f" {currency[0]}"
    return "万" if "万" in shown and not re.search(r"[!\\]\.|,\"?万", shown) else ""
