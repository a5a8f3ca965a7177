"""One entry of a config file, as Claude, Cursor, VS Code, Cline, Gemini, Zed, opencode or Codex write it."""

import json
import os
import re
import shlex
import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from dotenv import dotenv_values

from ..text.characters import UNSTORABLE
from .server_config import ServerConfig, Transport
from .variables import Variables

_TRANSPORTS: dict[str, Transport | None] = {
    **dict.fromkeys(("stdio", "local"), "stdio"),
    **dict.fromkeys(("http", "https", "streamablehttp", "httpstream", "streamable"), "http"),
    "sse": "sse",
    "remote": None,
}
_ADDRESSES = ("httpUrl", "url", "serverUrl", "baseUrl", "uri")
_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


class BadEntry(ValueError):
    """Says what is wrong without quoting a value, which could be a key."""


def looks_like_entry(value: object) -> bool:
    return isinstance(value, dict) and any(key in value for key in ("command", *_ADDRESSES))


def read_entry(name: str, written: object, variables: Variables) -> ServerConfig:
    if not name.strip():
        raise BadEntry("It has no name.")
    if not isinstance(written, dict):
        raise BadEntry('It must be an object such as {"command": "…"} or {"url": "…"}.')
    entry = _flatten(written)
    address = next((key for key in _ADDRESSES if entry.get(key)), None)
    transport = _named_transport(entry)
    if transport == "stdio" or (transport is None and entry.get("command")):
        config = _local(name, entry, variables)
    elif address:
        config = _remote(name, entry, address, transport or ("http" if address == "httpUrl" else None), variables)
    else:
        raise BadEntry(f'An {transport} server needs a "url".' if transport else 'It needs a "command" or a "url".')
    only = _tool_names(entry, "includeTools", "enabled_tools", "tools")
    return replace(
        config,
        enabled=_flag(entry, "enabled", True)
        and _flag(entry, "isActive", True)
        and not _flag(entry, "disabled", False),
        always_allow=_tool_names(entry, "alwaysAllow", "autoApprove"),
        disabled_tools=_tool_names(entry, "disabledTools", "excludeTools", "disabled_tools"),
        only_tools=only if only and "*" not in only else None,
        unresolved=tuple(variables.unresolved),
        substituted=variables.used,
    )


def split_command(line: str) -> list[str]:
    """Quotes group words, and a backslash stays: it is a Windows path more often than an escape."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", ""
    try:
        return list(words)
    except ValueError:
        raise BadEntry("Its command line has a quote that is never closed.") from None


def _flatten(written: dict[str, Any]) -> dict[str, Any]:
    """Zed nests the program under "command", Continue the connection under "transport"."""
    entry = {key: value for key, value in written.items() if value is not None}
    if isinstance(entry.get("transport"), dict):
        entry |= entry.pop("transport")
    if isinstance(entry.get("command"), dict):
        entry |= {"command": entry["command"].get("path"), **entry["command"]}
    return entry


def _named_transport(entry: Mapping[str, Any]) -> Transport | None:
    named = entry.get("type") or entry.get("transport") or entry.get("transportType")
    if not named:
        return None
    spelling = re.sub("[^a-z]", "", str(named).lower())
    if spelling not in _TRANSPORTS:
        raise BadEntry(f"Its transport {str(named)[:30]!r} is not supported. Use stdio, http or sse.")
    return _TRANSPORTS[spelling]


def _local(name: str, entry: Mapping[str, Any], variables: Variables) -> ServerConfig:
    command, args = entry.get("command"), entry.get("args")
    if args is not None and not isinstance(args, list):
        raise BadEntry('"args" must be a list, such as ["--port", "80"].')
    if not isinstance(command, str | list) or not command:
        raise BadEntry('A stdio server needs a "command": the program to run, as text.')
    if isinstance(command, str):
        command = command.strip()
        # Cursor allows a whole command line here; a path with spaces must stay whole.
        is_path = re.match(r"[A-Za-z]:[\\/].*\.(exe|cmd|bat)$", command, re.I) or (
            "/" in command.split(" ")[0] and args == []
        )
        is_line = not args and " " in command and not is_path
        command = split_command(command) if is_line and not shutil.which(variables.expand(command)) else [command]
    words = [_home(variables.expand(_text(word, '"command" and "args"'))) for word in (*command, *(args or ()))]
    if not words[0]:
        raise BadEntry('Its "command" is empty.')
    env = _env_file(entry, variables) | _pairs(entry, variables, "env", "environment")
    if any("=" in key or not key for key in env):
        raise BadEntry('A name under "env" is empty or holds "=".')
    cwd = str(_path(entry, "cwd", variables)) if entry.get("cwd") else ""
    return ServerConfig(name, "stdio", command=words[0], args=tuple(words[1:]), env=env, cwd=cwd)


def _remote(
    name: str, entry: Mapping[str, Any], key: str, transport: Transport | None, variables: Variables
) -> ServerConfig:
    url = variables.expand(_text(entry[key], f'"{key}"')).strip()
    try:
        parts = urlsplit(url)
        valid = parts.scheme in {"http", "https"} and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid and not variables.unresolved:
        raise BadEntry(f'"{key}" must be an address that starts with http:// or https://.')
    headers = {k.strip(): v.strip() for k, v in _pairs(entry, variables, "headers", "http_headers").items()}
    if variable := entry.get("bearer_token_env_var"):
        headers["Authorization"] = variables.expand(f"Bearer ${{{variable}}}")
    elif isinstance(token := entry.get("auth"), str) and token != "oauth":
        headers.setdefault("Authorization", f"Bearer {variables.expand(token).removeprefix('Bearer ')}")
    for header, value in headers.items():
        if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", header, re.ASCII) or not (value.isascii() and value.isprintable()):
            raise BadEntry(f"Its header {header[:30]!r} holds a line break, or a character that HTTP does not allow.")
    guess: Transport = "sse" if re.split("[?#]", url)[0].rstrip("/").endswith("/sse") else "http"
    return ServerConfig(name, transport or guess, url=url, headers=headers, inferred=transport is None)


def _text(value: object, where: str) -> str:
    if not isinstance(value, str | int | float) or UNSTORABLE.search(str(value)):
        raise BadEntry(f"{where} may hold only text and numbers.")
    return value if isinstance(value, str) else json.dumps(value)


def _home(word: str) -> str:
    return str(Path.home()) + word[1:] if word == "~" or word.startswith(("~/", f"~{os.sep}")) else word


def _path(entry: Mapping[str, Any], key: str, variables: Variables) -> Path:
    return variables.workspace / _home(variables.expand(_text(entry[key], f'"{key}"')))


def _pairs(entry: Mapping[str, Any], variables: Variables, *keys: str) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for key in keys:
        written = entry.get(key) or {}
        if not isinstance(written, dict):
            raise BadEntry(f'"{key}" must be an object such as {{"NAME": "value"}}.')
        pairs |= {k: variables.expand(_text(v, f'"{key}"')) for k, v in written.items() if v is not None}
    return pairs


def _env_file(entry: Mapping[str, Any], variables: Variables) -> dict[str, str]:
    if not entry.get("envFile"):
        return {}
    path = _path(entry, "envFile", variables)
    try:
        with path.open(encoding="utf-8-sig") as file:
            return {key: value or "" for key, value in dotenv_values(stream=file, interpolate=False).items()}
    except (OSError, ValueError):
        variables.unresolved.append(f"file:{path}")
        return {}


def _flag(entry: Mapping[str, Any], key: str, default: bool) -> bool:
    value = _TRUTH.get(str(entry.get(key, default)).strip().lower())
    if value is None:
        raise BadEntry(f'"{key}" must be true or false.')
    return value


def _tool_names(entry: Mapping[str, Any], *keys: str) -> tuple[str, ...]:
    lists = [[value] if isinstance(value := entry.get(key), str) else value for key in keys]
    return tuple(name for names in lists if isinstance(names, list) for name in names if isinstance(name, str))
