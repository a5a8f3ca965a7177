"""From a file's bytes to JSON: one document, one a line, or the conversations in another app's zip."""

import io
import json
import re
import zipfile
import zlib
from typing import Any

from ...errors import BadInput, TooLarge
from . import wording

_IN_ZIP = re.compile(r"(?:.*/)?conversations(?:-\d+)?\.json")
_BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError, OSError)


def decode(file: bytes, max_bytes: int) -> Any:
    _check_size(len(file), max_bytes)
    if not file.startswith(b"PK"):
        return _json(file)
    documents = [_json(member) for member in _unzipped(file, max_bytes)]
    return [each for document in documents for each in (document if isinstance(document, list) else [document])]


def _check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise TooLarge(wording.TOO_LARGE.format(mb=max_bytes // 10**6))


def _unzipped(file: bytes, max_bytes: int) -> list[bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(file)) as archive:
            members = [member for member in archive.infolist() if _IN_ZIP.fullmatch(member.filename)]
            if not members:
                raise BadInput(wording.NOT_IN_ZIP)
            _check_size(sum(member.file_size for member in members), max_bytes)
            return [_member(archive, member) for member in sorted(members, key=lambda member: member.filename)]
    except _BROKEN_ZIP:
        raise BadInput(wording.BROKEN_ZIP) from None


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with archive.open(member) as stream:
        return stream.read(member.file_size)  # with no size, it inflates all before it sees that the header lied


def _json(file: bytes) -> Any:
    if not file.strip():
        raise BadInput(wording.EMPTY)
    try:
        text = file.decode(json.detect_encoding(file))
    except UnicodeDecodeError:
        raise BadInput(wording.NOT_UTF8) from None
    try:
        documents = _documents(text)
    except json.JSONDecodeError as error:
        raise BadInput(wording.NOT_JSON.format(line=error.lineno, column=error.colno, cause=error.msg)) from None
    except (RecursionError, ValueError):
        raise BadInput(wording.TOO_DEEP) from None
    return documents[0] if len(documents) == 1 else documents


def _documents(text: str) -> list[Any]:
    decoder, space = json.JSONDecoder(parse_constant=lambda _: None), re.compile(r"\s*")
    documents: list[Any] = []
    at = 0
    while (gap := space.match(text, at)) and (gap.end() < len(text) or not documents):
        document, at = decoder.raw_decode(text, gap.end())
        documents.append(document)
    return documents
