"""Recorded results in the place of tools, for a dry replay or a saved test."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from ..services import Services
from ..state import plain
from ..tools import ToolInfo, ToolResult
from ..tools.names import qualified
from ..tools.own import OWN, full_name

Source = Literal["recorded", "live", "not_run"]
NOT_RUN = "This call has no recording, so it was not run."


@dataclass(frozen=True)
class Answered:
    """One call and its result. `name` is `server__tool`."""

    name: str
    arguments: Mapping[str, Any]
    result: ToolResult

    @classmethod
    def of(cls, arguments: Mapping[str, Any], result: ToolResult) -> "Answered":
        """A call that never returned has no server, and its tool is the name that it was called by."""
        return cls(
            qualified(result.server, result.tool) if result.server else full_name(result.tool), arguments, result
        )


@dataclass
class StandIns:
    """Has what a turn uses of the Toolbox."""

    services: Services
    answers: Sequence[Answered]
    others: Sequence[ToolInfo]
    """The tools of other servers that the turn sees."""
    may_run: Sequence[str]
    """The names of those that run when a call has no recording."""
    now: float
    sources: list[Source] = field(default_factory=list)
    """For each call so far, in order."""
    _used: set[int] = field(default_factory=set)

    def tools(self) -> list[ToolInfo]:
        return [*(tool for tool in self.services.toolbox.tools() if tool.own), *self.others]

    async def ready(self, timeout: float) -> None:
        await self.services.toolbox.ready(timeout)

    def _matching(self, name: str, arguments: Mapping[str, Any]) -> list[int]:
        """A write of ours, known by its key, also matches a recording from before the tool gained a parameter."""
        name, sent = full_name(name), self.services.redact(plain(arguments))
        recorded = {at: each.arguments for at, each in enumerate(self.answers) if each.name == name}
        same = [at for at, old in recorded.items() if old == sent]
        if same or name in self.may_run:
            return same
        ours = (at for at in recorded if self.answers[at].result.server == OWN and recorded[at].get("key"))
        return [at for at in ours if _within(recorded[at], sent)]

    async def call(self, name: str, arguments: Mapping[str, Any], *, user_id: str, timezone: object) -> ToolResult:
        """Equal calls are answered in order, and the last of them as often as it is made."""
        server, _, tool = full_name(name).partition("__")
        if same := self._matching(name, arguments):
            self._used.add(at := next((at for at in same if at not in self._used), same[-1]))
            self.sources.append("recorded")
            result = self.answers[at].result
            return result if result.server else replace(result, server=server, tool=tool)
        if full_name(name) in self.may_run:
            self.sources.append("live")
            return await self.services.toolbox.call(name, arguments, user_id=user_id, timezone=timezone, now=self.now)
        self.sources.append("not_run")
        return ToolResult(server, tool, False, None, NOT_RUN)


def _within(old: Any, new: Any) -> bool:
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and _within(value, new[key]) for key, value in old.items())
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_within, old, new))
    return bool(old == new)
