"""Puts each step of the loop into the turn's record, and tells whoever watches the turn."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from ..errors import Conflict
from ..phrase import Phrase
from ..storage.record_types import LoopStart, LoopStep
from ..turn.journal import Journal
from .calls import clipped
from .graph import LoopState

_SHOWN = 500  # characters of a result; the record's tool call has all of it
_LOST = Phrase(
    "途中の状態が見つかりません。「もう一度」を押すと、続きから進みます。",
    "The checkpoint of this step is gone. Press Retry to go on from it.",
    "找不到这一步的检查点。点击“重试”即可从这里继续。",
)


class Watcher:
    def __init__(self, journal: Journal, loop: str) -> None:
        self._journal, self._loop = journal, loop

    @property
    def _steps(self) -> list[LoopStep]:
        return [step for step in self._journal.recorder.record.get("loop_steps", ()) if step["loop"] == self._loop]

    @contextmanager
    def step(self, node: str, number: int) -> Iterator[Callable[[LoopState, bool], LoopState]]:
        """Gives a function that takes the node's update, and whether it came from an earlier attempt."""
        recorder, skill = self._journal.recorder, self._journal.intent
        same = [step for step in self._steps if (step["node"], step["step"]) == (node, number)]
        if any(step["writes"] for step in same):
            # The subgraph has begun anew under a resume, whose decision would reach the wrong call.
            raise Conflict(_LOST)
        steps = recorder.record.setdefault("loop_steps", [])
        steps[:] = [step for step in steps if step not in same]  # it paused for an approval, and runs again
        recorder.emit("node", {"node": skill, "loop": {"node": node, "step": number}})
        after = len(recorder.record["steps"])
        start = LoopStart(
            loop=self._loop, parent=skill, after=after, node=node, step=number, checkpoint_id=None, writes={}
        )
        with recorder.span("loop_steps", **start) as entry:

            def wrote(update: LoopState, reused: bool) -> LoopState:
                entry["writes"] = self._journal.redact(_brief(update))
                if reused:
                    entry["reused"] = True
                return update

            yield wrote

    def stored(self, checkpoint: Mapping[str, Any]) -> None:
        """The subgraph's nodes take turns, so its nth checkpoint follows the nth step."""
        steps, place = self._steps, checkpoint["metadata"]["step"]
        if 0 < place <= len(steps):
            steps[place - 1]["checkpoint_id"] = checkpoint["config"]["configurable"]["checkpoint_id"]

    def ended(self) -> None:
        self._journal.recorder.emit("node", {"node": self._journal.intent})


def _brief(update: LoopState) -> dict[str, Any]:
    """Without what the record's model calls and tool calls hold already."""

    def call(whole: Mapping[str, Any]) -> dict[str, Any]:
        kept = {name: value for name, value in whole.items() if name != "data"}
        return kept | ({"text": clipped(whole["text"], _SHOWN)} if whole.get("text") else {})

    def said(proposal: Mapping[str, Any]) -> dict[str, Any]:
        calls = {name: list(map(call, proposal[name])) for name in ("calls", "results") if name in proposal}
        return {"text": proposal["text"], **calls}

    brief: dict[str, Any] = {**update, "proposal": said(update["proposal"]) if update["proposal"] else None}
    return brief | ({"rounds": list(map(said, update["rounds"]))} if "rounds" in update else {})
