"""Runs turns: takes the thread's lock, stores the message, drives the graph, stores the outcome."""

import asyncio
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from langgraph.types import Command

from ..errors import Conflict, MadoguchiError, NotFound, explain
from ..files import NO_WORDS, Attachment
from ..graph import initial_state
from ..phrase import Phrase
from ..state import State, to_json, to_update
from ..storage.locks import LEASE_SECONDS
from ..storage.record import Recorder, add_step, chosen_intent, new_record, states
from ..storage.record_types import ApprovalRequest, Verdict
from ..storage.threads import NO_THREAD, Thread
from ..storage.turns import TurnRow
from ..turn import Run
from .engine import Engine, config_for, said
from .live import Live, Outcome
from .rememberer import Rememberer, Unread
from .summariser import Summariser, with_written_summary
from .tracing import Tracing

_PRUNE_EVERY = 10  # turns
_KEPT_CHECKPOINTS = 100  # five a turn; the records keep every step's state for good
_FILES_AT_HAND, _FILE_TURNS = 3, 50  # a turn has so many files, from so many turns back
_NOTHING_TO_RETRY = Phrase(
    "最後のメッセージにはもう返事があります。",
    "The last message already has its reply, so there is nothing to retry.",
    "最后一条消息已有回复，无需重试。",
)
_NOTHING_TO_APPROVE = Phrase(
    "承認を待っているツールはありません。", "No tool call is waiting for an approval.", "没有等待批准的工具调用。"
)
_APPROVAL = Phrase(
    "{server} のツール「{tool}」を使ってもいいですか。",
    "May I use the tool “{tool}” of {server}?",
    "可以使用 {server} 的工具“{tool}”吗？",
)
Observer = Callable[[Thread, dict[str, Any]], None]


@dataclass
class _Job:
    thread: Thread
    lease: str
    text: str
    run: Run
    live: Live
    fresh: bool
    """False for a retry, whose checkpoint may hold half of the earlier attempt."""
    decision: Verdict | None = None
    graph_task: asyncio.Task[None] | None = None
    stopped: bool = False
    unread: Unread | None = None


class Runner:
    """Its public methods block briefly and return a Live; the turn itself goes on whoever watches."""

    def __init__(self, engine: Engine, observe: Observer) -> None:
        self._engine, self._services = engine, engine.services
        self._observe = observe
        self._summariser = Summariser(engine)
        self._rememberer = Rememberer(engine)
        self._tracing = Tracing(engine.services)
        self._jobs: dict[str, _Job] = {}

    def send(
        self,
        user_id: str,
        thread_id: str,
        text: str,
        *,
        intent: str | None = None,
        key: str | None = None,
        asked_at: float | None = None,
        file: Attachment | None = None,
    ) -> Live:
        if not self._services.threads.find(user_id, thread_id):
            self._services.turns.ensure_thread(
                user_id, thread_id, f"{file.name} {text.removeprefix(NO_WORDS)}" if file else text
            )
        with self._locked(user_id, thread_id) as (thread, lease):
            row, message_id = self._services.turns.begin(thread, text, key, asked_at, file.as_data() if file else None)
            return self._launch(thread, lease, row, message_id, text, intent=intent, fresh=True)

    def retry(
        self, user_id: str, thread_id: str, decision: Verdict | None = None, approval_id: str | None = None
    ) -> Live:
        """Answers the last message after a failure, a stop or a crash; or goes on with a decision on an approval."""
        with self._locked(user_id, thread_id) as (thread, lease):
            row = self._services.turns.row(thread, thread.turn_count)
            if decision and (not row or row.status != "waiting"):
                raise Conflict(_NOTHING_TO_APPROVE)
            if not row or row.status == "done":
                raise Conflict(_NOTHING_TO_RETRY)
            message = self._services.threads.messages(thread, row.number)[0]
            earlier = self._services.turns.record(thread, row.number)
            if approval_id and earlier and (asked := earlier["approval"]) and asked["id"] != approval_id:
                raise Conflict("That approval has been answered. Read the thread for the one that waits now.")
            intent = chosen_intent(earlier)
            self._services.turns.reopen(thread, row.number)
            return self._launch(thread, lease, row, message.id, message.content, intent=intent, decision=decision)

    def live(self, user_id: str, thread_id: str) -> Live | None:
        job = self._jobs.get(thread_id)
        return job.live if job and job.thread.user_id == user_id else None

    def stop(self, user_id: str, thread_id: str) -> bool:
        """Waits until the turn has ended. False if this process is running none on the thread."""
        job = self._jobs.get(thread_id)
        if not job or job.thread.user_id != user_id:
            return False

        def cancel() -> None:
            if job.graph_task and not job.stopped:
                job.graph_task.cancel()
            job.stopped = True

        self._engine.loop.call_soon_threadsafe(cancel)
        job.live.outcome.result()
        return True

    def stop_all(self) -> None:
        for job in list(self._jobs.values()):
            self.stop(job.thread.user_id, job.thread.id)
        self._tracing.close()

    @contextmanager
    def _locked(self, user_id: str, thread_id: str) -> Iterator[tuple[Thread, str]]:
        """On success the lease passes to the job, which releases it."""
        if not self._services.threads.find(user_id, thread_id):
            raise NotFound(NO_THREAD)
        lease = self._engine.locks.acquire(thread_id)
        try:
            yield self._services.threads.get(user_id, thread_id), lease
        except BaseException:
            self._engine.locks.release(thread_id, lease)
            raise

    def _launch(
        self,
        thread: Thread,
        lease: str,
        row: TurnRow,
        message_id: str,
        text: str,
        *,
        intent: str | None,
        fresh: bool = False,
        decision: Verdict | None = None,
    ) -> Live:
        threads = self._services.threads
        preferences = threads.preferences(thread.user_id)
        zone = preferences.zone(self._services.settings.timezone)
        live = Live(thread.user_id, thread.id, row.number)
        sent = reversed(threads.asked_with_data(thread, row.number - _FILE_TURNS))
        files = [(message.turn, file) for message in sent if (file := Attachment.of(message.data))]
        run = Run(
            user_id=thread.user_id,
            thread_id=thread.id,
            number=row.number,
            message_id=message_id,
            key=row.key,
            now=datetime.fromtimestamp(row.asked_at, zone),
            preferences=preferences,
            recorder=Recorder(new_record({}), live.emit),
            intent=intent,
            pinned=[said(message) for message in threads.pinned(thread)],
            forked_from=threads.ancestors(thread),
            files=dict(files[:_FILES_AT_HAND]),
        )
        job = self._jobs[thread.id] = _Job(thread, lease, text, run, live, fresh, decision)
        self._engine.spawn(self._run(job))
        return live

    async def _run(self, job: _Job) -> None:
        error: MadoguchiError | None = None
        job.graph_task = asyncio.create_task(self._drive(job))
        if job.stopped:
            job.graph_task.cancel()
        while not (await asyncio.wait([job.graph_task], timeout=LEASE_SECONDS / 4))[0]:
            with suppress(Exception):  # a lease that was lost shows when the outcome is stored
                await asyncio.to_thread(self._engine.locks.renew, job.thread.id, job.lease)
        if not job.graph_task.cancelled() and (raised := job.graph_task.exception()):
            error = explain(raised)
        try:
            outcome = await asyncio.to_thread(self._finish, job, error)
        except Exception as raised:
            outcome = Outcome(job.thread.id, job.run.number, "failed", error=explain(raised))
        if self._jobs.get(job.thread.id) is job:
            del self._jobs[job.thread.id]
        job.live.end(outcome)
        try:
            if outcome.status == "done":
                await self._afterwards(job)
        finally:
            job.live.settled.set()

    async def _drive(self, job: _Job) -> None:
        graph_input = await self._prepare(job)
        record, node = job.run.recorder.record, "input"
        config = config_for(job.thread.id) | self._tracing.config(job.thread.user_id, job.thread.id)
        modes: Any = ["checkpoints", "updates"]
        events: Any = self._engine.graph.astream(graph_input, config, context=job.run, stream_mode=modes)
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

    async def _prepare(self, job: _Job) -> Any:
        """The graph's input. It carries the whole state only when the checkpoint is gone or is not the last reply's."""
        engine, thread, number = self._engine, job.thread, job.run.number
        snapshot = await engine.graph.aget_state(config_for(thread.id))
        if job.decision and snapshot.interrupts:
            record = await asyncio.to_thread(self._services.turns.record, thread, number)
            assert record and record["approval"]
            record.setdefault("decisions", []).append({**record["approval"], "decision": job.decision})
            job.run.recorder = Recorder(record | {"approval": None}, job.live.emit)
            job.live.before, job.live.state = record["before"], states(record)[-1]
            return Command(resume=job.decision)
        before = initial_state(engine.skills) | to_json(snapshot.values)
        current = job.fresh and not snapshot.next and not before["error"] and _ends_at(before, number - 1)
        if not (current and await asyncio.to_thread(self._services.turns.last_done, thread, number) == number - 1):
            current, before = False, await asyncio.to_thread(engine.recorded_state, thread, number - 1)
        job.run.recorder.record["before"] = job.live.before = job.live.state = before
        state = with_written_summary(thread, before)
        changes = {key: state[key] for key in state if state[key] != before[key]} if current else to_update(state)
        return changes | {"user_input": job.text, "route": None, "path": [], "output": None, "error": None}

    def _finish(self, job: _Job, error: MadoguchiError | None) -> Outcome:
        try:
            record = job.run.recorder.record
            record["ms"] = job.run.recorder.elapsed_ms
            state = states(record)[-1] if record["steps"] else {}
            intent = (state.get("route") or {}).get("intent")
            record["error"] = error.to_json() if error else state.get("error")
            status, data, reply = "stopped", {}, None
            if record["error"]:
                status, error = "failed", MadoguchiError.from_json(record["error"])
            elif record["steps"] and record["steps"][-1]["node"] == "remember":
                status, data = "done", state["output"]
                reply = {"id": state["messages"][-1]["id"], "content": data["text"], "data": data}
            elif record["approval"] and not job.stopped:
                question = _APPROVAL.format(server=record["approval"]["server"], tool=record["approval"]["tool"])
                translation = {"en": question.en, "zh": question.zh}
                status = "waiting"
                data = {"text": question.ja, "translation": translation, "approval": record["approval"]}
            redact, stored = self._services.redact, record.copy()
            stored["model_calls"], stored["progress"] = redact(record["model_calls"]), redact(record["progress"])
            stored["error"] = redact(record["error"])
            self._services.turns.finish(job.thread, job.run.number, job.lease, status, intent, stored, reply)
            try:
                job.unread = self._rememberer.note(job.thread, job.run, job.text, state, data if reply else None)
                job.live.remembering = job.unread is not None
                if reply:
                    self._observe(job.thread, data)
            except Exception as raised:  # the reply is stored, and stands
                explain(raised)
            if data and data["text"].startswith(job.live.text) and data["text"] != job.live.text:
                job.live.emit("token", {"text": data["text"][len(job.live.text) :]})
            return Outcome(job.thread.id, job.run.number, status, intent, data, error)
        finally:
            self._engine.locks.release(job.thread.id, job.lease)

    async def _afterwards(self, job: _Job) -> None:
        try:
            if job.unread:
                await self._rememberer.read(job.unread)
        finally:
            job.live.remembering = False
        await asyncio.to_thread(self._services.memory.index, job.thread.user_id, False)
        if job.run.number % _PRUNE_EVERY == 0:
            await self._engine.checkpoints.prune(job.thread.id, _KEPT_CHECKPOINTS)
        await self._summariser.catch_up(job.thread, states(job.run.recorder.record)[-1])


def _ends_at(state: State, turn: int) -> bool:
    return bool(state["messages"]) and state["messages"][-1]["turn"] == turn
