"""The chip of a message's file. It opens to what was read."""

from agent.files import Attachment

from . import safe
from .session import tr

_SHOWN = 3000


def chip(file: Attachment) -> str:
    text = file.whole
    size = tr(f"{len(text):,}文字", f"{len(text):,} characters", f"{len(text):,} 字")
    label = f"{safe.chip(file.kind.upper())} {safe.text(file.name)} {safe.text(size, 'mg-muted')}"
    opening = safe.text(text[:_SHOWN] + "…" * (len(text) > _SHOWN))
    return f'<details class="mg-file"><summary>{label}</summary><div>{opening}</div></details>'
