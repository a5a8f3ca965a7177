"""The backup file: a zip, whose checksums show any damage."""

import errno
import json
import os
import shutil
import zipfile
from datetime import UTC, datetime
from pathlib import Path

from ...capped import zips
from ...errors import BadInput, NotFound

_MANIFEST = "madoguchi-backup.json"
_FORMAT = 1
# zipfile raises all of these for a file whose bytes were changed.
_BROKEN = (*zips.BROKEN, KeyError, ValueError, RuntimeError, TypeError)


def damaged(file: Path) -> BadInput:
    return BadInput(f"{file} is damaged or is not a file made by `madoguchi backup`. Nothing was changed.")


def newer(file: Path) -> BadInput:
    return BadInput(f"{file} was made by a newer Madoguchi. Nothing was changed. Upgrade Madoguchi to restore it.")


def check_destination(file: Path) -> None:
    """An earlier backup may be overwritten, and so may an empty file. Nothing else."""
    if file.is_dir():
        raise BadInput(f"{file} is a folder. Name a file, such as {file / 'madoguchi-backup.zip'}.")
    if not file.exists() or (file.is_file() and not file.stat().st_size):
        return
    try:
        if file.is_file():
            with zips.opened(file) as archive:
                archive.getinfo(_MANIFEST)
            return
    except (OSError, *_BROKEN):
        pass
    raise BadInput(f"{file} exists and is not a backup, so it was not overwritten. Choose another name.")


def write(file: Path, folder: Path, names: list[str]) -> None:
    """`file` appears whole or not at all, and only its owner can read it."""
    draft = folder / "draft.zip"
    draft.touch(mode=0o600)
    with draft.open("wb") as stream:
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
            archive.writestr(_MANIFEST, json.dumps({"format": _FORMAT, "made_at": datetime.now(UTC).isoformat()}))
            for name in names:
                archive.write(folder / name, name)
        stream.flush()
        os.fsync(stream.fileno())
    draft.replace(file)


def extract(file: Path, folder: Path, names: list[str]) -> None:
    if not file.is_file():
        raise NotFound(f"There is no file {file}. Name a file made by `madoguchi backup`.")
    if not os.access(file, os.R_OK):
        raise BadInput(f"{file} cannot be read. Check its permissions.")
    try:
        with zips.opened(file) as archive:
            with archive.open(_MANIFEST) as manifest:
                if json.loads(manifest.read(10_000))["format"] > _FORMAT:
                    raise newer(file)
            sizes = [archive.getinfo(name).file_size for name in names]
            if not all(sizes):  # SQLite would take an empty file for an empty database
                raise damaged(file)
            if sum(sizes) > shutil.disk_usage(folder).free:
                raise BadInput(
                    f"Unpacking {file} needs {sum(sizes) / 1e6:,.0f} MB in {folder.parent}. Free some space."
                )
            for name in names:
                archive.extract(name, folder)
    except (OSError, *_BROKEN) as error:
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise  # no room for it here says nothing about the backup
        raise damaged(file) from None
