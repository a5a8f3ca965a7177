"""JSON for what every turn writes much of: its record, and the events that hold its state."""

import json
from typing import Any

import meteorjson

_AS_JSON_DOES = meteorjson.OPT_PASSTHROUGH_DATACLASS | meteorjson.OPT_PASSTHROUGH_DATETIME


def to_utf8(value: Any) -> bytes:
    """Compact. Half a surrogate pair becomes ?."""
    try:
        return meteorjson.dumps(value, option=_AS_JSON_DOES)
    except TypeError:  # such a half, a key that is no string, an integer over 64 bits, or over 255 levels
        return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode("utf-8", "replace")
