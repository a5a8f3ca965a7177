"""Characters that no database stores: Postgres refuses NUL, and UTF-8 has no half of a surrogate pair."""

import re
from typing import Any

UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_CONTROL = re.compile(f"{UNSTORABLE.pattern}|[\x01-\x08\x0e-\x1f\x7f]")


def replace_unstorable(value: Any) -> Any:
    """A string, or all strings in dicts, lists and tuples, with U+FFFD for each. Positions do not move."""
    if isinstance(value, str):
        return UNSTORABLE.sub("\ufffd", value) if UNSTORABLE.search(value) else value
    if isinstance(value, dict):
        return {replace_unstorable(key): replace_unstorable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(replace_unstorable, value))
    return value


def storable(text: str) -> str:
    """For text whose positions do not matter: without NUL, and with ? for half a pair."""
    return text.replace("\0", "").encode("utf-8", "replace").decode()


def without_controls(text: str, replacement: str = "") -> str:
    """Without those characters, the other control characters and outer spaces. Tabs and line breaks stay."""
    return _CONTROL.sub(replacement, text).strip()
