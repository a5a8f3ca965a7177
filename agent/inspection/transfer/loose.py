"""Reads JSON that another app wrote, where any field may be missing or of another type."""

import time
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

Json = dict[str, Any]
_EARLIEST = datetime(2000, 1, 1, tzinfo=UTC).timestamp()
_DAY = 86_400


def inside(node: Any, *keys: str) -> Json:
    for key in keys:
        node = node.get(key) if isinstance(node, dict) else None
    return node if isinstance(node, dict) else {}


def objects(node: Any) -> list[Json]:
    return [each for each in node if isinstance(each, dict)] if isinstance(node, list) else []


def string(node: Any) -> str:
    return node if isinstance(node, str) else ""


def words(content: Any) -> str:
    """A message's text: a string, or its text parts. Reasoning, tool calls and pictures are left out."""
    if not isinstance(content, list):
        return string(content)
    return "\n\n".join(filter(None, map(_part, content)))


def _part(part: Any) -> str:
    if not isinstance(part, dict):
        return string(part)
    kind = part.get("type") or part.get("content_type") or "text"
    if kind not in ("text", "input_text", "output_text", "audio_transcription"):
        return ""
    return string(part.get("text")) or string(inside(part, "text").get("value"))


def moment(value: Any) -> float | None:
    """From ISO 8601, or from the epoch in any unit. None for what cannot be the time of a past chat."""
    try:
        if isinstance(value, str) and not value.replace(".", "").isdecimal():
            parsed = datetime.fromisoformat(value)
            seconds = parsed.replace(tzinfo=parsed.tzinfo or UTC).timestamp()
        else:
            seconds = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    now = time.time()
    fitting = (seconds / unit for unit in (1, 1e3, 1e6, 1e9) if _EARLIEST <= seconds / unit <= now + _DAY)
    return next((min(each, now) for each in fitting), None)


def branch(nodes: Mapping[str, Json], parent_key: str, leaf: Any = None) -> list[Json]:
    """A tree's messages from its root to the one that was on screen, or else to the last leaf in the file."""
    if string(leaf) not in nodes:
        parents = {string(node.get(parent_key)) for node in nodes.values()}
        leaf = next((name for name in reversed(list(nodes)) if name not in parents), "")
    path: dict[str, Json] = {}
    while leaf in nodes and leaf not in path:
        path[leaf] = nodes[leaf]
        leaf = string(nodes[leaf].get(parent_key))
    return list(path.values())[::-1]


def shown(messages: list[Json], id_key: str, parent_key: str, leaf: Any = None) -> list[Json]:
    """`branch` for a flat list, which older exports write without parents."""
    nodes = {string(message.get(id_key)): message for message in messages}
    linked = "" not in nodes and any(string(message.get(parent_key)) in nodes for message in messages)
    return branch(nodes, parent_key, leaf) if linked else messages
