"""Small blocking questions to an endpoint: which models it has, and whether it follows a JSON schema."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from itertools import chain
from typing import Any

import httpx

from ..errors import ModelError
from ..phrase import Phrase
from . import network
from .endpoint import Endpoint
from .providers import provider_at
from .wire import dialect, responses, wording
from .wire.arriving import Arriving
from .wire.events import Events
from .wire.failures import Endless, Garbled, Refusal

UNREACHABLE = Phrase(
    "{url} に接続できません。アドレスと、サーバーが動いているかを確認してください。",
    "Nothing answers at {url}. Check the address, and that the server is running.",
    "无法连接 {url}。请检查地址，并确认服务器正在运行。",
)
SLOW = Phrase(
    "{url} から時間内に応答がありませんでした。少し待ってやり直してください。",
    "{url} did not answer in time. Try again in a moment.",
    "{url} 未能及时响应。请稍后重试。",
)
WRONG_KEY = Phrase(
    "API キーが受け付けられませんでした。キーを確認してください。",
    "The API key was refused. Check the key.",
    "API 密钥被拒绝。请检查密钥。",
)
UNKNOWN = Phrase(
    "{url} にそのモデルが見つかりません。モデル名とベース URL（多くは /v1 で終わります）を確認してください。",
    "{url} has no such model. Check the model's name and the base URL (most end in /v1).",
    "{url} 上没有该模型。请检查模型名称和基础 URL（通常以 /v1 结尾）。",
)
LIMITED = Phrase(
    "利用上限に達しています（429）。少し待つか、残高を確認してください。",
    "The provider reports a rate or quota limit (429). Wait a little, or check the account's credit.",
    "已达到服务商的频率或额度上限（429）。请稍候，或检查账户余额。",
)
BLANK = Phrase(
    "モデルの返事が空でした。モデル名を確認するか、別のモデルを選んでください。",
    "The model's answer was empty. Check the model's name, or choose another model.",
    "模型的回答是空的。请检查模型名称，或换一个模型。",
)
NOT_OPENAI = Phrase(
    "{url} の応答は OpenAI 互換ではありません。ベース URL（多くは /v1 で終わります）を確認してください。",
    "{url} does not answer like an OpenAI-compatible server. Check the base URL (most end in /v1).",
    "{url} 的响应不兼容 OpenAI。请检查基础 URL（通常以 /v1 结尾）。",
)

_NOT_FOR_CHAT = re.compile(
    r"embed|rerank|whisper|tts|bge-|minilm|dall-e|moderation|transcribe|realtime|turbo-instruct|computer-use"
    r"|deep-research|nano-banana|\b(?:audio|image|imagen|video|live|sora|veo|lyria|aqa|davinci|babbage)\b",
    re.IGNORECASE,
)
# The prompt does not name the field, so only a server that enforces the schema can produce it.
_SCHEMA = {
    "type": "object",
    "properties": {"verdict": {"type": "string", "enum": ["ready"]}},
    "required": ["verdict"],
    "additionalProperties": False,
}


def listed_models(endpoint: Endpoint, timeout: float = 10) -> dict[str, date | None]:
    """The chat models in the server's order, each with its end date if the server gives one."""
    provider = provider_at(endpoint.base_url).id
    path, headers = "models", None
    if provider == "anthropic":  # the list is part of its own API, and comes in pages
        path, headers = "models?limit=1000", {"x-api-key": endpoint.api_key, "anthropic-version": "2023-06-01"}
    prefix = "models/" if provider == "gemini" else ""
    with _explained(endpoint):
        answer = _send(endpoint, path, None, timeout, headers).json()
        models = (answer if isinstance(answer, list) else answer["data"]) or ()
        return {model["id"].removeprefix(prefix): _end(model) for model in models if _chats(model)}


def chat_models(endpoint: Endpoint, timeout: float = 10) -> list[str]:
    return list(listed_models(endpoint, timeout))


def _chats(model: dict[str, Any]) -> bool:
    """Most servers give only a name to go by."""
    shape = model.get("architecture")
    outputs = shape.get("output_modalities") if isinstance(shape, dict) else None
    other_kind = _NOT_FOR_CHAT.search(f"{model['id']} {model.get('type')}")
    return bool(model["id"].strip()) and not other_kind and (not outputs or outputs == ["text"])


def _end(model: dict[str, Any]) -> date | None:
    """Under OpenAI's name for it, or OpenRouter's."""
    try:
        return date.fromisoformat(str(model.get("shutdown_date") or model.get("expiration_date"))[:10])
    except ValueError:
        return None


def follows_schema(endpoint: Endpoint, timeout: float = 60) -> bool:
    """False if it chats but cannot be held to a schema. Raises ModelError if it does not chat at all."""
    schema = {"type": "json_schema", "json_schema": {"name": "Check", "strict": True, "schema": _SCHEMA}}
    with _explained(endpoint):
        try:
            content = _chat(endpoint, timeout, response_format=schema)
        except Refusal as refusal:
            if refusal.status not in (200, 400, 422, 500, 501):
                raise
            content = ""
        if not content.strip():
            if not (_chat(endpoint, timeout).strip() or endpoint.embedded):  # whose few tokens may all be reasoning
                raise ModelError(BLANK)
            return False
    try:
        return bool(json.loads(content) == {"verdict": "ready"})
    except ValueError:
        return False


def _chat(endpoint: Endpoint, timeout: float, **fields: Any) -> str:
    """By Chat Completions, or by the Responses API if the refusal names that."""
    messages, model = [{"role": "user", "content": "Say in JSON that you are ready."}], {"model": endpoint.name}
    if endpoint.embedded:
        fields |= {"max_tokens": 64, "temperature": 0}
    try:
        return _answer(_events(_send(endpoint, "chat/completions", {**model, "messages": messages, **fields}, timeout)))
    except Refusal as refusal:
        if dialect.lesson(refusal, fields, messages) != dialect.COMPLETIONS:
            raise
    events = _events(_send(endpoint, "responses", model | responses.request(messages, fields), timeout))
    return _answer(chain.from_iterable(map(responses.Translator().chunks, events)))


def _events(response: httpx.Response) -> list[dict[str, Any]]:
    events = Events()
    return [*events.feed(response.content), *events.close()]


def _answer(chunks: Iterable[dict[str, Any]]) -> str:
    reply = Arriving()
    for chunk in chunks:
        reply.add(chunk)
    if not reply.begun:
        raise Garbled
    return reply.texts()[1]


def _send(
    endpoint: Endpoint, path: str, body: dict[str, Any] | None, timeout: float, headers: dict[str, str] | None = None
) -> httpx.Response:
    url = endpoint.base_url
    try:
        response = network.request(
            "POST" if body else "GET",
            f"{url}/{path}",
            json=body,
            headers=headers or {"Authorization": f"Bearer {endpoint.api_key}"},
            timeout=httpx.Timeout(timeout, connect=min(timeout, 10)),
        )
    except httpx.ReadTimeout:
        raise ModelError(SLOW.format(url=url)) from None
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError):
        raise ModelError(UNREACHABLE.format(url=url)) from None
    if response.status_code >= 400:
        raise Refusal(response.status_code, response.text, response.headers)
    return response


@contextmanager
def _explained(endpoint: Endpoint) -> Iterator[None]:
    """Turns a refusal, or an answer of the wrong shape, into a sentence for Settings."""
    url = endpoint.base_url
    try:
        yield
    except Refusal as refusal:
        known = {401: WRONG_KEY, 403: WRONG_KEY, 404: UNKNOWN, 429: LIMITED}.get(refusal.status)
        if known := NOT_OPENAI if refusal.is_foreign else known:
            raise ModelError(wording.quoting(known.format(url=url), refusal.cause, endpoint)) from None
        raise ModelError(wording.refused(refusal, endpoint)) from None
    except (Garbled, Endless, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ModelError(NOT_OPENAI.format(url=url)) from None
