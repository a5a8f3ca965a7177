"""Tool names that every model API accepts, whatever a server is called."""

import hashlib
import re

from ..text.folding import normal_width

MAX_LENGTH = 64
_SERVER = re.compile(r"(?=.{1,32}\Z)[A-Za-z](?:_?[A-Za-z0-9-])*")
_TOOL = re.compile(r"[A-Za-z0-9_-]+")


def prefix(server: str) -> str:
    return (server if _SERVER.fullmatch(server) else _rewrite(server, 32)) + "__"


def qualified(server: str, tool: str) -> str:
    """Depends on these two names alone, so that a stored permission never passes to another server's tool."""
    start = prefix(server)
    room = MAX_LENGTH - len(start)
    return start + (tool if _TOOL.fullmatch(tool) and len(tool) <= room else _rewrite(tool, room))


def _rewrite(name: str, room: int) -> str:
    """The readable part of the name, and a digest that keeps 天気 and 地図 apart."""
    words = "_".join(re.findall("[A-Za-z0-9]+", normal_width(name)))
    if not words[:1].isalpha():
        words = f"mcp_{words}"
    digest = hashlib.sha256(name.encode(errors="surrogatepass")).hexdigest()[:8]
    return f"{words[: room - 9].rstrip('_')}-{digest}"
