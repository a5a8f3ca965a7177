"""A skill's first model call, and what it means for the message's path."""

import copy
import json
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from pydantic import BaseModel

from ..models.structured import MalformedReply, Output, describe, parse
from ..reading import envelope
from ..reading.envelope import Envelope, Misread, Peer
from ..reading.path import HandedOn, Path
from ..state import plain
from .asker import Asker, Question
from .vetting import Vetting

_AGAIN = "That answer failed a check: {reason}\nAnswer again, with the whole JSON object."
Through = Callable[[Callable[[], Awaitable[str]]], Awaitable[str]]
"""Makes a model call, or gives what it answered before."""


@dataclass(frozen=True)
class Reader(Asker):
    @property
    def others(self) -> list[Peer]:
        """The skills that the message may go to. An urgent one always may, unless it has refused a doubted model."""
        path, doubted = self.path, self.material.run.failures.doubted
        tried = {path.leg["intent"], *path.passed}
        return [
            skill
            for skill in self.material.skills
            if skill.intent != path.leg["intent"]
            and path.leg["decided_by"] != "user"
            and not (skill.urgent and doubted and skill.intent in path.passed)
            and (skill.urgent or (not path.final and (skill.fallback or skill.intent not in tried)))
        ]

    async def read(
        self,
        request: type[Output],
        question: Question,
        check: Callable[[Output], Awaitable[Any]] | None,
        stay: bool,
        through: Through | None,
    ) -> Any:
        shape: type[BaseModel] = request
        intents = tuple(skill.intent for skill in self.others)
        if intents:
            own = next(skill for skill in self.material.skills if skill.intent == self.path.leg["intent"])
            about = envelope.instructions(own, self.others)
            shape = envelope.around(request, intents)
            question = replace(question, instructions=f"{question.instructions.strip()}\n\n{about}")

        def path_after(text: str) -> Path | None:
            """None if the message would be handed on."""
            trial = Reader(self.material, copy.deepcopy(self.path))
            try:
                trial.follow(envelope.opened(text, intents), stay)
            except HandedOn:
                return None
            return trial.path

        def speaks(so_far: dict[str, Any]) -> bool:
            return bool((path := path_after(json.dumps(so_far))) and path.speaks_next)

        async def vetted(exchange: Sequence[BaseMessage] = ()) -> tuple[str, Output | None]:
            """Before anything in it is followed: an answer that is unusable says nothing of where the message goes."""
            vetting, read = Vetting(self.material, f"{question.instructions}\n{describe(shape)}", intents), None
            call = partial(
                self.ask, shape, question, vetting, exchange, (lambda _: False) if exchange else speaks, readable
            )
            with self.withdrawing(question.stream) as settle:
                text = await (through(call) if through else call())
                vetting.requests(text)
                with suppress(MalformedReply):
                    vetting.fields(read := parse(request, text), hands_on=envelope.opened(text, intents) != Envelope())
                settle(read)
            return text, read

        async def checked(text: str, read: Output | None) -> Any:
            read = read or parse(request, text)
            self.note(read, by_model=True)
            return await check(read) if check else read

        def readable(text: str) -> None:
            if path_after(text):  # a message that is handed on needs no request
                parse(request, text)

        text, first = await vetted()
        self.follow(envelope.opened(text, intents), stay)
        try:
            return await checked(text, first)
        except Misread as fault:
            exchange = [AIMessage(text), HumanMessage(_AGAIN.format(reason=fault))]
        return await checked(*await vetted(exchange))

    def note(self, request: BaseModel, by_model: bool) -> None:
        self.path.leg["request"] = plain(request)
        self.path.leg["read_by"] = "model" if by_model else "rules"

    def follow(self, said: Envelope, stay: bool) -> None:
        """Adds the legs that the model named. Raises HandedOn if none of the message is left for this skill."""
        path, by = self.path, self.path.leg["intent"]
        named = list(dict.fromkeys(part.skill for part in said.for_other_skills))
        if urgent := next((skill for skill in self.others if skill.urgent and skill.intent in named), None):
            path.drop_waiting()
            leg = path.hand_to(urgent.intent, f"The model raised it, reading for {by}.", "model")
            leg["words"], leg["at"] = None, -1
            raise HandedOn
        if path.final:
            return
        leaves = said.nothing_for_me and not stay
        if path.leg["words"] is None and len(named) > leaves:
            parts = [(part.skill, part.words) for part in said.for_other_skills]
            path.split(self.material.request.content, parts, keeps_one=not leaves)
            if leaves:
                raise HandedOn
        elif leaves:
            self.hand_on(f"Handed on by {by}, whose model call read it.", next(iter(named), None), "model")

    def hand_on(self, reason: str, to: str | None, decided_by: str, undo: str | None = None) -> None:
        """To the fallback, if `to` is None."""
        path, skills = self.path, self.material.skills
        to = to or next((skill.intent for skill in skills if skill.fallback), None)
        if (undo or not path.final) and to != path.leg["intent"] and any(skill.intent == to for skill in skills):
            path.hand_to(str(to), reason, decided_by)["undo"] = undo
            raise HandedOn
