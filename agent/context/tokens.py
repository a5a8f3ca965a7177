"""Token counts without a vocabulary to download."""

import json
import math
from collections.abc import Mapping
from typing import Any

MESSAGE_OVERHEAD = 4
CUT = "…[cut]"


def estimate(text: str) -> int:
    """A quarter for an ASCII character, one for any other, three beyond the basic plane (emoji, rare kanji)."""
    ascii_count = len(text.encode("ascii", "ignore"))
    astral = len(text.encode("utf-16-le", "surrogatepass")) // 2 - len(text)
    return math.ceil(ascii_count / 4) + len(text) - ascii_count + 2 * astral


def estimate_message(message: Mapping[str, Any]) -> int:
    calls = json.dumps(message["tool_calls"], ensure_ascii=False) if message.get("tool_calls") else ""
    reasoning = str(message.get("reasoning_content") or message.get("reasoning") or "")
    return MESSAGE_OVERHEAD + estimate(message.get("content") or "") + estimate(calls) + estimate(reasoning)


def clip(text: str, tokens: int) -> str:
    """The longest beginning of `text` that fits, marked as cut."""
    if estimate(text) <= tokens:
        return text
    low, high = 0, len(text)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if estimate(text[:middle] + CUT) <= tokens else (low, middle - 1)
    return text[:low] + CUT if low else ""
