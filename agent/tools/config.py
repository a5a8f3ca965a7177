"""Reads another client's MCP config file as it is. A bad entry is named, and the rest load."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from .. import capped
from ..errors import ConfigError
from .entries import BadEntry, looks_like_entry, read_entry
from .server_config import ServerConfig
from .variables import Variables

_MOST_BYTES, _MOST_VALUES = 20 * 10**6, 500_000
_MOST_SLOWLY, _IN_PLACE = 200_000, 4000
"""Characters of JSON5 or TOML, whose parsers are written in Python."""
_MOST_SERVERS = 1000
_SECTIONS = ("mcpServers", "servers", "context_servers", "mcp_servers", "mcp.servers", "amp.mcpServers")


@dataclass
class Config:
    servers: dict[str, ServerConfig] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)
    """Why each entry that is missing from `servers` was left out."""


def read_config(path: Path, env: Mapping[str, str]) -> Config:
    return read_servers(read_document(path), env, path.absolute().parent, str(path))


def read_document(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            raw = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise ConfigError(f"Cannot read the MCP config {path}: {error.strerror}. Check the path.") from None
    if len(raw) > _MOST_BYTES:
        raise _too_large(path)
    return parse(_decode(raw, path), str(path))


def parse(text: str, source: str) -> dict[str, Any]:
    """JSON with comments and trailing commas, or TOML when `source` ends in .toml."""
    try:
        document = _document(text, source)
    except capped.TooCostly:
        raise _too_large(source) from None
    except capped.Busy as error:
        raise ConfigError(error.phrase) from None
    except (ValueError, RecursionError) as error:
        # Only the position: the parser's message quotes the text, which can be a key.
        line = re.search(r"(?:<string>:|line )(\d+)", str(error))
        raise ConfigError(
            f"{source} has a syntax error{f' at line {line[1]}' if line else ''}. "
            "Look there for a missing comma, quote or bracket."
        ) from None
    if not isinstance(document, dict):
        raise ConfigError(f'{source} must hold an object such as {{"mcpServers": {{…}}}}.')
    return document


def read_servers(document: dict[str, Any], env: Mapping[str, str], folder: Path, source: str) -> Config:
    config = Config()
    inputs = {
        str(item.get("id")): str(item["default"])
        for holder in (document, _at(document, "mcp"))
        for item in _items(holder.get("inputs"))
        if isinstance(item, dict) and item.get("default") is not None
    }
    switched_off = [*_items(_at(document, "mcp").get("excluded")), *_items(document.get("disabledMcpServers"))]
    for name, entry in entries(document, source).items():
        try:
            server = read_entry(name, entry, Variables(env, folder, inputs))
            config.servers[name] = replace(server, enabled=False) if name in switched_off else server
        except BadEntry as error:
            config.problems[name] = str(error)
    return config


def entries(document: dict[str, Any], source: str) -> dict[str, Any]:
    """Each server's entry as written, wherever its client keeps it. The first of a name wins."""
    found: dict[str, Any] = {}
    for key, section in _sections(document):
        if isinstance(section, list):
            section = {
                str((entry.get("name") if isinstance(entry, dict) else None) or f"server-{number}"): entry
                for number, entry in enumerate(section, 1)
            }
        if not isinstance(section, dict):
            raise ConfigError(f'In {source}, "{key}" must be an object with an entry for each server.')
        for name, entry in section.items():
            found.setdefault(name.encode(errors="replace").decode(), entry)
            if len(found) > _MOST_SERVERS:
                raise ConfigError(f"{source} has over 1,000 servers. Keep only those that you use.")
    return found


def _sections(document: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    holders = (
        document,
        _at(document, "mcp"),  # VS Code's settings.json
        _at(document, "settings", "mcp"),
        _at(document, "customizations", "vscode", "mcp"),
        *(_at(document, "projects", project) for project in _at(document, "projects")),  # ~/.claude.json
    )
    named = [(key, holder[key]) for holder in holders for key in _SECTIONS if holder.get(key) is not None]
    yield from named
    if not any(key in _at(document, "mcp") for key in _SECTIONS):  # opencode
        yield "mcp", {name: entry for name, entry in _at(document, "mcp").items() if isinstance(entry, dict)}
    if not named:  # Entries alone, as a server's README shows them.
        yield "", {name: entry for name, entry in document.items() if looks_like_entry(entry)}


def _at(document: Any, *keys: str) -> dict[str, Any]:
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    return document if isinstance(document, dict) else {}


def _items(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _too_large(source: object) -> ConfigError:
    return ConfigError(f"{source} is too large for an MCP config. Copy only its servers into a file of their own.")


def _document(text: str, source: str) -> Any:
    is_toml = source.endswith(".toml")
    if len(text) > _MOST_BYTES or text.count(",") > _MOST_VALUES:
        raise _too_large(source)
    if not is_toml:
        with suppress(ValueError):
            return json.loads(text)
    if len(text) > _MOST_SLOWLY:
        raise ConfigError(
            f"{source} is not plain JSON, and too large to be read as anything else. "
            "Copy only its servers into a file of their own."
        )
    read = tomllib.loads if is_toml else _json5
    return read(text) if len(text) <= _IN_PLACE else capped.call(read, text, user="", seconds=10)


def _json5(text: str) -> Any:
    import json5  # Hundreds of times slower, so only for files that need it.

    if re.fullmatch(r"(?>(?:\s|//.*|/\*[\s\S]*?\*/)*)", text):
        return {}
    # As copied from a README: inside a code fence, or `"name": {…}` with no braces around it.
    text = re.sub(r"(?m)^[ \t]*```\w*", "", text)
    text = f"{{{text}\n}}" if text.lstrip().startswith('"') else text
    return json5.loads(_keep_windows_paths(text))


def _keep_windows_paths(text: str) -> str:
    r"""JSON5 would read "C:\Users\new" with the backslashes dropped and a line break in it."""
    return re.sub(r'"[A-Za-z]:\\[^\\"\n][^"\n]*"', lambda path: path[0].replace("\\", "\\\\"), text)


def _decode(raw: bytes, path: Path) -> str:
    """PowerShell writes UTF-16, and older editors on Japanese Windows write Shift JIS."""
    for encoding in (json.detect_encoding(raw), "cp932", "cp1252"):
        try:
            return raw.decode(encoding).lstrip("\ufeff")
        except UnicodeDecodeError:
            continue
    raise ConfigError(f"{path} is not text. Save it as UTF-8.")
