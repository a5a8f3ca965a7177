"""Reads a file in a process of its own, which a deadline can end and whose memory is not the app's."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path

from .. import children
from ..text.characters import without_controls
from ..text.folding import single_spaced
from .attachment import MAX_BYTES, Attachment, Upload
from .causes import Unreadable

SECONDS = 30
_MAX_NAME = 120
_WORKERS = threading.BoundedSemaphore(4)
_ROOT = str(Path(__file__).parents[2])


def read(upload: Upload, seconds: float = SECONDS) -> Attachment:
    """Blocks. Raises Unreadable with the cause."""
    name = _shown(upload.name)
    if len(upload.content) > MAX_BYTES:
        raise Unreadable("too_large", name)
    command = [sys.executable, "-P", "-m", f"{__package__}.worker"]
    request = json.dumps(name).encode() + b"\n" + upload.content
    env = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, [_ROOT, os.environ.get("PYTHONPATH")]))}
    with _WORKERS:
        try:
            done = children.run(command, input=request, timeout=seconds, env=env)
        except subprocess.TimeoutExpired:
            raise Unreadable("too_complex", name) from None
    if done.returncode:  # the system ends one that takes too much memory; on Windows, with a positive code
        raise Unreadable("too_complex", name)
    answer = json.loads(done.stdout)
    if "cause" in answer:
        raise Unreadable(answer["cause"], name)
    return Attachment.model_validate(answer["file"])


def _shown(name: str) -> str:
    """Without its folders, and on one line."""
    name = single_spaced(without_controls(name.replace("\\", "/").rpartition("/")[2], " "))
    name = "".join(filter(str.isprintable, name)) or "file"
    return name if len(name) <= _MAX_NAME else f"{name[: _MAX_NAME - 11]}…{name[-10:]}"
