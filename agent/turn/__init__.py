"""A skill's handle on the turn: what was said, the model, and the tools. Each use is recorded."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar, overload

from langchain_core.messages import AIMessage, BaseMessage
from langgraph.types import interrupt
from pydantic import BaseModel, ValidationError

from ..context.memory import Recalled
from ..context.window import WINDOW, Said
from ..errors import ToolError
from ..files import NO_WORDS, Attachment, points_at_a_file
from ..models.structured import Output
from ..phrase import Phrase, detect_language
from ..reading.envelope import Peer
from ..reading.parts import parts_of
from ..reading.path import HandedOn, Path
from ..services import Services
from ..state import plain
from ..storage.record_types import ApprovalRequest, Verdict
from ..storage.undo import Write
from ..tools import ToolInfo, ToolResult
from ..tools.contract import Result, Tool
from .asker import Question
from .prompt import Material
from .reader import Reader, Through
from .run import Run

__all__ = ["Run", "Turn"]
Checked = TypeVar("Checked")


class Turn:
    def __init__(
        self,
        services: Services,
        run: Run,
        state: Mapping[str, Any],
        skills: Sequence[Peer] = (),
        path: Path | None = None,
    ) -> None:
        self._services, self._run = services, run
        self._path = path = path or Path.of({}, state["intent"] or "")
        self.state = state
        """The graph's state. `messages` is the window before this message."""
        self.message: str = state["user_input"]
        self.text = path.leg["words"] or self.message
        """The message, or this skill's part of it when it holds several requests."""
        self.user_id, self.thread_id, self.number = run.user_id, run.thread_id, run.number
        self.key = run.key + path.key_suffix
        """The same in every retry and replay of this turn. Give it to tools that write."""
        self.now = run.now
        """When the user asked, in their time zone."""
        self.preferences = run.preferences
        self.attachment: Attachment | None = run.files.get(run.number)
        """The file sent with this message. Only the user's own words may ask for a write, so preview what it says."""
        self.files = list(run.files.values())
        """The thread's latest files, newest first, with this message's."""
        self.file_alone = self.attachment is not None and self.message == NO_WORDS
        """A file and no words. A hint of 2 claims it, by `sort_of(file)`; conversation takes the rest with 1."""
        self.language = run.preferences.language if self.file_alone else detect_language(self.message)
        self.translation = run.preferences.translate_to(self.language)
        self.has_model = services.has_capable_model()
        self.has_small_model = not self.has_model and services.models.current() is not None
        """The model is too small to read a message, so a skill works as with none."""
        self.web = services.settings.web
        self.embedder = services.embedder
        self.awaited: str | None = state["context"].get("awaiting")
        """The intent that the last reply expected an answer for."""
        self.pending: Mapping[str, Any] = state["context"].get("pending") or {}
        self.notebook, self.writes = services.notebook, services.writes
        self._material = Material(services, run, state, skills, self.language, self.translation)
        self._reader = Reader(self._material, path)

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

    @property
    def used_other_server(self) -> bool:
        """A tool that is not ours has run. It takes no `key`, so running the turn again would repeat its work."""
        own = {tool.server for tool in self.tools() if tool.own}
        return any(call["server"] and call["server"] not in own for call in self._run.recorder.record["tool_calls"])

    @property
    def file_meant(self) -> Attachment | None:
        """This message's file, or the thread's latest if the words speak of one ("this file", 添付)."""
        return self.attachment or (self.files[0] if self.files and points_at_a_file(self.text) else None)

    def pending_as(self, shape: type[Result], under: str = "") -> Result | None:
        """The last reply's `pending`, or the key `under` of it. None if there is none, or it has another shape."""
        kept = self.pending.get(under) if under else self.pending
        try:
            return shape.model_validate(kept) if kept else None
        except ValidationError:  # another skill's, or edited in the inspector
            return None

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

    def hand_on(self, reason: str, to: str | None = None, *, or_fallback: bool = True) -> None:
        """Leaves the message to the intent `to`, else to the classifier's next choice, else to the fallback.

        It returns only if the message cannot go on, and the skill must then answer it.
        """
        to = to or self._path.runner_up((self.state["route"] or {}).get("scores", {}))
        if or_fallback or any(skill.intent == to and not skill.fallback for skill in self._material.skills):
            self._reader.hand_on(reason, to, "context")

    def share(self, reason: str, *, goes_last: bool = False) -> None:
        """Has the message answered by others too: those that `read` named, else the fallback."""
        path = self._path
        fallback = next((skill.intent for skill in self._material.skills if skill.fallback), None)
        if fallback and fallback != path.leg["intent"] and not path.shared and not path.final:
            path.hand_to(fallback, reason, "context")["words"] = self.text
        path.leg["at"] = len(self.message) + 1 if goes_last else -1

    def step_aside(self, state: Mapping[str, Any]) -> None:
        """Sets the skill's state keys and leaves the reply to those still to answer. With none, it returns."""
        if self._path.shared:
            raise HandedOn(state)

    def take_back(self, write: Write) -> None:
        """Leaves the turn to the `undo` of the skill that wrote. It returns only if that skill is gone."""
        self._reader.hand_on("It made the change that is to be undone.", write.intent, "context", write.id)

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

    @overload
    async def call(self, tool: Tool[Result], /, **arguments: Any) -> Result: ...
    @overload
    async def call(self, tool: str, /, **arguments: Any) -> Any: ...
    async def call(self, tool: Tool[Any] | str, /, **arguments: Any) -> Any:
        """A tool's structured result: the Tool's model, or JSON for a bare name. Raises ToolError with the cause."""
        if isinstance(tool, str):
            return (await self.run_tool(tool, plain(arguments))).checked()
        return tool.result.model_validate(await self.call(tool.name, **arguments))

    async def run_tool(self, name: str, arguments: Mapping[str, Any]) -> ToolResult:
        """Like `call`, but a failure is a result."""
        redact = self._services.redact
        with self._run.recorder.span(
            "tool_calls", server=None, tool=name, arguments=redact(dict(arguments)), result=None
        ) as entry:
            result = await self._services.toolbox.call(
                name, dict(arguments), user_id=self.user_id, timezone=str(self.now.tzinfo)
            )
            result = replace(result, data=redact(result.data), text=redact(result.text))
            entry["server"], entry["tool"] = result.server, result.tool
            if result.ok:
                entry["result"] = result.text if result.data is None else result.data
            else:
                entry["error"] = result.text
        return result

    def tools(self) -> list[ToolInfo]:
        return self._services.toolbox.tools()

    async def tools_ready(self, timeout: float) -> None:
        """Just after a start, `tools` lacks the servers that are still connecting."""
        await self._services.toolbox.ready(timeout)

    def approve(self, server: str, tool: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """Pauses the graph until the user decides. The skill then runs again from its start, and this returns
        `{"action": "approve" | "edit" | "reject", "arguments": the ones to use}`."""
        decision: Verdict = interrupt(ApprovalRequest(server=server, tool=tool, arguments=dict(arguments)))
        edited = decision["action"] == "edit"
        return {"action": decision["action"], "arguments": decision["arguments"] if edited else dict(arguments)}

    def progress(self, step: Phrase) -> None:
        self._run.recorder.progress(step)

    async def recall(self) -> Recalled:
        """The user's lasting facts, and past messages outside the window that bear on this one."""
        return await self._material.recall()

    async def known(self) -> str:
        """What other skills have stored that bears on the message, for `facts`, so that a model does not deny it."""
        found = []
        for skill in self._material.skills:
            if skill.knows and skill.intent != self._path.leg["intent"]:
                with suppress(ToolError):
                    found.append(await skill.knows(self))
        return "\n".join(filter(None, found))

    async def history(self) -> Sequence[Said]:
        """The window before this message as a model sees it, with what the replies' cards showed."""
        return await self._material.window()

    async def last_data(self) -> dict[str, Any]:
        """The data of the reply before this message, or of this skill's part in it. Empty in a new thread."""
        if not self.state["messages"]:
            return {}
        since = self.state["messages"][-1].additional_kwargs.get("turn", 0)
        replies = await asyncio.to_thread(self._services.threads.replies, self.thread_id, since)
        return self._own(replies[-1].intent, replies[-1].data) if replies else {}

    async def earlier_answers(self) -> list[dict[str, Any]]:
        """The data of this skill's replies to this very message on other branches: what Regenerate must vary."""
        if not self._run.forked_from:
            return []
        replies = await asyncio.to_thread(self._services.threads.replies_under, self.user_id, self.number, self.key)
        parts = (part for reply in replies for part in parts_of(reply.intent, reply.data or {}))
        return [data for intent, data in parts if intent == self._path.leg["intent"]]

    def _own(self, intent: str | None, data: Mapping[str, Any] | None) -> dict[str, Any]:
        parts = dict(parts_of(intent, data or {}))
        return parts.get(self._path.leg["intent"]) or dict(data or {})
