"""One skill's model calls in a turn, and what they mean for the message's path."""

import copy
import json
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from pydantic import BaseModel

from ..context.assemble import Sources
from ..context.window import Said
from ..errors import ModelError
from ..files import Attachment
from ..models.network import is_loopback
from ..models.structured import FieldStream, MalformedReply, Output, describe, parse, strict_schema
from ..reading import envelope
from ..reading.envelope import Envelope, Misread, Peer
from ..reading.parts import BETWEEN
from ..reading.path import HandedOn, Path
from ..state import plain
from .prompt import Material
from .vetting import Vetting

_AGAIN = "That answer failed a check: {reason}\nAnswer again, with the whole JSON object."
Through = Callable[[Callable[[], Awaitable[str]]], Awaitable[str]]
"""Makes a model call, or gives what it answered before."""


@dataclass(frozen=True)
class Question:
    """The arguments of `Turn.ask`."""

    instructions: str
    facts: str
    window: int
    stream: str | None
    temperature: float
    purpose: str
    recall: bool
    files: Sequence[Attachment] = ()


@dataclass(frozen=True)
class Reader:
    material: Material
    path: Path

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

    def with_part(self, facts: str) -> str:
        if (words := self.path.leg["words"]) is None:
            return facts
        which = f"Yours is: {words}" if words else "Deal only with the one that is your job."
        return f"The message holds several requests, and the others are answered separately. {which}\n{facts}".strip()

    async def answer(self, output: type[Output], question: Question, exchange: Sequence[BaseMessage]) -> Output:
        vetting = Vetting(self.material, f"{question.instructions}\n{describe(output)}")
        with self._withdrawing(question.stream) as settle:
            answer = parse(output, await self.ask(output, question, vetting, exchange))
            vetting.fields(answer)
            settle(answer)
        return answer

    async def by_example(self, output: type[Output], instructions: str, examples: Mapping[str, Output]) -> Output:
        run, vetting = self.material.run, Vetting(self.material, instructions)
        shown = [
            Said(f"example-{number}-{role}", role, text, -number)
            for number, (said, answer) in enumerate(examples.items(), 1)
            for role, text in (("user", said), ("assistant", answer.model_dump_json()))
        ]
        with run.failures.calling(run.recorder.record):
            reply = await self.material.services.call_model(
                run.recorder,
                Sources(instructions, self.material.request, shown),
                purpose=self.path.leg["intent"],
                temperature=0,
                schema=(output.__name__, strict_schema(output)),
                on_text=vetting.watch,
            )
        vetting.fields(answer := parse(output, reply.text))
        return answer

    async def ask(
        self,
        shape: type[BaseModel],
        question: Question,
        vetting: Vetting,
        exchange: Sequence[BaseMessage] = (),
        speaks: Callable[[dict[str, Any]], bool] | None = None,
        read: Callable[[str], object] | None = None,
    ) -> str:
        """The model's JSON. `speaks` says, from what has arrived, whether the streamed field is shown.

        `read` raises MalformedReply if the model should be asked again. By default it reads `shape`.
        """
        run, follower = self.material.run, FieldStream(question.stream or "")
        shown: bool | None = None

        def on_text(piece: str) -> None:
            nonlocal shown
            vetting.watch(piece)
            if gained := follower.feed(piece):
                if shown is None:
                    shown = (speaks(follower.so_far) if speaks else self.path.speaks_next) and self._catch_up()
                if shown:
                    run.stream(gained)

        instructions = f"{question.instructions.strip()}\n\n{describe(shape)}"
        sources = await self.material.sources(
            instructions, self.with_part(question.facts), question.window, question.recall, exchange, question.files
        )
        # Watching a call keeps it from being retried once it has begun, so it is for a slow model or a streamed one.
        watched = question.stream or is_loopback(self.material.services.endpoint().base_url)
        with run.failures.calling(run.recorder.record):
            answer = await self.material.services.call_model(
                run.recorder,
                sources,
                purpose=question.purpose,
                temperature=question.temperature,
                schema=(shape.__name__, strict_schema(shape)),
                on_text=on_text if watched else None,
                # The router has an answer of its own, so it leaves the turn's second ask to the skill.
                read=None if question.purpose == "router" else read or partial(parse, shape),
            )
        return answer.text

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
            with self._withdrawing(question.stream) as settle:
                text = await (through(call) if through else call())
                vetting.requests(text)
                with suppress(MalformedReply):
                    vetting.fields(read := parse(request, text))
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

    @contextmanager
    def _withdrawing(self, field: str | None) -> Iterator[Callable[[BaseModel | None], None]]:
        """Takes back what is streamed in here, unless the answer that it is given still has it."""
        run = self.material.run
        before = run.streamed

        def settle(answer: BaseModel | None) -> None:
            if not getattr(answer, field or "", ""):
                run.withdraw(before)

        try:
            yield settle
        except ModelError:
            run.withdraw(before)
            raise

    def _catch_up(self) -> bool:
        """Streams the earlier parts' answers, so that the tokens add up to the reply."""
        run, earlier = self.material.run, self.material.state.get("output")
        before = earlier["text"] + BETWEEN if earlier else ""
        if not before.startswith(run.streamed):
            return False
        run.stream(before[len(run.streamed) :])
        return True
