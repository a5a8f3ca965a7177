"""Answers "why did it say that?" from the turn records. It reads no checkpoints, so it never holds up a turn."""

from dataclasses import replace
from typing import Any

from ..errors import NotFound
from ..phrase import Phrase
from ..runtime.engine import Engine
from ..state import diff
from ..storage.record import new_record, states
from ..storage.record_types import ModelCall, Traceback
from ..storage.threads import Thread
from ..storage.turns import TurnRow
from .labels import labelled
from .loops import loop_steps
from .marks import Fate, Marks, mark_of
from .report import StepReport, TurnReport

__all__ = ["Fate", "Inspection", "mark_of"]
_NO_TURN = Phrase(
    "この会話にターン{number}はありません（全{count}ターン）。",
    "This thread has no turn {number}. It has {count}, counted from 1.",
    "该会话没有第 {number} 轮（共 {count} 轮）。",
)


class Inspection:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._services = engine, engine.services

    def rows(self, thread: Thread, first: int = 1, last: int | None = None) -> list[TurnRow]:
        """A turn left running by a process that died is `interrupted`."""
        rows = self._services.turns.rows(thread, first, last)
        if any(row.status == "running" for row in rows):
            held = self._engine.locks.is_held(thread.id)
            rows = self._services.turns.rows(thread, first, last)  # it may have ended since
            newest = max(thread.turn_count, *(row.number for row in rows))
            return [
                replace(row, status="interrupted") if row.status == "running" and not alive else row
                for row, alive in ((row, held and row.number == newest) for row in rows)
            ]
        return rows

    def row(self, thread: Thread, number: int) -> TurnRow:
        if 1 <= number <= thread.turn_count and (rows := self.rows(thread, number, number)):
            return rows[0]
        raise NotFound(_NO_TURN.format(number=number, count=thread.turn_count))

    def turn(self, thread: Thread, number: int) -> TurnReport:
        """Everything known about one turn, as JSON."""
        row = self.row(thread, number)
        record = self._services.turns.record(thread, number)
        attempts = record.get("attempts", []) if record else []
        recorded = bool(record and record["before"])
        if not (record and recorded):
            record = new_record(self._engine.recorded_state(thread, number - 1))
        each = states(record)
        state = each[-1] if recorded else self._engine.recorded_state(thread, number)
        steps: list[StepReport] = [
            {"node": step["node"], "checkpoint_id": step["checkpoint_id"], "state": new, "diff": diff(old, new)}
            for step, old, new in zip(record["steps"], each, each[1:], strict=False)
        ]
        return {
            "thread_id": thread.id,
            "turn": number,
            "status": row.status,
            "recorded": recorded,
            "thumb": row.thumb,
            "asked_at": row.asked_at,
            "route": state["route"] if recorded else None,
            "state": state,
            "diff": diff(record["before"], state),
            "steps": steps,
            "loop_steps": loop_steps(record),
            "decisions": record.get("decisions", []),
            "attempts": attempts,
            "ms": record["ms"],
            "error": record["error"],
            "approval": record["approval"],
            "nodes": record["nodes"],
            "model_calls": labelled(record["model_calls"], state if recorded else {}),
            "tool_calls": record["tool_calls"],
            "progress": record["progress"],
        }

    def tracebacks(self, thread: Thread, number: int) -> list[Traceback]:
        """Of all the turn's attempts. They are for the local owner and admins, which the caller must check."""
        return self._services.turns.tracebacks(thread, self.row(thread, number).number)

    def state_before(self, thread: Thread) -> dict[str, Any]:
        """The state before the newest turn."""
        return self._engine.recorded_state(thread, thread.turn_count - 1)

    def summary_through(self, turn: TurnReport, call: ModelCall) -> int:
        """The last turn that the summary covered when this call was made."""
        if call["purpose"] == "summary":
            return int(call.get("summary_through", 0))
        return int((turn["steps"][0]["state"] if turn["steps"] else turn["state"])["summary_scope"]["through_turn"])

    def fates(
        self, thread: Thread, turn: TurnReport, call: ModelCall, first: int = 1, last: int | None = None
    ) -> list[Fate]:
        """Each message that existed when the call was made, from turn `first` to turn `last`."""
        number, marks = turn["turn"], self._marks(turn, call)
        last = min(last or number, number)
        messages = self._services.threads.messages(thread, first, last)
        answered = {message.turn for message in messages if message.role == "assistant"}
        fates = [
            marks.fate(message, message.turn in answered)
            for message in messages
            if message.turn < number or message.role == "user" or call["purpose"] == "summary"
        ]
        known = {message_id for message_id, _, _ in self._services.threads.outline(thread, number)}
        fates += [fate for fate in marks.added(known) if first <= min(max(fate.message.turn, 1), number) <= last]
        return sorted(fates, key=lambda fate: fate.message.turn)

    def outline(self, thread: Thread, turn: TurnReport, call: ModelCall) -> list[tuple[int, str]]:
        """(turn, mark) of every message. Only an unanswered one's text is loaded."""
        number, marks, threads = turn["turn"], self._marks(turn, call), self._services.threads
        outline = threads.outline(thread, number)
        answered = {said_in for _, said_in, role in outline if role == "assistant"}

        def mark(message_id: str, said_in: int) -> str:
            found = marks.of(message_id, said_in)[0]
            if found == "summarised" and said_in not in answered:
                return marks.fate(threads.messages(thread, said_in, said_in)[0], answered=False).mark
            return found

        marked = [
            (said_in, mark(message_id, said_in))
            for message_id, said_in, role in outline
            if said_in < number or role == "user" or call["purpose"] == "summary"
        ]
        marked += [(fate.message.turn, fate.mark) for fate in marks.added({each[0] for each in outline})]
        return sorted(marked, key=lambda each: each[0])

    def _marks(self, turn: TurnReport, call: ModelCall) -> Marks:
        began = turn["steps"] and call["purpose"] != "summary"
        return Marks(call, turn["steps"][0]["state"] if began else turn["state"], self.summary_through(turn, call))

    def stored_bytes(self, thread: Thread) -> dict[str, int | None]:
        checkpoints = self._engine.run(self._engine.checkpoints.size(thread.id))
        return {**self._services.turns.stored_bytes(thread), "checkpoints": checkpoints}

    def loop_nodes(self) -> list[str]:
        """The nodes that are known to hold the tool loop."""
        return [skill.intent for skill in self._engine.skills if skill.loops]

    def edges(self) -> list[tuple[str, str]]:
        return [(edge.source, edge.target) for edge in self._engine.graph.get_graph().edges]
