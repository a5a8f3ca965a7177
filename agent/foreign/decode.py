"""A saver's blobs as JSON. A class that a blob names stays a name: nothing is imported, called or unpickled."""

import json
import math
from collections import Counter
from collections.abc import Callable
from datetime import date, time, timedelta
from pathlib import PurePosixPath
from typing import Any
from uuid import UUID

import ormsgpack

from ..text.characters import storable

OPAQUE = "$opaque"
_DEEPEST = 60
_ONE_ARGUMENT, _ARGUMENTS, _NUMPY, _SNAPSHOT, _TRANSCRIPT = 0, 1, 6, 7, 8  # LangGraph's extension codes


class Packed:
    """A msgpack extension that has not been opened. Most of a checkpoint never needs to be."""

    def __init__(self, code: int, data: bytes) -> None:
        self.code, self.data = code, data


class Instance(dict[str, Any]):
    """An object's fields, with its class's name beside them."""

    def __init__(self, name: str, fields: dict[str, Any]) -> None:
        super().__init__(fields)
        self.name = name


class Secret:
    """What the app itself declared secret. It is no JSON, so it cannot be written out unmasked."""

    def __init__(self, value: Any) -> None:
        self.value = value


def opaque(kind: str, size: int) -> dict[str, Any]:
    return {OPAQUE: kind, "bytes": size}


def is_opaque(value: Any) -> bool:
    return isinstance(value, dict) and OPAQUE in value


def unpack(kind: str | None, blob: Any) -> Any:
    """The blob's outer layer, which `plain` finishes."""
    data = blob.encode() if isinstance(blob, str) else blob if isinstance(blob, bytes) else b""
    try:
        if kind == "msgpack":
            return ormsgpack.unpackb(data, ext_hook=Packed, option=ormsgpack.OPT_NON_STR_KEYS)
        if kind in ("json", None):
            return json.loads(data)
    except (ValueError, TypeError, RecursionError):
        return opaque("damaged", len(data))
    return None if kind == "null" else opaque(f"encrypted ({kind})" if "+" in str(kind) else str(kind), len(data))


def packed_size(value: Any) -> int:
    try:
        return len(ormsgpack.packb(value, default=_repacked, option=ormsgpack.OPT_NON_STR_KEYS))
    except TypeError:  # JSON holds some numbers and text that msgpack does not
        return len(ascii(value))


def _repacked(value: Packed) -> Any:
    return ormsgpack.Ext(value.code % 128, value.data)


def plain(value: Any, depth: int = 0) -> Any:
    """JSON, in which an object is an Instance. It may hold a Secret until it is masked."""
    if isinstance(value, str):
        return storable(value)
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if depth > _DEEPEST:
        return {OPAQUE: "nested too deeply"}
    if isinstance(value, dict):
        if value.get("lc") in (1, 2) and value.get("type") == "constructor" and isinstance(value.get("id"), list):
            return _from_json(value, depth + 1)
        return renamed({key: plain(item, depth + 1) for key, item in value.items()}, lambda key: storable(str(key)))
    if isinstance(value, list | tuple):
        return [plain(item, depth + 1) for item in value]
    return _from_msgpack(value, depth + 1) if isinstance(value, Packed) else opaque("bytes", len(value))


def renamed(fields: dict[Any, Any], name_of: Callable[[Any], str]) -> dict[str, Any]:
    """Keys that would get one name, such as 1 and "1", are told apart by their type or a number."""
    simple = {name_of(key): item for key, item in fields.items()}
    if len(simple) == len(fields):
        return simple
    found: dict[str, Any] = {}
    counts: Counter[str] = Counter()
    for key, item in fields.items():
        name = base = name_of(key)
        if name != key and name in fields and not isinstance(key, str):
            name = base = f"{name} ({type(key).__name__})"
        while name in found or (name != key and name in fields):
            counts[base] += 1
            name = f"{base} ({counts[base] + 1})"
        found[name] = item
    return found


def _from_msgpack(packed: Packed, depth: int) -> Any:
    code, size = packed.code, len(packed.data)
    if not 0 <= code <= _SNAPSHOT:
        return opaque("transcript" if code == _TRANSCRIPT else f"extension {code}", size)
    body = unpack("msgpack", packed.data)
    if code == _SNAPSHOT:
        return plain(body, depth)
    if not isinstance(body, list) or len(body) < 3:
        return opaque("damaged", size)
    if code == _NUMPY:
        return opaque("numpy", size) | {"dtype": plain(body[0], depth), "shape": plain(body[1], depth)}
    if not isinstance(body[0], str) or not isinstance(body[1], str):
        return opaque("damaged", size)
    if "Secret" in body[1] and code == _ONE_ARGUMENT:
        return Secret(plain(body[2], depth))
    return _object(body[0], body[1], plain(body[2], depth), positional=code == _ARGUMENTS)


def _from_json(envelope: dict[str, Any], depth: int) -> Any:
    """How LangGraph wrote objects before msgpack, and how it does in JavaScript."""
    *module, name = [storable(str(part)) for part in envelope["id"]] or [""]
    arguments = plain(envelope.get("args"), depth)
    if "Secret" in name and arguments:
        return Secret(arguments)
    if not isinstance(arguments, list) or not arguments:
        return _object(".".join(module), name, plain(envelope.get("kwargs", {}), depth), positional=False)
    several = len(arguments) > 1
    return _object(".".join(module), name, arguments if several else arguments[0], positional=several)


def _object(module: str, name: str, content: Any, *, positional: bool) -> Any:
    try:
        match module.partition(".")[0], name, content:
            case "uuid", "UUID", str():
                return str(UUID(content))
            case "datetime", "date", list():
                return date(*content).isoformat()
            case "datetime", "time", {"hour": hour, "minute": minute, "second": second, "tzinfo": None}:
                return time(hour, minute, second, content.get("microsecond", 0)).isoformat()
            case "datetime", "timedelta", list():
                return str(timedelta(*content))
            case "pathlib", _, list():
                return str(PurePosixPath(*content))
            case "langgraph", "Send", [node, argument, *_]:
                return Instance(name, {"node": node, "arg": argument})
    except (TypeError, ValueError, OverflowError):
        pass
    if positional:
        return {"$type": f"{module}.{name}", "args": content}
    return Instance(name, content) if isinstance(content, dict) else content
