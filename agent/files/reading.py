"""Reads a file in the capped worker, which a deadline can end and whose memory is not the app's."""

from .. import capped
from ..text.characters import without_controls
from ..text.folding import single_spaced
from .attachment import MAX_BYTES, Attachment, Upload
from .causes import Unreadable
from .formats import parse

SECONDS = 30
_MEMORY = 2**30
_MAX_NAME = 120


def read(upload: Upload, seconds: float = SECONDS, *, user_id: str = "") -> Attachment:
    """Blocks. Raises Unreadable with the cause."""
    name = _shown(upload.name)
    if len(upload.content) > MAX_BYTES:
        raise Unreadable("too_large", name)
    try:
        return capped.call(parse, name, upload.content, user=user_id, seconds=seconds, memory=_MEMORY)
    except Unreadable as error:
        raise Unreadable(error.cause, name) from None
    except capped.TooCostly:
        raise Unreadable("too_complex", name) from None


def _shown(name: str) -> str:
    """Without its folders, and on one line."""
    name = single_spaced(without_controls(name.replace("\\", "/").rpartition("/")[2], " "))
    name = "".join(filter(str.isprintable, name)) or "file"
    return name if len(name) <= _MAX_NAME else f"{name[: _MAX_NAME - 11]}…{name[-10:]}"
