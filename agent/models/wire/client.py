"""ChatOpenAI, reading its stream with our readers. Importing this takes a second."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import httpx2
import openai
from langchain_core.callbacks import AsyncCallbackManagerForLLMRun
from langchain_core.messages import AIMessageChunk, BaseMessage
from langchain_core.messages.ai import UsageMetadata
from langchain_core.outputs import ChatGenerationChunk
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from ..endpoint import Endpoint
from ..network import proxy_for
from . import attached, responses
from .arriving import Arriving
from .events import Events
from .failures import Refusal

_CONNECT_SECONDS = 10
_DRAIN_SECONDS = 0.2


@dataclass(frozen=True, repr=False)
class Request:
    messages: Sequence[Mapping[str, Any]]
    fields: Mapping[str, Any]
    reply: Arriving
    on_event: Callable[[str], None]
    """Called at each sign of progress, with the text that it brought."""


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
            http_async_client=httpx2.AsyncClient(transport=transport, follow_redirects=True),
            http_client=httpx2.Client(transport=httpx2.BaseTransport()),
        )

    def as_sent(self, messages: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
        pairs = zip(self._get_request_payload(_plain(messages))["messages"], messages, strict=True)
        return [attached.attach(sent, attached.attached_to(message)) for sent, message in pairs]

    async def send(self, request: Request) -> None:
        """Through `astream`, so that tracing sees the call."""
        async for _ in self.astream(_plain(request.messages), request=request):
            pass

    async def _astream(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: AsyncCallbackManagerForLLMRun | None = None,
        **kwargs: Any,
    ) -> AsyncIterator[ChatGenerationChunk]:
        request: Request = kwargs["request"]
        reply, events = request.reply, Events()
        translate = responses.Translator().chunks if "api" in request.fields else lambda event: iter([event])

        def take(found: Iterator[dict[str, Any]]) -> str:
            pieces = []
            for event in found:
                pieces.append("".join(map(reply.add, translate(event))))
                request.on_event(pieces[-1])
            return "".join(pieces)

        response = await self._post(request)
        try:
            received = response.aiter_bytes()
            async for data in received:
                if text := take(events.feed(data)):
                    yield ChatGenerationChunk(message=AIMessageChunk(content=text))
                if reply.done:
                    await _drain(received)
                    break
        except httpx2.TransportError:
            if not reply.finish_reason:
                raise
        finally:
            await response.aclose()
        yield _last_chunk(take(events.close()), reply)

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


def _plain(messages: Sequence[Mapping[str, Any]]) -> Any:
    names = frozenset(attached.names_in(messages))
    return [attached.without(message, names) for message in messages]


async def _drain(received: AsyncIterator[bytes]) -> None:
    """A connection is used again only if it was read to its end, but some servers never end theirs."""
    with suppress(TimeoutError, httpx2.TransportError):
        async with asyncio.timeout(_DRAIN_SECONDS):
            async for _ in received:
                pass


def _last_chunk(text: str, reply: Arriving) -> ChatGenerationChunk:
    """What a trace shows beside the text."""
    chunk = AIMessageChunk(content=text, tool_calls=reply.message("").tool_calls, chunk_position="last")
    if usage := reply.usage:
        sent, written = usage["input_tokens"], usage["output_tokens"]
        chunk.usage_metadata = UsageMetadata(input_tokens=sent, output_tokens=written, total_tokens=sent + written)
    return ChatGenerationChunk(message=chunk, generation_info={"finish_reason": reply.finish_reason})
