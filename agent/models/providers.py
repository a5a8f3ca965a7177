"""Providers that speak OpenAI's protocol, and what can be said of a model without asking it."""

import re
from dataclasses import dataclass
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
_LONG_CONTEXT = re.compile(r"(^|/)(gpt-4o|gpt-4\.1|gpt-4-turbo|gpt-[5-9]|o[134]\b|claude-|gemini-)")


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


PROVIDERS = {
    provider.id: provider
    for provider in (
        Provider("openai", "OpenAI", "https://api.openai.com/v1", "gpt-4o-mini"),
        Provider("anthropic", "Anthropic", "https://api.anthropic.com/v1", "claude-haiku-4-5", json_schema=False),
        Provider(
            "gemini", "Google Gemini", "https://generativelanguage.googleapis.com/v1beta/openai", "gemini-2.5-flash"
        ),
        Provider(
            "deepseek",
            "DeepSeek",
            "https://api.deepseek.com/v1",
            "deepseek-chat",
            json_schema=False,
            context_tokens=64000,
        ),
        Provider("openrouter", "OpenRouter", "https://openrouter.ai/api/v1", "openai/gpt-4o-mini"),
        Provider("ollama", "Ollama", "http://localhost:11434/v1", needs_key=False, context_tokens=4096),
        Provider("lmstudio", "LM Studio", "http://localhost:1234/v1", needs_key=False, context_tokens=4096),
    )
}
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
