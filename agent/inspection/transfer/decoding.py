"""From a file's bytes to JSON: one document, one a line, or the conversations in another app's zip."""

import io
import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ...capped import zips
from ...errors import BadInput, TooLarge
from . import wording

MAX_ITEMS = 100_000
"""Of the file's outermost list, or its lines."""
_IN_ZIP = re.compile(r"conversations(?:-\d+)?\.json")
_BROKEN_ZIP = (*zips.BROKEN, RuntimeError, ValueError, OSError)
_NESTED = re.compile(rb"(?:[^\[\]{}]{0,40}[\[{]){1000}")
_FEW = 10_000
_BYTES_A_CONTAINER, _BYTES_A_VALUE = 16, 8
"""The least, on average. Real exports have several times as many."""


def check(file: bytes, max_bytes: int) -> int:
    """What can be told without parsing. Gives the size of its JSON."""
    _check_size(len(file), max_bytes)
    if not file.startswith(b"PK"):
        _check_density(file)
        return len(file)
    with _zip(file, max_bytes) as (_, members):
        return sum(member.file_size for member in members)


def decode(file: bytes, max_bytes: int) -> Any:
    check(file, max_bytes)
    if not file.startswith(b"PK"):
        return _json(file)
    with _zip(file, max_bytes) as (archive, members):
        files = [_member(archive, member) for member in members]
    _check_density(*files)
    documents = list(map(_json, files))
    return [each for document in documents for each in (document if isinstance(document, list) else [document])]


def _check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise TooLarge(wording.TOO_LARGE.format(mb=max_bytes // 10**6))


def _check_density(*files: bytes) -> None:
    """`{},` is three bytes in a file and seventy in memory."""
    size = sum(map(len, files))
    containers, values = (sum(file.count(mark) for file in files for mark in marks) for marks in (b"{[", b","))
    if containers > _FEW + size // _BYTES_A_CONTAINER or values > 10 * _FEW + size // _BYTES_A_VALUE:
        nested = any(_NESTED.match(file) for file in files)
        raise BadInput(wording.TOO_DEEP) if nested else TooLarge(wording.TOO_DENSE)


@contextmanager
def _zip(file: bytes, max_bytes: int) -> Iterator[tuple[zipfile.ZipFile, list[zipfile.ZipInfo]]]:
    try:
        with zips.opened(io.BytesIO(file)) as archive:
            members = [each for each in archive.infolist() if _IN_ZIP.fullmatch(each.filename.rpartition("/")[2])]
            if not members:
                raise BadInput(wording.NOT_IN_ZIP)
            _check_size(sum(member.file_size for member in members), max_bytes)
            yield archive, sorted(members, key=lambda member: member.filename)
    except zips.TooManyMembers:
        raise TooLarge(wording.CROWDED_ZIP) from None
    except zips.UnreadMethod:
        raise BadInput(wording.ODD_ZIP) from None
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
        if len(documents) > MAX_ITEMS:
            raise TooLarge(wording.TOO_MUCH)
    return documents
