"""ChatOpenAI, reading its stream with our readers. Importing this takes a second."""

import asyncio
import math
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping, Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass
from typing import Any

import httpx2
import openai
from langchain_core.callbacks import AsyncCallbackManager, AsyncCallbackManagerForLLMRun
from langchain_core.messages import AIMessageChunk, BaseMessage
from langchain_core.messages.ai import UsageMetadata
from langchain_core.outputs import ChatGenerationChunk
from langchain_core.runnables import ensure_config
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from ..endpoint import Endpoint
from ..network import proxy_for
from . import attached, responses
from .arriving import Arriving
from .failures import Refusal
from .reading import Reading

_CONNECT_SECONDS = 10
_DRAIN_SECONDS = 0.2
_TRACE_EVERY = 0.5  # seconds. LangChain takes longer over a chunk than all of our readers do, and keeps each.
_UNPACED, _SLICE, _A_READ = 64_000, 8_000, 250  # bytes, and what a read costs in them
_PAUSE = 0.003
_ERROR_BYTES, _ERROR_SECONDS = 100_000, 5


@dataclass(frozen=True, repr=False)
class Request:
    messages: Sequence[Mapping[str, Any]]
    fields: Mapping[str, Any]
    reply: Arriving
    on_events: Callable[[Sequence[str]], None]
    """Called at each sign of life, with the pieces of text that it brought."""


class Client(ChatOpenAI):
    """The stock class drops what providers attach, joins fragments by index alone and completes cut arguments."""

    @classmethod
    def at(cls, endpoint: Endpoint, patience: float) -> "Client":
        proxy = proxy_for(endpoint.base_url)
        transport = httpx2.AsyncHTTPTransport(proxy=proxy, limits=openai.DEFAULT_CONNECTION_LIMITS)
        return cls(
            name="ChatOpenAI",  # in traces
            model=endpoint.name,
            base_url=endpoint.base_url or None,
            api_key=SecretStr(endpoint.api_key or "none"),
            timeout=httpx2.Timeout(patience, connect=_CONNECT_SECONDS),
            max_retries=0,
            use_responses_api=False,
            # With a transport of its own, a client takes no proxy from the environment. The blocking one is unused.
            openai_proxy=None,
            http_async_client=httpx2.AsyncClient(
                transport=transport, follow_redirects=True, event_hooks={"response": [_shorten_error]}
            ),
            http_client=httpx2.Client(transport=httpx2.BaseTransport()),
        )

    def as_sent(self, messages: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
        """The window's messages need no converting, which would be most of the work."""
        converted = iter(self._get_request_payload(_plain([m for m in messages if not _is_bare(m)]))["messages"])
        return [
            {"content": message["content"], "role": message["role"]}
            if _is_bare(message)
            else attached.attach(next(converted), attached.attached_to(message))
            for message in messages
        ]

    async def send(self, request: Request) -> None:
        """Through `astream` if anything traces the call."""
        traced = AsyncCallbackManager.configure(ensure_config().get("callbacks")).handlers
        async for _ in self.astream(_plain(request.messages), request=request) if traced else self._read(request):
            pass

    async def _astream(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: AsyncCallbackManagerForLLMRun | None = None,
        **kwargs: Any,
    ) -> AsyncIterator[ChatGenerationChunk]:
        request: Request = kwargs["request"]
        async with aclosing(self._read(request)) as texts:
            async for text in texts:
                yield ChatGenerationChunk(message=AIMessageChunk(content=text))
        yield _last_chunk(request.reply)

    async def _read(self, request: Request) -> AsyncGenerator[str]:
        """Fills the request's reply, and gives its text in the pieces that a trace shows."""
        reply, reading = request.reply, Reading(request.reply, request.fields, request.on_events)
        untraced: list[str] = []
        traced_at = -math.inf
        response = await self._post(request)
        try:
            async with aclosing(_paced(response.aiter_bytes())) as received:
                async for data in received:
                    if text := reading.feed(data):
                        untraced.append(text)
                    if untraced and (now := time.monotonic()) - traced_at > _TRACE_EVERY:
                        yield "".join(untraced)
                        untraced, traced_at = [], now
                    if reading.is_over:
                        await _drain(received)
                        break
        except httpx2.TransportError:
            if not reply.finish_reason:
                raise
        finally:
            await response.aclose()
        if rest := "".join(untraced) + reading.close():
            yield rest

    async def _post(self, request: Request) -> httpx2.Response:
        if "api" in request.fields:
            path, body = "/responses", responses.request(request.messages, request.fields)
        else:
            body = {"messages": request.messages, "stream_options": {"include_usage": True}, **request.fields}
            path, body = "/chat/completions", {name: value for name, value in body.items() if value is not None}
        body |= {"model": self.model_name, "stream": True}
        try:
            response: httpx2.Response = await self.root_async_client.post(
                path, body=body, cast_to=httpx2.Response, stream=True
            )
        except openai.APIStatusError as error:
            raise Refusal(error.status_code, error.body, error.response.headers) from None
        return response


def _is_bare(message: Mapping[str, Any]) -> bool:
    return len(message) == 2 and message["role"] in ("user", "assistant") and isinstance(message.get("content"), str)


def _plain(messages: Sequence[Mapping[str, Any]]) -> Any:
    names = frozenset(attached.names_in(messages))
    return [attached.without(message, names) for message in messages]


async def _paced(received: AsyncIterator[bytes]) -> AsyncGenerator[bytes]:
    """At most about 2 MB a second, far above any model. Bytes that are waiting would never let another turn run."""
    credit = _UNPACED
    async for data in received:
        for start in range(0, len(data), _SLICE):
            yield (part := data[start : start + _SLICE])
            if (credit := credit - max(len(part), _A_READ)) <= 0:
                await asyncio.sleep(_PAUSE)
                credit = _SLICE


async def _shorten_error(response: httpx2.Response) -> None:
    """The SDK reads all of an error's body, and httpx all of a redirect's."""
    read = response.aiter_bytes

    async def beginning(chunk_size: int | None = None) -> AsyncIterator[bytes]:
        body = bytearray()
        with suppress(TimeoutError, httpx2.TransportError):
            async with asyncio.timeout(_ERROR_SECONDS):
                async for data in read():
                    body += data
                    if len(body) > _ERROR_BYTES:
                        break
        await response.aclose()
        yield bytes(body[:_ERROR_BYTES])

    if not response.is_success:
        response.aiter_bytes = beginning  # type: ignore[method-assign, assignment]


async def _drain(received: AsyncIterator[bytes]) -> None:
    """A connection is used again only if it was read to its end, but some servers never end theirs."""
    with suppress(TimeoutError, httpx2.TransportError):
        async with asyncio.timeout(_DRAIN_SECONDS):
            async for _ in received:
                pass


def _last_chunk(reply: Arriving) -> ChatGenerationChunk:
    """What a trace shows beside the text."""
    chunk = AIMessageChunk(content="", tool_calls=reply.message("").tool_calls, chunk_position="last")
    if usage := reply.usage:
        sent, written = usage["input_tokens"], usage["output_tokens"]
        chunk.usage_metadata = UsageMetadata(input_tokens=sent, output_tokens=written, total_tokens=sent + written)
    return ChatGenerationChunk(message=chunk, generation_info={"finish_reason": reply.finish_reason})
