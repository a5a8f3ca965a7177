"""Runs turns: takes the thread's lock, stores the message, drives the graph, stores the outcome."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from ..errors import Conflict, MadoguchiError, StorageError, explain
from ..files import NO_WORDS, Attachment
from ..phrase import Phrase
from ..storage.leases import LEASE_SECONDS
from ..storage.record import Recorder, chosen_intent, new_record, next_attempt, states
from ..storage.record_types import Approval, Record, Verdict
from ..storage.threads import Thread
from ..storage.turns import TurnRow
from ..turn.run import Staging
from .driving import drive
from .ending import store_outcome
from .engine import Engine
from .job import Job, new_run
from .live import Live, Outcome
from .lull import Lull
from .rememberer import Rememberer
from .summariser import Summariser
from .tracing import Tracing
from .turn_limit import TurnLimit

_PRUNE_EVERY = 10  # turns
_KEPT_CHECKPOINTS = 100  # five a turn; the records keep every step's state for good
_NOTHING_TO_RETRY = Phrase(
    "最後のメッセージにはもう返事があります。",
    "The last message already has its reply, so there is nothing to retry.",
    "最后一条消息已有回复，无需重试。",
)
_ERASING = Phrase(
    "データを消去しているところです。終わってから送ってください。",
    "Your data is being erased. Send this again when that has ended.",
    "正在清除你的数据，请在结束后再发送。",
)
_NOTHING_TO_APPROVE = Phrase(
    "承認を待っているツールはありません。", "No tool call is waiting for an approval.", "没有等待批准的工具调用。"
)
Observer = Callable[[Thread, dict[str, Any]], None]


class Runner:
    """Its public methods block briefly and return a Live; the turn itself goes on whoever watches."""

    def __init__(self, engine: Engine, observe: Observer) -> None:
        self._engine, self._services = engine, engine.services
        self._observe = observe
        self._summariser = Summariser(engine)
        self._rememberer = Rememberer(engine)
        self._tracing = Tracing(engine.services)
        self._limit = TurnLimit(engine.services)
        self._jobs: dict[str, Job] = {}
        self._following: dict[asyncio.Task[None], str] = {}  # the work after a reply → its user
        self._held_back: list[str] = []
        self._lull = Lull(self._jobs.__len__)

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
        record: Record | None = None,
        staged: Staging | None = None,
    ) -> Live:
        """`record` holds the earlier attempts of a message that is retried on a branch."""
        self._admit(user_id)
        if known := self._services.threads.find(user_id, thread_id):
            thread_id = known.id
        else:
            with suppress(StorageError):  # the turn reports it, once the message is stored
                self._engine.run(self._engine.checkpoints.check_ours(thread_id))
            thread_id = self._services.turns.ensure_thread(
                user_id, thread_id, f"{file.name} {text.removeprefix(NO_WORDS)}" if file else text
            )
        with self._locked(user_id, thread_id) as (thread, lease):
            row, message_id = self._services.turns.begin(thread, text, key, asked_at, file.as_data() if file else None)
            return self._launch(
                thread, lease, row, message_id, text, record or new_record({}), intent=intent, fresh=True, staged=staged
            )

    def retry(
        self,
        user_id: str,
        thread_id: str,
        decision: Verdict | None = None,
        approval_id: str | None = None,
        accepted: Callable[[Approval], None] = lambda _: None,
    ) -> Live:
        """Answers the last message after a failure, a stop or a crash; or goes on with a decision on an approval.

        `accepted` is called once the decision is known to count, before the turn goes on.
        """
        with self._locked(user_id, self._services.threads.get(user_id, thread_id).id) as (thread, lease):
            row = self._services.turns.row(thread, thread.turn_count)
            if decision and (not row or row.status != "waiting"):
                raise Conflict(_NOTHING_TO_APPROVE)
            if not row or row.status == "done":
                raise Conflict(_NOTHING_TO_RETRY)
            message = self._services.threads.messages(thread, row.number)[0]
            earlier = self._services.turns.record(thread, row.number)
            if approval_id and earlier and (asked := earlier["approval"]) and asked["id"] != approval_id:
                raise Conflict("That approval has been answered. Read the thread for the one that waits now.")
            if decision and earlier and earlier["approval"]:
                accepted(earlier["approval"])
            intent = chosen_intent(earlier)
            record = next_attempt(earlier, row.status)
            # A decision goes on with the stored record, unless its checkpoint turns out to be gone.
            self._services.turns.reopen(thread, row.number, None if decision else record)
            return self._launch(
                thread, lease, row, message.id, message.content, record, intent=intent, decision=decision
            )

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

    @contextmanager
    def held_back(self, user_id: str) -> Iterator[None]:
        """Stops the user's turns and the work that follows them, and refuses new ones until it ends."""

        async def abandon() -> None:
            if tasks := [task for task, owner in self._following.items() if owner == user_id and task.cancel()]:
                await asyncio.wait(tasks)

        self._held_back.append(user_id)
        try:
            for job in list(self._jobs.values()):
                self.stop(user_id, job.thread.id)
            self._engine.run(abandon())
            yield
        finally:
            self._held_back.remove(user_id)

    def stop_all(self) -> None:
        for job in list(self._jobs.values()):
            self.stop(job.thread.user_id, job.thread.id)

    def close(self) -> None:
        self.stop_all()
        self._tracing.close()

    def _admit(self, user_id: str) -> None:
        if user_id in self._held_back:
            raise Conflict(_ERASING)

    @contextmanager
    def _locked(self, user_id: str, thread_id: str) -> Iterator[tuple[Thread, str]]:
        """The thread as it is once it is locked. On success the lease passes to the job, which releases it."""
        self._admit(user_id)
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
        record: Record,
        *,
        intent: str | None,
        fresh: bool = False,
        staged: Staging | None = None,
        decision: Verdict | None = None,
    ) -> Live:
        live = Live(thread.user_id, thread.id, row.number)
        run = new_run(self._services, thread, row, message_id, Recorder(record, live.emit), intent)
        if staged:
            staged(run)
        job = self._jobs[thread.id] = Job(thread, lease, text, run, live, fresh, decision)
        self._engine.spawn(self._run(job))
        return live

    async def _run(self, job: Job) -> None:
        with self._engine.scrubs.running(job.thread.user_id) as owed:
            try:
                await self._answer(job)
            finally:
                try:
                    for scrub in owed:
                        await asyncio.to_thread(self._engine.rewrite, job.thread, job.run.number, scrub)
                finally:
                    job.live.settled.set()

    async def _answer(self, job: Job) -> None:
        error: MadoguchiError | None = None
        job.graph_task = asyncio.create_task(self._limit.hold(job, partial(drive, self._engine, self._tracing, job)))
        if job.stopped:
            job.graph_task.cancel()
        while not (await asyncio.wait([job.graph_task], timeout=LEASE_SECONDS / 4))[0]:
            with suppress(Exception):  # a lease that was lost shows when the outcome is stored
                await asyncio.to_thread(self._engine.locks.renew, job.thread.id, job.lease)
        if not job.graph_task.cancelled() and (raised := job.graph_task.exception()):
            error = explain(raised)
            job.run.recorder.raised.append(("graph", raised))
        try:
            outcome = await asyncio.to_thread(self._finish, job, error)
        except Exception as raised:
            outcome = Outcome(job.thread.id, job.run.number, "failed", error=explain(raised))
        if self._jobs.get(job.thread.id) is job:
            del self._jobs[job.thread.id]
        job.live.end(outcome)
        if outcome.status == "done":
            following = asyncio.create_task(self._afterwards(job))
            self._following[following] = job.thread.user_id
            following.add_done_callback(self._following.pop)
            await following

    def _finish(self, job: Job, error: MadoguchiError | None) -> Outcome:
        try:
            outcome = store_outcome(self._services, job, error)
            record, data, replied = job.run.recorder.record, outcome.data, outcome.status == "done"
            state = states(record)[-1] if record["steps"] else {}
            try:
                job.unread = self._rememberer.note(job.thread, job.run, job.text, state, data if replied else None)
                job.live.remembering = job.unread is not None
                if replied:
                    self._observe(job.thread, data)
            except Exception as raised:  # the reply is stored, and stands
                explain(raised)
            if data and data["text"].startswith(job.live.text) and data["text"] != job.live.text:
                job.live.emit("token", {"text": data["text"][len(job.live.text) :]})
            return outcome
        finally:
            self._engine.locks.release(job.thread.id, job.lease)

    async def _afterwards(self, job: Job) -> None:
        try:
            await self._lull.wait()
            if job.unread:
                await self._rememberer.read(job.unread)
        finally:
            job.live.remembering = False
        await asyncio.to_thread(self._services.memory.follow, job.thread.user_id)
        if job.run.number % _PRUNE_EVERY == 0:
            await self._engine.checkpoints.prune(job.thread.id, _KEPT_CHECKPOINTS)
        await self._summariser.catch_up(job.thread, states(job.run.recorder.record)[-1])
