"""A skill's model calls."""

from collections.abc import Awaitable, Callable, Sequence, Set
from typing import Any, TypeVar, overload

from langchain_core.messages import AIMessage, BaseMessage
from pydantic import BaseModel

from ..context.window import WINDOW
from ..files import Attachment
from ..models.structured import Output
from ..tools import ToolInfo
from .asker import Question
from .base import TurnBase
from .reader import Through

Checked = TypeVar("Checked")


class WithModel(TurnBase):
    @property
    def model_failed(self) -> bool:
        """A model call has failed, and the graph will say so under this skill's reply."""
        return self._run.failures.unreported is not None

    @property
    def doubts_model(self) -> bool:
        """Part of an answer in this turn has failed a check, so the rest of it should decide nothing alone."""
        return self._run.failures.doubted

    @property
    def dropped(self) -> Set[str]:
        """The fields that were emptied in this turn, so that an empty one is not taken for "nothing to say"."""
        return self._run.failures.dropped

    async def ask(
        self,
        output: type[Output],
        instructions: str,
        *,
        facts: str = "",
        window: int = WINDOW,
        stream: str | None = None,
        temperature: float = 0.7,
        purpose: str | None = None,
        recall: bool = True,
        exchange: Sequence[BaseMessage] = (),
        files: Sequence[Attachment] = (),
    ) -> Output:
        """One structured model call. Keep `instructions` constant and put what changes in `facts`.

        `stream` names the field that the user sees as it arrives. A skill that catches its ModelError goes on as with
        no model: the graph adds the cause and Retry to the reply.

        `files` are fenced as data and cut to the budget.
        No other call takes them, so that a file's text can neither hand a message on nor ask for a tool.
        """
        question = Question(
            instructions, facts, window, stream, temperature, purpose or self._path.leg["intent"], recall, files
        )
        with self._run.failures.noted():
            return await self._reader.answer(output, question, exchange)

    @overload
    async def read(
        self,
        request: type[Output],
        instructions: str,
        *,
        check: None = None,
        facts: str = "",
        window: int = WINDOW,
        stream: str | None = None,
        temperature: float = 0,
        recall: bool = True,
        stay: bool = False,
        through: Through | None = None,
    ) -> Output: ...
    @overload
    async def read(
        self,
        request: type[Output],
        instructions: str,
        *,
        check: Callable[[Output], Awaitable[Checked]],
        facts: str = "",
        window: int = WINDOW,
        stream: str | None = None,
        temperature: float = 0,
        recall: bool = True,
        stay: bool = False,
        through: Through | None = None,
    ) -> Checked: ...
    async def read(
        self,
        request: type[Output],
        instructions: str,
        *,
        check: Callable[[Output], Awaitable[Any]] | None = None,
        facts: str = "",
        window: int = WINDOW,
        stream: str | None = None,
        temperature: float = 0,
        recall: bool = True,
        stay: bool = False,
        through: Through | None = None,
    ) -> Any:
        """A skill's first model call: like `ask`, but the model may also name work for other skills.

        If nothing is left for this one, it does not return. With `stay` it does, unless the other skill is urgent.
        `check` turns the request into what to act on, which is returned. If it raises Misread, the model is told why
        and answers once more; a second Misread is raised here, and the skill should then ask the user.
        A skill that can pause for an approval passes `through=partial(once, name)`, so that a resume reads the same.
        """
        question = Question(instructions, facts, window, stream, temperature, self._path.leg["intent"], recall)
        with self._run.failures.noted():
            return await self._reader.read(request, question, check, stay, through)

    def understood(self, request: BaseModel) -> None:
        """Shows a request that rules read, as `read` shows the model's."""
        self._reader.note(request, by_model=False)

    async def propose(
        self,
        instructions: str,
        exchange: Sequence[BaseMessage],
        tools: Sequence[ToolInfo],
        *,
        facts: str = "",
        window: int = WINDOW,
    ) -> AIMessage:
        """One step of a tool loop: the model answers, or asks for tools. `exchange` is the loop so far."""
        definitions = [
            {"type": "function", "function": {"name": t.name, "description": t.description, "parameters": t.schema}}
            for t in tools
        ]
        run, facts = self._run, self._reader.with_part(facts)
        sources = await self._material.sources(instructions.strip(), facts, window, True, exchange)
        with run.failures.noted(), run.failures.calling(run.recorder.record):
            return await self._services.call_model(
                run.recorder, sources, purpose=self._path.leg["intent"], temperature=0.2, tools=definitions
            )
