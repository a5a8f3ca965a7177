"""A Word document's text, with its tables and text boxes where they stand."""

import io
from collections.abc import Iterator
from typing import Any

from ..capped import zips
from .attachment import Attachment
from .causes import Unreadable

_MAX_UNPACKED, _MAX_PARTS = 100 * 2**20, 5000
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_SIGNS = {f"{_W}tab": "\t", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
_UNSEEN = {
    *(f"{_W}{tag}" for tag in ("del", "moveFrom", "rt", "pPr")),  # deleted text, furigana, tab stops
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",  # a text box's second copy
}


def read(name: str, content: bytes) -> Attachment:
    from docx import Document

    try:
        with zips.opened(io.BytesIO(content)) as archive:
            parts = archive.infolist()
    except zips.TooManyMembers:
        raise Unreadable("too_complex") from None
    if any(part.flag_bits & 1 for part in parts):
        raise Unreadable("locked")
    if not any(part.filename.startswith("word/") for part in parts):
        raise Unreadable("unsupported")
    most = min(_MAX_UNPACKED, zips.plausible(len(content)))
    # zipfile unpacks no more than the size that a part declares.
    if len(parts) > _MAX_PARTS or sum(part.file_size for part in parts) > most:
        raise Unreadable("too_complex")
    try:
        document = Document(io.BytesIO(content))
    except ValueError:  # a template, or one with macros
        raise Unreadable("unsupported") from None
    headers = [section.header for section in document.sections if not section.header.is_linked_to_previous]
    roots = [*(header.part.element for header in headers[:1]), document.element.body]
    text = "".join(piece for root in roots for piece in _pieces(root))
    if not text.strip() and any(part.filename.startswith("word/media/") for part in parts):
        raise Unreadable("scanned")
    return Attachment(name=name, kind="docx", text=text)


def _pieces(parent: Any) -> Iterator[str]:
    """python-docx's own `text` leaves out text boxes, form fields and tracked insertions."""
    for element in parent:
        if element.tag == f"{_W}t":
            yield element.text or ""
        elif element.tag in _SIGNS:
            yield _SIGNS[element.tag]
        elif element.tag == f"{_W}tr":
            cells = ["".join(_pieces(cell)).strip() for cell in element]
            # A row is a line, unless a cell holds paragraphs of its own, as the answer in a form does.
            prose = any("\n" in cell and len(cell) > 120 for cell in cells)
            yield ("\n" if prose else "\t").join(c if prose else c.replace("\n", "; ") for c in cells if c) + "\n"
        elif element.tag not in _UNSEEN and not _hidden(element):
            yield "\n" * (element.tag == f"{_W}txbxContent")
            yield from _pieces(element)
            yield "\n" * (element.tag == f"{_W}p")


def _hidden(element: Any) -> bool:
    mark = element.find(f"{_W}rPr/{_W}vanish") if element.tag == f"{_W}r" else None
    return mark is not None and mark.get(f"{_W}val") not in ("0", "false")
