"""What lets Retry go on where an attempt ended: its steps, the user's decisions and the tools' results.

All of it is in the turn's record, so it needs no checkpoint.
"""

from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from contextvars import ContextVar
from typing import Any, TypeVar, cast

from ..state import plain
from ..storage.record import Recorder, kept_in
from ..storage.record_types import ApprovalRequest, ToolCall, Verdict
from ..tools import ToolResult
from ..tools.names import prefix, qualified
from ..tools.own import OWN, full_name
from .given import recorded_result
from .run import Run

Json = TypeVar("Json")
CURRENT: ContextVar["Journal"] = ContextVar("journal")
"""That of the skill which is running."""
INTERRUPTED = "The call was interrupted and may have taken effect, so it was not repeated. Check before asking again."


def is_ours(name: str) -> bool:
    return "__" not in name or name.startswith(prefix(OWN))


def name_of(call: ToolCall) -> str:
    """A call that never returned has no server, and its tool is the name that it was called by."""
    return qualified(call["server"], call["tool"]) if call["server"] else full_name(call["tool"])


class Journal:
    """For one run of one node. `place` tells a skill's visits in one turn apart."""

    def __init__(self, run: Run, redact: Callable[[Any], Any], intent: str, place: int) -> None:
        self._run, self.redact, self.intent, self._place = run, redact, intent, place
        self._keys: Counter[str] = Counter()
        self._decided: set[int] = set()

    @property
    def recorder(self) -> Recorder:
        return self._run.recorder

    def next_key(self, name: str) -> str:
        self._keys[name] += 1
        return f"{self._place}/{self.intent}/{name}/{self._keys[name]}"

    def recall(self, key: str) -> Any:
        return kept_in(self.recorder.record)["steps"].get(key)

    def note(self, key: str, value: object) -> None:
        with suppress(TypeError, ValueError):  # a checkpoint holds more than JSON; such a step runs again
            kept_in(self.recorder.record)["steps"][key] = self.redact(plain({"value": value})["value"])

    async def step(self, key: str, work: Callable[[], Awaitable[Json]]) -> Json:
        if key in kept_in(self.recorder.record)["steps"]:
            return cast(Json, plain({"value": self.recall(key)})["value"])
        self.note(key, value := await work())
        return value

    def commit(self) -> None:
        """The steps so far have led to a call, so a retry takes them as they are. Later ones it makes afresh."""
        kept = kept_in(self.recorder.record)
        kept["firm"] = len(kept["steps"])

    async def save(self) -> None:
        """So that even a killed process leaves word of a call that cannot be repeated."""
        self.commit()
        if self._run.save:
            await self._run.save()

    def decision(self, request: ApprovalRequest) -> Verdict | None:
        """What the user said to this in an earlier attempt. One decision answers one question."""
        request = self.redact(request)
        for place, decided in enumerate(kept_in(self.recorder.record)["decisions"]):
            if place not in self._decided and request.items() <= decided.items():
                self._decided.add(place)
                return decided["decision"]
        return None

    def result(self, name: str, arguments: Mapping[str, Any], *, in_loop: bool, read_only: bool) -> ToolResult | None:
        """What this very call gave in an earlier attempt, unless it is to run again.

        Our own tools take a key, and may. A loop's model has read their results, so there those stand too.
        """
        ours, wanted = is_ours(name), (full_name(name), self.redact(dict(arguments)))
        if ours and not in_loop:
            return None

        def stands(call: ToolCall) -> bool:
            if call["server"] is None:
                return not ours and (not read_only or kept_in(self.recorder.record)["bare"])
            # Outside a loop, a tool's error may be just what the user is retrying.
            return call["error"] is None or (in_loop and not ours)

        earlier = [call for call in self._ran_before() if (name_of(call), call["arguments"]) == wanted and stands(call)]
        made = sum((name_of(call), call["arguments"]) == wanted for call in self.recorder.record["tool_calls"])
        if made >= len(earlier):
            return None
        if earlier[made]["server"] is None:
            server, _, tool = wanted[0].partition("__")
            return ToolResult(server, tool, False, None, INTERRUPTED)
        return recorded_result(earlier[made])

    def bare_calls(self) -> list[tuple[str, ToolCall]]:
        """Other servers' calls, by name, of attempts that kept no steps: an import's, or version 1's."""
        named = [(name_of(call), call) for call in self._ran_before()] if kept_in(self.recorder.record)["bare"] else []
        made = [(name_of(call), call["arguments"]) for call in self.recorder.record["tool_calls"]]
        return [(name, call) for name, call in named if not is_ours(name) and (name, call["arguments"]) not in made]

    def _ran_before(self) -> list[ToolCall]:
        attempts = self.recorder.record.get("attempts", ())
        return [call for attempt in attempts for call in attempt["tool_calls"] if not call.get("reused")]
