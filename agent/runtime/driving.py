"""Drives the graph through one turn, and records the state after each step."""

import asyncio
import uuid
from typing import Any

from langgraph.types import Command

from ..graph import initial_state
from ..state import State, to_json, to_update
from ..storage.record import Recorder, add_step, kept_in, states
from ..storage.record_types import ApprovalRequest, DecidedApproval
from .ending import saver
from .engine import Engine, config_for
from .job import Job
from .summariser import with_written_summary
from .tracing import Tracing


async def drive(engine: Engine, tracing: Tracing, job: Job) -> None:
    graph_input = await _prepare(engine, job)
    job.run.save = saver(engine.services, job)
    if job.decision:
        await job.run.save()
    record, node = job.run.recorder.record, "input"
    config = config_for(job.thread.id) | tracing.config(job.thread.user_id, job.thread.id)
    modes: Any = ["checkpoints", "updates"]
    events: Any = engine.graph.astream(graph_input, config, context=job.run, stream_mode=modes)
    async for mode, event in events:
        if mode == "updates":
            if "__interrupt__" in event:
                request: ApprovalRequest = event["__interrupt__"][0].value
                record["approval"] = {**request, "id": uuid.uuid4().hex}
        elif event["metadata"]["source"] != "input":
            checkpoint_id = event["config"]["configurable"]["checkpoint_id"]
            if not record["steps"] or record["steps"][-1]["checkpoint_id"] != checkpoint_id:
                state = record["before"] | to_json(event["values"])
                add_step(record, node, checkpoint_id, state)
                job.live.emit("state", {"node": node, "state": state})
            node = next(iter(event["next"]), "")


async def _prepare(engine: Engine, job: Job) -> Any:
    """The graph's input. It carries the whole state only when the checkpoint is gone or is not the last reply's."""
    turns, thread, number = engine.services.turns, job.thread, job.run.number
    snapshot = await engine.graph.aget_state(config_for(thread.id))
    if job.decision and snapshot.interrupts:
        record = await asyncio.to_thread(turns.record, thread, number)
        assert record and record["approval"]
        record.setdefault("decisions", []).append({**record["approval"], "decision": job.decision})
        job.run.recorder = Recorder(record | {"approval": None}, job.live.emit)
        job.live.before, job.live.state = record["before"], states(record)[-1]
        return Command(resume=job.decision)
    if job.decision and (asked := job.run.recorder.record["attempts"][-1])["approval"]:
        # The checkpoint is gone. The turn retraces its steps, and finds the question answered.
        decided = DecidedApproval(**asked["approval"], decision=job.decision)
        asked["decisions"].append(decided)
        kept_in(job.run.recorder.record)["decisions"].append(decided)
    before = initial_state(engine.skills) | to_json(snapshot.values)
    current = job.fresh and not snapshot.next and not before["error"] and _ends_at(before, number - 1)
    if thread.parent_id and "edited_messages" not in snapshot.values:  # version 1's: its records tell of its edits
        current = False
    if not (current and await asyncio.to_thread(turns.last_done, thread, number) == number - 1):
        current, before = False, await asyncio.to_thread(engine.recorded_state, thread, number - 1)
    job.run.recorder.record["before"] = job.live.before = job.live.state = before
    state = with_written_summary(thread, before)
    changes = {key: state[key] for key in state if state[key] != before[key]} if current else to_update(state)
    return changes | {"user_input": job.text, "route": None, "path": [], "output": None, "error": None}


def _ends_at(state: State, turn: int) -> bool:
    return bool(state["messages"]) and state["messages"][-1]["turn"] == turn
