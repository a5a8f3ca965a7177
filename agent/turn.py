"""A skill's handle on the turn: what was said, the model, and the tools. Each use is recorded."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, overload

from langchain_core.messages import AIMessage, BaseMessage, convert_to_openai_messages
from langgraph.types import interrupt
from pydantic import ValidationError

from .context.assemble import Sources
from .context.memory import Hit, Recalled
from .context.window import WINDOW, Said
from .models.structured import FieldStream, Output, describe, parse, strict_schema
from .phrase import LANGUAGE_NAMES, Phrase, detect_language
from .preferences import Preferences
from .services import Services
from .state import plain, window_of
from .storage.record import Recorder
from .storage.record_types import ApprovalRequest, Verdict
from .tools import ToolInfo, ToolResult
from .tools.contract import Result, Tool


@dataclass
class Run:
    """What a turn knows beside the state. It is the graph's runtime context, so no checkpoint holds it."""

    user_id: str
    thread_id: str
    number: int
    message_id: str
    key: str
    now: datetime
    preferences: Preferences
    recorder: Recorder
    intent: str | None = None
    """Set when the user chose the skill."""
    pinned: Sequence[Said] = ()
    forked_from: Mapping[str, int] = field(default_factory=dict)
    """Ancestor thread → the turn at which this branch left it."""
    recalled: Recalled | None = None


class Turn:
    def __init__(self, services: Services, run: Run, state: Mapping[str, Any]) -> None:
        self._services, self._run = services, run
        self.state = state
        """The graph's state. `messages` is the window before this message."""
        self.text: str = state["user_input"]
        self.user_id, self.thread_id, self.number = run.user_id, run.thread_id, run.number
        self._request = Said(run.message_id, "user", self.text, run.number)
        self.key = run.key
        """The same in every retry and replay of this turn. Give it to tools that write."""
        self.now = run.now
        """When the user asked, in their time zone."""
        self.preferences = run.preferences
        self.language = detect_language(self.text)
        self.translation = run.preferences.translate_to(self.language)
        self.has_model = services.models.current() is not None
        self.web = services.settings.web
        self.embedder = services.embedder
        self.awaited: str | None = state["context"].get("awaiting")
        """The intent that the last reply expected an answer for."""
        self.pending: Mapping[str, Any] = state["context"].get("pending") or {}
        self.notebook = services.notebook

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
    ) -> Output:
        """One structured model call. Keep `instructions` constant and put what changes in `facts`.

        `stream` names the field that the user sees as it arrives.
        """
        follower = FieldStream(stream or "")

        def on_text(piece: str) -> None:
            if gained := follower.feed(piece):
                self._run.recorder.emit("token", {"text": gained})

        answer = await self._services.call_model(
            self._run.recorder,
            await self._sources(f"{instructions.strip()}\n\n{describe(output)}", facts, window, recall, exchange),
            purpose=purpose or self.state["intent"],
            temperature=temperature,
            schema=(output.__name__, strict_schema(output)),
            on_text=on_text if stream else None,
        )
        return parse(output, answer.text)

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
        return await self._services.call_model(
            self._run.recorder,
            await self._sources(instructions.strip(), facts, window, True, exchange),
            purpose=self.state["intent"],
            temperature=0.2,
            tools=definitions,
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
        run = self._run
        if run.recalled is None:
            known = [*window_of(self.state), self._request]
            run.recalled = await asyncio.to_thread(
                self._services.memory.recall, self.user_id, self.text, known, run.forked_from
            )
        return run.recalled

    async def _sources(
        self, instructions: str, facts: str, window: int, recall: bool, exchange: Sequence[BaseMessage]
    ) -> Sources:
        recalled = await self.recall() if recall else Recalled()

        def dated(text: str, when: float) -> str:
            """A remembered "tomorrow" misleads without its day."""
            return f"(said {datetime.fromtimestamp(when, self.now.tzinfo):%Y-%m-%d}) {text}"

        def quoted(hit: Hit) -> Said:
            ours = hit.thread_id == self.thread_id or hit.thread_id in self._run.forked_from
            name = hit.id if ours else f"{hit.thread_id}/{hit.id}"  # an imported id is unique only in its thread
            return Said(name, hit.name or hit.role, dated(hit.text, hit.created_at), hit.turn)

        profile = (
            f"Today is {self.now:%A %Y-%m-%d} ({self.now.tzinfo}). "
            f"The user's Japanese level is JLPT {self.preferences.level}. "
            f"Write translations in {LANGUAGE_NAMES[self.translation]}."
        )
        return Sources(
            instructions=f"{instructions}\n\n{profile}",
            request=self._request,
            window=window_of(self.state),
            window_limit=window,
            summary=self.state["history_summary"],
            pinned=self._run.pinned,
            memory=[dated(fact.text, fact.stated_at) for fact in recalled.facts],
            recalled=[quoted(hit) for hit in recalled.hits],
            facts=facts,
            exchange=convert_to_openai_messages(list(exchange)),
        )
