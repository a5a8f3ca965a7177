"""Hands a file to the tool server through the data folder, so that no tool has to accept a path."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from ...errors import BadInput, StorageError


@contextmanager
def handed_in(home: Path, name: str, content: Path | IO[bytes]) -> Iterator[str]:
    """The ticket for `import_company_file`. The server clears the file away, unless the import never starts."""
    if isinstance(content, Path) and not content.is_file():
        raise BadInput(f"{content} is a folder, not a file." if content.is_dir() else f"There is no file {content}.")
    folder = home / "inbox" / uuid.uuid4().hex
    safe_name = "".join(c if c.isalnum() or c in "._- ()" else "_" for c in name)[-60:].strip(". ") or "file"
    try:
        try:
            folder.mkdir(parents=True, mode=0o700)
            _place(content, folder / safe_name)
        except OSError as error:
            raise StorageError(f"The file could not be put in the data folder: {error.strerror}.") from None
        yield folder.name
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def _place(content: Path | IO[bytes], target: Path) -> None:
    if not isinstance(content, Path):
        content.seek(0)
        with target.open("wb") as file:
            shutil.copyfileobj(content, file)
        return
    try:
        target.symlink_to(content.absolute())
    except OSError:  # Windows lets only some accounts make links.
        shutil.copyfile(content, target)
