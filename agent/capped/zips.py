"""Opens a zip from outside so that neither its list nor a member can fill the memory."""

import zipfile
import zlib
from pathlib import Path
from typing import IO

MOST_MEMBERS = 50_000
BROKEN = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError)
_LIST_BYTES = 100 * MOST_MEMBERS
_LEAST_ALLOWED, _MOST_TIMES = 2 * 2**20, 200


class TooManyMembers(zipfile.BadZipFile):
    pass


class UnreadMethod(NotImplementedError):
    """A member is packed with bzip2 or LZMA."""


def opened(file: IO[bytes] | Path) -> zipfile.ZipFile:
    """A member then gives no more than its `file_size`, and no more at a time than `read` is asked for."""
    if isinstance(file, Path):
        with file.open("rb") as stream:
            _check_list(stream)
    else:
        _check_list(file)
    archive = zipfile.ZipFile(file)
    # zipfile unpacks a block of bzip2 or LZMA whole, whatever size was declared or asked for.
    if any(member.compress_type in (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA) for member in archive.infolist()):
        archive.close()
        raise UnreadMethod
    return archive


def plausible(packed: int) -> int:
    """The most that a real table or document of this size unpacks to. Only one thing repeated packs tighter."""
    return max(_LEAST_ALLOWED, _MOST_TIMES * packed)


def _check_list(file: IO[bytes]) -> None:
    """ZipFile reads the whole list as it opens, and has no public way to ask for its size first."""
    end = zipfile._EndRecData(file)  # type: ignore[attr-defined]
    if end and end[zipfile._ECD_SIZE] > _LIST_BYTES:  # type: ignore[attr-defined]
        raise TooManyMembers
