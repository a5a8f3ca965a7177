"""Small blocking questions to an endpoint: which models it has, and whether it follows a JSON schema."""

import json
import re
from datetime import date
from typing import Any

import httpx

from ..errors import ModelError
from ..phrase import Phrase
from . import network
from .endpoint import Endpoint
from .providers import provider_at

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
FAILED = Phrase(
    "プロバイダーがエラーを返しました（HTTP {status}）。モデル名を確認して、やり直してください。{detail}",
    "The provider answered with an error (HTTP {status}). Check the model's name and try again. {detail}",
    "服务商返回了错误（HTTP {status}）。请检查模型名称后重试。{detail}",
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


class _Rejected(ModelError):
    """The server is there and knows us, but does not like this request."""


def listed_models(endpoint: Endpoint, timeout: float = 10) -> dict[str, date | None]:
    """The chat models in the server's order, each with its end date if the server gives one."""
    provider = provider_at(endpoint.base_url).id
    if provider == "anthropic":  # the list is part of its own API, and comes in pages
        own = {"x-api-key": endpoint.api_key, "anthropic-version": "2023-06-01"}
        answer = _send(endpoint, "models?limit=1000", None, timeout, own)
    else:
        answer = _send(endpoint, "models", None, timeout)
    prefix = "models/" if provider == "gemini" else ""
    try:
        models = (answer if isinstance(answer, list) else answer["data"]) or ()
        return {model["id"].removeprefix(prefix): _end(model) for model in models if _chats(model)}
    except (KeyError, TypeError, AttributeError):
        raise ModelError(NOT_OPENAI.format(url=endpoint.base_url)) from None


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
    try:
        content = _chat(endpoint, timeout, response_format=schema)
    except _Rejected:
        _chat(endpoint, timeout)
        return False
    try:
        return bool(json.loads(content) == {"verdict": "ready"})
    except ValueError:
        return False


def _chat(endpoint: Endpoint, timeout: float, **options: Any) -> str:
    body = {"model": endpoint.name, "messages": [{"role": "user", "content": "Say in JSON that you are ready."}]}
    if endpoint.embedded:
        options |= {"max_tokens": 64, "temperature": 0}
    answer = _send(endpoint, "chat/completions", body | options, timeout)
    try:
        return str(answer["choices"][0]["message"]["content"] or "")
    except (LookupError, TypeError):
        raise ModelError(NOT_OPENAI.format(url=endpoint.base_url)) from None


def _send(
    endpoint: Endpoint, path: str, body: dict[str, Any] | None, timeout: float, headers: dict[str, str] | None = None
) -> Any:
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
    status = response.status_code
    if known := {401: WRONG_KEY, 403: WRONG_KEY, 404: UNKNOWN, 429: LIMITED}.get(status):
        raise ModelError(known.format(url=url))
    if status >= 400:
        error = _Rejected if status in (400, 422, 500, 501) else ModelError
        raise error(FAILED.format(status=status, detail=_detail(response).replace(endpoint.api_key, "***")[:200]))
    try:
        return response.json()
    except ValueError:
        raise ModelError(NOT_OPENAI.format(url=url)) from None


def _detail(response: httpx.Response) -> str:
    try:
        answer = response.json()
        error = (answer[0] if isinstance(answer, list) else answer)["error"]
        return str(error["message"] if isinstance(error, dict) else error)
    except (ValueError, LookupError, TypeError):
        return ""
