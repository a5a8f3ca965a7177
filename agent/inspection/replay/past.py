"""A turn as it began, put together from its record. What the record lacks is taken as it stands today."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, TypeVar
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import TypeAdapter, ValidationError

from ...errors import BadInput, Conflict
from ...graph import initial_state
from ...phrase import Phrase
from ...preferences import Preferences
from ...runtime.engine import Engine, said
from ...runtime.job import new_run
from ...state import State
from ...storage.given_types import GivenTool
from ...storage.record import Recorder, chosen_intent, new_record, states
from ...storage.record_types import ApprovalRequest, DecidedApproval, ModelCall, Record
from ...storage.threads import Message, Thread
from ...storage.turns import TurnRow
from ...tools import ToolInfo
from ...turn import Run
from ...turn.given import recorded_result
from ...turn.journal import name_of
from ...turn.stand_ins import Answered
from ..records import Inspection

_NO_MESSAGE = Phrase(
    "ターン{number}には、答え直すユーザーのメッセージがありません。",
    "Turn {number} has no user message to answer again.",
    "第 {number} 轮没有可以重新回答的用户消息。",
)
_RUNNING = Phrase(
    "ターン{number}はまだ実行中です。終わってから試してください。",
    "Turn {number} is still running. Try again when it has ended.",
    "第 {number} 轮仍在运行。请在结束后重试。",
)
_DECISIONS, _REQUEST = TypeAdapter(list[DecidedApproval]), TypeAdapter(ApprovalRequest)
Value = TypeVar("Value")


def _if_shaped(shape: TypeAdapter[Value], value: Any) -> Value | None:
    """An import may hold anything here."""
    try:
        return shape.validate_python(value)
    except ValidationError:
        return None


@dataclass(frozen=True)
class Past:
    engine: Engine
    thread: Thread
    row: TurnRow
    message: Message
    record: Record
    """Empty for a turn that has none."""

    @classmethod
    def of(cls, engine: Engine, thread: Thread, number: int) -> "Past":
        row = Inspection(engine).row(thread, number)
        if row.status == "running":
            raise Conflict(_RUNNING.format(number=number))
        messages = engine.services.threads.messages(thread, number, number)
        if not messages or messages[0].role != "user":
            raise BadInput(_NO_MESSAGE.format(number=number))
        return cls(engine, thread, row, messages[0], engine.services.turns.record(thread, number) or new_record({}))

    @property
    def ran(self) -> bool:
        """False for an imported message, even if its state was edited later."""
        return any(step["node"] == "input" for step in self.record["steps"][:1])

    @property
    def ran_here(self) -> bool:
        """In this thread or one that it branched from. An import has a new id, which its file cannot have named."""
        given = self.record.get("given")
        ancestors = self.engine.services.threads.ancestors(self.thread)
        return bool(given and given["thread_id"] in (self.thread.id, *ancestors))

    def state(self) -> State:
        """The graph's input."""
        engine = self.engine
        began = states(self.record)[1] if self.ran else engine.recorded_state(self.thread, self.row.number - 1)
        state = {key: began.get(key, default) for key, default in initial_state(engine.skills).items()}
        return state | {"user_input": self.message.content, "route": None, "path": [], "output": None, "error": None}

    def run(self) -> Run:
        """With a record of its own, which begins with what the turn was given."""
        services, thread, number = self.engine.services, self.thread, self.row.number
        known = [skill.intent for skill in self.engine.skills]
        intent = chosen if (chosen := chosen_intent(self.record)) in known else None
        run = new_run(services, thread, self.row, self.message.id, Recorder(new_record(self.record["before"])), intent)
        run.forked_from = {**run.forked_from, thread.id: number - 1}
        run.pinned = [each for each in run.pinned if each.turn < number]
        if given := self.record.get("given"):
            run.recorder.record["given"] = given.copy()
            run.recorder.record["given"]["reads"] = []
            earlier = services.threads.messages(thread, last_turn=number) if given["pinned"] else []
            run.pinned = [said(message) for message in earlier if message.id in given["pinned"]]
            try:
                run.preferences = Preferences.model_validate(given["preferences"])
                run.now = datetime.fromtimestamp(self.row.asked_at, ZoneInfo(given["timezone"]))
            except (ValueError, OSError, ZoneInfoNotFoundError):
                raise BadInput(f"The record of turn {number} has settings that cannot be read.") from None
        return run

    @property
    def went_on(self) -> bool:
        """It is a Retry that took up an earlier attempt's work."""
        done: list[Any] = [*self.record["tool_calls"], *self.record.get("loop_steps", ())]
        return any(each.get("reused") for each in done)

    def model_calls(self) -> list[ModelCall]:
        """A Retry that went on from tool results did not repeat the calls that led to them."""
        calls = self.record["model_calls"]
        if self.went_on:
            for attempt in reversed(self.record.get("attempts", ())):
                sent = [call["messages"] for call in calls]
                calls = [c for c in attempt["model_calls"] if not c["error"] and c["messages"] not in sent] + calls
        return calls

    def decisions(self) -> list[DecidedApproval]:
        attempts: list[Any] = [*self.record.get("attempts", ()), self.record]
        return [each for attempt in attempts for each in _if_shaped(_DECISIONS, attempt.get("decisions")) or ()]

    def waited_at(self) -> ApprovalRequest | None:
        return _if_shaped(_REQUEST, self.record["approval"])

    def answers(self) -> list[Answered]:
        """With those of earlier attempts that Retry did not repeat, as it kept the step that made them."""
        calls = self.record["tool_calls"]
        for attempt in reversed(self.record.get("attempts", ())):
            later = [(name_of(call), call["arguments"]) for call in calls]
            for call in reversed(attempt["tool_calls"]):
                if (made := (name_of(call), call["arguments"])) not in later:
                    calls = [call, *calls] if call["server"] else calls
                elif self.went_on:
                    later.remove(made)
        return [Answered.of(call["arguments"], recorded_result(call)) for call in calls]

    def other_tools(self) -> list[ToolInfo]:
        """As the model was shown them. Of one that it was not shown, and that has gone, only the name is left."""
        today = {tool.name: tool for tool in self.engine.services.toolbox.tools() if not tool.own}
        if not (given := self.record.get("given")):
            return list(today.values())
        shown = self._definitions()

        def as_shown(tool: ToolInfo) -> ToolInfo:
            function = shown.get(tool.name)
            return (
                replace(tool, description=function["description"], schema=function["parameters"]) if function else tool
            )

        listed: list[Any] = given.get("tools", [])  # an import may have more keys
        gone = ToolInfo("", "", "", "", {"type": "object"})
        known: list[Any] = [{name: tool[name] for name in GivenTool.__annotations__} for tool in listed]
        return [as_shown(replace(today.get(tool["name"], gone), **tool)) for tool in known]

    def _definitions(self) -> dict[str, dict[str, Any]]:
        found = {}
        for call in self.record["model_calls"]:
            match call["parameters"].get("tools"):
                case list(tools):
                    for tool in tools:
                        match tool:  # an import may hold any shape
                            case {"function": {"name": str(name), "description": str(), "parameters": dict()}}:
                                found[name] = tool["function"]
        return found
