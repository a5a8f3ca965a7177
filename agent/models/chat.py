"""One streamed call through ChatOpenAI, with every failure put into plain words."""

import asyncio
import json
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NotRequired, TypedDict

from langchain_core.messages import AIMessage, AIMessageChunk, message_chunk_to_message

from ..errors import ModelError
from ..phrase import Phrase
from ..settings import Settings
from .endpoint import Endpoint
from .structured import MalformedReply

if TYPE_CHECKING:
    from langchain_openai import ChatOpenAI

_EMBEDDED_TIMEOUT = 600  # two cores read about 25 prompt tokens a second
_LONGEST_REPLY = 200_000
_KEY = Phrase(
    "モデルの提供元がAPIキーを受け付けませんでした（{status}）。設定でキーを確認して、もう一度試してください。",
    "The model provider refused the API key ({status}). Check the key in Settings, then retry.",
    "模型服务商拒绝了 API 密钥（{status}）。请在设置中检查密钥后重试。",
)
_LIMIT = Phrase(
    "モデルの利用上限に達しました（429）。少し待つか、残高を確認して、もう一度試してください。",
    "The model provider's rate limit or quota was reached (429). Wait a moment or check your credit, then retry.",
    "已达到模型服务商的频率或额度上限（429）。请稍候或检查余额后重试。",
)
_UNKNOWN_MODEL = Phrase(
    "モデル「{name}」が見つかりません（404）。設定でモデル名とアドレスを確認してください。",
    "The provider does not know the model “{name}” (404). Check its name and the address in Settings.",
    "服务商找不到模型“{name}”（404）。请在设置中检查模型名称和地址。",
)
_REFUSED = Phrase(
    "モデルの提供元がエラーを返しました（{status}: {cause}）。もう一度試すか、設定を確認してください。",
    "The model provider answered with an error ({status}: {cause}). Retry, or check Settings.",
    "模型服务商返回了错误（{status}：{cause}）。请重试或检查设置。",
)
_TIMEOUT = Phrase(
    "モデルが{seconds}秒間応答せず、タイムアウトしました。もう一度試してください。",
    "The model timed out: it sent nothing for {seconds} seconds. Retry in a moment.",
    "模型超时：{seconds} 秒内没有响应。请稍后重试。",
)
_UNREACHABLE = Phrase(
    "モデルに接続できませんでした。ネットワークと設定のアドレスを確認して、もう一度試してください。",
    "The model could not be reached. Check the network and the address in Settings, then retry.",
    "无法连接到模型。请检查网络和设置中的地址后重试。",
)
_CUT_OFF = Phrase(
    "モデルの返事が途中で切れました。もう一度試してください。",
    "The model's reply was cut off before its end. Retry, or ask for something shorter.",
    "模型的回复中途被截断。请重试。",
)


class Tokens(TypedDict):
    input_tokens: int
    output_tokens: int
    total_tokens: NotRequired[int]
    cached_tokens: NotRequired[int]


class Requested(TypedDict):
    name: str | None
    arguments: Any


class Exchange(TypedDict):
    """What was sent and what came back. A record's model call has these fields too, as mypy checks where they meet."""

    messages: list[dict[str, Any]]
    reply: str
    usage: Tokens | None
    finish_reason: NotRequired[str | None]
    requested_tools: NotRequired[list[Requested]]


class Unsupported(ModelError):
    """The provider may have refused an optional parameter: calling again without it can work."""

    def __init__(self, message: Phrase, parameter: str) -> None:
        super().__init__(message)
        self.parameter = parameter


class ChatClient:
    """Holds one connection pool for each endpoint. Use it on one event loop."""

    def __init__(self, settings: Settings) -> None:
        self._timeout = settings.number("MADOGUCHI_MODEL_TIMEOUT", 60)
        self._clients: dict[Endpoint, ChatOpenAI] = {}
        self.refused: dict[Endpoint, frozenset[str]] = {}
        """The optional parameters without which each endpoint turned out to answer."""

    def client(self, endpoint: Endpoint) -> "ChatOpenAI":
        """Blocks for a second the first time, importing the SDK."""
        if endpoint not in self._clients:
            from langchain_openai import ChatOpenAI
            from pydantic import SecretStr

            self._clients[endpoint] = ChatOpenAI(
                model=endpoint.name,
                base_url=endpoint.base_url or None,
                api_key=SecretStr(endpoint.api_key or "none"),
                timeout=self._patience(endpoint),
                stream_chunk_timeout=None,  # its wait_for can swallow a Stop on Python 3.11; `complete` keeps the time
                max_retries=0,
                stream_usage=True,
                use_responses_api=False,
            )
        return self._clients[endpoint]

    def parameters(
        self,
        endpoint: Endpoint,
        *,
        without: frozenset[str] = frozenset(),
        temperature: float,
        reply_tokens: int,
        schema: tuple[str, Mapping[str, Any]] | None = None,
        tools: Sequence[Mapping[str, Any]] = (),
    ) -> dict[str, Any]:
        """The request's fields beside its messages."""
        fields: dict[str, Any] = {}
        if "temperature" not in without:
            fields["temperature"] = temperature
        if endpoint.embedded:
            fields["max_tokens"] = reply_tokens
        if tools:
            fields["tools"] = list(tools)
        if schema and endpoint.json_schema and "json_schema" not in without:
            definition = {"name": schema[0], "schema": schema[1], "strict": True}
            fields["response_format"] = {"type": "json_schema", "json_schema": definition}
        elif schema and "json_object" not in without:
            fields["response_format"] = {"type": "json_object"}
        return fields

    async def complete(
        self,
        endpoint: Endpoint,
        messages: Sequence[Mapping[str, Any]],
        parameters: Mapping[str, Any],
        report: Exchange,
        on_text: Callable[[str], None] | None = None,
    ) -> AIMessage:
        """Fills `report` as it goes, so that a failed or stopped call shows what was sent and what had arrived."""
        llm = self._clients.get(endpoint) or await asyncio.to_thread(self.client, endpoint)
        sent: Any = list(messages)
        report.update({"messages": llm._get_request_payload(sent)["messages"], "reply": "", "usage": None})
        chunks: list[AIMessageChunk] = []
        patience = self._patience(endpoint)
        try:
            # Through extra_body, the SDK neither walks the schemas nor parses the reply again at each chunk.
            async with asyncio.timeout(patience) as silence:
                async for chunk in llm.astream(sent, extra_body=dict(parameters)):
                    silence.reschedule(asyncio.get_running_loop().time() + patience)
                    chunks.append(chunk)
                    report["reply"] += chunk.text
                    if len(report["reply"]) > _LONGEST_REPLY:
                        raise ModelError(_CUT_OFF)
                    if on_text and chunk.text:
                        on_text(chunk.text)
        except ModelError:
            raise
        except Exception as error:
            raise self._explain(error, endpoint, parameters, begun=bool(chunks)) from None
        whole = message_chunk_to_message(chunks[0] + chunks[1:])
        assert isinstance(whole, AIMessage)
        report["usage"], report["finish_reason"] = _usage(whole), whole.response_metadata.get("finish_reason")
        report["requested_tools"] = [
            {"name": call["name"], "arguments": call["args"]} for call in (*whole.tool_calls, *whole.invalid_tool_calls)
        ]
        if report["finish_reason"] in ("length", "content_filter"):
            raise ModelError(_CUT_OFF)
        return whole

    async def close(self) -> None:
        for llm in self._clients.values():
            await llm.root_async_client.close()

    def _patience(self, endpoint: Endpoint) -> float:
        return max(self._timeout, _EMBEDDED_TIMEOUT) if endpoint.embedded else self._timeout

    def _explain(self, error: Exception, endpoint: Endpoint, parameters: Mapping[str, Any], begun: bool) -> ModelError:
        status = getattr(error, "status_code", None)
        body = getattr(error, "body", None)
        cause = str(body.get("message", json.dumps(body)) if isinstance(body, dict) else body or error)
        if endpoint.api_key and len(endpoint.api_key) > 5:
            cause = cause.replace(endpoint.api_key, "***")
        if status in (401, 403):
            return ModelError(_KEY.format(status=status))
        if status == 429:
            return ModelError(_LIMIT)
        if status == 404:
            return ModelError(_UNKNOWN_MODEL.format(name=endpoint.name))
        if status or body:
            phrase = _REFUSED.format(status=status or "stream", cause=cause[:300])
            if status in (400, 422, 500) and (refused := _refused_parameter(cause.lower(), parameters)):
                return Unsupported(phrase, refused)
            return ModelError(phrase)
        if isinstance(error, TimeoutError) or "Timeout" in type(error).__name__:
            return ModelError(_TIMEOUT.format(seconds=f"{self._patience(endpoint):g}"))
        if isinstance(error, ValueError | TypeError | LookupError | AttributeError):
            return MalformedReply()
        return ModelError(_CUT_OFF if begun else _UNREACHABLE)


def _refused_parameter(cause: str, parameters: Mapping[str, Any]) -> str | None:
    if "temperature" in parameters and "temperature" in cause:
        return "temperature"
    if "response_format" in parameters and any(word in cause for word in ("response_format", "schema", "grammar")):
        return str(parameters["response_format"]["type"])
    return None


def _usage(message: AIMessage) -> Tokens | None:
    usage = message.usage_metadata
    if not usage:
        return None
    return {
        "input_tokens": usage["input_tokens"],
        "output_tokens": usage["output_tokens"],
        "total_tokens": usage["total_tokens"],
        "cached_tokens": usage.get("input_token_details", {}).get("cache_read", 0),
    }
