"""Offers the model its tools, and checks the calls that it asks for."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from langchain_core.messages import BaseMessage, ToolMessage

from ..models.wire import attached
from ..models.wire.reasoning import split
from ..router.tool_match import most_relevant
from ..tools import ToolInfo
from ..turn import Turn
from .calls import DATA_RULE, Call, as_json
from .graph import Proposal

MAX_CALLS = 8
"""In one step."""
MAX_OTHER_TOOLS = 20
MAX_OTHER_TOKENS = 2400
"""For their definitions: a model with a context of 8,000 tokens must have room left for results."""
SERVER_WAIT = 10
"""Seconds to wait for servers that are still starting."""


@dataclass
class Proposer:
    turn: Turn
    instructions: str
    own: Mapping[str, Sequence[str]]
    facts: str

    async def propose(self, step: int, exchange: Sequence[BaseMessage]) -> Proposal:
        """Who must be asked is settled here, so that a permission given meanwhile cannot shift a resume's answers."""
        offered = await self._offer(step)
        instructions = f"{self.instructions.strip()}\n{DATA_RULE}"
        message = await self.turn.propose(instructions, exchange, offered, facts=self.facts)
        # Small models drop the server's prefix; that is harmless for our own tools only.
        tools = {tool.tool: tool for tool in offered if tool.own} | {tool.name: tool for tool in offered}
        used = {earlier.tool_call_id for earlier in exchange if isinstance(earlier, ToolMessage)}
        calls: list[Call] = []
        for asked in [*message.tool_calls, *message.invalid_tool_calls]:
            name, arguments = asked["name"] or "", asked["args"]
            call = Call(
                id=asked["id"] if asked["id"] and asked["id"] not in used else f"call_{step}_{len(calls)}",
                name=re.sub("[^A-Za-z0-9_-]", "_", name)[:64] or "unnamed",
                arguments=arguments if isinstance(arguments, dict) else {},
            )
            used.add(call.id)
            if not (tool := tools.get(name)):
                call.refusal = f"There is no tool {call.name}. The tools are: {', '.join(t.name for t in offered)}."
            elif not isinstance(arguments, dict):
                call.refusal = "The arguments were not a JSON object. Call the tool again with valid JSON."
            elif missing := [key for key in tool.schema.get("required") or () if key not in arguments]:
                call.refusal = f"Required arguments are missing: {', '.join(map(str, missing))}."
            elif len(calls) >= MAX_CALLS:
                call.refusal = f"At most {MAX_CALLS} calls run in one step."
            elif any((other.name, other.arguments) == (tool.name, arguments) for other in calls):
                call.refusal = "The same call is already in this step."
            else:
                call.name, call.server, call.tool, call.own = tool.name, tool.server, tool.tool, tool.own
                allowed = tool.own or tool.always_allow or tool.name in self.turn.preferences.allowed_tools
                call.needs_approval = not allowed
            calls.append(call)
        kept = message.additional_kwargs.get(attached.KEY) if calls else None
        return Proposal(text=split(message.text)[1], calls=list(map(as_json, calls)), attached=kept)

    async def _offer(self, step: int) -> list[ToolInfo]:
        # Later steps wait only after a restart, so that a server which never starts delays a turn once.
        if step == 1 or not any(tool.own for tool in self.turn.tools()):
            await self.turn.tools_ready(SERVER_WAIT)
        tools = self.turn.tools()
        others = [replace(tool, description=tool.description[:600]) for tool in tools if not tool.own]
        return [
            *(_narrowed(tool, self.own[tool.tool]) for tool in tools if tool.own and tool.tool in self.own),
            *await most_relevant(self.turn, others, MAX_OTHER_TOOLS, MAX_OTHER_TOKENS),
        ]


def _narrowed(tool: ToolInfo, parameters: Sequence[str]) -> ToolInfo:
    properties = {name: value for name, value in tool.schema.get("properties", {}).items() if name in parameters}
    return replace(tool, schema={**tool.schema, "properties": properties})
