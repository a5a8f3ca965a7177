"""One run of the loop: what its two nodes do."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from ..errors import BadInput
from ..models.wire import attached
from ..phrase import Phrase
from ..storage.record_types import ApprovalRequest
from ..turn.journal import INTERRUPTED
from .calls import CUT_OFF, REJECTED, Call, Outcome, as_json, calls_of, clipped, for_model
from .graph import LOOP, LoopState, Proposal, Round
from .proposing import Proposer
from .tasks import as_task
from .watching import Watcher

_USING = Phrase("{server} の {tool} を実行しています", "Running {tool} on {server}", "正在运行 {server} 的 {tool}")
_THINKING = Phrase(
    "次の手順を考えています（{n}/{of}）", "Deciding the next step ({n} of {of})", "正在决定下一步（{n}/{of}）"
)
Result = list[Any]
"""A call's `ok`, `text` and `data`."""


@dataclass
class Steps(Proposer):
    prepare: Callable[[Call], dict[str, Any]]
    observe: Callable[[Call], str]
    describe: Callable[[Call], Phrase | None]
    max_steps: int
    _exchange: list[BaseMessage] = field(default_factory=list)
    _done: list[Call] = field(default_factory=list)
    _rounds: list[Round] = field(default_factory=list)
    """Those that the skill has been shown since its node began."""

    async def run(self) -> Outcome:
        self._journal = self.turn.journal
        self._key = self._journal.next_key("loop")
        self._watcher = Watcher(self._journal, self._key)
        state = await self._paused_as_tasks()
        if not state["proposal"] and state["step"] < self.max_steps:
            modes = ["values", "checkpoints"]
            async with aclosing(LOOP.astream(state, context=self, stream_mode=modes)) as events:
                async for mode, event in events:
                    if mode == "values":
                        state = event
                    else:
                        self._watcher.stored(event)
        self._watcher.ended()
        self._catch_up(state)
        answer = state["proposal"]
        return Outcome(answer["text"] if answer else "", self._done, at_limit=not answer)

    async def model(self, state: LoopState) -> LoopState:
        self._catch_up(state)
        step = state["step"] + 1
        with self._watcher.step("model", step) as wrote:
            proposal = self._journal.recall(f"{self._key}/{step}") or (self._from_bare_calls() if step == 1 else None)
            if not (reused := bool(proposal)):
                self.turn.progress(_THINKING.format(n=step, of=self.max_steps))
            proposal = proposal or await self.propose(step, self._exchange)
            self._keep(step, proposal)
            return wrote({"step": step, "proposal": proposal}, reused)

    async def tools(self, state: LoopState) -> LoopState:
        self._catch_up(state)
        assert state["proposal"]
        with self._watcher.step("tools", state["step"]) as wrote:
            return wrote({"proposal": None, "rounds": [await self._round(state["proposal"], self._call)]}, False)

    async def _round(self, proposal: Proposal, run: Callable[[Call], Awaitable[Result]]) -> Round:
        """Every question comes before any call, since a node that paused runs again from its start."""
        calls = calls_of(proposal["calls"])
        for call in calls:
            self._clear(call)
        allowed = [call for call in calls if not call.refusal]
        for call, result in zip(allowed, await asyncio.gather(*map(run, allowed)), strict=True):
            call.ok, call.text, call.data = result
        finished = Round(**proposal, results=list(map(as_json, calls)))
        self._read(finished)
        return finished

    def _catch_up(self, state: LoopState) -> None:
        """After a resume the skill has started afresh, so its callbacks are taken through the stored rounds."""
        for stored in state["rounds"][len(self._rounds) :]:
            for call in calls_of(stored["calls"]):
                if call.own:
                    self._clear(call)
                elif call.needs_approval:
                    self._journal.decision(
                        ApprovalRequest(server=call.server, tool=call.tool, arguments=call.arguments)
                    )
            self._read(stored)

    def _read(self, finished: Round) -> None:
        asked = [{"id": call["id"], "name": call["name"], "args": call["arguments"]} for call in finished["calls"]]
        kept, calls = {attached.KEY: finished["attached"]}, calls_of(finished["results"])
        self._exchange.append(AIMessage(finished["text"], tool_calls=asked, additional_kwargs=kept))
        self._exchange += [ToolMessage(for_model(call, self.observe), tool_call_id=call.id) for call in calls]
        self._done += calls
        self._rounds.append(finished)

    def _clear(self, call: Call) -> None:
        """Settles a call's arguments or refuses it, asking the user where that is needed."""
        same_tool = [old for old in self._done if old.name == call.name]
        if call.own:
            given = call.arguments.items()
            call.arguments = {key: value for key, value in given if key in self.own[call.tool] and value is not None}
            try:
                call.arguments = self.prepare(call)
            except BadInput as error:
                call.refusal = str(error)
        elif any(old.rejected and old.arguments == call.arguments for old in same_tool):
            call.refusal = REJECTED
        elif any(not old.ok and old.text == INTERRUPTED for old in same_tool):
            call.refusal = CUT_OFF
        elif call.needs_approval:
            decision = self.turn.approve(call.server, call.tool, call.arguments)
            call.arguments, call.edited = decision["arguments"], decision["action"] == "edit"
            if decision["action"] not in ("approve", "edit"):
                call.refusal = REJECTED

    async def _call(self, call: Call) -> Result:
        if not self._journal.result(call.name, call.arguments, in_loop=True, read_only=False):
            self.turn.progress(self.describe(call) or _USING.format(server=call.server, tool=call.tool))
        result = await self.turn.run_tool(call.name, call.arguments, in_loop=True)
        return [result.ok, clipped(result.text), result.data if call.own else None]

    def _keep(self, step: int, proposal: Proposal) -> None:
        """An answer is not kept: a retry asks for it again, since it may be what failed."""
        if proposal["calls"]:
            self._journal.note(f"{self._key}/{step}", proposal)
            self._journal.commit()

    def _from_bare_calls(self) -> Proposal | None:
        calls = [
            as_json(Call(f"call_0_{place}", name, call["arguments"], call["server"] or "", call["tool"]))
            for place, (name, call) in enumerate(self._journal.bare_calls())
        ]
        return Proposal(text="", calls=calls, attached=None) if calls else None

    async def _paused_as_tasks(self) -> LoopState:
        """The loop's input. Version 1 ran the steps as tasks of the skill's node, and its checkpoints hold them so."""

        async def nothing() -> dict[str, Any]:
            return {}

        while len(self._rounds) < self.max_steps and (stored := await as_task("propose", nothing)):
            proposal = Proposal(text=stored["text"], calls=stored["calls"], attached=stored.get("attached"))
            if not proposal["calls"]:
                return {"step": len(self._rounds) + 1, "proposal": proposal, "rounds": list(self._rounds)}
            self._keep(len(self._rounds) + 1, proposal)
            await self._round(proposal, lambda call: as_task("call", partial(self._call, call)))
        return {"step": len(self._rounds), "proposal": None, "rounds": list(self._rounds)}
