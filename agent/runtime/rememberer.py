"""Keeps the lasting facts of a user's message. The rules' stand in until the model has read it, after the reply."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

from ..context.assemble import Sources
from ..context.memory import Fact, in_role, proposals
from ..context.memory.proposals import Proposals
from ..context.memory.rules import LONGEST_MESSAGE, Statement
from ..context.window import Said
from ..context.withholding import withheld_marks
from ..errors import MadoguchiError
from ..models.structured import describe, parse, strict_schema
from ..reading.parts import parts_of
from ..reading.path import answered
from ..state import State
from ..storage.record import Recorder, new_record
from ..storage.threads import Message, Thread
from ..storage.undo import KEY
from ..text.questions import ends_as_question
from ..turn import Run
from .engine import Engine


@dataclass(frozen=True)
class Unread:
    """A message that the model is still to read."""

    thread: Thread
    run: Run
    text: str
    reply_before: Message | None
    stored: Sequence[str]


class Rememberer:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._services = engine, engine.services
        self._urgent = {skill.intent for skill in engine.skills if skill.urgent}
        self._starters = {text for skill in engine.skills if skill.starter for text in skill.starter.to_json().values()}
        self._reading: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def note(self, thread: Thread, run: Run, text: str, state: State, reply: Mapping[str, Any] | None) -> Unread | None:
        """Blocks. `state` is the turn's last, and `reply` its data if it was answered."""
        memory, legs = self._services.memory, state.get("path") or []
        earlier = self._services.threads.replies(thread.id, run.number - 1)
        before = next((message for message in earlier if message.turn < run.number), None)
        shown = (before.data if before else None) or {}
        if in_role(reply, shown) or any(leg["intent"] in self._urgent for leg in answered(legs)):
            memory.revise(thread.user_id, run.message_id, [])  # an attempt that failed could not know
            return None
        # What a skill has stored is kept there alone, so that changing it or Undo leaves no stale copy.
        parts = [data for _, data in parts_of(None, reply or {})]
        stored = [data["undo"]["what"]["en"] for data in parts if "undo" in data]
        if len(stored) < len(parts):
            memory.observe(thread.user_id, thread.id, run.message_id, text)
        pressed = run.key.startswith(KEY) or text in self._starters or text in (shown.get("choices") or ())
        command = all(leg["read_by"] == "rules" for leg in answered(legs))
        if not reply or pressed or command or run.failures.doubted or not self._services.has_capable_model():
            return None
        worth = proposals.may_hold_a_fact(text, after_question=bool(before and ends_as_question(before.content)))
        before = None if before and before.id in state.get("edited_messages", ()) else before
        return Unread(thread, run, text, before, stored) if worth else None

    async def read(self, unread: Unread) -> None:
        """One message of a user at a time, since the next may change what this one tells."""
        lock = self._reading.setdefault(unread.run.user_id, asyncio.Lock())
        async with lock:
            with suppress(MadoguchiError):  # the rules' facts stand, and the record of the call holds the cause
                await self._read(unread)

    async def _read(self, unread: Unread) -> None:
        run, services, before = unread.run, self._services, unread.reply_before
        withheld, known = await asyncio.to_thread(self._known, run)
        if not (text := withheld.get(run.message_id, unread.text)):
            return
        before = None if before and before.id in withheld else before
        sources = Sources(
            instructions=f"{proposals.INSTRUCTIONS}\n\n{describe(Proposals)}",
            request=Said(run.message_id, "user", text[:LONGEST_MESSAGE], run.number),
            facts=proposals.context(known, before.content if before else "", unread.stored),
        )
        recorder = Recorder(new_record({}))
        try:
            answer = await services.call_model(
                recorder, sources, purpose="memory", temperature=0, schema=("Proposals", strict_schema(Proposals))
            )
        finally:
            for call in recorder.record["model_calls"]:
                call["marks"] |= {before.id: ("sent", "window")} if before else {}
                call["marks"] |= withheld_marks(call["marks"], withheld)
            await asyncio.to_thread(self._engine.add_calls, unread.thread, run.number, recorder.record["model_calls"])
        if (found := proposals.accepted(parse(Proposals, answer.text), text, known)) is not None:
            found = [Statement(each.topic, services.redact(each.text)) for each in found]
            await asyncio.to_thread(services.memory.revise, run.user_id, run.message_id, found)

    def _known(self, run: Run) -> tuple[Mapping[str, str], list[Fact]]:
        """What is withheld of the thread, and the facts. The user may have forgotten something since the reply."""
        memory = self._services.memory
        veil = memory.veil(run.user_id)
        # As they stood before this message: what the rules took from it is not known yet.
        past = {**run.forked_from, run.thread_id: run.number - 1}
        return veil.over(run.thread_id, run.number), veil.facts(memory.facts(run.user_id, past))[: proposals.MOST_KNOWN]
