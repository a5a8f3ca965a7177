"""Providers that speak OpenAI's protocol, and what can be said of a model without asking it."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ..errors import BadInput
from ..phrase import Phrase

BAD_ADDRESS = Phrase(
    "ベース URL は http://localhost:11434/v1 のような形で入力してください。パスワードや ? は含められません。",
    "Give the base URL in a form such as http://localhost:11434/v1, with no password or ? in it.",
    "请按 http://localhost:11434/v1 这样的格式填写基础 URL，其中不能含有密码或 ?。",
)
UNKNOWN_CONTEXT = 8192
# Lower bounds: a prompt of ours is far shorter than any of these, so precision would buy nothing.
_LONG_CONTEXT = re.compile(r"(^|/)(gpt-4o|gpt-4\.1|gpt-4-turbo|gpt-[5-9]|o[134]\b|claude-|gemini-|deepseek-(flash|v4))")


@dataclass(frozen=True)
class Retirement:
    ends: date
    """The first day without the model."""
    successor: str


@dataclass(frozen=True)
class Provider:
    id: str
    title: str
    base_url: str
    model: str = ""
    """A suggestion. A server of one's own has whatever was installed on it."""
    needs_key: bool = True
    json_schema: bool = True
    context_tokens: int | None = None
    """What the server allows whatever the model could do."""
    retired: Mapping[str, Retirement] = field(default_factory=dict, hash=False)


def _provider(id: str, retired: Sequence[Mapping[str, Any]] = (), **facts: Any) -> Provider:
    ends = {
        name: Retirement(row["ends"], row.get("successor", facts["model"])) for row in retired for name in row["names"]
    }
    return Provider(id, retired=ends, **facts)


_PRESETS = tomllib.loads(Path(__file__).with_name("presets.toml").read_text("utf-8"))
CHECKED: date = _PRESETS["checked"]
PROVIDERS = {id: _provider(id, **facts) for id, facts in _PRESETS["providers"].items()}
OPENAI = PROVIDERS["openai"]
CUSTOM = Provider("custom", "OpenAI-compatible", "", needs_key=False)


def clean_url(text: str) -> str:
    """A base URL as people paste it, in the one form that is stored and compared."""
    text = text.strip().rstrip("/").removesuffix("/chat/completions")
    try:
        parts = urlsplit(text)
        whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        whole = False
    if not whole or "@" in parts.netloc or re.search(r"[\s?#]", text) or not text.isprintable():
        raise BadInput(BAD_ADDRESS)
    url = f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}"
    # Ollama and LM Studio print their address without the path that they answer on.
    return f"{url}/v1" if not parts.path.strip("/") and provider_at(url) is not CUSTOM else url


def provider_at(base_url: str) -> Provider:
    """The provider behind an address: a hosted one by its host, a self-hosted one by its usual port."""
    address = urlsplit(base_url)
    for provider in PROVIDERS.values():
        known = urlsplit(provider.base_url)
        if address.port == known.port if known.port else address.hostname == known.hostname:
            return provider
    return CUSTOM


def context_tokens(provider: Provider, model: str) -> int:
    return provider.context_tokens or (128_000 if _LONG_CONTEXT.search(model.lower()) else UNKNOWN_CONTEXT)
