"""One streamed call through ChatOpenAI, tried again while that may help, with every failure put into plain words."""

import asyncio
import random
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NotRequired, TypedDict

from langchain_core.messages import AIMessage

from ..errors import ModelError
from ..phrase import Phrase
from ..settings import Settings
from .endpoint import Endpoint
from .lifetime import ModelGone, says_gone
from .network import is_loopback, proxy_for
from .providers import provider_at
from .structured import MalformedReply
from .wire import dialect, wording
from .wire.arriving import Arriving, Tokens
from .wire.failures import Endless, Garbled, Refusal
from .wire.reasoning import Gate, is_unmarked

if TYPE_CHECKING:
    from .wire.client import Client

_LOCAL_TIMEOUT = 600  # two cores read about 25 prompt tokens a second, after loading the model
_TURN_TIMEOUT = 600
_KEPT_REASONING = 200_000  # characters in a record
_PAUSES = (0.5, 1.5)
"""Seconds before each further try, when the server names none."""
_LONGEST_WAIT = 15
"""For all of a call's pauses together."""


class Requested(TypedDict):
    name: str | None
    arguments: Any


class Retry(TypedDict):
    status: int
    seconds: float


class Exchange(TypedDict):
    """What was sent and what came back. A record's model call has these fields too, as mypy checks where they meet."""

    messages: list[dict[str, Any]]
    reply: str
    usage: Tokens | None
    finish_reason: NotRequired[str | None]
    requested_tools: NotRequired[list[Requested]]
    reasoning: NotRequired[str]
    retries: NotRequired[list[Retry]]


class Unsupported(ModelError):
    """The provider may have refused something optional: calling again without it can work."""

    def __init__(self, message: Phrase, parameter: str) -> None:
        super().__init__(message)
        self.parameter = parameter


class ToolsRefused(Unsupported):
    """The model answers, but not with tools on offer. Only the caller knows how to do without them."""

    def __init__(self, message: Phrase) -> None:
        super().__init__(message, "tools")


def patience(settings: Settings, endpoint: Endpoint) -> float:
    """The seconds for which a model may stay silent."""
    local = is_loopback(endpoint.base_url) or provider_at(endpoint.base_url).id in ("ollama", "lmstudio")
    seconds = settings.number("MADOGUCHI_MODEL_TIMEOUT", _LOCAL_TIMEOUT if local else 60)
    return max(seconds, _LOCAL_TIMEOUT) if endpoint.embedded else seconds


def time_limit(settings: Settings, endpoint: Endpoint | None) -> float:
    """The seconds that a turn may take, and so any one call."""
    return settings.number(
        "MADOGUCHI_TURN_TIMEOUT", max(_TURN_TIMEOUT, 2 * patience(settings, endpoint) if endpoint else 0)
    )


class ChatClient:
    """Holds one connection pool for each endpoint. Use it on one event loop."""

    def __init__(self, settings: Settings) -> None:
        settings.number("MADOGUCHI_MODEL_TIMEOUT", 60)  # a wrong value is reported at the start
        self._settings = settings
        self._clients: dict[Endpoint, Client] = {}
        self._reasons_unmarked: set[Endpoint] = set()
        self.refused: dict[Endpoint, frozenset[str]] = {}
        """What each endpoint is known, or turned out, to answer only without: see `dialect`."""

    def client(self, endpoint: Endpoint) -> "Client":
        """Blocks for a second the first time, importing the SDK."""
        if endpoint not in self._clients:
            from .wire.client import Client

            llm = Client.at(endpoint, patience(self._settings, endpoint))
            self.refused.setdefault(endpoint, dialect.known(endpoint, llm.profile or {}))
            self._clients.setdefault(endpoint, llm)
        return self._clients[endpoint]

    async def ready(self, endpoint: Endpoint) -> "Client":
        return self._clients.get(endpoint) or await asyncio.to_thread(self.client, endpoint)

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
        fields: dict[str, Any] = {"temperature": temperature}
        if endpoint.embedded:
            fields["max_tokens"] = reply_tokens
        if tools:
            fields["tools"] = list(tools)
        if schema and endpoint.json_schema:
            definition = {"name": schema[0], "schema": schema[1], "strict": True}
            fields["response_format"] = {"type": "json_schema", "json_schema": definition}
        elif schema:
            fields["response_format"] = {"type": "json_object"}
        return dialect.fields(fields, without)

    async def complete(
        self,
        endpoint: Endpoint,
        messages: Sequence[Mapping[str, Any]],
        parameters: Mapping[str, Any],
        report: Exchange,
        on_text: Callable[[str], None] | None = None,
    ) -> AIMessage:
        """Fills `report` as it goes, so that a failed or stopped call shows what was sent and what had arrived.

        `on_text` gets the answer as it arrives, without reasoning.
        """
        llm = await self.ready(endpoint)
        report.update({"messages": llm.as_sent(messages), "reply": "", "usage": None})
        # With no format to ask for, JSON is asked for in words.
        expects_json = "response_format" in parameters or "json_object" in self.refused[endpoint]
        pauses, waited = list(_PAUSES), 0.0
        while True:
            gate = Gate(expects_json=expects_json, unmarked=endpoint in self._reasons_unmarked)
            try:
                answer = await self._try(endpoint, parameters, report, gate, on_text)
            except Refusal as refusal:
                error = _explain(refusal, endpoint, parameters, report["messages"])
                shown = on_text and gate.has_passed
                if type(error) is not ModelError or shown or not (refusal.may_pass and pauses):
                    raise error from None
                pause, asked = pauses.pop(0) * random.uniform(0.75, 1.25), refusal.retry_after
                pause = pause if asked is None else asked
                if (waited := waited + pause) > _LONGEST_WAIT:
                    raise error from None
                report.setdefault("retries", []).append({"status": refusal.status, "seconds": round(pause, 2)})
                await asyncio.sleep(pause)
                continue
            if on_text and (rest := gate.rest(answer.text)):
                on_text(rest)
            return answer

    async def resend(
        self, endpoint: Endpoint, messages: Sequence[Mapping[str, Any]], wanted: Mapping[str, Any], report: Exchange
    ) -> None:
        """A recorded call, put as this endpoint needs it."""
        await self.ready(endpoint)
        fields = dialect.fields(wanted, refused := self.refused[endpoint])
        await self.complete(endpoint, dialect.messages(messages, fields, refused), fields, report)

    async def close(self) -> None:
        for llm in self._clients.values():
            await llm.root_async_client.close()

    async def _try(
        self,
        endpoint: Endpoint,
        parameters: Mapping[str, Any],
        report: Exchange,
        gate: Gate,
        on_text: Callable[[str], None] | None,
    ) -> AIMessage:
        from .wire.client import Request

        seconds, loop = patience(self._settings, endpoint), asyncio.get_running_loop()
        # For the calls that no turn waits for. A turn's own limit comes first.
        deadline = loop.time() + time_limit(self._settings, endpoint) + 1

        def on_events(pieces: Sequence[str]) -> None:
            silence.reschedule(min(loop.time() + seconds, deadline))
            for piece in pieces:
                if on_text and piece and (passed := gate.feed(piece)):
                    on_text(passed)

        reply = Arriving(parameters.get("tools"))
        try:
            async with asyncio.timeout_at(min(loop.time() + seconds, deadline)) as silence:
                await self._clients[endpoint].send(Request(report["messages"], parameters, reply, on_events))
        except (ModelError, Refusal):
            raise
        except Exception as error:
            if isinstance(error, Endless) or (reply.begun and loop.time() >= deadline):
                raise ModelError(wording.ENDLESS) from None
            raise _broken(error, endpoint, seconds, reply.begun) from None
        finally:
            reasoning, report["reply"] = reply.texts()
            if reasoning:
                report["reasoning"] = reasoning[:_KEPT_REASONING]
        if is_unmarked(reply.raw):
            self._reasons_unmarked.add(endpoint)
        elif report["reply"]:
            self._reasons_unmarked.discard(endpoint)
        answer = reply.message(report["reply"])
        report["usage"], report["finish_reason"] = reply.usage, reply.finish_reason
        report["requested_tools"] = [
            {"name": call["name"], "arguments": call["args"]}
            for call in (*answer.tool_calls, *answer.invalid_tool_calls)
        ]
        if reply.declined or str(reply.finish_reason).startswith(("content_filter", "refusal", "safety")):
            raise wording.declined(reply.declined, endpoint)
        # JSON mode can write spaces up to the limit. That is a blank reply, worth asking again.
        blank = not (answer.text or reasoning or report["requested_tools"])
        if not blank and (reply.finish_reason in ("length", "max_tokens") or not reply.is_whole(answer.text)):
            raise ModelError(wording.CUT_OFF)
        return answer


def _explain(
    refusal: Refusal, endpoint: Endpoint, parameters: Mapping[str, Any], messages: Sequence[Mapping[str, Any]]
) -> ModelError:
    refused = dialect.lesson(refusal, parameters, messages)
    if refused == "tools":
        return ToolsRefused(wording.quoting(wording.NO_TOOLS, refusal.cause, endpoint))
    phrase = wording.refused(refusal, endpoint)
    if says_gone(refusal.status, refusal.cause):
        return ModelGone(phrase)
    return Unsupported(phrase, refused) if refused else ModelError(phrase)


def _broken(error: Exception, endpoint: Endpoint, seconds: float, begun: bool) -> ModelError:
    kind = type(error.__cause__).__name__ + type(error).__name__
    if "Timeout" in kind and "Connect" not in kind:
        return ModelError(wording.TIMEOUT.format(seconds=f"{seconds:g}"))
    if isinstance(error, Garbled | ValueError | TypeError | LookupError | AttributeError | RecursionError):
        return MalformedReply("It could not be read.")
    if begun:
        return ModelError(wording.CUT_OFF)
    return ModelError(wording.NO_PROXY if proxy_for(endpoint.base_url) else wording.UNREACHABLE)
