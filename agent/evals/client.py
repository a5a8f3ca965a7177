"""The model client of an evaluation: it counts each call, and can record its reply or replay it."""

import asyncio
import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

from langchain_core.messages import AIMessage

from ..errors import ModelError
from ..models.chat import ChatClient, Exchange, ToolsRefused, Unsupported
from ..models.endpoint import Endpoint
from ..models.wire.wording import NO_TOOLS
from ..phrase import Phrase
from ..reading.checks import Unusable
from ..settings import Settings
from ..storage.record_types import ModelCall
from .recording import Recorded, Recording
from .take import TAKE, Call


class EvalClient(ChatClient):
    def __init__(self, settings: Settings, record: Recording | None, replay: Recording | None) -> None:
        super().__init__(settings)
        self._record, self._replay = record, replay

    async def complete(
        self,
        endpoint: Endpoint,
        messages: Sequence[Mapping[str, Any]],
        parameters: Mapping[str, Any],
        report: Exchange,
        on_text: Callable[[str], None] | None = None,
    ) -> AIMessage:
        take, purpose = TAKE.get(), cast(ModelCall, report)["purpose"]  # the report is the record's entry
        live = await asyncio.wrap_future(take.live)
        order = 1 + sum(call.purpose == purpose for call in take.calls)
        digest = hashlib.sha256(json.dumps(messages).encode()).hexdigest()[:12]
        entry = Recorded(conversation=take.conversation, turn=take.turn, purpose=purpose, order=order, prompt=digest)
        call = Call(purpose, before_reply=not live.outcome.done())
        take.calls.append(call)
        try:
            if self._replay:
                answer = _replayed(self._replay, entry, call, report, on_text)
            else:
                answer = await super().complete(endpoint, messages, parameters, report, on_text)
        except Unusable:  # cut short by a check, as it will be in a replay
            self._keep(entry, text=report["reply"])
            raise
        except ModelError as error:
            if type(error) is Unsupported:  # asked again at once, as the same call
                take.calls[:] = [each for each in take.calls if each is not call]
                raise
            call.error = str(error)
            self._keep(entry, error=call.error)
            raise
        if usage := report["usage"]:
            call.input_tokens, call.output_tokens = usage["input_tokens"], usage["output_tokens"]
        self._keep(entry, text=answer.text, tool_calls=[*answer.tool_calls, *answer.invalid_tool_calls], usage=usage)
        return answer

    def _keep(self, entry: Recorded, **reply: Any) -> None:
        if self._record:
            self._record.replies[entry.key] = entry.model_copy(update=reply)


def _replayed(
    recording: Recording, asked: Recorded, call: Call, report: Exchange, on_text: Callable[[str], None] | None
) -> AIMessage:
    reply = recording.replies.get(asked.key)
    if reply is None:
        raise ModelError(f"No reply is recorded for call {asked.order} of this purpose. Record the conversation again.")
    call.other_prompt = reply.prompt != asked.prompt
    if reply.error:
        kind = ToolsRefused if reply.error.startswith(NO_TOOLS.en) else ModelError
        raise kind(Phrase.same(reply.error))
    report["reply"], report["usage"] = reply.text, reply.usage
    report["requested_tools"] = [{"name": each["name"], "arguments": each["args"]} for each in reply.tool_calls]
    if on_text and reply.text:
        on_text(reply.text)
    return AIMessage(
        reply.text,
        tool_calls=[each for each in reply.tool_calls if each["type"] == "tool_call"],
        invalid_tool_calls=[each for each in reply.tool_calls if each["type"] != "tool_call"],
    )
