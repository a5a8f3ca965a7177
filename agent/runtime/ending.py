"""Reads from a turn's record how it ended, and stores that."""

import asyncio
import copy
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from ..errors import MadoguchiError
from ..phrase import Phrase
from ..services import Services
from ..storage.record import route_of, states
from ..storage.record_types import ApprovalRequest, Record
from ..storage.threads import Thread
from ..storage.turns import TurnRow
from .job import Job
from .live import Outcome
from .tracebacks import tracebacks_of

_APPROVAL = Phrase(
    "{server} のツール「{tool}」を使ってもいいですか。",
    "May I use the tool “{tool}” of {server}?",
    "可以使用 {server} 的工具“{tool}”吗？",
)


def store_outcome(services: Services, job: Job, error: MadoguchiError | None) -> Outcome:
    record = job.run.recorder.record
    record["ms"] = job.run.recorder.elapsed_ms
    state = states(record)[-1] if record["steps"] else {}
    intent = (route_of(record) or {}).get("intent")
    record["error"] = error.to_json() if error else state.get("error")
    status, data, reply = "stopped", {}, None
    if record["error"]:
        status, error = "failed", MadoguchiError.from_json(record["error"])
    elif record["steps"] and record["steps"][-1]["node"] == "remember":
        status, data = "done", state["output"]
        record.pop("kept", None)
        reply = {"id": state["messages"][-1]["id"], "content": data["text"], "data": data}
    elif record["approval"] and not job.stopped:
        status, data = "waiting", waiting_for(record["approval"])
    stored, raised = _masked(services, record), tracebacks_of(services, job.run.recorder)
    services.turns.finish(job.thread, job.run.number, job.lease, status, intent, stored, reply, raised)
    return Outcome(job.thread.id, job.run.number, status, intent, data, error)


def stored_outcome(services: Services, thread: Thread, row: TurnRow) -> Outcome:
    """Of a turn that has ended."""
    outcome = partial(Outcome, thread.id, row.number, row.status, row.intent)
    if row.status == "done":
        return outcome(services.threads.replies(thread.id, row.number, row.number)[0].data or {})
    record = services.turns.record(thread, row.number)
    if record and record["error"]:
        return outcome(error=MadoguchiError.from_json(record["error"]))
    return outcome(waiting_for(record["approval"]) if record and record["approval"] and row.status == "waiting" else {})


def saver(services: Services, job: Job) -> Callable[[], Awaitable[None]]:
    """Stores the record of a turn that is under way. Parallel tool calls take turns, so the newest lands last."""
    lock = asyncio.Lock()

    async def save() -> None:
        async with lock:
            recorder = job.run.recorder
            record = copy.deepcopy(_masked(services, recorder.record | {"ms": recorder.elapsed_ms}))
            await asyncio.to_thread(services.turns.save_running, job.thread, job.run.number, job.lease, record)

    return save


def waiting_for(approval: ApprovalRequest) -> dict[str, Any]:
    """What stands in the place of a reply's data."""
    question = _APPROVAL.format(server=approval["server"], tool=approval["tool"])
    return {"text": question.ja, "translation": {"en": question.en, "zh": question.zh}, "approval": approval}


def _masked(services: Services, record: Record) -> Record:
    redact, stored = services.redact, record.copy()
    stored["model_calls"], stored["progress"] = redact(record["model_calls"]), redact(record["progress"])
    stored["error"] = redact(record["error"])
    return stored
