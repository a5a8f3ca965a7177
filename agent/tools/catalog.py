"""Which servers there are: the config file, and on top of it what was changed on the Tools page.

The config file is never written. It may belong to another program, carry comments, or be under version control.
"""

import json
import os
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..errors import BadInput, ConfigError, Conflict, NotFound, StorageError
from ..phrase import Phrase
from ..settings import ROOT, Settings
from .config import Config, entries, read_config, read_document, read_servers
from .own import OWN, own_server

FILE_NAME = "mcp_config.json"
CHANGES_NAME = "mcp_changes.json"

_TAKEN = Phrase(
    "「{name}」という名前のサーバーはすでにあります。別の名前を付けてください。",
    "There is already a server named {name}. Choose another name.",
    "已有名为“{name}”的服务器，请换一个名称。",
)
_NOTHING = Phrase(
    'サーバーが見つかりません。{"mcpServers": {"名前": {"command": "…"}}} の形で入力してください。',
    'No server was found in it. Use the form {"mcpServers": {"name": {"command": "…"}}}.',
    '没有找到服务器。请使用 {"mcpServers": {"名称": {"command": "…"}}} 的格式。',
)


@dataclass
class Listing(Config):
    added: set[str] = field(default_factory=set)
    removed: set[str] = field(default_factory=set)
    """Those that the listing before this one had."""
    unreadable: list[str] = field(default_factory=list)
    """Why a whole file could not be read."""


class Catalog:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._changes = settings.home / CHANGES_NAME

    @property
    def path(self) -> Path:
        if named := self._settings.text("MADOGUCHI_MCP_CONFIG"):
            return Path(named).expanduser().absolute()
        in_home, in_checkout = self._settings.home / FILE_NAME, ROOT / FILE_NAME
        return in_checkout if in_checkout.exists() and not in_home.exists() else in_home

    def load(self) -> Listing:
        """Our own server first. Nothing in a file can keep it from starting."""
        listing, path = Listing(), self.path
        try:
            if path.exists() or self._settings.text("MADOGUCHI_MCP_CONFIG"):
                config = read_config(path, self._settings.env)
                listing.servers, listing.problems = config.servers, config.problems
        except ConfigError as error:
            listing.unreadable.append(str(error))
        try:
            changes = self._read_changes()
            added = self._read(changes)
            listing.added = {*added.servers, *added.problems}
            listing.servers |= added.servers
            listing.problems |= added.problems
            for name, enabled in changes["enabled"].items():
                if name in listing.servers:
                    listing.servers[name] = replace(listing.servers[name], enabled=bool(enabled))
        except ConfigError as error:
            listing.unreadable.append(str(error))
        entry = listing.servers.pop(OWN, None)
        listing.servers = {OWN: own_server(self._settings, entry), **listing.servers}
        return listing

    def add(self, document: dict[str, Any]) -> list[str]:
        """All of the document's servers, or none. Variables are stored as written."""
        new, config, listing = entries(document, "the text"), self._read(document), self.load()
        if not new:
            raise BadInput(_NOTHING)
        for name in new:
            if name in config.problems:
                raise BadInput(f"{name}: {config.problems[name]}".lstrip(": "))
            if name in listing.servers or name in listing.problems:
                raise Conflict(_TAKEN.format(name=name))
        changes = self._read_changes()
        changes["mcpServers"] |= new
        changes["enabled"] = {name: on for name, on in changes["enabled"].items() if name not in new}
        self._write_changes(changes)
        return list(new)

    def set_enabled(self, name: str, enabled: bool) -> None:
        if name == OWN:
            raise BadInput("Madoguchi's own server cannot be switched off: the skills depend on it.")
        if name not in self.load().servers:
            raise NotFound(f"There is no server named {name}.")
        changes = self._read_changes()
        changes["enabled"][name] = enabled
        self._write_changes(changes)

    def remove(self, name: str) -> None:
        changes = self._read_changes()
        if name not in changes["mcpServers"]:
            raise NotFound(f"{name} was not added on the Tools page. Disable it, or remove it from {self.path}.")
        del changes["mcpServers"][name]
        changes["enabled"].pop(name, None)
        self._write_changes(changes)

    def _read(self, document: dict[str, Any]) -> Config:
        return read_servers(document, self._settings.env, self._settings.home, str(self._changes))

    def _read_changes(self) -> dict[str, Any]:
        changes = {"mcpServers": {}, "enabled": {}, **(read_document(self._changes) if self._changes.exists() else {})}
        if not isinstance(changes["mcpServers"], dict) or not isinstance(changes["enabled"], dict):
            raise ConfigError(f"{self._changes} is damaged. Repair it or delete it.")
        return changes

    def _write_changes(self, changes: dict[str, Any]) -> None:
        try:
            self._changes.parent.mkdir(parents=True, exist_ok=True)
            # mkstemp makes the file readable by its owner alone: it can hold keys.
            descriptor, draft = tempfile.mkstemp(dir=self._changes.parent, prefix=CHANGES_NAME)
            with os.fdopen(descriptor, "w", encoding="utf-8", errors="backslashreplace") as file:
                json.dump(changes, file, ensure_ascii=False, indent=2)
            Path(draft).replace(self._changes)
        except OSError as error:
            raise StorageError(f"Cannot write {self._changes}: {error.strerror}. Nothing was changed.") from None
