"""One model call of a skill: what is sent, what is streamed, and what is taken back."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from langchain_core.messages import BaseMessage
from pydantic import BaseModel

from ..errors import ModelError
from ..files import Attachment
from ..models.network import is_loopback
from ..models.structured import FieldStream, Output, describe, parse, strict_schema
from ..reading.parts import BETWEEN
from ..reading.path import Path
from .prompt import Material
from .vetting import Vetting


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
class Asker:
    material: Material
    path: Path

    def with_part(self, facts: str) -> str:
        if (words := self.path.leg["words"]) is None:
            return facts
        which = f"Yours is: {words}" if words else "Deal only with the one that is your job."
        return f"The message holds several requests, and the others are answered separately. {which}\n{facts}".strip()

    async def answer(self, output: type[Output], question: Question, exchange: Sequence[BaseMessage]) -> Output:
        vetting = Vetting(self.material, f"{question.instructions}\n{describe(output)}")
        with self.withdrawing(question.stream) as settle:
            answer = parse(output, await self.ask(output, question, vetting, exchange))
            vetting.fields(answer)
            settle(answer)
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
            if question.stream and (gained := follower.feed(piece)):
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

    @contextmanager
    def withdrawing(self, field: str | None) -> Iterator[Callable[[BaseModel | None], None]]:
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
