"""A skill's tool calls."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, overload

from langgraph.types import interrupt

from .. import allowance
from ..state import plain
from ..storage.record_types import ApprovalRequest, Verdict
from ..tools import ToolInfo, ToolResult
from ..tools.contract import Result, Tool
from .base import TurnBase
from .given import given_to, note_result, note_tools
from .journal import is_ours, name_of


class WithTools(TurnBase):
    @property
    def used_other_server(self) -> bool:
        """A tool that is not ours has run, or was asked about. A run on a new branch would repeat that."""
        record = self._run.recorder.record
        attempts = [*record.get("attempts", ()), record]
        asked = bool(record.get("decisions")) or any(attempt["decisions"] for attempt in record.get("attempts", ()))
        return asked or any(not is_ours(name_of(call)) for attempt in attempts for call in attempt["tool_calls"])

    @overload
    async def call(self, tool: Tool[Result], /, **arguments: Any) -> Result: ...
    @overload
    async def call(self, tool: str, /, **arguments: Any) -> Any: ...
    async def call(self, tool: Tool[Any] | str, /, **arguments: Any) -> Any:
        """A tool's structured result: the Tool's model, or JSON for a bare name. Raises ToolError with the cause."""
        if isinstance(tool, str):
            return (await self.run_tool(tool, plain(arguments))).checked()
        return tool.result.model_validate(await self.call(tool.name, **arguments))

    async def run_tool(self, name: str, arguments: Mapping[str, Any], *, in_loop: bool = False) -> ToolResult:
        """Like `call`, but a failure is a result. A retry does not run another server's tool again."""
        redact, unrepeatable = self._services.redact, not is_ours(name)
        read_only = unrepeatable and any(tool.read_only for tool in self.tools() if tool.name == name)
        earlier = self.journal.result(name, arguments, in_loop=in_loop, read_only=read_only)
        with self._run.recorder.span(
            "tool_calls", server=None, tool=name, arguments=redact(dict(arguments)), result=None
        ) as entry:
            if earlier:
                entry["reused"] = True
                note_result(entry, earlier)
                return earlier
            if unrepeatable:
                await self.journal.save()
            result = await self._toolbox.call(
                name, dict(arguments), user_id=self.user_id, timezone=str(self.now.tzinfo)
            )
            result = replace(result, data=redact(result.data), text=redact(result.text))
            note_result(entry, result)
            allowance.spend(len(result.text) if unrepeatable else 0)
        if unrepeatable:
            await self.journal.save()
        return result

    def tools(self) -> list[ToolInfo]:
        tools = self._toolbox.tools()
        note_tools(given_to(self._run, self._services), tools)
        return tools

    async def tools_ready(self, timeout: float) -> None:
        """Just after a start, `tools` lacks the servers that are still connecting."""
        await self._toolbox.ready(timeout)

    def approve(self, server: str, tool: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """Pauses the graph until the user decides. The skill then runs again from its start, and this returns
        `{"action": "approve" | "edit" | "reject", "arguments": the ones to use}`."""
        request = ApprovalRequest(server=server, tool=tool, arguments=dict(arguments))
        self.journal.commit()
        decision: Verdict = self.journal.decision(request) or interrupt(request)
        edited = decision["action"] == "edit"
        return {"action": decision["action"], "arguments": decision["arguments"] if edited else dict(arguments)}
