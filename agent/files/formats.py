"""Tells a file's format by its content, and reads it with that format's reader."""

import re

from . import mail, markup, pdf, word
from .attachment import MAX_CHARACTERS, Attachment
from .causes import Unreadable
from .plain import decode, tidy

_IMAGE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0\0\0\0|....ftyp(?:hei|mif|avi)", re.DOTALL
)
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_PDF = re.compile(rb"%PDF-\d\.\d[^\r\n]{0,20}[\r\n]")


def parse(name: str, content: bytes) -> Attachment:
    try:
        file = _by_content(name, content)
    except (Unreadable, ImportError):
        raise
    except (MemoryError, RecursionError):
        raise Unreadable("too_complex") from None
    except Exception:  # on a broken file the libraries raise errors of every type
        raise Unreadable("damaged") from None
    text, quoted = tidy(file.text), tidy(file.quoted)
    if not any(map(str.isalnum, text + file.subject)):
        raise Unreadable("only_enclosures" if file.enclosed else "empty")
    partial = file.partial or len(text) + len(quoted) > MAX_CHARACTERS
    text = text[:MAX_CHARACTERS]
    return file.model_copy(update={"text": text, "quoted": quoted[: MAX_CHARACTERS - len(text)], "partial": partial})


def _by_content(name: str, content: bytes) -> Attachment:
    if content.startswith(b"PK\x03\x04"):
        return word.read(name, content)
    if content.startswith(_OLD_OFFICE):
        # A .docx with a password is wrapped in the old container, whose streams' names say what it holds.
        streams = {"EncryptedPackage": "locked", "WordDocument": "old_word"}
        found = (cause for stream, cause in streams.items() if stream.encode("utf-16-le") in content)
        raise Unreadable(next(found, "unsupported"))
    if content.startswith(b"{\\rtf"):
        raise Unreadable("old_word")
    if _IMAGE.match(content):
        raise Unreadable("image")
    if mail.is_mail(content):
        return mail.read(name, content)
    if content.startswith(b"%PDF-") or _PDF.search(content[:1024]):
        return pdf.read(name, content)
    try:
        text = decode(content)
    except Unreadable:
        if name.lower().endswith((".pdf", ".docx")):  # with nothing to know it by, it has lost its beginning
            raise Unreadable("damaged") from None
        raise
    if mail.is_mail(text.encode()):  # saved again by an editor, as UTF-16 or with a byte order mark
        return mail.read(name, text.encode())
    return Attachment(name=name, kind="text", text=markup.text_of(text) if markup.is_html(text) else text)
