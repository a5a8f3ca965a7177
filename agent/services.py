"""The long-lived parts that every turn uses."""

import asyncio
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import sqlalchemy as sa
from langchain_core.messages import AIMessage

from . import grants
from .context.assemble import Sources, assemble, budget_for, reply_room
from .context.memory import Memory
from .context.tokens import clip, estimate
from .errors import Conflict, ModelError
from .models.chat import ChatClient, ToolsRefused, Unsupported
from .models.embeddings import Embedder
from .models.endpoint import Endpoint
from .models.ladder import ChatModels
from .models.lifetime import ModelGone
from .models.size import Sizes
from .models.structured import BLANK, MalformedReply
from .models.wire import dialect
from .phrase import Phrase
from .settings import Settings
from .storage.database import open_database
from .storage.notebook import Notebook
from .storage.record import Recorder
from .storage.record_types import ModelCall, Usage
from .storage.threads import Threads
from .storage.turns import Turns
from .storage.undo import Writes
from .text.secrets import Json, redact, secrets_in
from .tools import Toolbox

_AGAIN = "That reply could not be used. {reason}\nAnswer again, {how}."
_QUOTED_TOKENS = 400
_NO_MODEL = Phrase(
    "チャットモデルがありません。設定で選んでください。",
    "There is no chat model. Choose one in Settings.",
    "当前没有聊天模型。请在设置中选择。",
)


class NoModel(Conflict, ModelError):
    """Within a turn: it was there when the turn began."""


@dataclass(frozen=True)
class Services:
    settings: Settings
    db: sa.Engine
    threads: Threads
    turns: Turns
    models: ChatModels
    chat: ChatClient
    embedder: Embedder
    memory: Memory
    toolbox: Toolbox
    notebook: Notebook
    writes: Writes
    hiders: Sequence[Callable[[str], str]]
    sizes: Sizes

    @classmethod
    def open(
        cls,
        settings: Settings,
        hiders: Sequence[Callable[[str], str]] = (),
        clock: Callable[[], float] | None = None,
        client: ChatClient | None = None,
    ) -> "Services":
        db = open_database(settings.database_url)
        embedder = Embedder(settings)
        return cls(
            settings,
            db,
            Threads(db),
            Turns(db, clock),
            ChatModels(settings),
            client or ChatClient(settings),
            embedder,
            Memory(db, embedder, clock, spare=Embedder(settings, background=True)),
            Toolbox(settings, clock, partial(grants.review, db)),
            Notebook(db),
            Writes(db),
            hiders,
            Sizes(settings),
        )

    def redact(self, value: Json) -> Json:
        return self.redactor()(value)

    def redactor(self) -> Callable[[Json], Json]:
        """For many values in a row: it looks the secrets up once."""
        secrets = [*secrets_in(self.settings.env), *self.models.secrets(), *self.toolbox.secrets()]
        return partial(redact, secrets=secrets, hiders=self.hiders)

    def has_capable_model(self) -> bool:
        return (endpoint := self.models.current()) is not None and not self.sizes.is_small(endpoint)

    def endpoint(self) -> Endpoint:
        if endpoint := self.models.current():
            return endpoint
        raise NoModel(_NO_MODEL)

    async def call_model(
        self,
        recorder: Recorder,
        sources: Sources,
        *,
        purpose: str,
        temperature: float,
        schema: tuple[str, Mapping[str, Any]] | None = None,
        tools: Sequence[Mapping[str, Any]] = (),
        on_text: Callable[[str], None] | None = None,
        read: Callable[[str], object] | None = None,
    ) -> AIMessage:
        """The one way to a model: assemble within its budget, send, and record what was sent.

        `read` raises MalformedReply for a text that cannot be used. The model is then told why and asked again, as it
        is when a step with tools is blank. That happens once in a record, and the second answer is not streamed.
        """
        send = partial(self._send, recorder, purpose=purpose, temperature=temperature, schema=schema, tools=tools)
        calls = recorder.record["model_calls"]
        asks_again = bool(read or tools) and not any(earlier.get("malformed") for earlier in calls)
        try:
            answer, call = await send(sources, on_text=on_text)
            reason = _fault(answer, read, bool(tools))
        except MalformedReply as garbled:
            if not asks_again:
                raise
            answer, call, reason = AIMessage(""), calls[-1], garbled.reason
        if not (reason and asks_again):
            return answer
        call["malformed"] = reason
        # Some chat templates want the roles to alternate, and most providers refuse an empty message.
        said = {"role": "assistant", "content": clip(answer.text, _QUOTED_TOKENS) or "(nothing)"}
        again = _AGAIN.format(reason=reason, how="or call a tool" if tools else "with the whole JSON object")
        exchange = [*sources.exchange, said, {"role": "user", "content": again}]
        answer, _ = await send(replace(sources, exchange=exchange), on_text=None)
        return answer

    async def _send(
        self,
        recorder: Recorder,
        sources: Sources,
        *,
        purpose: str,
        temperature: float,
        schema: tuple[str, Mapping[str, Any]] | None,
        tools: Sequence[Mapping[str, Any]],
        on_text: Callable[[str], None] | None,
    ) -> tuple[AIMessage, ModelCall]:
        """Goes without whatever the endpoint refuses, and remembers that if it then answers."""
        endpoint = self.endpoint()
        reserved = estimate(json.dumps(tools, ensure_ascii=False)) if tools else 0
        prompt = assemble(sources, budget_for(endpoint.context_tokens), reserved)
        await self.chat.ready(endpoint)
        without = self.chat.refused[endpoint]
        while True:
            parameters = self.chat.parameters(
                endpoint,
                without=without,
                temperature=temperature,
                reply_tokens=reply_room(endpoint.context_tokens),
                schema=schema,
                tools=tools,
            )
            messages = dialect.messages(prompt.messages, parameters, without)
            try:
                with recorder.span(
                    "model_calls",
                    purpose=purpose,
                    model=endpoint.name,
                    messages=messages,
                    parameters=parameters,
                    budget=prompt.budget,
                    estimate=prompt.tokens,
                    sections=prompt.sections,
                    marks=prompt.marks,
                    window_limit=sources.window_limit,
                    reply="",
                    usage=None,
                    cost=None,
                ) as call:
                    answer = await self.chat.complete(endpoint, messages, parameters, call, on_text)
            except Unsupported as refusal:
                if isinstance(refusal, ToolsRefused):
                    raise
                if refusal.parameter in without:
                    raise ModelError(refusal.phrase) from None
                without |= {refusal.parameter}
                continue
            except ModelGone as error:
                notice = await asyncio.to_thread(self.models.catalog.refused, endpoint)
                raise ModelGone(notice.added_to(error.phrase) if notice else error.phrase) from None
            self.models.catalog.answered(endpoint)
            self.chat.refused[endpoint] |= without
            call["cost"] = _cost(endpoint, call["usage"])
            return answer, call


def _fault(answer: AIMessage, read: Callable[[str], object] | None, with_tools: bool) -> str:
    if answer.tool_calls or answer.invalid_tool_calls:
        return ""
    try:
        if read:
            read(answer.text)
    except MalformedReply as error:
        return error.reason
    return BLANK if with_tools and not answer.text.strip() else ""


def _cost(endpoint: Endpoint, usage: Usage | None) -> float | None:
    if not usage or endpoint.input_price is None or endpoint.output_price is None:
        return None
    return (usage["input_tokens"] * endpoint.input_price + usage["output_tokens"] * endpoint.output_price) / 1e6
