"""How to reach one server, and which parts of that are secret."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal
from urllib.parse import unquote

from .credentials import PREFIXED, is_credential, is_uuid, names_a_credential

Named = tuple[str, str]
"""A value, after the name that it stands under."""
Transport = Literal["stdio", "http", "sse"]
MASK = "***"

_SECRET_NAME = re.compile(
    r"key|token|secret|passw|pwd|auth|credential|cookie|signature|bearer|(?<![a-z])(pat|pass)(?![a-z])", re.I
)
_KEY_LIKE = re.compile(
    PREFIXED.pattern + r"|(?=[\w+=.-]*\d)(?=[\w+=.-]*[A-Za-z])(?=[\w+=.-]*[A-Za-z0-9]{12})[\w+=.-]{20,}",
    re.ASCII,
)
_PLACE = re.compile(r"(?:[/~.]|[A-Za-z]:[\\/]|application/).*|https?://[^@?]*|(?:[a-z0-9-]+\.)+[a-z]{2,6}(?::\d+)?")
_URL = re.compile(r"[a-z][a-z0-9+.-]{0,20}://(?:([^/\s]*)@)?[^/?#\s]*([^?#\s]*)(\S*)", re.I)
_PAIR = re.compile(r"""([\w.-]{1,60})["']?\s*[=:]\s*(?!//)(?:"([^"]*)"|'([^']*)'|((?:Bearer |Basic )?[^\s;&]+))""")


@dataclass(frozen=True)
class ServerConfig:
    name: str
    transport: Transport
    enabled: bool = True
    command: str = ""
    args: tuple[str, ...] = field(default=(), repr=False)
    env: Mapping[str, str] = field(default_factory=dict, repr=False)
    cwd: str = ""
    url: str = field(default="", repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    inferred: bool = False
    """The file named no transport for this address."""
    always_allow: tuple[str, ...] = ()
    disabled_tools: tuple[str, ...] = ()
    only_tools: tuple[str, ...] | None = None
    unresolved: tuple[str, ...] = ()
    """Variables with no value. The server is not started until they have one."""
    substituted: Mapping[str, str] = field(default_factory=dict, repr=False)
    own: bool = False

    def offers(self, tool: str) -> bool:
        return tool not in self.disabled_tools and (self.only_tools is None or tool in self.only_tools)

    @cached_property
    def identity(self) -> str:
        """Changes with the command or the address, but not with a key in them."""
        keys = {value for name, value in self._inline_values() if names_a_credential(name)}
        parts = [self.command, *self.args, self.url, self.cwd]
        for key in _longest_first(keys):
            parts = [part.replace(key, MASK) for part in parts]
        return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]

    def secrets(self) -> list[str]:
        """Values to keep out of state, logs and exports, longest first. They are masked in a user's message too."""
        return list(self._secrets)

    def mask(self, text: str) -> str:
        """For a server's errors and its address, where hiding too much costs nothing."""
        for secret in _longest_first(value for _, value in self._suspects):
            text = text.replace(secret, MASK)
        return text

    def describe(self) -> dict[str, Any]:
        """Safe to print."""
        shown: dict[str, Any] = {"transport": self.transport, "enabled": self.enabled}
        if self.transport == "stdio":
            shown |= {"command": self._hide(self.command), "args": [self._hide(arg) for arg in self.args]}
            shown |= {"env": dict.fromkeys(self.env, MASK), "cwd": self._hide(self.cwd) or None}
        else:
            shown |= {"url": self._hide(self.url), "headers": dict.fromkeys(self.headers, MASK)}
            shown |= {"inferred": self.inferred}
        lists = {"always_allow": self.always_allow, "disabled_tools": self.disabled_tools}
        return shown | {name: list(values) for name, values in {**lists, "unresolved": self.unresolved}.items()}

    def address(self) -> str:
        """The command line or the URL, safe to print."""
        return self._hide(self.url) or " ".join(map(self._hide, (self.command, *self.args)))

    def _hide(self, text: str) -> str:
        text = self.mask(text)
        for short in sorted({value for _, value in self._inline_values() if value}, key=len, reverse=True):
            text = re.sub(rf"(?<![^\s=:\"'/]){re.escape(short)}(?![^\s@&;\"'#])", MASK, text)
        return text

    @cached_property
    def _secrets(self) -> list[str]:
        return _longest_first(value for name, value in self._suspects if is_credential(name, value))

    @cached_property
    def _suspects(self) -> list[Named]:
        """Whatever could be secret. Short values, folders and plain addresses under harmless names are not."""
        found = list(self._inline_values())
        for name, value in (*self.env.items(), *self.headers.items(), *self.substituted.items()):
            if _SECRET_NAME.search(name) or not (self.own or len(value) < 12 or _PLACE.fullmatch(value)):
                found += [(name, value), (name, re.sub(r"^(Bearer|Basic|Token) +", "", value, flags=re.I))]
            if not self.own:
                found += _values_within(value)
        return found

    def _inline_values(self) -> Iterator[Named]:
        """What may be a key written straight into the arguments or the address."""
        yield from _values_in_urls(self.url)
        yield from ((name, value) for name, value in self.substituted.items() if _SECRET_NAME.search(name))
        words = [word for arg in (self.command, *self.args) for word in (arg.split() if " -" in arg else [arg])]
        for before, word in zip(["", *words], words, strict=False):
            if before.startswith("-") and "=" not in before and not word.startswith("-"):
                if _SECRET_NAME.search(before):
                    yield before, word
                elif before in {"-H", "--header", "--headers"}:
                    header, _, value = word.partition(":")
                    yield header, value.strip()
            if _KEY_LIKE.fullmatch(word):
                yield "", word.partition("=")[2] if word.startswith("-") else word
        for arg in (self.command, *self.args):
            yield from _values_within(arg)


def _longest_first(values: Iterable[str]) -> list[str]:
    return sorted({value for value in values if len(value) >= 6}, key=lambda value: (-len(value), value))


def _values_within(text: str) -> Iterator[Named]:
    yield from _values_in_urls(text)
    yield from (("bearer", token) for token in re.findall(r"\bBearer +([^\s\"']+)", text))
    yield from ((name, "".join(value)) for name, *value in _PAIR.findall(text) if _SECRET_NAME.search(name))


def _values_in_urls(text: str) -> Iterator[Named]:
    for user, path, query in _URL.findall(text):
        password = user.partition(":")[2] or (user if text.startswith("http") or len(user) >= 16 else "")
        yield from (("password", password), ("password", unquote(password)))
        yield from (("", part) for part in path.split("/") if _KEY_LIKE.fullmatch(part) or is_uuid(part))
        for name, value in re.findall(r"[?&#]([^=&#]*)=?([^&#]*)", query):
            if _SECRET_NAME.search(name) or name in {"sig", "code", "config"} or len(value) >= 16:
                yield from ((name, value), (name, unquote(value)))
