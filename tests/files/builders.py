"""Small files of each format."""

import io
from email.header import Header
from pathlib import Path

from docx import Document
from pypdf import PdfReader, PdfWriter
from pypdf.generic import ArrayObject, DecodedStreamObject, DictionaryObject, NameObject

SAMPLES = Path(__file__).with_name("samples")


def sample(name):
    return (SAMPLES / f"{name}.txt").read_text("utf-8")


def _names(**entries):
    named = {f"/{key}": NameObject(f"/{value}") if isinstance(value, str) else value for key, value in entries.items()}
    return DictionaryObject({NameObject(key): value for key, value in named.items()})


def pdf(*pages, cmap="UniJIS-UCS2-H", codec="utf-16-be"):
    """With a CID font that is not embedded, as Japanese office programs write. A page of None is a picture."""
    writer = PdfWriter()
    glyphs = ArrayObject([_names(Type="Font", Subtype="CIDFontType0", BaseFont="HeiseiMin-W3")])
    font = _names(Type="Font", Subtype="Type0", BaseFont="HeiseiMin-W3", Encoding=cmap, DescendantFonts=glyphs)
    for text in pages:
        page, drawing = writer.add_blank_page(595, 842), DecodedStreamObject()
        page[NameObject("/Resources")] = _names(Font=_names(F=font))
        lines = "".join(f"<{line.encode(codec).hex()}> Tj T* " for line in (text or "").splitlines())
        picture = "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID 0 EI Q"
        drawing.set_data((picture if text is None else f"BT /F 10 Tf 14 TL 40 800 Td {lines}ET").encode())
        page.replace_contents(drawing)
    return _bytes(writer.write)


def locked(content, password):
    writer = PdfWriter(clone_from=PdfReader(io.BytesIO(content)))
    writer.encrypt(password, "the owner's", algorithm="AES-128")
    return _bytes(writer.write)


def docx(*blocks):
    """A string is a paragraph, and a list of rows a table."""
    document = Document()
    for block in blocks:
        if isinstance(block, str):
            document.add_paragraph(block)
        else:
            for row, texts in zip(document.add_table(len(block), len(block[0])).rows, block, strict=True):
                for cell, text in zip(row.cells, texts, strict=True):
                    cell.text = text
    return _bytes(document.save)


def eml(body, subject="選考のご案内", date="Tue, 22 Dec 2026 09:30:00 +0900", kind="text/plain", charset="iso-2022-jp"):
    sender, subject = (Header(text, "iso-2022-jp").encode() for text in ("ミナト物産 採用担当", subject))
    head = f"From: {sender} <saiyo@example.com>\nSubject: {subject}\nDate: {date}\nMIME-Version: 1.0\n"
    head += f"Content-Type: {kind}; charset={charset}\n\n"
    return (head.encode() + (body if isinstance(body, bytes) else body.encode(charset))).replace(b"\n", b"\r\n")


def _bytes(write):
    write(out := io.BytesIO())
    return out.getvalue()
