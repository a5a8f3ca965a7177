"""How to reach one server, and which parts of that are secret."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal
from urllib.parse import unquote

Transport = Literal["stdio", "http", "sse"]
MASK = "***"

_SECRET_NAME = re.compile(
    r"key|token|secret|passw|pwd|auth|credential|cookie|signature|bearer|(?<![a-z])(pat|pass)(?![a-z])", re.I
)
_KEY_LIKE = re.compile(
    r"(?:sk|pk|rk|gh[pousr]|github_pat|glpat|xox[a-z]|tvly|ntn|sbp|hf)[-_][\w-]{8,}"
    r"|(?=[\w+=.-]*\d)(?=[\w+=.-]*[A-Za-z])(?=[\w+=.-]*[A-Za-z0-9]{12})[\w+=.-]{20,}",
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

    def secrets(self) -> list[str]:
        """Values to keep out of state, logs and exports, longest first.

        Short values, folders and plain addresses under harmless names are left out: hiding
        `production` or `/home/me` everywhere would only garble results.
        """
        found = set(self._inline_secrets())
        for name, value in (*self.env.items(), *self.headers.items(), *self.substituted.items()):
            if _SECRET_NAME.search(name) or not (self.own or len(value) < 12 or _PLACE.fullmatch(value)):
                found |= {value, re.sub(r"^(Bearer|Basic|Token) +", "", value, flags=re.I)}
            if not self.own:
                found.update(_secrets_in_urls(value))
        return sorted((value for value in found if len(value) >= 6), key=lambda value: (-len(value), value))

    def mask(self, text: str) -> str:
        for secret in self.secrets():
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
        for short in sorted(set(self._inline_secrets()) - {""}, key=len, reverse=True):
            text = re.sub(rf"(?<![^\s=:\"'/]){re.escape(short)}(?![^\s@&;\"'#])", MASK, text)
        return text

    def _inline_secrets(self) -> Iterator[str]:
        """Keys written straight into the arguments or the address."""
        yield from _secrets_in_urls(self.url)
        yield from (value for name, value in self.substituted.items() if _SECRET_NAME.search(name))
        words = [word for arg in (self.command, *self.args) for word in (arg.split() if " -" in arg else [arg])]
        for before, word in zip(["", *words], words, strict=False):
            if before.startswith("-") and "=" not in before and not word.startswith("-"):
                if _SECRET_NAME.search(before):
                    yield word
                elif before in {"-H", "--header", "--headers"}:
                    yield word.partition(":")[2].strip()
            if _KEY_LIKE.fullmatch(word):
                yield word.partition("=")[2] if word.startswith("-") else word
        for arg in (self.command, *self.args):
            yield from _secrets_in_urls(arg)
            yield from re.findall(r"\bBearer +([^\s\"']+)", arg)
            yield from ("".join(value) for name, *value in _PAIR.findall(arg) if _SECRET_NAME.search(name))


def _secrets_in_urls(text: str) -> Iterator[str]:
    for user, path, query in _URL.findall(text):
        password = user.partition(":")[2] or (user if text.startswith("http") or len(user) >= 16 else "")
        yield from (password, unquote(password))
        yield from (part for part in path.split("/") if _KEY_LIKE.fullmatch(part) or _is_uuid(part))
        for name, value in re.findall(r"[?&#]([^=&#]*)=([^&#]*)", query):
            if _SECRET_NAME.search(name) or name in {"sig", "code", "config"} or len(value) >= 16:
                yield from (value, unquote(value))


def _is_uuid(text: str) -> bool:
    return bool(re.fullmatch(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", text, re.I))
